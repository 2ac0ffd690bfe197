/** A path joint holds an anchor on a rail. rider.ts has its coordinates, and each of its rows acts on one of them. */

import { ConstraintRecord } from '../../dynamics/constraint-record';
import type { Rows } from '../../dynamics/rows/rows';
import { StepRecord } from '../../dynamics/solver/solver-memory';
import { SLOP } from '../../dynamics/tolerances';
import { Quat } from '../../math/quat';
import { clamp } from '../../math/scalar';
import { Vec3 } from '../../math/vec3';
import { Table } from '../../memory/table';
import { readRestRotation } from '../frames';
import { JointRecord } from '../joint-record';
import type { Joints } from '../joints';
import { RailPoint } from './rail';
import { turnToFace } from './rail-frames';
import { PATH_ROW_COUNT, PathFlag, PathRecord, PathRow } from './records';
import { Measure, Rider, type Track } from './rider';
import { BEND_WEIGHT, type RowJointKind, STEPS_AHEAD } from './row-joint';
import { measureShaking } from './shaking';
import { Travel } from './travel';

/** Metres. An anchor that has moved further than this between two steps may belong on another stretch of the rail. */
const LEAST_JUMP = 0.01;

/** By `PathRow`. */
const { Distance, Normal, Binormal, Roll, Yaw, Pitch } = Measure;
const MEASURES = [Distance, Distance, Distance, Normal, Binormal, Roll, Yaw, Pitch, Distance, Distance];

const rider = new Rider();
const nearest = new RailPoint();
const vector = new Vec3();
const moment = new Vec3();

export class Paths implements RowJointKind {
  readonly table: Table;
  /** By joint. */
  readonly tracks: Track[];

  private readonly travel = new Travel();

  constructor(private readonly joints: Joints) {
    this.table = new Table(joints.simulation.memory, PathRecord, 'state', joints.table);
    this.tracks = joints.simulation.constraints.addCompanion<Track>() as Track[];
  }

  create(path: number): void {
    this.table.extendTo(path);
    this.table.setInt(path, PathRecord.id, this.joints.table.int(path, JointRecord.id));
  }

  /** The body against the rail, as they stand. The result is good until the next call to any method. */
  locate(path: number): Rider {
    const { rail } = this.tracks[path];
    this.load(path);
    if (!(rider.findAnchor().distance(this.table.position(path, PathRecord.seen, vector)) <= LEAST_JUMP)) {
      const { distance } = rail.measure(rail.evaluate(rider.point));
      const gap = rail.slide(rider.point, rider.carried).position.distance(rider.carried);
      if (!(rail.findNearest(nearest, rider.carried).position.distance(rider.carried) > gap - SLOP)) {
        rider.point.parameter = rail.chooseLap(nearest, distance).parameter;
      }
    }
    this.measure(path);
    return rider;
  }

  /** Takes the body to be this far along the rail. Without a distance it is at the nearest place, in the lap that its limits suggest. */
  seat(path: number, distance?: number): void {
    const { rail } = this.tracks[path];
    const { point } = this.load(path);
    if (distance !== undefined) rail.findDistance(point, distance);
    else {
      rail.measure(rail.findNearest(point, rider.findAnchor()));
      rail.chooseLap(point, clamp(point.distance, this.travel.min, this.travel.max));
    }
    this.measure(path);
    this.keepPlace(path);
    if (distance === undefined) this.keepAnchor(path);
  }

  /** The body's rotation in the carrier's space, were it aligned as it stands, or with `axis` forward, and taken to the first point. */
  findRestRotation(path: number, axis?: Vec3): Quat {
    const { start, up } = this.tracks[path];
    const { carrier, body, point, frame } = this.locate(path);
    const rotation = new Quat().relative(carrier.rotation, body.rotation);
    if (axis) turnToFace(rotation, axis, point.tangent, up);
    return rotation.multiply(start, rotation.relative(frame.rotation, rotation));
  }

  restart(path: number): void {
    for (let row = 0; row < PATH_ROW_COUNT; row++) this.table.setFloat(path, PathRecord.forces + row, 0);
    this.table.setFloat(path, PathRecord.impact, 0);
  }

  measureTurnRate(path: number): number {
    const { point, speeds } = this.locate(path);
    this.keepPlace(path);
    const speed = speeds[Distance];
    const { simulation } = this.joints;
    const reach = STEPS_AHEAD * speed * simulation.solver.step.float(0, StepRecord.dt);
    const curvature = this.tracks[path].rail.findSharpest(point, reach);
    const force = simulation.constraints.float(path, ConstraintRecord.force);
    const shaking = measureShaking(simulation, path, rider.body.slot, force, curvature);
    return Math.max(BEND_WEIGHT * Math.max(Math.abs(speed) * curvature, rider.getTurnRate()), shaking);
  }

  addRows(rows: Rows, path: number): void {
    const { table } = this;
    this.load(path);
    let count = 0;
    for (let kind = 0; kind < PATH_ROW_COUNT; kind++) if (this.has(path, kind)) count++;
    const first = rows.add(path, count);
    for (let kind = 0, row = first; kind < PATH_ROW_COUNT; kind++) {
      if (!this.has(path, kind)) {
        table.setFloat(path, PathRecord.forces + kind, 0);
        continue;
      }
      rows.keepIn(row++, table, path, PathRecord.forces + kind);
    }
    rows.setConstraint(first, path);
    this.aimRows(rows, first, path);
  }

  aimRows(rows: Rows, first: number, path: number): void {
    this.load(path).follow(rows, first);
    this.measure(path);
    this.keepPlace(path);
    this.travel.distance = rider.values[Distance];
    this.travel.speed = rider.speeds[Distance];
    for (let kind = 0, row = first; kind < PATH_ROW_COUNT; kind++) {
      if (!this.has(path, kind)) continue;
      const measure = MEASURES[kind];
      rider.addTo(rows, row, measure);
      if (measure === Distance) this.travel.aim(rows, row++, kind);
      else rows.setError(row++, rider.values[measure]);
    }
  }

  foreseeRows(rows: Rows, first: number, path: number): void {
    this.load(path).follow(rows, first).coast(rows.substep);
    this.measure(path);
    if (!rider.isOnRail) return;
    const turnRate = rider.getTurnRate();
    for (let kind = 0, row = first; kind < PATH_ROW_COUNT; kind++) {
      if (!this.has(path, kind)) continue;
      if (MEASURES[kind] !== Distance) rows.setOutcome(row, rider.values[MEASURES[kind]], turnRate);
      row++;
    }
  }

  readRows(rows: Rows, first: number, path: number, force: Vec3, torque: Vec3): void {
    this.load(path);
    this.measure(path);
    this.travel.distance = rider.values[Distance];
    this.keepAnchor(path);
    if (this.travel.isDriving()) this.joints.flag(path, JointRecord.isBusy);
    // The forces are means, so their directions are those of the middle of the step.
    rider.coast(-this.joints.simulation.solver.step.float(0, StepRecord.dt) / 2);
    this.measure(path);
    for (let kind = 0, row = first; kind < PATH_ROW_COUNT; kind++) {
      if (!this.has(path, kind)) continue;
      const size = rows.getForce(row++);
      rider.getJacobian(MEASURES[kind], vector, moment);
      force.addScaled(force, vector, size);
      torque.addScaled(torque, moment, size);
    }
  }

  /** For the path that is loaded. */
  private has(path: number, row: PathRow): boolean {
    if (MEASURES[row] === Distance) return this.travel.has(row);
    return row < PathRow.Roll || this.table.hasBits(path, PathRecord.flags, PathFlag.Aligns);
  }

  private load(path: number): Rider {
    const { table, joints } = this;
    rider.carrier.load(joints.simulation, joints.bodyA(path));
    rider.body.load(joints.simulation, joints.bodyB(path));
    joints.table.position(path, JointRecord.anchorB, rider.localAnchor);
    rider.heading.relative(readRestRotation(joints, path, rider.heading), this.tracks[path].start);
    this.travel.load(joints, table, path, this.tracks[path].rail);
    rider.point.parameter = table.double(path, PathRecord.parameter);
    return rider;
  }

  private measure(path: number): void {
    rider.measure(this.tracks[path], this.table.hasBits(path, PathRecord.flags, PathFlag.Aligns));
  }

  /** A path's connected anchor is wherever on the rail its body is. */
  private keepAnchor(path: number): void {
    if (Number.isFinite(rider.values[Distance]))
      this.joints.table.setPosition(path, JointRecord.anchorA, rider.point.position);
  }

  private keepPlace(path: number): void {
    // A body that has faulted may give a NaN.
    if (!Number.isFinite(rider.values[Distance])) return;
    this.table.setDouble(path, PathRecord.parameter, rider.point.parameter);
    this.table.setPosition(path, PathRecord.seen, rider.carried);
  }
}
