/** The step's proofs that a fast collider's path is clear of a static mesh or heightfield. They last for one step. */

import type { Clearances } from '../../collision/narrowphase/clearance';
import type { SurfaceShape } from '../../collision/shapes/shape';
import { IntList } from '../../math/int-list';
import { NONE } from '../../memory/record';
import { ALLOWED_DEPTH } from '../tolerances';

/** The words of an entry. Entries of one collider are chained. */
const COLLIDER = 0;
const SURFACE = 1;
const RECORD = 2;
const NEXT = 3;
const ENTRY_SIZE = 4;

export class ClearPaths {
  /** Made by the first surface that needs them, so that their code ships only with surfaces. */
  clearances: Clearances | null = null;
  private readonly entries = new IntList();
  /** By collider: where its latest entry ends, or `NONE`. */
  private readonly heads = new IntList();

  clear(): void {
    const { entries, heads } = this;
    for (let at = 0; at < entries.count; at += ENTRY_SIZE) heads.items[entries.items[at + COLLIDER]] = NONE;
    entries.clear();
    this.clearances?.clear();
  }

  getClearances(surface: SurfaceShape): Clearances {
    this.clearances ??= surface.createClearances(ALLOWED_DEPTH);
    return this.clearances;
  }

  /** Files the record of a collider beside a surface. */
  add(collider: number, surface: number, record: number): void {
    const { entries, heads } = this;
    while (heads.count <= collider) heads.push(NONE);
    entries.push(collider);
    entries.push(surface);
    entries.push(record);
    entries.push(heads.items[collider]);
    heads.items[collider] = entries.count;
  }

  /** The record of the pair, or -1. */
  find(collider: number, surface: number): number {
    const { items } = this.entries;
    let end = collider < this.heads.count ? this.heads.items[collider] : NONE;
    while (end !== NONE && items[end - ENTRY_SIZE + SURFACE] !== surface) end = items[end - ENTRY_SIZE + NEXT];
    return end === NONE ? -1 : items[end - ENTRY_SIZE + RECORD];
  }
}
