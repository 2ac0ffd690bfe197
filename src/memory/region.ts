/**
 * What happens to a region's contents.
 *
 * - `state` is checkpointed and hashed.
 * - `index` is checkpointed, but could be rebuilt from the state, and no result depends on its arrangement.
 * - `scratch` is neither: it means nothing between two uses.
 */
export type Role = 'state' | 'index' | 'scratch';

/** The owner of the bytes. Only it can move a region. */
export interface Allocator {
  /** Takes on a new region. */
  add(region: Region): void;
  /** Enlarges `region` to hold `capacity` items. Any view of any region may be replaced. */
  enlarge(region: Region, capacity: number): void;
  /** The same, unless that would take room which is promised to others. See budget.ts. */
  tryEnlarging(region: Region, capacity: number): boolean;
  /** The same, but it throws an error that says who refused. */
  demand(region: Region, capacity: number): void;
}

const NO_WORDS = new Int32Array(0);
const NO_FLOATS = new Float32Array(0);
const NO_DOUBLES = new Float64Array(0);

const LEAST_SPARE_WORDS = 256;

/**
 * A growable stretch of the world's memory that holds items of one size. Its views are replaced whenever any region
 * grows, so hold none across anything that may add an item.
 */
export class Region {
  i32: Int32Array = NO_WORDS;
  f32: Float32Array = NO_FLOATS;
  f64: Float64Array = NO_DOUBLES;
  /** Where the region starts in the memory, in words. */
  address = 0;
  capacity = 0;
  /** The items in use lie below this. */
  count = 0;
  private head: Int32Array = NO_WORDS;

  constructor(
    protected readonly allocator: Allocator,
    readonly name: string,
    /** The words in one item. */
    readonly stride: number,
    readonly role: Role,
  ) {
    allocator.add(this);
  }

  /** The words that must come along when the region moves. Kernels fill a list past its count, so that is all of them. */
  get keptWords(): number {
    return this.capacity * this.stride;
  }

  /** Makes room for `count` items. */
  reserve(count: number): void {
    if (count > this.capacity) this.allocator.enlarge(this, count);
  }

  /** Makes room for `count` items if the world can spare it, and returns whether it could. */
  tryReserving(count: number): boolean {
    return count <= this.capacity || this.allocator.tryEnlarging(this, count);
  }

  /** Sets `count`, making room if need be. Items that come into use hold whatever was there. */
  resize(count: number): void {
    this.reserve(count);
    this.count = count;
  }

  /** Returns to the state of a region that has just been made. */
  reset(): void {
    this.count = 0;
  }

  /** The words in use and a few more. It stays the same view while `count` changes little, so copying it allocates nothing. */
  getHead(): Int32Array {
    const used = this.count * this.stride;
    const spare = (used >> 3) + LEAST_SPARE_WORDS;
    if (used > this.head.length || this.head.length > 4 * (used + spare))
      this.head = this.i32.subarray(0, used + spare);
    return this.head;
  }

  /** Points the views at the region's words in `buffer`. */
  view(buffer: ArrayBuffer): void {
    const words = this.capacity * this.stride;
    this.i32 = new Int32Array(buffer, 4 * this.address, words);
    this.f32 = new Float32Array(buffer, 4 * this.address, words);
    this.f64 = new Float64Array(buffer, 4 * this.address, words >> 1);
    this.head = NO_WORDS;
  }
}
