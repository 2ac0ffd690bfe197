/**
 * A set of unordered pairs of positive integers, in the world's memory: a hash table with linear probing.
 *
 * A bucket is two words, the smaller number first, or zeros if it is empty. The buckets number a power of two and are
 * never more than half full. Deleting shifts later pairs back over the hole (Knuth's Algorithm R), so there are no
 * tombstones and a table that churns for hours stays as fast as a new one. One more item, after the last bucket,
 * holds the number of pairs.
 */

import { NONE } from '../../memory/record';
import { type Allocator, Region } from '../../memory/region';

export const BUCKET_WORDS = 2;

/** Odd multipliers with well-mixed bits, and the shift that folds the product's good high bits onto its low ones. */
export const PairHash = { first: 0x9e3779b1 | 0, second: 0x85ebca6b | 0, fold: 15 } as const;

const FIRST_BUCKET_COUNT = 64;

/** The buckets are halved once there are this many for each pair, since a checkpoint copies them all. */
const SPARSE_BUCKETS = 32;

/** Kernels compute the same in `probeFor`. */
function hash(low: number, high: number): number {
  const product = Math.imul(Math.imul(low, PairHash.first) ^ high, PairHash.second);
  return product ^ (product >>> PairHash.fold);
}

export class PairSet extends Region {
  constructor(memory: Allocator, name: string) {
    super(memory, name, BUCKET_WORDS, 'index');
    this.clear();
  }

  /** How many pairs the set holds. */
  get size(): number {
    return this.i32[this.sizeWord];
  }

  /** One less than the number of buckets. */
  get mask(): number {
    return this.count - 2;
  }

  private get sizeWord(): number {
    return BUCKET_WORDS * (this.count - 1);
  }

  has(a: number, b: number): boolean {
    return this.i32[BUCKET_WORDS * this.find(a, b)] !== NONE;
  }

  /** Does nothing if the pair is there already. */
  add(a: number, b: number): void {
    if (2 * this.size > this.mask) this.rehash(2 * (this.mask + 1));
    const { i32 } = this;
    const at = BUCKET_WORDS * this.find(a, b);
    if (i32[at] !== NONE) return;
    i32[at] = Math.min(a, b);
    i32[at + 1] = Math.max(a, b);
    i32[this.sizeWord]++;
  }

  /** Does nothing if the pair is not there. */
  delete(a: number, b: number): void {
    const { i32, mask } = this;
    let hole = this.find(a, b);
    if (i32[BUCKET_WORDS * hole] === NONE) return;
    for (let next = (hole + 1) & mask; i32[BUCKET_WORDS * next] !== NONE; next = (next + 1) & mask) {
      const low = i32[BUCKET_WORDS * next];
      const high = i32[BUCKET_WORDS * next + 1];
      // A pair may move back only if the hole lies on the way from its own first bucket.
      if (((next - hash(low, high)) & mask) < ((next - hole) & mask)) continue;
      i32[BUCKET_WORDS * hole] = low;
      i32[BUCKET_WORDS * hole + 1] = high;
      hole = next;
    }
    i32[BUCKET_WORDS * hole] = i32[BUCKET_WORDS * hole + 1] = NONE;
    i32[this.sizeWord]--;
    if (mask >= FIRST_BUCKET_COUNT && SPARSE_BUCKETS * this.size < mask) this.rehash((mask + 1) >> 1);
  }

  clear(): void {
    this.makeEmpty(FIRST_BUCKET_COUNT);
  }

  override reset(): void {
    this.clear();
  }

  /** The bucket that holds the pair, or else the empty one where it belongs. */
  private find(a: number, b: number): number {
    const { i32, mask } = this;
    const low = Math.min(a, b);
    const high = Math.max(a, b);
    for (let bucket = hash(low, high) & mask; ; bucket = (bucket + 1) & mask) {
      const at = BUCKET_WORDS * bucket;
      if (i32[at] === NONE || (i32[at] === low && i32[at + 1] === high)) return bucket;
    }
  }

  private makeEmpty(bucketCount: number): void {
    this.resize(bucketCount + 1);
    this.i32.fill(NONE, 0, BUCKET_WORDS * this.count);
  }

  private rehash(bucketCount: number): void {
    const old = this.i32.slice(0, this.sizeWord);
    this.makeEmpty(bucketCount);
    for (let at = 0; at < old.length; at += BUCKET_WORDS) if (old[at] !== NONE) this.add(old[at], old[at + 1]);
  }
}
