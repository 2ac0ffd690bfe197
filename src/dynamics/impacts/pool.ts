import { IntList } from '../../math/int-list';

/** Working copies of some records, made on demand and reused from step to step. */
export class Pool<T> {
  readonly items: T[] = [];
  count = 0;
  private readonly keys = new IntList();
  /** By key. An entry counts only if the item there has that key, so nothing need be cleared. */
  private places = new Int32Array(0);

  constructor(private readonly make: (index: number) => T) {}

  /** Empties the pool, for keys below `keyCount`. */
  reset(keyCount: number): void {
    this.count = this.keys.count = 0;
    if (this.places.length < keyCount) this.places = new Int32Array(2 * keyCount);
  }

  find(key: number): T | null {
    const place = this.places[key];
    return place < this.count && this.keys.items[place] === key ? this.items[place] : null;
  }

  /** The item holds whatever it held before. */
  add(key: number): T {
    if (this.count === this.items.length) this.items.push(this.make(this.count));
    const item = this.items[this.count];
    this.keys.push(key);
    this.places[key] = this.count++;
    return item;
  }
}
