/**
 * Lists of handles that are copied only if they are used as a whole.
 *
 * `world.bodies` and `body.colliders` promise an array that later edits leave alone, so each edit calls for a new one. A
 * loop such as `while (world.bodies.length) world.bodies[0].remove()` would spend its time copying. So once a long list
 * has been copied many times between two steps, edits go into a log, and a copy is a proxy that remembers how long the
 * log was. It answers for its length and for single items from the log. When anything else is asked of it, it fills
 * the array behind it, and from then on only forwards.
 */

import { INSPECT } from './emitter';

/** Once a list has been copied this often between two steps, and is longer than this, the copying is put off. */
const MANY_COPIES = 32;

export interface Clock {
  readonly stepCount: number;
}

export class LazyList<T extends { readonly id: number }> {
  log: ListLog<T> | null = null;
  /** The step of the last copy, and how many have been made in it. */
  copiedAt = 0;
  private copies = 0;

  /** `collect` returns the live handles in id order, in a new array. `finish` may freeze a copy. */
  constructor(
    private readonly clock: Clock,
    private readonly collect: () => T[],
    private readonly finish = (items: object): unknown => items,
  ) {}

  add(handle: T): void {
    if (this.log && handle.id > (this.log.handles.at(-1) as T).id) this.log.handles.push(handle);
    else this.log = null;
  }

  remove(handle: T): void {
    if (this.log && 2 * this.log.removals.size < this.log.handles.length) this.log.remove(handle);
    else this.log = null;
  }

  /** The live handles, as they are now. */
  copy(): readonly T[] {
    if (this.copiedAt !== this.clock.stepCount) {
      this.copiedAt = this.clock.stepCount;
      this.copies = 0;
      this.log = null;
    }
    if (!this.log) {
      const live = this.collect();
      if (Math.min(++this.copies, live.length) <= MANY_COPIES) return this.finish(live) as T[];
      this.log = new ListLog(live);
    }
    return this.log.getProxy(this.finish);
  }
}

class ListLog<T extends { readonly id: number }> {
  /** For each handle that has been removed, how many were before it. */
  readonly removals = new Map<T, number>();
  /** Where in `handles` the last item was found, and how many live ones lie before that. The next is likely to be near. */
  private place = 0;
  private index = 0;

  /** `handles` are in id order. New ones are pushed, and none is taken out. */
  constructor(readonly handles: T[]) {}

  remove(handle: T): void {
    this.removals.set(handle, this.removals.size);
    if (handle.id < this.handles[this.place].id) this.index--;
  }

  getProxy(finish: (items: object) => unknown): readonly T[] {
    const { handles, removals } = this;
    const end = handles.length;
    const removed = removals.size;
    const length = end - removed;
    const items: T[] & { [INSPECT]?: unknown } = [];
    const handler: Record<string, unknown> = {};
    const fill = () => {
      for (const trap in handler) delete handler[trap];
      delete items[INSPECT];
      for (let i = 0; i < end; i++) if ((removals.get(handles[i]) ?? removed) >= removed) items.push(handles[i]);
      return finish(items) as T[];
    };
    // Node's console looks behind a proxy.
    items[INSPECT] = fill;
    // `Reflect` has a function for each trap, of the same name.
    for (const trap of Object.getOwnPropertyNames(Reflect) as 'has'[]) {
      handler[trap] = (_: T[], ...rest: [PropertyKey]) => Reflect[trap](fill(), ...rest);
    }
    handler.get = (_: T[], key: string | symbol) => {
      if (key === 'length') return length;
      if (key === 'at') return items.at;
      const index = typeof key === 'string' ? Number(key) >>> 0 : 0;
      const isCurrent = handles.length === end && removals.size === removed;
      return isCurrent && key === `${index}` && index < length ? this.find(index) : Reflect.get(fill(), key);
    };
    return new Proxy(items, handler);
  }

  private find(index: number): T {
    const isLive = (place: number) => !this.removals.has(this.handles[place]);
    while (this.index > index) if (isLive(--this.place)) this.index--;
    while (this.index < index || !isLive(this.place)) if (isLive(this.place++)) this.index++;
    return this.handles[this.place];
  }
}
