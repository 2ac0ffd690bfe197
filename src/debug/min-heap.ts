/** A priority queue, as a binary heap: the key at `i` is no greater than those at `2i + 1` and `2i + 2`. */
export class MinHeap<T> {
  private readonly keys: number[] = [];
  private readonly items: T[] = [];

  push(key: number, item: T): void {
    const { keys, items } = this;
    let at = keys.length;
    for (let parent = (at - 1) >> 1; at > 0 && keys[parent] > key; at = parent, parent = (at - 1) >> 1) {
      keys[at] = keys[parent];
      items[at] = items[parent];
    }
    keys[at] = key;
    items[at] = item;
  }

  /** Takes out the item with the least key. */
  pop(): T | undefined {
    const { keys, items } = this;
    const [least] = items;
    const key = keys.pop() as number;
    const item = items.pop() as T;
    if (keys.length === 0) return least;
    let at = 0;
    for (let child = 1; child < keys.length; at = child, child = 2 * at + 1) {
      if (child + 1 < keys.length && keys[child + 1] < keys[child]) child++;
      if (keys[child] >= key) break;
      keys[at] = keys[child];
      items[at] = items[child];
    }
    keys[at] = key;
    items[at] = item;
    return least;
  }
}
