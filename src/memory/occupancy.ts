import { List } from './list';
import { NONE } from './record';

/** The words before the bits: how many slots are in use, and a slot below which none is free. */
const SIZE = 0;
export const SEARCH_START = 1;
const BITS = 2;

const lowestBit = (word: number) => 31 - Math.clz32(word & -word);

/**
 * Which of a table's slots are in use, as a bitmap that ends with its last set bit. The lowest free slot is handed out
 * first, and a walk passes over 32 free slots at a time, so a table that has emptied costs little more than a new one.
 */
export class Occupancy extends List {
  /** How many slots are in use, apart from slot 0. */
  get size(): number {
    return this.i32[SIZE];
  }

  /** Slot 0 is always in use. */
  override reset(): void {
    this.count = BITS + 1;
    const { i32 } = this;
    i32[SIZE] = 0;
    i32[SEARCH_START] = i32[BITS] = 1;
  }

  /** The first slot in use after this one, or `NONE`. */
  after(slot: number): number {
    const { i32, count } = this;
    let at = BITS + (++slot >> 5);
    for (let mask = -1 << slot; at < count; at++, mask = -1) {
      if (i32[at] & mask) return 32 * (at - BITS) + lowestBit(i32[at] & mask);
    }
    return NONE;
  }

  /** Takes the lowest free slot. */
  take(): number {
    const { i32, count } = this;
    let slot = i32[SEARCH_START];
    for (let at = BITS + (slot >> 5); at < count; at++) {
      const free = ~i32[at] & (-1 << slot);
      slot = 32 * (at - BITS) + (free ? lowestBit(free) : 32);
      if (free) break;
    }
    i32[SEARCH_START] = slot + 1;
    this.claim(slot);
    return slot;
  }

  /** Takes a slot that is known to be free. */
  claim(slot: number): void {
    while (this.count <= BITS + (slot >> 5)) this.push(0);
    this.i32[BITS + (slot >> 5)] |= 1 << slot;
    this.i32[SIZE]++;
  }

  release(slot: number): void {
    const { i32 } = this;
    i32[BITS + (slot >> 5)] &= ~(1 << slot);
    i32[SIZE]--;
    if (slot < i32[SEARCH_START]) i32[SEARCH_START] = slot;
    while (i32[this.count - 1] === 0) this.count--;
  }
}
