import type { WorldContext } from '../world/context';
import type { Entity } from '../world/entity';
import type { Item } from './json';
import type { Loader } from './loader';
import type { ShapeWriter } from './shapes';

/** The list that a save has for one kind of object. */
export interface Part<T extends Pick<Entity, 'id' | 'slot' | 'userData' | 'noun'>> {
  /** Its key in the file. */
  readonly name: string;
  /** In an order that follows from their ids, with each after those that it refers to. */
  list(context: WorldContext): readonly T[];
  /** Everything but the id and the `userData`. Every item of a list must have the same keys. */
  describe(object: T, shapes: ShapeWriter): Item;
  /** Makes the object, which takes the next id. Those of the parts before this one are there. */
  build(loader: Loader, item: Item, name: string): T;
  /** After the last `build`. */
  finish?(loader: Loader): void;
}
