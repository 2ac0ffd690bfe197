/** Sweeping two colliders against each other when either follows a trail: one straight sweep between each two corners. */

import { Sweep } from '../../collision/casts/sweep';
import type { Shape } from '../../collision/shapes/shape';
import { BodyRecord } from '../../dynamics/bodies/body-record';
import { getSweep, getWholeShape } from '../../dynamics/bodies/poses';
import type { Simulation } from '../../dynamics/simulation';
import { overlapsShape, sweepsMeet } from '../../dynamics/trigger-geometry';
import { Pose } from '../../math/pose';
import { Quat } from '../../math/quat';
import { Vec3 } from '../../math/vec3';
import { NONE } from '../../memory/record';
import type { Trail } from './trail';

const pose = new Pose();
const otherPose = new Pose();
const bodyPose = new Pose();
const turn = new Quat();
const vector = new Vec3();

/** One collider's motion over a stretch of time that runs from 0 to 1. */
export class Passage {
  collider = NONE;
  declare shape: Shape;
  /** Over the whole time. With a trail, only its turn counts. */
  readonly whole = new Sweep();
  /** Between two corners. */
  readonly part = new Sweep();
  private trail: Trail | null = null;
  /** From the trail to the body's centre of mass. */
  private readonly offset = new Vec3();
  /** The corner that ends the leg which is being swept. */
  private corner = 0;

  /** A collider that stays where it is. */
  stand(simulation: Simulation, collider: number): this {
    const { whole } = this;
    const body = simulation.bodyOf(collider);
    this.collider = collider;
    this.trail = null;
    this.shape = getWholeShape(simulation, collider, pose);
    whole.center.copy(simulation.bodies.position(body, BodyRecord.center, bodyPose.position));
    whole.rotation.copy(simulation.bodies.rotation(body, BodyRecord.rotation, bodyPose.rotation));
    whole.local.relative(bodyPose, pose);
    whole.motion.set(0, 0, 0);
    whole.turn.set(0, 0, 0);
    return this;
  }

  /** After `stand`: it goes along a trail, on which the feet are now at `feet`. */
  follow(trail: Trail, feet: Vec3): void {
    this.trail = trail;
    this.offset.sub(this.whole.center, feet);
  }

  /** After `stand` and any `follow`: it moves, or on a trail turns, as in the step just solved. */
  replayStep(simulation: Simulation): void {
    pose.copy(this.whole.local);
    getSweep(simulation, this.collider, this.whole).local.copy(pose);
  }

  rewind(): void {
    this.corner = 1;
  }

  /** When the leg that is being swept ends. */
  get nextTime(): number {
    return this.trail?.times[this.corner] ?? 1;
  }

  /** Sets `part` to the motion between two times within that leg, and goes on to the next leg if that ends it. */
  cut(from: number, to: number): Sweep {
    const { whole, part, trail } = this;
    part.copy(whole);
    part.rotation.multiply(turn.setRotationVector(vector.scale(whole.turn, from)), whole.rotation);
    part.turn.scale(whole.turn, to - from);
    if (trail === null) {
      part.center.addScaled(whole.center, whole.motion, from);
      part.motion.scale(whole.motion, to - from);
    } else {
      trail.getPoint(this.corner, to, part.motion).sub(part.motion, trail.getPoint(this.corner, from, part.center));
      part.center.add(part.center, this.offset);
      if (to === this.nextTime) this.corner++;
    }
    return part;
  }
}

/** `b` is the convex one. With `countsStart`, an overlap at the very start is a meeting too. */
export function passagesMeet(simulation: Simulation, a: Passage, b: Passage, countsStart: boolean): boolean {
  a.rewind();
  b.rewind();
  for (let from = 0, to = 0; from < 1; from = to) {
    to = Math.min(a.nextTime, b.nextTime);
    if (sweepsMeet(a.shape, a.cut(from, to), b.shape, b.cut(from, to))) return true;
    if (from === 0 && !countsStart) continue;
    // A sweep overlooks what it starts in, and a leg may be too short to sink in noticeably.
    if (overlapsShape(simulation, a.collider, a.shape, a.part.getStart(pose), b.shape, b.part.getStart(otherPose)))
      return true;
  }
  return false;
}
