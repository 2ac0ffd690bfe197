/**
 * Foreseen contacts. A pair that is apart, but will meet within the step, is given the patch that it will have then, with
 * each separation grown by what will have been closed. The solver lets just that gap close, so the hit costs no more than
 * any contact. A heap that is falling has dozens in a step, and the sweeps in ../continuous would take as long as all the rest.
 *
 * The patch is found by conservative advancement: go on to when the plane of the last one is reached, and look again. To
 * keep the first one, as plain speculative contacts do, would make a hit of a near miss.
 */

import { collide } from '../../collision/narrowphase/collide';
import type { ContactPatches, Manifold } from '../../collision/narrowphase/manifold';
import type { ConvexShape } from '../../collision/shapes/shape';
import { Pose } from '../../math/pose';
import { Quat } from '../../math/quat';
import { Vec3 } from '../../math/vec3';
import { edgeOf } from '../../memory/edges';
import { NONE } from '../../memory/record';
import { BodyRecord, Detection } from '../bodies/body-record';
import { ColliderRecord } from '../bodies/collider-record';
import { getColliderPose } from '../bodies/poses';
import type { Simulation } from '../simulation';
import { StepRecord } from '../solver/solver-memory';
import { SLOP } from '../tolerances';
import { ManifoldRecord } from './contact-record';
import { isBouncy } from './materials';

export enum Forecast {
  /** The patch is as the narrowphase found it, and will not be reached in this step. */
  Distant,
  /** The patch is that of the meeting. */
  Meets,
  /** The two pass each other. */
  Misses,
  /** It is left to the sweeps. */
  Unknown,
}

/** Radians that either body may turn in a step. The solver takes its points to move in straight lines. */
const MAX_TURN = 0.4;

/** Beyond this ratio of masses, and within this cosine of straight onto scenery, one body crushes another. */
const MAX_MASS_RATIO = 8;
const SQUARE_COSINE = 0.95;

/** Metres. A patch that will slide less than this before it lands is taken as it is. */
const SETTLED_SLIDE = 2 * SLOP;

/** How often the narrowphase may look again. */
const MAX_LOOKS = 4;

const rotation = new Quat();
const point = new Vec3();
const arm = new Vec3();
const velocity = new Vec3();

/** One collider of the pair, as its body's velocities will carry it. */
class Mover {
  readonly pose = new Pose();
  readonly center = new Vec3();
  readonly linear = new Vec3();
  readonly angular = new Vec3();
  /** Whether it has a motion that no sweep will follow. Its pairs keep the contacts that are near, and get no others. */
  isUnswept = false;

  /** Returns whether its motion can be foreseen. */
  load(simulation: Simulation, collider: number): boolean {
    const { bodies, colliders, solver } = simulation;
    const body = simulation.bodyOf(collider);
    bodies.position(body, BodyRecord.center, this.center);
    bodies.vector(body, BodyRecord.linearVelocity, this.linear);
    bodies.vector(body, BodyRecord.angularVelocity, this.angular);
    if (colliders.float(collider, ColliderRecord.coreReach) === 0) this.angular.set(0, 0, 0);
    const limit = MAX_TURN / solver.step.f32[StepRecord.dt];
    this.isUnswept = bodies.int(body, BodyRecord.detection) === Detection.Discrete && !this.linear.isZero();
    return this.angular.lengthSquared() <= limit * limit;
  }

  advance({ wait }: { wait: number }): void {
    const { pose, center, angular } = this;
    rotation.set((angular.x * wait) / 2, (angular.y * wait) / 2, (angular.z * wait) / 2, 1).normalize(rotation);
    arm.rotate(rotation, arm.sub(pose.position, center));
    pose.position.add(center.addScaled(center, this.linear, wait), arm);
    pose.rotation.multiply(rotation, pose.rotation);
  }
}

export class Foresight {
  /** Of a pair that meets: the seconds until then, and how far B's centre of mass will have gone. */
  time = 0.5;
  readonly approach = new Vec3();
  /** Seconds from `time` until the first point of the patch in hand lands, and the metres that it slides meanwhile. */
  wait = 0.5;
  private slide = 0.5;
  /** m/s, of that point. */
  private closing = 0.5;
  /** Whether they close fast, in a way that the solver's soft contacts would not stop. */
  isCrushing = false;
  private readonly a = new Mover();
  private readonly b = new Mover();

  private isForeseeable = false;

  /** Takes the patch that two colliders have as the step begins, and returns whether its plane is reached in the step. */
  start(simulation: Simulation, a: number, b: number, patch: Manifold): boolean {
    const isSteadyA = this.a.load(simulation, a);
    const isSteadyB = this.b.load(simulation, b);
    const dt = simulation.solver.step.f32[StepRecord.dt];
    if (this.a.isUnswept || this.b.isUnswept) return false;
    this.time = 0;
    this.findLanding(patch);
    if (this.wait > dt) return false;
    this.isCrushing =
      this.closing * dt > simulation.contactOffset && wouldCrush(simulation, a, b, patch.normal, this.closing * dt);
    this.isForeseeable = isSteadyA && isSteadyB && !this.isCrushing;
    return true;
  }

  /** Then follows the pair to where it meets. `patches` holds that patch, and is left with the one of the meeting. */
  follow(simulation: Simulation, a: number, b: number, patches: ContactPatches): Forecast {
    if (!this.isForeseeable) return Forecast.Unknown;
    const { shapes } = simulation;
    const dt = simulation.solver.step.f32[StepRecord.dt];
    const patch = patches.manifolds[0];
    getColliderPose(simulation, a, this.a.pose);
    getColliderPose(simulation, b, this.b.pose);
    for (let looks = 0; this.slide > SETTLED_SLIDE; looks++) {
      if (looks === MAX_LOOKS) return Forecast.Unknown;
      this.time += this.wait;
      this.a.advance(this);
      this.b.advance(this);
      collide(shapes[a], this.a.pose, shapes[b] as ConvexShape, this.b.pose, patches);
      if (patches.count === 0) return Forecast.Misses;
      this.findLanding(patch);
      if (this.time + this.wait > dt) return Forecast.Misses;
    }
    this.takeBack(patch);
    this.time += this.wait;
    this.approach.scale(this.b.linear, this.time);
    return Forecast.Meets;
  }

  /** Sets `wait`, `slide` and `closing`. */
  private findLanding({ normal, separations, pointCount, points }: Manifold): void {
    this.wait = Infinity;
    for (let i = 0; i < pointCount; i++) {
      const closing = -this.getVelocity(point.load(points, 3 * i)).dot(normal);
      const gap = separations[i] > SLOP ? separations[i] : 0;
      if (!(closing > 0 && gap < closing * this.wait)) continue;
      this.wait = gap / closing;
      this.closing = closing;
      this.slide = this.wait * Math.sqrt(Math.max(0, velocity.lengthSquared() - closing * closing));
    }
  }

  /** Makes the patch at `time` one for the start of the step. */
  private takeBack({ normal, separations, pointCount, points }: Manifold): void {
    for (let i = 0; i < pointCount; i++) {
      const closing = -this.getVelocity(point.load(points, 3 * i)).dot(normal);
      separations[i] = Math.max(0, separations[i] + Math.max(0, closing) * this.time);
      point.addScaled(point, this.b.linear, -this.time).store(points, 3 * i);
    }
  }

  /** Of B against A. */
  private getVelocity(place: Vec3): Vec3 {
    const { a, b } = this;
    velocity.sub(b.linear, a.linear).add(velocity, arm.cross(b.angular, arm.sub(place, b.center)));
    return velocity.sub(velocity, arm.cross(a.angular, arm.sub(place, a.center)));
  }
}

/**
 * The solver takes one contact at a time. So a hard blow that has to be passed on goes deep, and then throws the striker
 * back: that of a much heavier body, and that on a body with scenery right behind it. A bounce is solved exactly.
 */
function wouldCrush(simulation: Simulation, a: number, b: number, normal: Vec3, travel: number): boolean {
  const { bodies, colliders } = simulation;
  const bodyA = simulation.bodyOf(a);
  const bodyB = simulation.bodyOf(b);
  if (!simulation.isDynamic(bodyA) || isBouncy(simulation, a, b)) return false;
  const ratio = bodies.double(bodyA, BodyRecord.mass) / bodies.double(bodyB, BodyRecord.mass);
  if (ratio > MAX_MASS_RATIO || ratio < 1 / MAX_MASS_RATIO) return true;
  // The harder the blow, the less weight it takes.
  const hardness = travel / colliders.float(b, ColliderRecord.innerRadius);
  return (
    (hardness > ratio && isBacked(simulation, bodyA, normal)) ||
    (hardness * ratio > 1 && isBacked(simulation, bodyB, arm.negate(normal)))
  );
}

/** Whether scenery that the body touches would push it along `direction`. Such contacts come first in its list. */
function isBacked(simulation: Simulation, body: number, direction: Vec3): boolean {
  const { contactEdges: edges, manifolds } = simulation;
  for (let end = edges.first(body); end !== NONE && !simulation.isDynamic(edges.across(end)); end = edges.next(end)) {
    for (let each = simulation.firstManifold(edgeOf(end)); each !== NONE; each = simulation.nextManifold(each)) {
      if (manifolds.vector(each, ManifoldRecord.normal, point).dot(direction) > SQUARE_COSINE) return true;
    }
  }
  return false;
}
