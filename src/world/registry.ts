import { NONE } from '../memory/record';
import type { Table } from '../memory/table';
import { type Clock, LazyList } from './lazy-list';

interface Handle {
  readonly id: number;
  readonly slot: number;
}

/** For sorting, oldest first. */
export const byId = (a: Handle, b: Handle): number => a.id - b.id;

/**
 * The handles of one table's records. A handle is live for just as long as its slot holds that very object, so freeing
 * the record or restoring a checkpoint is all that it takes to remove or revive one.
 */
export class Registry<T extends Handle> {
  /** Set by the table's system while only some objects are stepped. */
  chosen: readonly T[] | null = null;
  /** Made on first use. */
  private byId: Map<number, T> | null = null;
  private list: readonly T[] | null = null;
  private readonly lazy: LazyList<T>;

  constructor(
    private readonly clock: Clock,
    readonly table: Table,
    /** By slot. */
    readonly handles: (T | undefined)[] = table.addCompanion<T>(),
  ) {
    this.lazy = new LazyList(clock, () => [...this.index().values()].sort(byId), Object.freeze);
    table.onFree = (slot) => {
      if (handles[slot]) this.remove(handles[slot]);
    };
  }

  /** The handle of a slot that is known to be in use. */
  at(slot: number): T {
    return this.handles[slot] as T;
  }

  add(handle: T): void {
    this.handles[handle.slot] = handle;
    this.list = null;
    this.byId?.set(handle.id, handle);
    this.lazy.add(handle);
  }

  /** The live handles in id order. The array is frozen: a later edit makes a new one. */
  get all(): readonly T[] {
    // A proxy is slower to read than an array, so none is kept past a step.
    if (!this.list || (this.lazy.log && this.lazy.copiedAt !== this.clock.stepCount)) this.list = this.lazy.copy();
    return this.list;
  }

  /** The handles that the running step is for, in id order. */
  get stepped(): readonly T[] {
    return this.chosen ?? this.all;
  }

  find(id: number): T | undefined {
    return this.index().get(id);
  }

  /** After `handles` has been replaced wholesale. */
  forget(): void {
    this.byId = this.list = this.lazy.log = null;
  }

  private remove(handle: T): void {
    this.list = null;
    this.byId?.delete(handle.id);
    this.lazy.remove(handle);
  }

  private index(): Map<number, T> {
    if (this.byId) return this.byId;
    const { table } = this;
    const live = [];
    for (let slot = table.after(NONE); slot !== NONE; slot = table.after(slot)) {
      if (this.handles[slot]) live.push(this.at(slot));
    }
    this.byId = new Map(live.sort(byId).map((handle) => [handle.id, handle]));
    return this.byId;
  }
}
