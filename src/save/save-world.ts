import { PhysicsError, refuse } from '../input/error';
import { readOptions } from '../input/options';
import { readBoolean, readFunction } from '../input/scalars';
import { Stage } from '../world/context';
import type { Entity } from '../world/entity';
import { World } from '../world/world';
import { writeCaches } from './caches/caches';
import { encodeAscii, packSections, Section } from './container';
import { describeWorld } from './description';

/** What {@link saveWorld} takes. */
export interface SaveOptions {
  /**
   * Whether to keep the solver's caches, with which the same release goes on bit for bit. Without them the file is a
   * fraction of the size, and the loaded world holds all the same objects. Default true.
   */
  caches?: boolean;
  /**
   * Returns what to keep as an object's `userData`, or undefined for nothing. It may not edit the world, and may be given
   * a removed object that is owed an exit. Default: all of it, unless it is a three.js object.
   */
  userData?: (object: Entity) => unknown;
}

const READERS = {
  caches: readBoolean,
  userData: (value: unknown, name: string) => readFunction(value as (object: Entity) => unknown, name),
};

/** The three.js add-on puts meshes there, whose JSON would hold every vertex and every image. */
const defaultUserData = ({ userData }: Entity) => (userData?.isObject3D ? undefined : userData);

/**
 * Writes a world to bytes that this release and every later one can open with {@link loadWorld}. `userData` is kept as
 * `JSON.stringify` has it. Listeners and other functions are not kept.
 */
export function saveWorld(world: World, options: SaveOptions = {}): Uint8Array {
  if (!(world instanceof World)) refuse('world', world, 'a World');
  const { caches = true, userData = defaultUserData } = readOptions(options, 'saveWorld', READERS);
  const { context } = world;
  context.checkEditable();
  if (context.stage === Stage.Simulating) {
    throw new PhysicsError('locked', "A world cannot be saved in the middle of a step. Save it in 'afterStep'.");
  }
  context.lockedBy = 'saveWorld';
  try {
    const [json, arrays] = describeWorld(world, userData);
    const sections = new Map<string, Uint8Array>()
      .set(Section.Description, encodeAscii(json))
      .set(Section.Arrays, arrays);
    return packSections(caches ? sections.set(Section.Caches, writeCaches(context, [...sections.values()])) : sections);
  } finally {
    context.lockedBy = null;
  }
}
