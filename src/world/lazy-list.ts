/**
 * Lists of handles that are copied only if they are used as a whole.
 *
 * `world.bodies` promises an array that never changes, so each edit calls for a new one. A loop such as
 * `while (world.bodies.length) world.bodies[0].remove()` would spend its time copying. Instead, edits go into a log,
 * and a list is a proxy that remembers how long the log was. It answers for its length and for single items from the
 * log, and becomes an ordinary frozen array when anything else is asked of it.
 */

import { INSPECT } from './emitter';

const OTHER_TRAPS = [
  'has',
  'ownKeys',
  'getOwnPropertyDescriptor',
  'set',
  'defineProperty',
  'deleteProperty',
  'isExtensible',
  'preventExtensions',
] as const;

export class ListLog<T extends { readonly id: number }> {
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

  /** The live handles, as they are now. */
  getList(): readonly T[] {
    const { handles, removals } = this;
    const [end, removed] = [handles.length, removals.size];
    const items: T[] = [];
    const fill = () => {
      for (let i = 0, isEmpty = items.length === 0; isEmpty && i < end; i++) {
        if ((removals.get(handles[i]) ?? removed) >= removed) items.push(handles[i]);
      }
      return Object.freeze(items);
    };
    const handler: ProxyHandler<T[]> = {
      get: (_, key) => {
        if (key === 'length') return end - removed;
        if (key === 'at') return items.at;
        const index = typeof key === 'string' ? Number(key) : -1;
        const isCurrent = items.length === 0 && handles.length === end && removals.size === removed;
        return isCurrent && index === index >>> 0 && index < end - removed
          ? this.find(index)
          : Reflect.get(fill(), key);
      },
    };
    for (const trap of OTHER_TRAPS) {
      handler[trap] = (_: T[], ...rest: unknown[]) => Reflect.apply(Reflect[trap], null, [fill(), ...rest]) as never;
    }
    // Node's console looks behind a proxy.
    return new Proxy(Object.defineProperty(items, INSPECT, { value: fill }), handler);
  }

  private find(index: number): T {
    const isLive = (place: number) => !this.removals.has(this.handles[place]);
    while (this.index > index) if (isLive(--this.place)) this.index--;
    while (this.index < index || !isLive(this.place)) if (isLive(this.place++)) this.index++;
    return this.handles[this.place];
  }
}
