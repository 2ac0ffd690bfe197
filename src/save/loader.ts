import type { Shape } from '../collision/shapes/shape';
import { LAST_USER_ID, MAX_ID } from '../dynamics/ids';
import type { Simulation } from '../dynamics/simulation';
import { WorldRecord } from '../dynamics/world-record';
import { refuse } from '../input/error';
import { readInteger } from '../input/scalars';
import type { Body } from '../world/bodies/body';
import type { Collider } from '../world/bodies/collider';
import type { WorldContext } from '../world/context';
import type { Entity } from '../world/entity';

/** What the parts of a save share while it is being read. Bodies stay disabled until every object has been made. */
export class Loader {
  readonly simulation: Simulation;
  /** What has been made so far, by id. */
  readonly objects = new Map<number, Entity>();
  /** The handles of removed objects that events are owed about, by id. */
  readonly removed = new Map<number, Entity>();
  /** What is left to do once the bodies have been enabled. */
  readonly afterEnabling: (() => void)[] = [];
  readonly enabledBodies: number[] = [];
  readonly sleepingBodies = new Set<number>();

  constructor(
    readonly context: WorldContext,
    readonly shapes: readonly Shape[],
    readonly lastId: number,
  ) {
    this.simulation = context.simulation;
  }

  /** An id that the counter could still hand out is refused, unless it is one that the counter steps over. */
  readId(id: unknown, name: string): number {
    return readInteger(id, name, 1, this.lastId < LAST_USER_ID ? this.lastId : MAX_ID);
  }

  /** Makes an object, which takes the next id as usual, with that id turned back to its own. */
  create<T extends Entity<never> | Entity>(id: unknown, name: string, make: () => T): T {
    const own = this.readId(id, `${name}.id`);
    if (this.objects.has(own)) refuse(`${name}.id`, own, 'an id that no other object has');
    this.simulation.world.setInt(0, WorldRecord.lastId, own - 1);
    const object = make();
    this.objects.set(own, object as Entity);
    return object;
  }

  /** The object with this id, which must be one of `nouns`. */
  find<T>(id: unknown, name: string, ...nouns: string[]): T {
    const object = this.objects.get(id as number);
    if (object && (nouns.length === 0 || nouns.includes(object.noun))) return object as T;
    return refuse(name, id, `the id of a saved ${nouns.join(' or ') || 'object'}`);
  }

  /** As `find`, for what may have been removed. */
  findEvenIfRemoved(id: unknown, name: string, ...nouns: string[]): Entity {
    const object = this.removed.get(id as number);
    return object && (nouns.length === 0 || nouns.includes(object.noun)) ? object : this.find(id, name, ...nouns);
  }

  body(id: unknown, name: string): Body {
    return this.find(id, name, 'body');
  }

  collider(id: unknown, name: string): Collider {
    return this.find(id, name, 'collider');
  }
}
