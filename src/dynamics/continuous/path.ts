/**
 * The way that a body goes in a step. It starts as the steady motion from where the body was to where the solver left
 * it, and each impact gives it a new end. Times are fractions of the step.
 *
 * A body's record holds the end of its path, but for the length of an impact it is *rewound* to that moment, so that the
 * narrowphase and contact modifiers see it there.
 */

import { Sweep } from '../../collision/casts/sweep';
import { Pose } from '../../math/pose';
import { Quat } from '../../math/quat';
import { Vec3 } from '../../math/vec3';
import { edgeOf } from '../../memory/edges';
import { NONE } from '../../memory/record';
import { BodyRecord, Detection, HistoryRecord } from '../bodies/body-record';
import { getPointVelocity } from '../bodies/poses';
import { isFree } from '../contacts/filter';
import { ImpactBody } from '../impacts/impact-body';
import { Pool } from '../impacts/pool';
import type { Simulation } from '../simulation';
import { StepRecord } from '../solver/solver-memory';
import { isPressed } from '../statics/contact-forces';
import { WorldRecord } from '../world-record';
import { slowSpin, takeTwistFirst, turnBody } from './spin';

/** Radians. A body that spins steadily is swept through as many turns as it made, up to this. */
const MAX_WINDING = 4 * Math.PI;

/** Radians. The spin is steady if the turn that it would make in a step is this near to one that ends where the body did. */
const STEADY_ERROR = 0.5;

/** The most by which a speed is raised to keep the energy of a falling body, whose path is a chord of its parabola. */
const MAX_GAIN = 1.05;

const rotation = new Quat();
const vector = new Vec3();
const velocity = new Vec3();
const gravity = new Vec3();
const frame = new Vec3();

export class Path extends ImpactBody {
  id = 0;
  /** Whether the solver moves the body. Only then may an impact change its path. */
  isFree = false;
  isBound = false;
  isDiscrete = false;
  /** Whether it is hollow, and spins so fast that what it holds would sink into its wall a little more with every step. */
  isDrum = false;
  /** What is left of it, from the time `since`. Whoever sweeps a collider sets `rest.local`. */
  readonly rest = new Sweep();
  since = 0.5;
  /** Of the centre of mass: where the path ends, and where the solver had it end. */
  readonly end = new Pose();
  readonly solved = new Pose();
  /** How often it has been changed, and the metres by which any point of the body can be off the solver's path. */
  version = 0;
  stray = 0.5;
  /** How many hits it has been charged with, and the first in its list of those that were found. */
  hitCount = 0;
  firstHit = -1;
  /** What carries it for the rest of the step, and how many have. See carry.ts. */
  carrier: Path | null = null;
  carrierCount = 0;
  isCarrier = false;
  isGathered = false;
  /** Whether it waits to be swept against everything near, and whether that has stretched its fat bounds. */
  isWaiting = false;
  isStretched = false;
  /** The last impact that rewound it, and the last that found its holds. */
  rewoundBy = 0;
  searchedBy = 0;
  /** Whether joints or contacts bear its weight, so that it does not fall freely; null until that is needed. */
  private isBorne: boolean | null = null;
  /** The scenery that last had a part in one of its impacts. Its energy is kept in that one's frame. */
  private wall: Path | null = null;
  /** How far impacts have moved its end beyond what their impulses explain, and what that did to x × v. */
  private readonly lift = new Vec3();
  private readonly moment = new Vec3();
  private readonly endLinear = new Vec3();
  private readonly endAngular = new Vec3();

  open(simulation: Simulation, body: number): this {
    const { bodies, history } = simulation;
    const { rest, end } = this;
    this.slot = body;
    this.motion = this.index;
    this.id = bodies.int(body, BodyRecord.id);
    this.isDynamic = simulation.isDynamic(body);
    this.isFree = isFree(simulation, body);
    this.isJointed = bodies.float(body, BodyRecord.jointCount) > 0;
    this.isBound = this.isDynamic && simulation.solver.jointHolds?.isBound(body) === true;
    this.isDiscrete = bodies.int(body, BodyRecord.detection) === Detection.Discrete;
    this.since = this.stray = 0;
    this.version = this.hitCount = this.carrierCount = this.rewoundBy = this.searchedBy = this.cluster = 0;
    this.firstHit = -1;
    this.carrier = this.isBorne = this.wall = null;
    this.lift.copy(this.moment.set(0, 0, 0));
    this.isDrum = this.isCarrier = this.isWaiting = this.isStretched = false;
    bodies.position(body, BodyRecord.center, end.position);
    bodies.rotation(body, BodyRecord.rotation, end.rotation);
    this.solved.copy(end);
    rest.center.copy(end.position);
    rest.rotation.copy(end.rotation);
    rest.turn.set(0, 0, 0);
    if (simulation.isAwake(body)) {
      history.position(body, HistoryRecord.center, rest.center);
      history.rotation(body, HistoryRecord.rotation, rest.rotation);
      this.findTurn(simulation);
    }
    rest.motion.sub(end.position, rest.center);
    return this;
  }

  /** Whether an impact may change it. */
  get isMovable(): boolean {
    return this.isFree && !this.isBound && this.carrier === null;
  }

  /** Metres. The furthest that a point of the body's core has yet to go. */
  getTravel({ bodies }: Simulation): number {
    return this.rest.motion.length() + this.rest.turn.length() * bodies.float(this.slot, BodyRecord.coreReach);
  }

  /** Drops the part that comes before a time. */
  advance({ time }: { time: number }): this {
    if (time === this.since) return this;
    const { rest } = this;
    const share = (time - this.since) / (1 - this.since);
    this.since = time;
    rest.center.addScaled(rest.center, rest.motion, share);
    rest.motion.sub(this.end.position, rest.center);
    if (!rest.isTurning) return this;
    rest.rotation.multiply(rotation.setRotationVector(vector.scale(rest.turn, share)), rest.rotation);
    rest.turn.sub(rest.turn, vector);
    return this;
  }

  /** Puts the body where the rest of its path starts, with the velocities that it has there. */
  rewind(simulation: Simulation): void {
    const { bodies } = simulation;
    const { slot, rest } = this;
    if (!simulation.isAwake(slot)) this.isBorne = true;
    this.isBorne ??= this.isJointed || isHeldUp(simulation, slot);
    bodies.vector(slot, BodyRecord.linearVelocity, this.endLinear);
    bodies.vector(slot, BodyRecord.angularVelocity, this.endAngular);
    if (rest.isTurning) turnBody(simulation, slot, rest.rotation);
    if (this.isBorne) bodies.setPosition(slot, BodyRecord.center, rest.center);
    else this.fall(simulation, rest.center, -1);
  }

  /** Undoes `rewind`. */
  restore({ bodies }: Simulation): void {
    const { slot, end } = this;
    bodies.setPosition(slot, BodyRecord.center, end.position);
    bodies.setRotation(slot, BodyRecord.rotation, end.rotation);
    bodies.setVector(slot, BodyRecord.linearVelocity, this.endLinear);
    bodies.setVector(slot, BodyRecord.angularVelocity, this.endAngular);
  }

  /** Where `rest` now leads. */
  getEnd(out: Pose): Pose {
    const { rest } = this;
    out.position.add(rest.center, rest.motion);
    out.rotation.normalize(out.rotation.multiply(out.rotation.setRotationVector(rest.turn), rest.rotation));
    return out;
  }

  /** After `rewind`, and a change to `rest` and to the body's velocities: takes the body on to its new end. */
  commit(simulation: Simulation, wall: Path | null = null): void {
    const { bodies } = simulation;
    const { slot, end } = this;
    this.wall = wall ?? this.wall;
    bodies.setRotation(slot, BodyRecord.rotation, this.rest.rotation);
    // A body that is borne keeps the velocity that the solver gave it for the height at which the solver left it.
    if (this.isBorne) bodies.setPosition(slot, BodyRecord.center, end.position);
    this.tally(simulation, this.endLinear, -1);
    this.getEnd(end);
    this.fall(simulation, end.position, this.isBorne ? 0 : 1);
    this.tally(simulation, bodies.vector(slot, BodyRecord.linearVelocity, velocity), 1);
    turnBody(simulation, slot, end.rotation);
    this.version++;
  }

  /**
   * After the last impact. In the frame of a wall that turns by Ω and moves by V, a free body keeps Jacobi's integral,
   * ½·|v − V|² − Ω·(x × (v − V)) per kilogram. A path that is held off the wall with no impulse is lifted against the
   * centrifugal force for nothing, so what that gained is taken from the speed against the wall, along the lift.
   */
  payForLift(simulation: Simulation): void {
    const { bodies } = simulation;
    const { slot, wall, lift, moment } = this;
    if (wall === null) return;
    vector.cross(bodies.vector(wall.slot, BodyRecord.linearVelocity, vector), lift).add(vector, moment);
    const gain = -vector.dot(bodies.vector(wall.slot, BodyRecord.angularVelocity, velocity));
    if (!(gain > 0)) return;
    getPointVelocity(simulation, wall.slot, this.end.position, vector);
    bodies.vector(slot, BodyRecord.linearVelocity, velocity);
    const closing = vector.sub(vector, velocity).dot(lift.normalize(lift));
    velocity.addScaled(
      velocity,
      lift,
      closing - Math.sign(closing) * Math.sqrt(Math.max(0, closing * closing - 2 * gain)),
    );
    bodies.setVector(slot, BodyRecord.linearVelocity, velocity);
  }

  /** Counts for or against `lift` and `moment` how far the path ends from where this velocity would take it. */
  private tally({ solver }: Simulation, linear: Vec3, sign: number): void {
    const { lift, moment } = this;
    const left = (1 - this.since) * solver.step.f32[StepRecord.dt];
    vector.sub(this.end.position, this.rest.center).addScaled(vector, linear, -left);
    lift.addScaled(lift, vector, sign);
    moment.addScaled(moment, vector.cross(vector, linear), sign);
  }

  /** The shortest turn that ends where the body did, unless its spin shows that it went further round. */
  private findTurn(simulation: Simulation): void {
    const { rest, end, slot } = this;
    const isRound = takeTwistFirst(simulation, slot, rest.rotation, end.rotation);
    const { turn } = rest;
    rotation.relative(rest.rotation, end.rotation).getRotationVector(turn).rotate(rest.rotation, turn);
    simulation.bodies.vector(slot, BodyRecord.angularVelocity, vector);
    const spun = vector.scale(vector, simulation.solver.step.f32[StepRecord.dt]).length();
    const angle = turn.length();
    if (spun < Math.PI || angle === 0 || (this.isDynamic && spun > MAX_WINDING)) return;
    const along = vector.dot(turn) / angle;
    const wound = angle + 2 * Math.PI * Math.round((along - angle) / (2 * Math.PI));
    const isSteady = spun - Math.abs(along) < STEADY_ERROR * STEADY_ERROR;
    if (isSteady && !(isRound && Math.abs(along - wound) > STEADY_ERROR)) turn.scale(turn, wound / angle);
  }

  /**
   * Moves the body to `place`, which is the rest of the step ahead for a `direction` of 1 and behind for -1. Gravity
   * changes its velocity meanwhile, and the speed is then made to agree with the height, so that no energy is gained.
   * What the speed cannot pay for, the spin does. Speed and height are taken against the wall, which does no work in its own frame.
   * The solver's velocity lags half a substep behind its position, which a rewound body's does not.
   */
  private fall(simulation: Simulation, place: Vec3, direction: number): void {
    const { bodies, world, solver } = simulation;
    const { slot } = this;
    vector.sub(place, bodies.position(slot, BodyRecord.center, vector));
    bodies.setPosition(slot, BodyRecord.center, place);
    if (!this.isFree) return;
    const scale = bodies.double(slot, BodyRecord.gravityScale) * bodies.double(slot, BodyRecord.mass);
    world.position(0, WorldRecord.gravity, gravity).scale(gravity, scale);
    gravity.multiply(gravity, bodies.vector(slot, BodyRecord.inverseMass, velocity));
    const dt = solver.step.f32[StepRecord.dt];
    const lag = dt / Math.max(world.int(0, WorldRecord.substeps), bodies.int(slot, BodyRecord.substeps)) / 2;
    const time = direction * (1 - this.since) * dt;
    bodies.vector(this.wall?.slot ?? NONE, BodyRecord.linearVelocity, frame);
    vector.addScaled(vector, frame, -time);
    bodies.vector(slot, BodyRecord.linearVelocity, velocity).sub(velocity, frame);
    if (direction < 0) velocity.addScaled(velocity, gravity, lag);
    const balance = velocity.lengthSquared() + 2 * gravity.dot(vector);
    if (balance < 0 && direction >= 0) slowSpin(simulation, slot, -balance);
    const wanted = Math.max(0, balance);
    const squared = velocity.addScaled(velocity, gravity, time).lengthSquared();
    const gain = squared > 0 ? Math.min(Math.sqrt(wanted / squared), direction === 0 ? 1 : MAX_GAIN) : 1;
    velocity.scale(velocity, gain);
    if (direction > 0) velocity.addScaled(velocity, gravity, -lag * gain);
    bodies.setVector(slot, BodyRecord.linearVelocity, velocity.add(velocity, frame));
  }
}

function isHeldUp(simulation: Simulation, body: number): boolean {
  const { contactEdges } = simulation;
  for (let end = contactEdges.first(body); end !== NONE; end = contactEdges.next(end)) {
    if (isPressed(simulation, simulation.firstManifold(edgeOf(end)))) return true;
  }
  return false;
}

/** The paths that this step has looked at, and the time that it has reached. */
export class Paths extends Pool<Path> {
  time = 0.5;

  constructor() {
    super((index) => new Path(index));
  }

  /** A body's path from `time` on. */
  of(simulation: Simulation, body: number): Path {
    return (this.find(body) ?? this.add(body).open(simulation, body)).advance(this);
  }
}
