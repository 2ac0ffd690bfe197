import { NONE } from '../memory/record';
import type { Table } from '../memory/table';
import { ListLog } from './lazy-list';

/** Once the list has been copied this often between two steps, and is longer than this, the copying is put off. */
const MANY_COPIES = 32;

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
  private log: ListLog<T> | null = null;
  /** The step in which the list was last copied, and how often it has been since that step began. */
  private copiedAt = 0;
  private copies = 0;

  constructor(
    private readonly clock: { readonly stepCount: number },
    readonly table: Table,
    /** By slot. */
    readonly handles: (T | undefined)[] = table.addCompanion<T>(),
  ) {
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
    if (this.log && handle.id > (this.log.handles.at(-1) as T).id) this.log.handles.push(handle);
    else this.log = null;
  }

  /** The live handles in id order. The array is frozen: a later edit makes a new one. */
  get all(): readonly T[] {
    if (this.copiedAt !== this.clock.stepCount) {
      this.copiedAt = this.clock.stepCount;
      this.copies = 0;
      if (this.log) this.log = this.list = null;
    }
    if (!this.list && !this.log) {
      const live = [...this.index().values()].sort(byId);
      if (Math.min(++this.copies, live.length) > MANY_COPIES) this.log = new ListLog(live);
      else this.list = Object.freeze(live);
    }
    this.list ??= (this.log as ListLog<T>).getList();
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
    this.byId = this.list = this.log = null;
  }

  private remove(handle: T): void {
    this.list = null;
    this.byId?.delete(handle.id);
    if (this.log && this.log.removals.size < this.table.liveCount) this.log.remove(handle);
    else this.log = null;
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
