import { NONE } from '../memory/record';
import type { Table } from '../memory/table';
import type { Simulation } from './simulation';

/**
 * Finds the records that link to a body or a collider, without a walk over their table. It is made on first use, may
 * list records that have since changed or gone, and is dropped by a restore or when it has come to list too many.
 */
export class LinkIndex {
  private slots: Map<number, Set<number>> | null = null;
  private noteCount = 0;
  private restoreCount = 0;

  constructor(
    private readonly simulation: Simulation,
    private readonly table: Table,
    private readonly fields: readonly number[],
  ) {}

  /** Call it when one of a record's links has been set. */
  note(slot: number): void {
    if (++this.noteCount > 2 * this.table.liveCount) this.slots = null;
    const { slots } = this;
    if (!slots) return;
    for (const field of this.fields) {
      const target = this.table.int(slot, field);
      slots.set(target, (slots.get(target) ?? new Set<number>()).add(slot));
    }
  }

  /** In no particular order. */
  find(target: number): number[] {
    const { table, simulation } = this;
    if (!this.slots || this.restoreCount !== simulation.restoreCount) {
      this.slots = new Map();
      this.noteCount = 0;
      this.restoreCount = simulation.restoreCount;
      for (let slot = table.after(NONE); slot !== NONE; slot = table.after(slot)) this.note(slot);
    }
    const isLinked = (slot: number) => this.fields.some((field) => table.int(slot, field) === target);
    return [...(this.slots.get(target) ?? [])].filter(isLinked);
  }
}
