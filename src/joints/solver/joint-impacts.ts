/**
 * The rows by which a joint holds during an impact: its locks, any hard limit that it has reached, and its motors and friction, as far as
 * they can in a substep. A spring has no time to act. rows.ts has the Jacobians.
 */

import { BodyRecord } from '../../dynamics/bodies/body-record';
import type { ImpactJoints } from '../../dynamics/impacts/joint-link';
import { laneAddress, readLaneVector, writeLaneVector } from '../../dynamics/impacts/lanes';
import type { Link } from '../../dynamics/impacts/link';
import type { ImpactRows } from '../../dynamics/impacts/rows';
import type { Simulation } from '../../dynamics/simulation';
import { SLOP } from '../../dynamics/tolerances';
import { onScratchRelease } from '../../math/scratch';
import { Vec3 } from '../../math/vec3';
import type { List } from '../../memory/list';
import { LANES } from '../../memory/record';
import type { Region } from '../../memory/region';
import type { Table } from '../../memory/table';
import { Form, JointRecord, LINEAR_ROWS, MAX_AXES, ROW_COUNT } from '../joint-record';
import { AxisBundle, JointBundle } from './joint-memory';

/** By joint. */
let laneOf = new Int32Array(0);
const releaseArrays = () => {
  laneOf = new Int32Array(0);
};
/** How much of each of the joint's own rows there is in the row to be added. */
const direction = new Float64Array(ROW_COUNT);
const turn = new Vec3();
const vector = new Vec3();
const total = new Vec3();

export class JointImpacts implements ImpactJoints {
  constructor(
    private readonly simulation: Simulation,
    private readonly joints: Table,
    private readonly lanes: List,
    private readonly bundles: Region,
    private readonly axisBundles: Region,
  ) {}

  open(): void {
    const { lanes, joints } = this;
    if (laneOf.length < joints.count) {
      laneOf = new Int32Array(2 * joints.count);
      onScratchRelease(releaseArrays);
    }
    for (let lane = 0; lane < lanes.count; lane++) laneOf[lanes.i32[lane]] = lane;
  }

  getForce(joint: number, out: Vec3): Vec3 {
    return this.joints.vector(joint, JointRecord.force, out);
  }

  addRows(link: Link, rows: ImpactRows): void {
    const lane = laneOf[link.slot];
    const { draft } = rows;
    const rowCount = this.joints.int(link.slot, JointRecord.form) === Form.Point ? LINEAR_ROWS : ROW_COUNT;
    draft.extraVelocity.set(0, 0, 0);
    draft.reversal = 0;
    for (let row = 0; row < rowCount; row++) {
      if (this.joints.float(link.slot, JointRecord.locks + row) === 0) continue;
      for (let i = 0; i < ROW_COUNT; i++) direction[i] = +(i === row);
      draft.low = -Infinity;
      draft.high = Infinity;
      this.addRow(link, lane, rows);
    }

    const { f32 } = this.axisBundles;
    for (let axis = 0; axis < this.joints.int(link.slot, JointRecord.axisCount); axis++) {
      const at = laneAddress(lane, MAX_AXES * AxisBundle.size) + LANES * axis * AxisBundle.size;
      const position = f32[at + LANES * AxisBundle.position];
      const isHard = f32[at + LANES * AxisBundle.limitSpring] + f32[at + LANES * (AxisBundle.limitSpring + 1)] === 0;
      const isAtMin = isHard && position - f32[at + LANES * AxisBundle.min] <= SLOP;
      const isAtMax = isHard && f32[at + LANES * AxisBundle.max] - position <= SLOP;
      const motor = f32[at + LANES * AxisBundle.maxImpulse] + f32[at + LANES * AxisBundle.frictionImpulse];
      for (let sign = 1; sign >= -1; sign -= 2) {
        if (!(sign > 0 ? isAtMin : isAtMax) && motor === 0) continue;
        for (let i = 0; i < ROW_COUNT; i++) {
          direction[i] = i < rowCount ? sign * f32[at + LANES * (AxisBundle.direction + i)] : 0;
        }
        const isStopped = sign > 0 ? isAtMin : isAtMax;
        draft.low = 0;
        draft.high = isStopped ? Infinity : motor;
        draft.isDriven = !isStopped;
        this.addRow(link, lane, rows);
        draft.isDriven = false;
      }
    }
  }

  addLoad(joint: number, push: Vec3, moment: Vec3): void {
    const { f32 } = this.bundles;
    const at = laneAddress(laneOf[joint], JointBundle.size);
    turn.sub(moment, vector.cross(readLaneVector(f32, at, JointBundle.armB, vector), push));
    for (let part = 0; part < 2; part++) {
      const field = JointBundle.totalImpulse + part * LINEAR_ROWS;
      writeLaneVector(f32, at, field, readLaneVector(f32, at, field, total).add(total, part === 0 ? push : turn));
    }
  }

  /** Adds a row along `direction`, with the bounds that the draft has. */
  private addRow(link: Link, lane: number, rows: ImpactRows): void {
    const { f32 } = this.bundles;
    const { draft } = rows;
    const { force, onA, onB } = draft;
    const at = laneAddress(lane, JointBundle.size);
    const isSliding = this.joints.int(link.slot, JointRecord.form) === Form.Sliding;
    force.set(0, 0, 0);
    turn.set(0, 0, 0);
    if (!isSliding) force.load(direction, 0);
    for (let row = isSliding ? 0 : LINEAR_ROWS; row < ROW_COUNT; row++) {
      if (direction[row] === 0) continue;
      const field = row < LINEAR_ROWS ? JointBundle.linearRows : JointBundle.angularRows;
      const sum = row < LINEAR_ROWS ? force : turn;
      sum.addScaled(sum, readLaneVector(f32, at, field + 3 * (row % LINEAR_ROWS), vector), direction[row]);
    }
    if (force.isZero()) {
      const reach = this.simulation.bodies.float((link.b.isDynamic ? link.b : link.a).slot, BodyRecord.reach);
      turn.scale(turn, reach);
      draft.high /= reach;
    }
    onA.cross(readLaneVector(f32, at, JointBundle.armA, vector), force).add(onA, turn);
    onB.cross(readLaneVector(f32, at, JointBundle.armB, vector), force).add(onB, turn);
    rows.add(this.simulation, link);
  }
}
