import { Tree } from '../collision/broadphase/proxy';
import { measureBlast } from '../dynamics/bodies/blast';
import { BodyRecord } from '../dynamics/bodies/body-record';
import { ColliderRecord } from '../dynamics/bodies/collider-record';
import { type LayerSet, readLayerSet } from '../input/layers';
import { Bounds } from '../math/bounds';
import { IntList } from '../math/int-list';
import { Vec3 } from '../math/vec3';
import type { Body } from '../world/bodies/body';
import { BLAST_READERS, type ExplosionOptions, pushBody, readBlast } from '../world/bodies/pushes';
import type { World } from '../world/world';
import { readWorld } from './handles';

/** What {@link explode} takes. */
export interface ExplodeOptions extends ExplosionOptions {
  /** A body is pushed if a collider of it on one of these layers is near. Default: all. */
  layerMask?: LayerSet;
}

const READERS = { ...BLAST_READERS, layerMask: readLayerSet };

const bounds = new Bounds();
const found = IntList.scratch();
const push = new Vec3();
const point = new Vec3();

/**
 * Gives each dynamic body and each character within `radius` one push, as `body.addExplosionForce` would. A
 * `CharacterController` feels it only through a motor. Walls give no shelter. Returns the bodies that it reached, in the order of id.
 */
export function explode(world: World, options: ExplodeOptions): Body[] {
  const context = readWorld(world);
  const { simulation } = context;
  const blast = readBlast(options, READERS);
  const { layerMask = -1 } = blast;
  bounds
    .clear()
    .includePoint(blast.position)
    .inflate(blast.radius > 0 ? blast.radius : Infinity);
  simulation.broadphase.query(bounds, Tree.Moving, found.clear());

  const near = new Set<number>();
  for (const collider of found.items.subarray(0, found.count)) {
    const body = simulation.bodyOf(collider);
    const isOnLayer = (layerMask & (1 << simulation.colliders.int(collider, ColliderRecord.layer))) !== 0;
    if (isOnLayer && simulation.isDynamic(body)) near.add(body);
  }
  const idOf = (body: number) => simulation.bodies.int(body, BodyRecord.id);
  const reached: Body[] = [];
  for (const body of [...near].sort((a, b) => idOf(a) - idOf(b))) {
    if (!measureBlast(simulation, body, blast, push, point)) continue;
    pushBody(context, body, push, blast.mode, point);
    reached.push(context.bodies.at(body));
  }
  return reached;
}
