/**
 * A gear ties the coordinates x₁ and x₂ of two joints, each the angle of a hinge or the travel of a slider:
 *
 *     C = x₁ − ratio·x₂ − phase
 *
 * For a joint with the axis a, between a frame A and a body B whose anchor is at p,
 *
 *     a hinge has   ẋ = a·(ω_B − ω_A)
 *     a slider has  ẋ = a·(v_B at p − v_A at p)
 *
 * so the one row pushes up to four bodies, and each frame takes the reaction. C is measured from the poses, with whole
 * turns counted, and never summed from speeds. So whatever error a step leaves, the next one mends.
 */

import { BodyFlag } from '../../dynamics/bodies/body-record';
import { ConstraintRecord } from '../../dynamics/constraint-record';
import { moveConstraint } from '../../dynamics/constraints';
import type { Rows } from '../../dynamics/rows/rows';
import type { Simulation } from '../../dynamics/simulation';
import { SLOP } from '../../dynamics/tolerances';
import { Quat } from '../../math/quat';
import { atan2 } from '../../math/trigonometry';
import { Vec3, ZERO } from '../../math/vec3';
import { edgeOf } from '../../memory/edges';
import { NONE } from '../../memory/record';
import { Table } from '../../memory/table';
import { readTwist } from '../frames';
import { AxisRecord, JointKind, JointRecord, Part } from '../joint-record';
import type { Joints } from '../joints';
import { MovingBody } from './moving-body';
import { GearRecord } from './records';
import type { RowJointKind } from './row-joint';

const frameA = new Quat();
const frameB = new Quat();
const vector = new Vec3();
const other = new Vec3();

/** One of a gear's two joints. */
class Side {
  joint = 0;
  isHinge = false;
  /** What its coordinate is multiplied by in C. */
  weight = 0.5;
  coordinate = 0.5;
  speed = 0.5;
  /** In the world. */
  readonly axis = new Vec3();
  readonly anchor = new Vec3();
  readonly frame = new MovingBody();
  readonly body = new MovingBody();

  /** For its bodies as they are. An angle is taken within half a turn of what `coordinate` was. */
  measure({ table }: Joints): void {
    const { joint, frame, body, axis, anchor } = this;
    frameA.multiply(frame.rotation, table.rotation(joint, JointRecord.frameA, frameA));
    axis.rotate(frameA, axis.set(1, 0, 0));
    if (this.isHinge) {
      frameB.multiply(body.rotation, table.rotation(joint, JointRecord.frameB, frameB)).relative(frameA, frameB);
      const angle = 2 * atan2(frameB.x, frameB.w);
      this.coordinate = angle + 2 * Math.PI * Math.round((this.coordinate - angle) / (2 * Math.PI));
      this.speed = axis.dot(vector.sub(body.angular, frame.angular));
      return;
    }
    body.toWorld(table.position(joint, JointRecord.anchorB, anchor), anchor);
    frame.toWorld(table.position(joint, JointRecord.anchorA, vector), vector);
    this.coordinate = axis.dot(vector.sub(anchor, vector));
    this.speed = axis.dot(vector.sub(body.getVelocityAt(anchor, vector), frame.getVelocityAt(anchor, other)));
  }

  /** The size of its speed, or of the one that a motor with no cap is about to give it. */
  foreseeSpeed({ table, axes }: Joints): number {
    const axis = table.int(this.joint, JointRecord.firstAxis);
    const driven = axes.double(axis, AxisRecord.maxForce) === Infinity ? axes.double(axis, AxisRecord.speed) : 0;
    return Math.max(Math.abs(this.speed), Math.abs(driven));
  }

  addTo(rows: Rows, row: number): void {
    vector.scale(this.axis, this.weight * getRowScale());
    other.negate(vector);
    if (this.isHinge) {
      rows.addBody(row, this.body.slot, ZERO, vector);
      rows.addBody(row, this.frame.slot, ZERO, other);
    } else {
      this.body.pushAt(rows, row, this.anchor, vector);
      this.frame.pushAt(rows, row, this.anchor, other);
    }
  }
}

const sides = [new Side(), new Side()];

/** The row is C times this, so its error is in the units of the slower joint, whichever of the two is named first. */
const getRowScale = (): number => 1 / Math.max(1, Math.abs(sides[1].weight));

/**
 * The two bodies, A and B, between which a gear is an edge for islands and collisions. With the edges of its two joints,
 * that must connect all its dynamic bodies. So each end is a dynamic body if its joint has one, and if there is a choice, it is
 * the wheel and not the frame that the joints share.
 */
export function chooseGearEnds(joints: Joints, joint: number, connectedJoint: number): [a: number, b: number] {
  const [ours, theirs] = [joint, connectedJoint].map((each) => [joints.bodyB(each), joints.bodyA(each)]);
  const worth = (body: number) =>
    body === NONE ? 0 : 2 + 4 * +joints.simulation.isDynamic(body) - +(ours.includes(body) && theirs.includes(body));
  const pairs = ours.flatMap((b) => theirs.map((a): [number, number] => [a, b])).filter(([a, b]) => a !== b);
  return pairs.reduce((best, pair) =>
    worth(pair[0]) + worth(pair[1]) > worth(best[0]) + worth(best[1]) ? pair : best,
  );
}

function listJointsOf({ constraintEdges }: Simulation, body: number): number[] {
  const list = [];
  for (let end = body === NONE ? NONE : constraintEdges.first(body); end !== NONE; end = constraintEdges.next(end)) {
    list.push(edgeOf(end));
  }
  return list;
}

export class Gears implements RowJointKind {
  readonly table: Table;

  constructor(private readonly joints: Joints) {
    this.table = new Table(joints.simulation.memory, GearRecord, 'state', joints.table);
  }

  /** `ends` are the slots of its two joints. */
  create(gear: number, ends: number[]): void {
    const { table, joints } = this;
    table.extendTo(gear);
    table.setInt(gear, GearRecord.id, joints.table.int(gear, JointRecord.id));
    for (const [side, joint] of ends.entries()) {
      table.setInt(gear, GearRecord.joints + side, joint);
      table.setInt(gear, GearRecord.jointIds + side, joints.table.int(joint, JointRecord.id));
    }
  }

  /** Its first joint, or with 1 its second. */
  jointOf(gear: number, side: number): number {
    return this.table.int(gear, GearRecord.joints + side);
  }

  /** The gears that a joint is part of, oldest first. */
  listOn(joint: number): number[] {
    const { joints, table } = this;
    const near = [joints.bodyA(joint), joints.bodyB(joint)].flatMap((body) => listJointsOf(joints.simulation, body));
    const isOn = (gear: number) => gear < table.count && [0, 1].some((side) => this.jointOf(gear, side) === joint);
    return this.sort(near.filter(isOn));
  }

  /** The joints that gears now tie to one, itself among them, each with how many times as far it moves. */
  listTrain(joint: number): Map<number, number> {
    const train = new Map([[joint, 1]]);
    for (const [near, travel] of train) {
      for (const gear of this.listOn(near)) {
        const isFirst = this.jointOf(gear, 0) === near;
        const far = this.jointOf(gear, +isFirst);
        if (train.has(far) || !this.holds(gear) || !this.holds(far)) continue;
        const ratio = this.table.double(gear, GearRecord.ratio);
        train.set(far, isFirst ? travel / ratio : travel * ratio);
      }
    }
    return train;
  }

  /** The bodies at the ends of these bodies' gears. */
  listGearedTo(bodies: number[]): number[] {
    const { joints } = this;
    return [...new Set(bodies)]
      .flatMap((body) => listJointsOf(joints.simulation, body))
      .filter((joint) => joints.table.int(joint, JointRecord.kind) === JointKind.Gear)
      .flatMap((gear) => [joints.bodyA(gear), joints.bodyB(gear)]);
  }

  /** After a body has changed its type. */
  chooseEndsNear(body: number): void {
    const { joints } = this;
    for (const gear of this.sort(listJointsOf(joints.simulation, body).flatMap((joint) => this.listOn(joint)))) {
      moveConstraint(joints.simulation, gear, ...chooseGearEnds(joints, this.jointOf(gear, 0), this.jointOf(gear, 1)));
    }
  }

  /** Takes the joints as they stand, to be `error` out of mesh. */
  mesh(gear: number, error = 0): void {
    const { table } = this;
    table.setDouble(gear, GearRecord.phase, 0);
    this.load(gear, null, 0);
    table.setDouble(gear, GearRecord.phase, this.getError(gear) - error);
    this.keepCoordinates(gear);
    table.setInt(gear, GearRecord.isMeshed, 1);
  }

  /** For a joint whose coordinate has come to be counted from somewhere else. */
  meshOn(joint: number): void {
    for (const gear of this.listOn(joint)) this.mesh(gear);
  }

  /** C, in the units of the first joint. */
  measureError(gear: number): number {
    this.load(gear, null, 0);
    return this.table.int(gear, GearRecord.isMeshed) ? this.getError(gear) : 0;
  }

  restart(gear: number): void {
    this.table.setFloat(gear, GearRecord.force, 0);
    this.mesh(gear);
  }

  /** A wheel's angle is sure only if it turns by well under half a turn in a substep. */
  measureTurnRate(gear: number): number {
    this.load(gear, null, 0);
    const [first, second] = sides;
    // A wheel that has only just been driven is about to drive the other.
    const speed = Math.max(first.foreseeSpeed(this.joints), Math.abs(second.weight) * second.foreseeSpeed(this.joints));
    return Math.max(first.isHinge ? speed : 0, second.isHinge ? speed / Math.abs(second.weight) : 0);
  }

  addRows(rows: Rows, gear: number): void {
    if (!this.holds(this.jointOf(gear, 0)) || !this.holds(this.jointOf(gear, 1))) {
      this.table.setInt(gear, GearRecord.isMeshed, 0);
      return;
    }
    if (!this.table.int(gear, GearRecord.isMeshed)) this.restart(gear);
    const row = rows.add(gear, 1);
    rows.keepIn(row, this.table, gear, GearRecord.force);
    rows.setConstraint(row, gear);
    this.aimRows(rows, row, gear);
  }

  aimRows(rows: Rows, row: number, gear: number): void {
    this.load(gear, rows, row);
    this.keepCoordinates(gear);
    for (let i = 0; i < 2; i++) sides[i].addTo(rows, row);
    rows.setError(row, getRowScale() * this.getError(gear));
  }

  foreseeRows(rows: Rows, row: number, gear: number): void {
    this.load(gear, rows, row, true);
    rows.setOutcome(
      row,
      getRowScale() * this.getError(gear),
      Math.max(sides[0].frame.angular.length(), sides[1].frame.angular.length()),
    );
  }

  /** The torque is that on the first of its joints that is a hinge, and the force that on the first that is a slider. */
  readRows(rows: Rows, row: number, gear: number, force: Vec3, torque: Vec3): void {
    this.load(gear, null, 0);
    for (let i = 1; i >= 0; i--) {
      (sides[i].isHinge ? torque : force).scale(sides[i].axis, getRowScale() * sides[i].weight * rows.getForce(row));
      this.stopMotors(sides[i]);
    }
  }

  /** A motor that drives its train against a joint's limit has reached that limit, as it might its own, and may sleep. */
  private stopMotors({ joint, isHinge, coordinate }: Side): void {
    const { table, axes } = this.joints;
    const axis = table.int(joint, JointRecord.firstAxis);
    if (!axes.hasBits(axis, AxisRecord.parts, Part.Limits)) return;
    const position = isHinge ? readTwist(this.joints, joint) : coordinate;
    const behind = position - axes.double(axis, AxisRecord.min);
    const ahead = axes.double(axis, AxisRecord.max) - position;
    if (Math.min(behind, ahead) > SLOP) return;
    for (const [other, travel] of this.listTrain(joint)) {
      const drive = travel * axes.double(table.int(other, JointRecord.firstAxis), AxisRecord.speed);
      const room = Math.abs(travel) * (drive > 0 ? ahead : behind);
      if (other !== joint && drive !== 0 && room <= SLOP) table.setFloat(other, JointRecord.isBusy, 0);
    }
  }

  /** It need not be solved: a kinematic wheel on a hinge to the world drives a gear too. */
  private holds(joint: number): boolean {
    const { joints } = this;
    const { simulation } = joints;
    return (
      simulation.constraints.int(joint, ConstraintRecord.isEnabled) !== 0 &&
      simulation.hasFlag(joints.bodyA(joint), BodyFlag.Enabled) &&
      simulation.hasFlag(joints.bodyB(joint), BodyFlag.Enabled)
    );
  }

  /** Fills `sides`, from the bodies' records or from the solver, and perhaps a substep ahead. */
  private load(gear: number, rows: Rows | null, row: number, looksAhead = false): void {
    const { table, joints } = this;
    for (let i = 0; i < 2; i++) {
      const side = sides[i];
      side.joint = this.jointOf(gear, i);
      side.isHinge = joints.table.int(side.joint, JointRecord.kind) === JointKind.Hinge;
      side.weight = i === 0 ? 1 : -table.double(gear, GearRecord.ratio);
      side.coordinate = table.double(gear, GearRecord.coordinates + 2 * i);
      side.frame.load(joints.simulation, joints.bodyA(side.joint));
      side.body.load(joints.simulation, joints.bodyB(side.joint));
      if (rows) {
        side.frame.follow(rows, row);
        side.body.follow(rows, row);
      }
      if (rows && looksAhead) {
        side.frame.coast(rows.substep);
        side.body.coast(rows.substep);
      }
      side.measure(joints);
    }
  }

  private getError(gear: number): number {
    return sides[0].coordinate + sides[1].weight * sides[1].coordinate - this.table.double(gear, GearRecord.phase);
  }

  private keepCoordinates(gear: number): void {
    for (let i = 0; i < 2; i++) {
      // A body that has faulted may give a NaN.
      if (Number.isFinite(sides[i].coordinate))
        this.table.setDouble(gear, GearRecord.coordinates + 2 * i, sides[i].coordinate);
    }
  }

  private sort(gears: number[]): number[] {
    return [...new Set(gears)].sort((a, b) => this.table.int(a, GearRecord.id) - this.table.int(b, GearRecord.id));
  }
}
