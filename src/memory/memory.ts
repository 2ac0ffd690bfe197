/**
 * The one flat memory of a world: a directory, then the regions end to end.
 *
 * When a region outgrows its room, the regions after it move up. When the whole no longer fits, it is copied to a new
 * and larger block. (Growing a WebAssembly memory in place would detach its buffer, and once any buffer has been
 * detached V8 checks for that on every typed-array access in the process.) Records hold slots, never addresses, so
 * nothing needs patching; kernels look up each region's address in the directory.
 *
 * Growth costs what it copies, and above all the pages that it touches for the first time. So the tables that fill up
 * together, such as bodies, colliders and proxies, grow in one move, and their spare room is never copied.
 */

import { PhysicsError } from '../input/error';
import { Budget, MAX_BYTES, MODEST_GROWTH } from './budget';
import { LANES, LINE_WORDS, roundUp } from './record';
import type { Allocator, Region } from './region';
import { Table } from './table';

/** A buffer, and the kernels that are bound to it. */
export interface Block<Kernels> {
  readonly buffer: ArrayBuffer;
  readonly kernels: Kernels;
}

/** Supplies blocks: WebAssembly memories, or plain buffers. */
export interface BlockSource<Kernels> {
  /** The regions that the kernels use. Word i of the directory holds the byte address of the one named here at i. */
  readonly directory: readonly string[];
  /** A block of at least this many bytes. It need not be zeroed. It throws if the host refuses. */
  acquire(bytes: number): Block<Kernels>;
  release(block: Block<Kernels>): void;
}

/** The least room that a region gets, so that a small world seldom moves anything. */
const LEAST_WORDS = 256;

/** A region of this many words, 64 MiB, grows by an eighth and no longer doubles, so that little of the limit is wasted. */
const LARGE_WORDS = 1 << 24;

/** A table that is this full grows whenever another does. */
const CROWDED_SHARE = 7 / 8;

/** Bytes. A first block holds a heap of a hundred bodies. Once a call has seen the kernels of two blocks, it is slower. */
const FIRST_BLOCK_BYTES = 1 << 21;

/** How many times what is needed a new block holds: the first if the host allows, and else the second. */
const BLOCK_FACTORS = [1.5, 1 + MODEST_GROWTH];

/** What the host threw when it was asked for memory, as the engine's own error. */
export const hostRefusal = (
  cause: unknown,
  remedy = 'Remove objects, or dispose of the worlds that are no longer needed.',
) =>
  cause instanceof PhysicsError ? cause : new PhysicsError('limit', `The host refused memory (${cause}). ${remedy}`);

/** The first of four words, between the directory and the regions, to which kernels may write anything. */
export const trashAfter = (directory: readonly string[]) => roundUp(directory.length, LANES);

const spanOf = ({ stride }: Region, capacity: number) => roundUp(capacity * stride, LINE_WORDS);

/** Twice the capacity. It starts as a power of two, so that tables with a record for each body are full at one time. */
function nextCapacity({ capacity, stride }: Region): number {
  if (capacity === 0) return 1 << (32 - Math.clz32((LEAST_WORDS - 1) / stride));
  return capacity + (capacity * stride < LARGE_WORDS ? capacity : capacity >> 3);
}

const isCrowded = ({ count, capacity, stride }: Region) =>
  count > CROWDED_SHARE * capacity && capacity * stride < LARGE_WORDS;

/** A capacity for every region. */
type Plan = (region: Region) => number;

const keepAll: Plan = (region) => region.capacity;

const growAmply =
  (region: Region, needed: number): Plan =>
  (each) => {
    if (each === region) return Math.max(needed, nextCapacity(each));
    return each instanceof Table && isCrowded(each) ? nextCapacity(each) : each.capacity;
  };

const growModestly =
  (region: Region, needed: number): Plan =>
  (each) =>
    each === region ? Math.max(needed, Math.floor(each.capacity * (1 + MODEST_GROWTH))) : each.capacity;

export class Memory<Kernels = unknown> implements Allocator {
  /** In the order of their making, which is also the order of their addresses. */
  readonly regions: Region[] = [];
  readonly budget = new Budget();
  /** Replaced by growth: look a kernel up here for each call. */
  kernels: Kernels;
  private block: Block<Kernels>;
  private words: Int32Array;
  /** The first word after the last region. */
  private end: number;
  /** The least that the host has refused in this call or step, and why. Asking is slow, so it is not asked again. */
  private refused: { bytes: number; cause: unknown } | null = null;

  constructor(private readonly source: BlockSource<Kernels>) {
    const block = this.tryAcquiring(FIRST_BLOCK_BYTES);
    if (!block) throw this.explainRefusal();
    this.block = block;
    this.kernels = this.block.kernels;
    this.words = new Int32Array(this.block.buffer);
    this.end = roundUp(trashAfter(source.directory) + LANES, LINE_WORDS);
  }

  get byteLength(): number {
    return this.block.buffer.byteLength;
  }

  /** What the regions take, and what is kept back for them. It is this that may not pass the limit. */
  get claimedBytes(): number {
    return this.budget.measure(this.end, keepAll);
  }

  add(region: Region): void {
    region.address = this.end;
    this.regions.push(region);
    this.arrange(this.regions.length - 1, [nextCapacity(region)]);
  }

  enlarge(region: Region, needed: number): void {
    if (!this.tryArranging(growAmply(region, needed))) this.arrange(0, this.regions.map(growModestly(region, needed)));
  }

  tryEnlarging(region: Region, needed: number): boolean {
    return this.tryArranging(growAmply(region, needed)) || this.tryArranging(growModestly(region, needed));
  }

  demand(region: Region, needed: number): void {
    if (needed <= region.capacity && !this.budget.isUnfunded) return;
    this.forgetRefusal();
    const isMet =
      needed > region.capacity
        ? this.tryEnlarging(region, needed)
        : // Room that was there before the new promises may be used, but a system's first record waits for them.
          this.tryArranging(keepAll) || region.count > 1;
    if (!isMet) throw this.explainRefusal();
  }

  /** Lets the host be asked again. */
  forgetRefusal(): void {
    this.refused = null;
  }

  /** Says whose limit has been met: the host's, or the engine's. */
  explainRefusal(): PhysicsError {
    if (this.refused) return hostRefusal(this.refused.cause);
    return new PhysicsError('limit', 'A world cannot use more than 2 GiB. Remove objects, or use several worlds.');
  }

  /** Gives the block back. The regions are left empty, so that a stale reference cannot reach its next owner. */
  dispose(): void {
    const empty = new ArrayBuffer(0);
    for (const region of this.regions) {
      region.address = region.capacity = region.count = 0;
      region.view(empty);
    }
    this.source.release(this.block);
    // The kernels would keep the block alive.
    this.kernels = null as Kernels;
    this.block = { buffer: empty, kernels: this.kernels };
    this.words = new Int32Array(empty);
  }

  /** Carries out the plan if the budget and the host allow it. */
  private tryArranging(plan: Plan): boolean {
    const { regions, budget } = this;
    let end = regions[0].address;
    for (const region of regions) end += spanOf(region, plan(region));
    const block = this.findBlock(budget.measure(end, plan));
    if (!block) return false;
    this.arrange(0, regions.map(plan), block);
    budget.isUnfunded = false;
    return true;
  }

  /** The present block if it holds this many bytes, or else a new one if one can be had. */
  private findBlock(bytes: number): Block<Kernels> | null {
    if (bytes > this.budget.maxBytes) return null;
    let block = bytes <= this.byteLength ? this.block : null;
    for (const factor of BLOCK_FACTORS) block ??= this.tryAcquiring(Math.min(Math.ceil(factor * bytes), MAX_BYTES));
    return block;
  }

  private tryAcquiring(bytes: number): Block<Kernels> | null {
    if (this.refused && bytes >= this.refused.bytes) return null;
    try {
      return this.source.acquire(bytes);
    } catch (cause) {
      this.refused = { bytes, cause };
      return null;
    }
  }

  /** Gives the regions from `first` on these capacities, none of them smaller than before. */
  private arrange(first: number, capacities: number[], chosen?: Block<Kernels>): void {
    const { regions, block: oldBlock, words: oldWords } = this;
    let end = regions[first].address;
    for (let i = first; i < regions.length; i++) end += spanOf(regions[i], capacities[i - first]);
    // A kernel may read a few words past a record's end, so one line is left spare.
    const block = chosen ?? this.findBlock(4 * (end + LINE_WORDS));
    if (!block) throw this.explainRefusal();
    const isNewBlock = block !== oldBlock;
    if (isNewBlock) {
      this.block = block;
      this.kernels = block.kernels;
      this.words = new Int32Array(block.buffer);
    }
    this.end = end;

    // Regions only move up, so none is overwritten if the last goes first.
    for (let i = regions.length - 1; i >= (isNewBlock ? 0 : first); i--) {
      const region = regions[i];
      const capacity = i < first ? region.capacity : capacities[i - first];
      end -= spanOf(region, capacity);
      const isMoved = isNewBlock || end !== region.address;
      if (isMoved) this.words.set(oldWords.subarray(region.address, region.address + region.keptWords), end);
      else if (capacity === region.capacity) continue;
      // A kernel's idle lanes compute with words that nothing has written. Old integers would be denormals there, and slow.
      if (region.role === 'scratch') this.words.fill(0, end + region.keptWords, end + capacity * region.stride);
      region.address = end;
      region.capacity = capacity;
      region.view(this.block.buffer);
      const entry = this.source.directory.indexOf(region.name);
      if (entry >= 0) this.words[entry] = 4 * end;
    }
    if (isNewBlock) this.source.release(oldBlock);
  }
}
