/**
 * Shares out the most memory that a world may have, so that it never runs out in the middle of something.
 *
 * A record can make other regions grow later: a body needs room in the solver, and removing it needs room for events. So
 * each table is *promised* the words that its records could come to need elsewhere, and gets more records only if every
 * promise still fits. Whoever adds a record asks first, with `Table.hasRoom`. All other growth draws on the promises.
 * The world's block is kept large enough for them all, so the host too can refuse only those who ask.
 */

import type { Region } from './region';

/** Byte addresses must stay positive 32-bit integers. */
export const MAX_BYTES = 0x7fff0000;

/** Where there is no room to double, a region grows by this share. */
export const MODEST_GROWTH = 1 / 16;

/** Words kept for what no record accounts for, such as the first tables of a system. */
const SPARE_WORDS = 1 << 17;

interface Promised {
  table: Region;
  words: number;
  holder: Region | undefined;
}

export class Budget {
  maxBytes = MAX_BYTES;
  /** Whether there are promises that the block may not have room for yet. */
  isUnfunded = false;
  private readonly promises: Promised[] = [];

  /** Promises `words` for each record that `table` has room for. If all are in one `holder`, what it has already counts. */
  promise(table: Region, words: number, holder?: Region): void {
    this.promises.push({ table, words, holder });
    this.isUnfunded = true;
  }

  /** The bytes needed to keep the promises, were the regions to have these capacities and to end at this word. */
  measure(end: number, capacityOf: (region: Region) => number): number {
    let total = end + SPARE_WORDS;
    for (const { table, words, holder } of this.promises) {
      const held = holder ? capacityOf(holder) * holder.stride : 0;
      total += Math.max(0, capacityOf(table) * words * (1 + MODEST_GROWTH) - held);
    }
    return 4 * Math.ceil(total);
  }
}
