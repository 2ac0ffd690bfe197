/**
 * A *hollow*, a collider with `isSolid: false`, keeps water out. Other bodies in it are dry, and its own is lifted by the
 * water that it displaces. An open one floods as its rim goes under, and then does neither. How far it is flooded follows
 * from where it is now, so a boat that comes up again is empty.
 */

import { Tree } from '../../collision/broadphase/proxy';
import { BodyRecord } from '../../dynamics/bodies/body-record';
import { ColliderRecord, isHollow } from '../../dynamics/bodies/collider-record';
import { getFatBounds } from '../../dynamics/bodies/colliders';
import { getColliderPose } from '../../dynamics/bodies/poses';
import { wakeBody } from '../../dynamics/islands/wake';
import type { Simulation } from '../../dynamics/simulation';
import { WorldRecord } from '../../dynamics/world-record';
import { Bounds } from '../../math/bounds';
import { IntList } from '../../math/int-list';
import { Pose } from '../../math/pose';
import { clamp } from '../../math/scalar';
import { Vec3 } from '../../math/vec3';
import { NONE } from '../../memory/record';
import { holdsPoint } from '../field/region';
import { fluidShape, getFluidParts } from '../fluid/fluid-union';
import { getRim } from './rim';

/** A vessel is full when the lowest point of its rim is under by this share of its depth. A splash takes less. */
const SWAMPING_SHARE = 0.25;

/** The sine of the angle below level at which an opening faces down so far that all the air is trapped. */
const TRAPPING_SINE = 0.5;

const bounds = new Bounds();
const velocity = new Vec3();

/** The waters, as hollows need to know them. */
export interface Waters {
  /** Metres from a point in the world up to a water's surface. It may call the user's `surface`. */
  getDepthAt(water: number, point: Vec3): number;
  actsOnLayerOf(water: number, collider: number): boolean;
}

/** Its own fields hold all that must outlast a call to the user's `surface`. */
export class Hollows {
  private readonly found = new IntList();
  private readonly pose = new Pose();
  private readonly point = new Vec3();
  /** The last answer of `getFlooding`. Each piece of a ship's cargo asks the same question. */
  private readonly last = { water: NONE, hollow: NONE, flooding: 0.5 };

  constructor(
    private readonly simulation: Simulation,
    private readonly waters: Waters,
  ) {}

  /** Call it when anything may have moved. */
  forget(): void {
    this.last.hollow = NONE;
  }

  /** The share of a collider's sunken part, of this centre and volume, that a hollow of another body keeps dry. */
  getShelter(water: number, collider: number, center: Vec3, volume: number): number {
    const { simulation, found } = this;
    const { broadphase, colliders, shapes } = simulation;
    if (broadphase.isEmpty(Tree.Trigger)) return 0;
    bounds.min.copy(bounds.max.copy(center));
    broadphase.query(bounds, Tree.Trigger, found.clear());
    let shelter = 0;
    for (let i = 0; i < found.count; i++) {
      const hollow = found.items[i];
      if (!isHollow(colliders, hollow) || simulation.bodyOf(hollow) === simulation.bodyOf(collider)) continue;
      // A dinghy may lie at the centre of a ship's hold, but it is the ship that holds the dinghy.
      if (isHollow(colliders, collider) && shapes[collider].volume >= shapes[hollow].volume) continue;
      if (!fluidShape(simulation, hollow) || !this.waters.actsOnLayerOf(water, hollow)) continue;
      if (!holdsPoint(simulation, hollow, center)) continue;
      // A bubble cannot keep a barge dry.
      const share =
        shapes[hollow].volume >= volume ? 1 : Math.min(this.measureRoom(simulation.bodyOf(hollow)) / volume, 1);
      shelter = Math.max(shelter, share * (1 - this.getFlooding(water, hollow)));
    }
    return shelter;
  }

  /** m³ of all a body's hollows. */
  private measureRoom(body: number): number {
    const { simulation } = this;
    let room = 0;
    for (let each = simulation.firstCollider(body); each !== NONE; each = simulation.nextCollider(each))
      if (isHollow(simulation.colliders, each)) room += simulation.shapes[each].volume;
    return room;
  }

  /** From 0 to 1: the share of a hollow's displacement that water coming over its rim has taken away. */
  getFlooding(water: number, hollow: number): number {
    const { simulation, last, pose, point } = this;
    if (last.hollow === hollow && last.water === water) return last.flooding;
    const parts = getFluidParts(simulation, simulation.bodyOf(hollow));
    const rim = getRim(parts, simulation.colliders.int(hollow, ColliderRecord.id));
    let flooding = 0;
    if (rim) {
      getColliderPose(simulation, hollow, pose);
      let depth = 0;
      for (let i = 0; i < rim.points.length; i++)
        depth = Math.max(depth, this.waters.getDepthAt(water, pose.toWorld(rim.points[i], point)));
      const venting = clamp(1 + point.rotate(pose.rotation, rim.outward).y / TRAPPING_SINE, 0, 1);
      flooding = venting * Math.min(depth / (SWAMPING_SHARE * rim.depth), 1);
    }
    last.water = water;
    last.hollow = hollow;
    last.flooding = flooding;
    return flooding;
  }

  /** Wakes the sleepers that a moving hollow may be passing over, since it has no contacts to wake them by. */
  wakePassed(): void {
    const { simulation, found } = this;
    const { awakeBodies, activeBodies, bodies, broadphase, world } = simulation;
    if (awakeBodies.count === activeBodies.count || broadphase.isEmpty(Tree.Trigger)) return;
    found.clear();
    for (let i = 0; i < awakeBodies.count; i++) {
      const body = awakeBodies.i32[i];
      for (let each = simulation.firstCollider(body); each !== NONE; each = simulation.nextCollider(each)) {
        if (!isHollow(simulation.colliders, each)) continue;
        const turning = bodies.vector(body, BodyRecord.angularVelocity, velocity).length();
        const speed = bodies.vector(body, BodyRecord.linearVelocity, velocity).length();
        const least = simulation.isDynamic(body) ? world.double(0, WorldRecord.sleepThreshold) : 0;
        if (speed + turning * bodies.float(body, BodyRecord.reach) > least)
          broadphase.query(getFatBounds(simulation, each, bounds), Tree.Moving, found);
      }
    }
    for (let i = 0; i < found.count; i++) {
      const body = simulation.bodyOf(found.items[i]);
      if (simulation.isDynamic(body) && !simulation.isAwake(body)) wakeBody(simulation, body);
    }
  }
}
