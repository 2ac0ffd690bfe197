import { markAsOwn, refuse } from '../input/error';
import { suggest } from '../input/options';
import { readFunction } from '../input/scalars';
import type { WorldContext } from './context';

/** The method that tells Node's console what to print. */
export const INSPECT = Symbol.for('nodejs.util.inspect.custom');

interface Subscription {
  /** Null once it has been cancelled. */
  listener: ((event: unknown) => void) | null;
}

interface Subscriptions {
  /** It is only added to or replaced, so listeners may subscribe and unsubscribe while it is being called. */
  list: Subscription[];
  liveCount: number;
}

/** Something that can be listened to. `Events` gives the argument that each event's listeners receive. */
export abstract class Emitter<Events> {
  /** @internal */
  declare readonly context: WorldContext;
  /** @internal */
  protected subscriptions: Map<PropertyKey, Subscriptions> | null = null;

  static {
    markAsOwn(Emitter);
    Object.defineProperties(Emitter.prototype, {
      // Reactive frameworks such as Vue leave a tagged object as it is. A proxy of a handle is not that handle.
      [Symbol.toStringTag]: {
        get(this: Emitter<unknown>) {
          return this.noun;
        },
      },
      // three.js clones `userData` by way of JSON, which would otherwise go round in circles.
      toJSON: {
        value(this: Emitter<unknown> & { id?: number }) {
          return { kind: this.noun, id: this.id };
        },
      },
      // Node's console would otherwise print the whole engine.
      [INSPECT]: {
        value(this: Emitter<unknown>) {
          return { kind: this.noun, ...this.summarize?.() };
        },
      },
    });
  }

  /** @internal What to call it in an error message, such as 'body'. */
  abstract get noun(): string;

  /** @internal What a console shows of it. It never throws. */
  summarize?(): object;

  /** @internal The names that `on` accepts. */
  abstract get eventNames(): readonly string[];

  /**
   * Calls `listener` on every event of this name, and returns the function that unsubscribes. The event object is
   * reused once the listener returns, so copy what you keep.
   */
  on<Name extends keyof Events & string>(name: Name, listener: (event: Events[Name]) => void): () => void {
    this.checkLive();
    if (!this.eventNames.includes(name)) refuse('name', name, 'the name of an event', this.suggestEvent(String(name)));
    return this.subscribe(name, listener);
  }

  /** @internal The remedy for a name that is none of its events. */
  suggestEvent(name: string): string {
    return this.eventNames.length > 0 ? suggest(name, this.eventNames) : 'This object has none.';
  }

  /** @internal Throws if the object can no longer be used. */
  abstract checkLive(): void;

  /** @internal As `on`, for any name. */
  subscribe<Name extends keyof Events & string>(name: Name, listener: (event: Events[Name]) => void): () => void {
    const subscription = { listener: readFunction(listener, 'listener') } as Subscription;
    this.subscriptions ??= new Map();
    const { subscriptions, context } = this;
    const named = subscriptions.get(name) ?? { list: [], liveCount: 0 };
    subscriptions.set(name, named);
    named.list.push(subscription);
    named.liveCount++;
    context.countListeners(name, 1);
    return () => {
      if (!subscription.listener) return;
      subscription.listener = null;
      if (--named.liveCount === 0) subscriptions.delete(name);
      else if (2 * named.liveCount < named.list.length) named.list = named.list.filter(({ listener }) => listener);
      context.countListeners(name, -1);
    };
  }

  /** @internal */
  isHeard(name: keyof Events): boolean {
    return this.subscriptions?.has(name) === true;
  }

  /** @internal Calls every listener. What they throw waits for `context.rethrow`. */
  emit<Name extends keyof Events>(name: Name, event: Events[Name]): void {
    const subscriptions = this.subscriptions?.get(name)?.list;
    if (!subscriptions) return;
    const { context } = this;
    // These two are part of the physics, which a replay must repeat.
    if (context.isSilent && name !== 'beforeMove' && name !== 'modifyContacts') return;
    // A listener that may edit the world must find it whole.
    const isolation = context.lockedBy === null ? context.simulation.isolation : null;
    isolation?.end();
    for (let i = 0, { length } = subscriptions; i < length; i++) {
      const { listener } = subscriptions[i];
      try {
        listener?.(event);
      } catch (error) {
        context.holdError(error);
      }
    }
    if (isolation) context.world.stepper.isolate();
  }
}
