import { onScratchRelease } from './scratch';

const FIRST_CAPACITY = 64;

/** A reusable list of integers. Emptying and refilling it allocates nothing once it has grown. */
export class IntList {
  items = new Int32Array(FIRST_CAPACITY);
  count = 0;
  private release: (() => void) | null = null;

  /** A list whose items mean nothing between two steps or calls, so that it can give its room up. See scratch.ts. */
  static scratch(): IntList {
    const list = new IntList();
    list.release = () => {
      list.clear().items = new Int32Array(FIRST_CAPACITY);
    };
    return list;
  }

  clear(): this {
    this.count = 0;
    return this;
  }

  push(value: number): void {
    if (this.count === this.items.length) this.grow(this.count);
    this.items[this.count++] = value;
  }

  /** Returns `items`, with room for `count` in all. */
  reserve(count: number): Int32Array {
    if (count > this.items.length) this.grow(count);
    return this.items;
  }

  private grow(count: number): void {
    const larger = new Int32Array(2 * count);
    larger.set(this.items);
    this.items = larger;
    if (this.release) onScratchRelease(this.release);
  }

  /** Replaces the items with the first `count` of `i32`. */
  copy({ i32, count }: { i32: Int32Array; count: number }): void {
    if (count > this.items.length) this.grow(count);
    const { items } = this;
    for (let i = 0; i < count; i++) items[i] = i32[i];
    this.count = count;
  }

  pop(): number {
    return this.items[--this.count];
  }

  /** Sorts in place, by Shell's method with Knuth's gaps: unlike the built-in sorts, it allocates nothing. */
  sort(isBefore: (a: number, b: number) => boolean): this {
    const { items, count } = this;
    let gap = 1;
    while (gap < count / 3) gap = 3 * gap + 1;
    for (; gap > 0; gap = ((gap - 1) / 3) | 0) {
      for (let i = gap; i < count; i++) {
        const item = items[i];
        let j = i;
        for (; j >= gap && isBefore(item, items[j - gap]); j -= gap) items[j] = items[j - gap];
        items[j] = item;
      }
    }
    return this;
  }
}
