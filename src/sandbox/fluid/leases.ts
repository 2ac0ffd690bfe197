import { IntList } from '../../math/int-list';

/** Unused items that are always kept. */
const SPARE_ITEMS = 256;

/** Items that belong to some slots of a table for one step, and are used again in the next. */
export class Leases<T> {
  readonly slots = new IntList();
  readonly items: T[] = [];
  /** By slot: its place in `slots`, unless that names another. */
  private readonly places = new IntList();

  constructor(private readonly make: () => T) {}

  find(slot: number): T | null {
    const place = slot < this.places.items.length ? this.places.items[slot] : 0;
    return place < this.slots.count && this.slots.items[place] === slot ? this.items[place] : null;
  }

  /** The item is as it was last left. */
  add(slot: number): T {
    const place = this.slots.count;
    this.slots.push(slot);
    this.places.reserve(slot + 1)[slot] = place;
    this.items[place] ??= this.make();
    return this.items[place];
  }

  /** Ends every lease, and lets go of most items if few were needed. */
  clear(): void {
    if (this.items.length > 4 * this.slots.count + SPARE_ITEMS) this.items.length = this.slots.count;
    this.slots.clear();
  }
}
