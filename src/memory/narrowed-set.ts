import type { SlotSet } from './slot-set';

/**
 * Narrows a set for a while to a few of its members, by one block copy of the rest. Those still have their places in their
 * records, so meanwhile `has` is true of them, and they must not be deleted, nor the set be tidied.
 */
export class NarrowedSet {
  private readonly kept: number[] = [];
  private rest = new Int32Array(0);
  private restCount = 0;

  constructor(private readonly set: SlotSet) {}

  /** Before `narrow`: has a slot stay in the set, if it is in it. */
  keep(slot: number): void {
    if (!this.set.has(slot)) return;
    this.set.delete(slot);
    this.kept.push(slot);
  }

  narrow(): void {
    const { set } = this;
    if (this.rest.length < set.count) this.rest = new Int32Array(2 * set.count);
    this.rest.set(set.i32.subarray(0, set.count));
    this.restCount = set.count;
    set.count = 0;
    this.addKept();
  }

  /** Brings the rest back, beside the members that the set has now. */
  widen(): void {
    const { set } = this;
    while (set.count > 0) this.keep(set.i32[set.count - 1]);
    set.resize(this.restCount);
    set.i32.set(this.rest.subarray(0, this.restCount));
    this.addKept();
  }

  private addKept(): void {
    while (this.kept.length > 0) this.set.add(this.kept.pop() as number);
  }
}
