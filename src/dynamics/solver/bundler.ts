import { IntList } from '../../math/int-list';
import type { List } from '../../memory/list';
import { LANES, NONE, roundUp } from '../../memory/record';
import { COLOR_COUNT, OVERFLOW_COLOR } from './colors';

/**
 * Deals constraints into bundles of four that share a colour and a kind, by a counting sort. The order within a colour
 * cannot change the result, since no two of its constraints share a body. The order of the overflow can, so it is sorted.
 */
export class Bundler {
  private readonly slots = IntList.scratch();
  private readonly buckets = IntList.scratch();
  private readonly overflow = IntList.scratch();
  private readonly cursors: Int32Array;

  constructor(private readonly kindCount: number) {
    this.cursors = new Int32Array(COLOR_COUNT * kindCount);
  }

  add(slot: number, color: number, kind: number): void {
    if (color === OVERFLOW_COLOR) {
      this.overflow.push(slot);
      return;
    }
    const bucket = color * this.kindCount + kind;
    this.slots.push(slot);
    this.buckets.push(bucket);
    this.cursors[bucket]++;
  }

  /** Appends what was added to `lanes`, and starts afresh. Every bundle's first lane is in use; empty ones hold `NONE`. */
  pack(lanes: List, isBefore: (a: number, b: number) => boolean): void {
    const { slots, buckets, overflow, cursors } = this;
    const first = lanes.count;
    let end = first;
    for (let bucket = 0; bucket < cursors.length; bucket++) {
      const size = roundUp(cursors[bucket], LANES);
      cursors[bucket] = end;
      end += size;
    }
    lanes.resize(end + LANES * overflow.count);
    const { i32 } = lanes;
    i32.fill(NONE, first, lanes.count);
    for (let i = 0; i < slots.count; i++) i32[cursors[buckets.items[i]]++] = slots.items[i];
    overflow.sort(isBefore);
    for (let i = 0; i < overflow.count; i++) i32[end + LANES * i] = overflow.items[i];

    cursors.fill(0);
    slots.clear();
    buckets.clear();
    overflow.clear();
  }
}
