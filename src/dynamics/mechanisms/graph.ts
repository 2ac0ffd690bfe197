/** The bodies of a step's mechanisms as nodes, and which of them are tied. */

import { IntList } from '../../math/int-list';
import { LANES, NONE } from '../../memory/record';
import type { Region } from '../../memory/region';
import { Table } from '../../memory/table';
import { BodyRecord } from '../bodies/body-record';
import { ConstraintRecord } from '../constraint-record';
import { laneAddress } from '../impacts/lanes';
import type { Simulation } from '../simulation';
import { BodyBundle } from '../solver/body-bundle';
import { FIRST_MOTION, MotionRecord, ResponseRecord, TRASH_MOTION } from '../solver/solver-memory';
import { NOMINAL_GRAVITY } from '../stiffness/allowances';
import { EliminationPlan } from './elimination-plan';
import { BlockRecord, FIRST_NODE, NodeRecord, PlaceBundle } from './mechanism-memory';

/** A rigid row weighs this many times as much as its whole mechanism. Under that one's weight, it gives by a micrometre or less. */
const RIGID_WEIGHT = 1000;

/** A load counts for at most this many times its body's mass. Beside heavier rows, that mass would be lost in rounding. */
const MAX_LOAD_RATIO = 1e7;

/** What `weigh` sums for each mechanism. */
enum Sum {
  Mass,
  Size,
}

export class Graph {
  readonly nodes: Table;
  readonly blocks: Table;
  readonly plan = new EliminationPlan();
  /** By node, or `NONE` for one that is only padding. */
  readonly bodies = new IntList();
  /** By body. It is only to be trusted if `bodies` agrees. */
  private readonly nodesByBody = new IntList();
  /** By node: the most with which any of its joints' motors and springs loaded it in the last step, in whole m/s². */
  private readonly efforts = new IntList();
  private sums = new Float64Array(0);

  constructor(private readonly simulation: Simulation) {
    this.nodes = new Table(simulation.memory, NodeRecord, 'scratch');
    this.blocks = new Table(simulation.memory, BlockRecord, 'scratch');
  }

  get count(): number {
    return this.bodies.count;
  }

  clear(): void {
    this.bodies.clear();
    this.efforts.clear();
    this.plan.groupStarts.clear();
    this.plan.ids.clear();
    this.plan.pairs.clear();
    this.nodesByBody.reserve(this.simulation.bodies.count);
    while (this.count < FIRST_NODE) this.list(NONE);
  }

  /** Fills the last bundle of nodes. */
  pad(): void {
    while (this.count % LANES !== 0) this.list(NONE);
  }

  /** A body's node, or 0 if it has none. */
  nodeOf(body: number): number {
    const node = this.nodesByBody.items[body];
    return node < this.bodies.count && this.bodies.items[node] === body ? node : 0;
  }

  /** Gives a body a node if it is dynamic, and returns it. */
  add(body: number): number {
    const node = this.nodeOf(body);
    if (node !== 0 || !this.simulation.isDynamic(body)) return node;
    this.nodesByBody.items[body] = this.count;
    this.list(body);
    return this.count - 1;
  }

  /** Adds two bodies that have a row in common. */
  tie(a: number, b: number): void {
    const first = this.add(a);
    const second = this.add(b);
    if (first === 0 || second === 0) return;
    this.plan.pairs.push(first);
    this.plan.pairs.push(second);
  }

  addConstraint(constraint: number): void {
    const { constraints, constraintEdges, bodies } = this.simulation;
    const { f32 } = constraints;
    const at = constraint * ConstraintRecord.size;
    this.tie(constraintEdges.nodeA(constraint), constraintEdges.nodeB(constraint));
    for (let side = 0; side < 2 && f32[at + ConstraintRecord.drive] > 0; side++) {
      const body = constraintEdges.across(2 * constraint + side);
      const node = this.nodeOf(body);
      // A motor's drive is all that it could give, which may be far more than it does.
      const borne =
        f32[at + ConstraintRecord.force] + f32[at + ConstraintRecord.torque] / bodies.float(body, BodyRecord.reach);
      const force = Math.min(f32[at + ConstraintRecord.drive], borne);
      const effort = Math.min(force / bodies.double(body, BodyRecord.mass), NOMINAL_GRAVITY * MAX_LOAD_RATIO);
      if (node !== 0 && effort > this.efforts.items[node]) this.efforts.items[node] = effort;
    }
  }

  /** Once the plan is made: tells the lane of a bundle, whose first word is `at`, where the edge between two bodies stands. */
  place({ i32, f32 }: Region, at: number, bodyA: number, bodyB: number): void {
    const { ordering } = this.plan;
    const a = this.nodeOf(bodyA);
    const b = this.nodeOf(bodyB);
    const isLaterA = ordering.places.items[a] > ordering.places.items[b];
    i32[at + LANES * PlaceBundle.nodes] = a;
    i32[at + LANES * (PlaceBundle.nodes + 1)] = b;
    i32[at + LANES * PlaceBundle.orderedNodes] = isLaterA ? a : b;
    i32[at + LANES * (PlaceBundle.orderedNodes + 1)] = isLaterA ? b : a;
    i32[at + LANES * PlaceBundle.block] = a === 0 || b === 0 ? 0 : this.plan.blockOf(a, b);
    f32[at + LANES * PlaceBundle.isLaterA] = +isLaterA;
  }

  /** Once the bodies are loaded. Here a link's contacts follow its true inertia, so it needs no start frame for them. */
  keepTrueSpins(first: number, end: number): void {
    const { bodies, solver } = this.simulation;
    for (let node = first; node < end; node++) {
      const index = bodies.int(this.bodies.items[node], BodyRecord.motion) - FIRST_MOTION;
      if (index >= 0)
        solver.bodyBundles.f32[laneAddress(index, BodyBundle.size) + LANES * BodyBundle.isSlenderLink] = 0;
    }
  }

  /** Fills the nodes' records, once the solver has the bodies' motions. */
  load(): void {
    const { simulation, count } = this;
    const { f32, i32 } = this.nodes;
    const { bodies, solver } = simulation;
    const roots = this.plan.roots.items;
    this.weigh();
    i32.fill(0, 0, FIRST_NODE * NodeRecord.size);
    for (let node = FIRST_NODE; node < count; node++) {
      const at = node * NodeRecord.size;
      const body = this.bodies.items[node];
      const motion = bodies.int(body, BodyRecord.motion);
      const size = body === NONE ? 1 : this.sums[2 * roots[node] + Sum.Size];
      i32[at + NodeRecord.motion] = motion;
      i32[at + NodeRecord.motion + 1] = body === NONE ? TRASH_MOTION : motion;
      f32[at + NodeRecord.weight] = body === NONE ? 1 : RIGID_WEIGHT * this.sums[2 * roots[node] + Sum.Mass];
      f32[at + NodeRecord.formerSteadiness] = Infinity;
      f32[at + NodeRecord.leverage] = size * size;
      for (let i = 0; i < 6; i++) {
        f32[at + NodeRecord.wrenching + i] = 0;
        f32[at + NodeRecord.straightening + i] = 0;
        f32[at + NodeRecord.steadiness + i] = 0;
        f32[at + NodeRecord.inverseInertia + i] =
          solver.responses.f32[motion * ResponseRecord.size + ResponseRecord.inverseInertia + i];
      }
      for (let axis = 0; axis < 3; axis++) {
        const spin = solver.motions.f32[motion * MotionRecord.size + MotionRecord.angular + axis];
        f32[at + NodeRecord.flywheelSpeed + axis] = spin * bodies.float(body, BodyRecord.flywheelShare);
        f32[at + NodeRecord.lastSpeed + axis] = spin;
      }
    }
  }

  /** Keeps the flywheels for the next step. One that started every step at its body's speed would bring energy with it. */
  store(first: number, end: number): void {
    const { f32 } = this.nodes;
    const { bodies } = this.simulation;
    for (let node = first; node < end; node++) {
      const at = node * NodeRecord.size;
      const body = this.bodies.items[node];
      if (body === NONE) continue;
      let along = 0;
      let squared = 0;
      for (let axis = 0; axis < 3; axis++) {
        const spin = f32[at + NodeRecord.lastSpeed + axis];
        along += spin * f32[at + NodeRecord.flywheelSpeed + axis];
        squared += spin * spin;
      }
      bodies.setFloat(body, BodyRecord.flywheelShare, along < squared ? Math.max(along / squared, 0) : 1);
    }
  }

  private list(body: number): void {
    this.bodies.push(body);
    this.efforts.push(0);
    this.plan.ids.push(this.simulation.bodies.int(body, BodyRecord.id));
  }

  /** Finds each mechanism's size, and its mass together with the forces that are put on it. The order is its own. */
  private weigh(): void {
    if (this.sums.length < 2 * this.count) this.sums = new Float64Array(4 * this.count);
    const { sums } = this;
    const { f32, f64 } = this.simulation.bodies;
    const { nodes } = this.plan.ordering;
    sums.fill(0, 0, 2 * this.count);
    for (let place = 0; place < nodes.count; place++) {
      const root = this.plan.roots.items[nodes.items[place]];
      const at = this.bodies.items[nodes.items[place]] * BodyRecord.size;
      const middle = this.bodies.items[root] * BodyRecord.size;
      const reach = f32[at + BodyRecord.reach];
      let distance = 0;
      let force = 0;
      let torque = 0;
      for (let axis = 0; axis < 3; axis++) {
        const offset = f64[((at + BodyRecord.center) >> 1) + axis] - f64[((middle + BodyRecord.center) >> 1) + axis];
        distance += offset * offset;
        force += f32[at + BodyRecord.force + axis] * f32[at + BodyRecord.force + axis];
        torque += f32[at + BodyRecord.torque + axis] * f32[at + BodyRecord.torque + axis];
      }
      const mass = f64[(at + BodyRecord.mass) >> 1];
      const load = Math.sqrt(force) + Math.sqrt(torque) / reach + mass * this.efforts.items[nodes.items[place]];
      sums[2 * root + Sum.Mass] += mass + Math.min(load / NOMINAL_GRAVITY, MAX_LOAD_RATIO * mass);
      sums[2 * root + Sum.Size] = Math.max(sums[2 * root + Sum.Size], Math.sqrt(distance) + reach);
    }
  }
}
