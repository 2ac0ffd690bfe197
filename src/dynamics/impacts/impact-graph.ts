/** The bodies that this step's impacts have reached, and the links between them. Nothing is loaded until it is asked for. */

import { IntList } from '../../math/int-list';
import { Vec3 } from '../../math/vec3';
import { edgeOf } from '../../memory/edges';
import { LANES, NONE } from '../../memory/record';
import { BodyRecord } from '../bodies/body-record';
import { ConstraintRecord } from '../constraint-record';
import { RowRecord } from '../rows/row-record';
import type { Simulation } from '../simulation';
import { CONTACT_LANE_WORDS, ContactBundle, FIRST_MOTION } from '../solver/solver-memory';
import { findBlocks, getBlock } from './general-rows';
import { ImpactBody } from './impact-body';
import { JointLink } from './joint-link';
import { laneAddress } from './lanes';
import type { Link } from './link';
import { Patch } from './patch';
import { Pool } from './pool';

const slots = IntList.scratch();
/** By manifold, while a body's patches are sorted. */
const laneOf = IntList.scratch();
const force = new Vec3();
const total = new Vec3();

export class ImpactGraph {
  readonly bodies = new Pool((index) => new ImpactBody(index));
  readonly patches = new Pool((index) => new Patch(index, this.bodies.items[0]));
  /** Each body's links lie together, in an order that does not depend on their slots. */
  readonly links: Link[] = [];
  private linkCount = 0;
  private readonly joints = new Pool((index) => new JointLink(index, this.bodies.items[0]));
  /** Lists of the lanes that push each motion. An end is twice a lane, plus 1 for its B; -1 closes a list. */
  readonly firstEnds = new IntList();
  readonly nextEnds = new IntList();
  private hasJoints = false;
  private hasBlocks = false;
  private readonly isOlder = (a: number, b: number) => this.joints.items[a].id < this.joints.items[b].id;

  /** The contacts' own lists would do, but most of those have no points, and walking them misses the cache at every link. */
  reset({ constraints, solver }: Simulation): void {
    const { i32: manifolds, count } = solver.contactLanes;
    const { i32 } = solver.contactBundles;
    const motionCount = FIRST_MOTION + solver.bodies.count;
    this.bodies.reset(motionCount);
    this.patches.reset(count);
    this.joints.reset(constraints.count);
    this.linkCount = 0;
    this.hasJoints = this.hasBlocks = false;
    const first = this.firstEnds.reserve(motionCount).fill(-1, 0, motionCount);
    const next = this.nextEnds.reserve(2 * count);
    for (let lane = 0; lane < count; lane++) {
      if (manifolds[lane] === NONE) continue;
      const at = laneAddress(lane, CONTACT_LANE_WORDS);
      const a = i32[at + LANES * ContactBundle.motionA];
      const b = i32[at + LANES * ContactBundle.motionB];
      next[2 * lane] = first[a];
      first[a] = 2 * lane;
      next[2 * lane + 1] = first[b];
      first[b] = 2 * lane + 1;
    }
  }

  getPatch(simulation: Simulation, lane: number): Patch {
    let patch = this.patches.find(lane);
    if (patch !== null) return patch;
    const { i32, f32 } = simulation.solver.contactBundles;
    const at = laneAddress(lane, CONTACT_LANE_WORDS);
    const isDynamicA = f32[at + LANES * ContactBundle.isDynamicA] > 0;
    const a = this.getBody(simulation, i32[at + LANES * ContactBundle.motionA], isDynamicA);
    patch = this.patches.add(lane).load(simulation, lane);
    patch.a = a;
    patch.b = this.getBody(simulation, i32[at + LANES * ContactBundle.motionB], true);
    return patch;
  }

  /** Lists a dynamic body's links, unless that has been done, and works out its acceleration from what they bear. */
  listLinks(simulation: Simulation, body: ImpactBody): void {
    if (body.firstLink >= 0 || !body.isDynamic) return;
    body.firstLink = this.linkCount;
    this.listPatches(simulation, body.motion);
    const endOfPatches = this.linkCount;
    if (simulation.solver.impactJoints !== null) this.listJoints(simulation, body.slot);
    body.isJointed = this.linkCount > endOfPatches;
    body.endLink = this.linkCount;
    total.set(0, 0, 0);
    for (let i = body.firstLink; i < body.endLink; i++) {
      const link = this.links[i];
      if (!link.isLoaded) continue;
      if (link.b === body) total.add(total, link.getForce(simulation, force));
      else total.sub(total, link.getForce(simulation, force));
    }
    body.bear(simulation, total);
  }

  private getBody(simulation: Simulation, motion: number, isDynamic: boolean): ImpactBody {
    return this.bodies.find(motion) ?? this.bodies.add(motion).load(simulation, motion, isDynamic);
  }

  private getJointed(simulation: Simulation, body: number): ImpactBody {
    return this.getBody(simulation, simulation.bodies.int(body, BodyRecord.motion), simulation.isDynamic(body));
  }

  /** Finds a joint's general rows, if it has any, and the bodies that they name. */
  private listOthers(simulation: Simulation, joint: JointLink): void {
    const table = simulation.solver.rows?.table;
    joint.block = joint.otherCount = NONE;
    if (!table) return;
    if (!this.hasBlocks) findBlocks(simulation);
    this.hasBlocks = true;
    joint.block = getBlock(joint.slot);
    for (let row = joint.block; row < joint.block + table.int(joint.block, RowRecord.blockSize); row++) {
      for (let side = 0; side < table.int(row, RowRecord.bodyCount); side++) {
        joint.others[joint.otherCount++] = this.getJointed(simulation, table.int(row, RowRecord.bodies + side));
      }
    }
  }

  private listPatches(simulation: Simulation, motion: number): void {
    slots.clear();
    for (let end = this.firstEnds.items[motion]; end >= 0; end = this.nextEnds.items[end]) {
      const { slot } = this.getPatch(simulation, end >> 1);
      slots.push(slot);
      laneOf.reserve(slot + 1)[slot] = end >> 1;
    }
    const { items, count } = slots.sort(simulation.isManifoldBefore);
    for (let i = 0; i < count; i++) this.links[this.linkCount++] = this.getPatch(simulation, laneOf.items[items[i]]);
  }

  private listJoints(simulation: Simulation, body: number): void {
    const { constraintEdges: edges, constraints, solver } = simulation;
    slots.clear();
    for (let end = edges.first(body); end !== NONE; end = edges.next(end)) {
      const slot = edgeOf(end);
      if (!constraints.int(slot, ConstraintRecord.isActive)) continue;
      let joint = this.joints.find(slot);
      if (joint === null) {
        joint = this.joints.add(slot);
        joint.slot = slot;
        joint.id = constraints.int(slot, ConstraintRecord.id);
        joint.cluster = 0;
        joint.isLoaded = true;
        joint.a = this.getJointed(simulation, edges.nodeA(slot));
        joint.b = this.getJointed(simulation, edges.nodeB(slot));
        this.listOthers(simulation, joint);
      }
      slots.push(joint.index);
    }
    if (slots.count === 0) return;
    if (!this.hasJoints) solver.impactJoints?.open();
    this.hasJoints = true;
    slots.sort(this.isOlder);
    for (let i = 0; i < slots.count; i++) this.links[this.linkCount++] = this.joints.items[slots.items[i]];
  }
}
