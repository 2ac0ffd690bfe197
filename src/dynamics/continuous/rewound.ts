/** The bodies that one impact has rewound, with their velocities and their moves in the form that impacts/rows.ts reads. */

import { SymmetricMatrix } from '../../math/symmetric-matrix';
import { Vec3 } from '../../math/vec3';
import { BodyRecord } from '../bodies/body-record';
import { getWorldInverseInertia } from '../bodies/forces';
import type { ImpactRows, Motions } from '../impacts/rows';
import type { Simulation } from '../simulation';
import { MotionRecord, ResponseRecord, StepRecord } from '../solver/solver-memory';
import type { Path } from './path';
import { limitTwist } from './spin';

/** Moves are shared out as if each body were a solid ball of its reach. With its own inertia, a rod would only be spun. */
const BALL_INERTIA_SHARE = 0.4;

/** Radians. An impact makes no path turn further than this, or than it did: a sweep's cost grows with its turn. */
const MAX_TURN = 1.5;

/** Radians. A path whose turn is this far from what the body's spin would make starts afresh from the spin. */
const STALE_TURN = 0.25;

const inverseInertia = new SymmetricMatrix();
const linear = new Vec3();
const angular = new Vec3();
const vector = new Vec3();
const before = new Vec3();

class MotionTable implements Motions {
  readonly solver = { motions: { f32: new Float32Array(0) }, responses: { f32: new Float32Array(0) } };

  /** Sets how a body moves. */
  setMotion({ index }: Path, linear: Vec3, angular: Vec3): void {
    const { motions, responses } = this.solver;
    if (motions.f32.length <= index * MotionRecord.size) {
      motions.f32 = enlarged(motions.f32, 2 * (index + 1) * MotionRecord.size);
      responses.f32 = enlarged(responses.f32, 2 * (index + 1) * ResponseRecord.size);
    }
    write(motions.f32, index * MotionRecord.size + MotionRecord.linear, linear);
    write(motions.f32, index * MotionRecord.size + MotionRecord.angular, angular);
  }

  /** Then sets how it answers an impulse. */
  setResponse({ index }: Path, inverseMass: Vec3, { xx, yy, zz, xy, xz, yz }: SymmetricMatrix): void {
    const { f32 } = this.solver.responses;
    const at = index * ResponseRecord.size;
    write(f32, at + ResponseRecord.inverseMass, inverseMass);
    write(f32, at + ResponseRecord.inverseInertia, vector.set(xx, yy, zz));
    write(f32, at + ResponseRecord.inverseInertia + 3, vector.set(xy, xz, yz));
  }
}

export class Rewound {
  readonly paths: Path[] = [];
  count = 0;
  readonly velocities = new MotionTable();
  readonly moves = new MotionTable();
  /** Counts the impacts of a step. */
  id = 0;

  start(): void {
    this.count = 0;
    this.id++;
  }

  /** Rewinds a body, unless that has been done. */
  add(simulation: Simulation, path: Path, rows: ImpactRows): Path {
    if (path.rewoundBy === this.id) return path;
    const { bodies } = simulation;
    const { slot } = path;
    path.rewoundBy = this.id;
    this.paths[this.count++] = path;
    path.rewind(simulation);
    rows.addBody(path);

    bodies.vector(slot, BodyRecord.linearVelocity, linear);
    this.velocities.setMotion(path, linear, bodies.vector(slot, BodyRecord.angularVelocity, angular));
    getWorldInverseInertia(simulation, slot, inverseInertia);
    bodies.vector(slot, BodyRecord.inverseMass, linear);
    const riding = simulation.riders?.massOn(slot);
    if (riding) linear.scale(linear, 1 / (1 + riding / bodies.double(slot, BodyRecord.mass)));
    this.velocities.setResponse(path, linear, inverseInertia);

    const reach = bodies.float(slot, BodyRecord.reach);
    const ease = path.isMovable ? 1 / (BALL_INERTIA_SHARE * bodies.double(slot, BodyRecord.mass) * reach * reach) : 0;
    const { x, y, z } = bodies.vector(slot, BodyRecord.angularFreedom, angular);
    this.moves.setMotion(path, path.rest.motion, path.rest.turn);
    this.moves.setResponse(
      path,
      linear.scale(linear, +path.isMovable),
      inverseInertia.set(x * ease, y * ease, z * ease),
    );
    return path;
  }

  /** Adds what the rows found to a body's velocities, and to its path for the rest of the step. */
  applyImpulses(simulation: Simulation, path: Path, rows: ImpactRows): void {
    const { bodies } = simulation;
    const { slot, rest } = path;
    const left = (1 - path.since) * simulation.solver.step.f32[StepRecord.dt];
    rows.getChange(path, linear, angular);
    addWithin(simulation, slot, BodyRecord.linearVelocity, BodyRecord.maxLinearVelocity, linear);
    addWithin(simulation, slot, BodyRecord.angularVelocity, BodyRecord.maxAngularVelocity, angular);
    simulation.riders?.speedUp(slot, linear);
    if (!path.isMovable) return;

    rest.motion.addScaled(rest.motion, linear, left);
    const reach = bodies.float(slot, BodyRecord.coreReach);
    const most = Math.max(MAX_TURN, before.copy(rest.turn).length());
    rest.turn.addScaled(rest.turn, angular, left);
    vector.scale(bodies.vector(slot, BodyRecord.angularVelocity, vector), left);
    if (!path.isJointed && rest.turn.distance(vector) > STALE_TURN) rest.turn.copy(vector);
    limitTwist(simulation, slot, rest);
    if (reach > 0 && rest.turn.length() > most) rest.turn.scale(rest.turn, most / rest.turn.length());
    path.stray += linear.length() * left + reach * rest.turn.distance(before);
    this.moves.setMotion(path, rest.motion, rest.turn);
  }

  /** Adds what the rows found to a body's path alone. */
  applyMoves({ bodies }: Simulation, path: Path, rows: ImpactRows): void {
    const { rest } = path;
    rows.getChange(path, linear, angular);
    rest.motion.add(rest.motion, linear);
    // Joints ask for a turn of the path's end, and two turns do not quite add as vectors.
    if (path.isJointed && rest.turn.length() < Math.PI)
      angular.addScaled(angular, vector.cross(angular, rest.turn), 0.5);
    rest.turn.add(rest.turn, angular);
    path.stray += linear.length() + bodies.float(path.slot, BodyRecord.coreReach) * angular.length();
    this.moves.setMotion(path, rest.motion, rest.turn);
  }
}

/** Adds to a velocity, up to the body's limit for it. `change` is left as what was added. */
function addWithin({ bodies }: Simulation, body: number, field: number, limitField: number, change: Vec3): void {
  const speed = vector.add(bodies.vector(body, field, before), change).length();
  const limit = bodies.double(body, limitField);
  if (speed > limit) change.sub(vector.scale(vector, limit / speed), before);
  bodies.setVector(body, field, vector);
}

function write(f32: Float32Array, at: number, { x, y, z }: Vec3): void {
  f32[at] = x;
  f32[at + 1] = y;
  f32[at + 2] = z;
}

function enlarged(array: Float32Array, length: number): Float32Array<ArrayBuffer> {
  const larger = new Float32Array(length);
  larger.set(array);
  return larger;
}
