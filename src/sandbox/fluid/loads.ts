/** Adds up what water and wind do to each body in a step, and hands it to the solver in the way that suits what holds it. */

import { BodyRecord } from '../../dynamics/bodies/body-record';
import { ConstraintRecord } from '../../dynamics/constraint-record';
import { RowRecord } from '../../dynamics/rows/row-record';
import { addRowOwner } from '../../dynamics/rows/row-solver';
import type { RowOwner, Rows } from '../../dynamics/rows/rows';
import type { Simulation } from '../../dynamics/simulation';
import { type AddedMasses, getAddedMasses } from '../../dynamics/solver/added-mass';
import { type System, SystemOrder } from '../../dynamics/system';
import { IntList } from '../../math/int-list';
import { edgeOf } from '../../memory/edges';
import { NONE } from '../../memory/record';
import type { WorldContext } from '../../world/context';
import { Dampers } from './dampers';
import { HalfSpace } from './half-space';
import { addAsForce, addAsMass, measureStiffness, solveFree } from './integrate';
import { Leases } from './leases';
import { Load } from './load';

/** Up to this stiffness, a held body's load is a plain force. It could be 1, but the force would then stop a motion dead. */
const EASY_STIFFNESS = 0.5;

/** Far more than any joint is allowed. Iteration would pass on only a little of a stiff damper's force through a light body. */
const DAMPED_LOOSENESS = 1e9;

/** Whether a body has no contact points and no joints. */
export function isAdrift(simulation: Simulation, body: number): boolean {
  const { contactEdges } = simulation;
  for (let end = contactEdges.first(body); end !== NONE; end = contactEdges.next(end)) {
    if (simulation.firstManifold(edgeOf(end)) !== NONE) return false;
  }
  return !isJoined(simulation, body);
}

function isJoined({ constraints, constraintEdges }: Simulation, body: number): boolean {
  for (let end = constraintEdges.first(body); end !== NONE; end = constraintEdges.next(end)) {
    if (constraints.int(edgeOf(end), ConstraintRecord.isActive)) return true;
  }
  return false;
}

class BodyLoad extends Load {
  /** Whether rows hold the body, such as a wheel's or a grab's. */
  isHeld = false;
  /** Whether the solver has been given it. */
  isGiven = false;
}

export class Loads implements System, RowOwner {
  readonly order = SystemOrder.Water;
  /** By collider: where the water is around it in this step, from its body's centre of mass. The wind has the rest. */
  readonly waterlines = new Leases(() => new HalfSpace());
  private readonly loads = new Leases(() => new BodyLoad());
  private readonly simulation: Simulation;
  private readonly addedMasses: AddedMasses;
  private readonly dampers: Dampers;
  private readonly damped = new IntList();
  private readonly isOlder = (a: number, b: number) =>
    this.simulation.bodies.int(a, BodyRecord.id) < this.simulation.bodies.int(b, BodyRecord.id);

  constructor({ simulation }: WorldContext) {
    this.simulation = simulation;
    this.dampers = new Dampers(simulation);
    this.addedMasses = getAddedMasses(simulation);
    addRowOwner(simulation, this, simulation.constraints, 2 * 6);
  }

  apply(body: number, load: Load): void {
    let sum = this.loads.find(body);
    if (!sum) {
      sum = this.loads.add(body).clear();
      sum.isHeld = sum.isGiven = false;
    }
    for (let i = 0; i < 6; i++) sum.force[i] += load.force[i];
    for (let i = 0; i < 36; i++) sum.slope[i] += load.slope[i];
  }

  addRows(rows: Rows, dt: number): void {
    const { simulation, damped } = this;
    const { constraints, constraintEdges } = simulation;
    const { slots, items } = this.loads;
    damped.clear();
    for (let i = 0; i < slots.count; i++) {
      const body = slots.items[i];
      if (isJoined(simulation, body) && measureStiffness(simulation, body, items[i], dt) > EASY_STIFFNESS)
        damped.push(body);
    }
    damped.sort(this.isOlder);
    this.dampers.start(damped.count);
    for (let i = 0; i < damped.count; i++) {
      const body = damped.items[i];
      const load = this.loads.find(body) as BodyLoad;
      this.dampers.add(rows, body, load, dt);
      load.isGiven = true;
      for (let end = constraintEdges.first(body); end !== NONE; end = constraintEdges.next(end))
        constraints.setFloat(edgeOf(end), ConstraintRecord.looseness, DAMPED_LOOSENESS);
    }
  }

  aimRows(rows: Rows, first: number, tag: number): void {
    this.dampers.aim(rows, first, tag);
  }

  afterGather(dt: number): void {
    const { simulation, addedMasses } = this;
    const { slots, items } = this.loads;
    if (slots.count > 0) this.markHeld();
    for (let i = 0; i < slots.count; i++) {
      const body = slots.items[i];
      const load = items[i];
      if (load.isGiven) continue;
      const isFree = !load.isHeld && addedMasses.find(body) === NONE && isAdrift(simulation, body);
      if (isFree) solveFree(simulation, body, load, dt);
      else if (measureStiffness(simulation, body, load, dt) <= EASY_STIFFNESS) addAsForce(simulation, body, load);
      else addAsMass(simulation, body, load, dt, addedMasses);
    }
    this.loads.clear();
    this.waterlines.clear();
  }

  private markHeld(): void {
    const table = this.simulation.solver.rows?.table;
    for (let row = 1; table && row < table.count; row++) {
      for (let side = 0; side < table.int(row, RowRecord.bodyCount); side++) {
        const load = this.loads.find(table.int(row, RowRecord.bodies + side));
        if (load) load.isHeld = true;
      }
    }
  }
}
