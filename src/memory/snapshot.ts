import { IntList } from '../math/int-list';
import type { Memory } from './memory';
import { NONE } from './record';
import type { Region } from './region';
import { Table } from './table';

const NOTHING: readonly never[] = [];

/** A table is copied record by record, and not in one piece, if it has more than this many slots for each in use. */
const SPARSE_SLOTS = 8;

/** Returns whether that changed anything. */
function copyItems(from: readonly unknown[], to: unknown[]): boolean {
  let isChanged = to.length !== from.length;
  for (let i = 0; i < from.length; i++) {
    if (i < to.length && to[i] === from[i]) continue;
    to[i] = from[i];
    isChanged = true;
  }
  if (to.length > from.length) to.length = from.length;
  return isChanged;
}

const companionsOf = (region: Region) => (region instanceof Table ? region.companions : NOTHING);

class RegionCopy {
  private count = 0;
  private words = new Int32Array(0);
  private readonly companions: unknown[][] = [];
  /** For a sparse table, the slots whose records and companions were copied, one after another. */
  private slots: IntList | null = null;

  capture(region: Region): void {
    const companions = companionsOf(region);
    for (let k = 0; k < companions.length; k++) this.companions[k] ??= [];
    this.count = region.count;
    if (region instanceof Table && region.count > SPARSE_SLOTS * (region.liveCount + 1)) {
      this.gather(region);
      return;
    }
    const head = region.getHead();
    this.slots = null;
    if (this.words.length !== head.length) this.words = new Int32Array(head.length);
    this.words.set(head);
    for (let k = 0; k < companions.length; k++) copyItems(companions[k], this.companions[k]);
  }

  /** Frees the records that a sparse copy will not overwrite, and returns whether there were any. */
  makeWay(table: Table): boolean {
    if (!this.slots) return false;
    const { items, count } = this.slots;
    let isChanged = false;
    for (let slot = table.after(NONE), i = 0; slot !== NONE; slot = table.after(slot)) {
      while (i < count - 1 && items[i] < slot) i++;
      if (items[i] === slot) continue;
      table.erase(slot);
      isChanged = true;
    }
    return isChanged;
  }

  /** A region never shrinks, so what was copied from it still fits. Returns whether any companion changed. */
  restore(region: Region): boolean {
    const { slots, words } = this;
    const { i32, stride } = region;
    const companions = companionsOf(region);
    let isChanged = false;
    if (slots) {
      i32.fill(0, region.count * stride, this.count * stride);
      for (let i = 0; i < slots.count; i++) {
        for (let k = 0; k < stride; k++) i32[slots.items[i] * stride + k] = words[i * stride + k];
      }
    } else i32.set(words);
    region.count = this.count;
    for (let k = 0; k < companions.length; k++) {
      const from = this.companions[k] ?? NOTHING;
      const to = companions[k];
      if (!slots && copyItems(from, to)) isChanged = true;
      for (let i = 0; slots && i < slots.count; i++) {
        if (to[slots.items[i]] !== from[i]) isChanged = true;
        to[slots.items[i]] = from[i];
      }
    }
    return isChanged;
  }

  private gather(table: Table): void {
    const { i32, stride, companions } = table;
    const slots = this.slots?.clear() ?? new IntList();
    this.slots = slots;
    slots.push(NONE);
    for (let slot = table.after(NONE); slot !== NONE; slot = table.after(slot)) slots.push(slot);
    const { items, count } = slots;
    if (this.words.length < count * stride || this.words.length > 4 * count * stride)
      this.words = new Int32Array(2 * count * stride);
    const { words } = this;
    for (let i = 0; i < count; i++) {
      for (let k = 0; k < stride; k++) words[i * stride + k] = i32[items[i] * stride + k];
      for (let k = 0; k < companions.length; k++) this.companions[k][i] = companions[k][items[i]];
    }
    for (let k = 0; k < companions.length; k++) this.companions[k].length = count;
  }
}

/** A copy of the used part of every region that is not scratch, and of the tables' companions. */
export class Snapshot {
  /** By region. A region made after the copy has no entry. */
  private readonly copies: RegionCopy[] = [];

  /** It allocates only where a region's size has changed markedly since the last capture. */
  capture({ regions }: Memory): void {
    const { copies } = this;
    while (copies.length < regions.length) copies.push(new RegionCopy());
    if (copies.length > regions.length) copies.length = regions.length;
    for (let i = 0; i < regions.length; i++) if (regions[i].role !== 'scratch') copies[i].capture(regions[i]);
  }

  /** Returns whether any companion may have changed. */
  restore({ regions }: Memory): boolean {
    const { copies } = this;
    let isChanged = false;
    // This goes first, since it reads which slots are in use now.
    for (let i = 0; i < copies.length; i++) if (copies[i].makeWay(regions[i] as Table)) isChanged = true;
    for (let i = 0; i < regions.length; i++) {
      const region = regions[i];
      if (region.role === 'scratch') continue;
      if (i < copies.length) isChanged = copies[i].restore(region) || isChanged;
      else {
        region.reset();
        for (const companion of companionsOf(region)) isChanged = copyItems(NOTHING, companion) || isChanged;
      }
    }
    return isChanged;
  }
}
