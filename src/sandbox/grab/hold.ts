/**
 * The rows that take a held point toward its target.
 *
 * The point is asked for the target's own velocity, plus enough to close the gap, but never so much that the force
 * allowed could not stop it in time. That is three motors, whose forces share one limit. They lie along the principal
 * axes of K, the point's response to an impulse, so that none disturbs another and one pass solves them.
 */

import { BodyRecord } from '../../dynamics/bodies/body-record';
import { getWorldInverseInertia } from '../../dynamics/bodies/forces';
import { getPointVelocity } from '../../dynamics/bodies/poses';
import { expectSurge, setCone } from '../../dynamics/rows/row-extras';
import type { Rows } from '../../dynamics/rows/rows';
import type { Simulation } from '../../dynamics/simulation';
import { findPrincipalAxes } from '../../math/principal-axes';
import { Quat } from '../../math/quat';
import { SymmetricMatrix } from '../../math/symmetric-matrix';
import { Vec3 } from '../../math/vec3';
import { NONE } from '../../memory/record';
import type { Table } from '../../memory/table';
import { GrabRecord } from './grab-record';

export const HOLD_ROWS = 3;

/** The share of the gap closed in a step. Asking for all of it would pass on every jerk of the target. */
const CLOSING_SHARE = 0.4;

/** The share of the allowed force that braking counts on. The rest is for the body's weight and for surprises. */
const BRAKING_SHARE = 0.5;

/** m/s. A point that lags by this gets the whole force. Without that give, a grab and a joint would strain for no reason. */
const FULL_FORCE_LAG = 0.01;

/** As a share of K's size. Less is rounding. */
const LEAST_RESPONSE = 1e-6;

const inverseInertia = new SymmetricMatrix();
const response = new SymmetricMatrix();
/** K's principal axes. Along each: 1 unless locks keep the point from moving, and the mass that it seems to have. */
const axes = new Quat();
const freedom = new Vec3();
const masses = new Vec3();
const lever = new Vec3();
const arm = new Vec3();
const wanted = new Vec3();
const vector = new Vec3();
const column = new Vec3();
const surge = new Vec3();

export class Hold {
  /** All in the world. `gap` leads from the held point to where the target is at the start of the step. */
  readonly point = new Vec3();
  readonly gap = new Vec3();
  readonly targetVelocity = new Vec3();
  /** `maxSpeed` is measured against this, so that a carrier on a train or in a long fall keeps its load. */
  readonly carrierVelocity = new Vec3();
  /** The body that the rows push back on, or `NONE`: the raft under a character that carries something. */
  base = NONE;
  maxSpeed = Infinity;
  maxForce = Infinity;

  addRows(simulation: Simulation, rows: Rows, grabs: Table, grab: number, dt: number): void {
    const { bodies } = simulation;
    const body = grabs.int(grab, GrabRecord.body);
    lever.sub(this.point, bodies.position(body, BodyRecord.center, lever));

    // The last step's force is taken from its axes to this step's. From here on, vectors are along those.
    vector.rotate(grabs.rotation(grab, GrabRecord.axes, axes), grabs.vector(grab, GrabRecord.forces, vector));
    findAxes(simulation, body);
    grabs.setRotation(grab, GrabRecord.axes, axes);
    grabs.setVector(grab, GrabRecord.forces, vector.unrotate(axes, vector));

    const { x, y, z } = wanted.unrotate(axes, this.gap).multiply(wanted, freedom);
    const distance = Math.sqrt(x * x + y * y + z * z);
    const braking = (BRAKING_SHARE * this.maxForce) / bodies.double(body, BodyRecord.mass);
    const rate = distance > 0 ? Math.min(CLOSING_SHARE / dt, Math.sqrt(braking / distance)) : 0;
    column.sub(this.targetVelocity, this.carrierVelocity).unrotate(axes, column);
    limitLength(wanted.addScaled(column, wanted, rate), this.maxSpeed);
    wanted.add(wanted, column.unrotate(axes, this.carrierVelocity));

    // The force that would bring the point to that velocity in a step, were the body free.
    surge.unrotate(axes, getPointVelocity(simulation, body, this.point, surge)).sub(wanted, surge);
    limitLength(surge.addScaled(vector, surge.multiply(surge, masses), 1 / dt), this.maxForce).sub(surge, vector);

    arm.sub(this.point, bodies.position(this.base, BodyRecord.center, arm));
    wanted.sub(wanted, column.unrotate(axes, getPointVelocity(simulation, this.base, this.point, column)));

    const first = rows.add(grab, HOLD_ROWS);
    for (let i = 0; i < HOLD_ROWS; i++) {
      rows.addPoint(first + i, body, lever, vector.rotate(axes, vector.set(+(i === 0), +(i === 1), +(i === 2))));
      rows.addPoint(first + i, this.base, arm, vector.negate(vector));
      rows.setSpeed(first + i, i === 0 ? wanted.x : i === 1 ? wanted.y : wanted.z);
      expectSurge(rows, first + i, i === 0 ? surge.x : i === 1 ? surge.y : surge.z);
      rows.setSpring(first + i, 0, this.maxForce / FULL_FORCE_LAG);
      rows.keepIn(first + i, grabs, grab, GrabRecord.forces + i);
    }
    setCone(rows, first, HOLD_ROWS, this.maxForce, 0);
  }
}

function limitLength(v: Vec3, limit: number): Vec3 {
  const length = Math.sqrt(v.x * v.x + v.y * v.y + v.z * v.z);
  return length > limit ? v.scale(v, limit / length) : v;
}

/** Finds `axes`, `freedom` and `masses` for the point at `lever`. */
function findAxes(simulation: Simulation, body: number): void {
  const { x, y, z } = simulation.bodies.vector(body, BodyRecord.inverseMass, column);
  getWorldInverseInertia(simulation, body, inverseInertia);
  const { x: xx, y: xy, z: xz } = swing(column.set(1, 0, 0));
  const { y: yy, z: yz } = swing(column.set(0, 1, 0));
  const { z: zz } = swing(column.set(0, 0, 1));
  findPrincipalAxes(response.set(x + xx, y + yy, z + zz, xy, xz, yz), axes, column);
  const least = LEAST_RESPONSE * (column.x + column.y + column.z);
  freedom.set(+(column.x > least), +(column.y > least), +(column.z > least));
  masses.x = freedom.x && 1 / column.x;
  masses.y = freedom.y && 1 / column.y;
  masses.z = freedom.z && 1 / column.z;
}

/** Turns an impulse at `lever` into the velocity that the body's spin then adds to that point. */
function swing(impulse: Vec3): Vec3 {
  return impulse.cross(inverseInertia.transform(impulse.cross(lever, impulse), impulse), lever);
}
