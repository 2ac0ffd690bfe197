/**
 * A load on a body that has joints, as up to six rows that the solver takes along with those. Elimination writes the slope
 * as Σ d·J·Jᵀ and the force as Σ f·J. Each J is a row with the damping d, whose target is the speed at which it pushes by f now.
 */

import { BodyRecord } from '../../dynamics/bodies/body-record';
import type { Rows } from '../../dynamics/rows/rows';
import type { Simulation } from '../../dynamics/simulation';
import { SymmetricMatrix } from '../../math/symmetric-matrix';
import { Vec3 } from '../../math/vec3';
import { addAsForce, getInverseInertia } from './integrate';
import { ANGULAR, Load } from './load';

/** A part of a load whose stiffness is under this is left as a plain force, and takes no row. */
const LEAST_ROW_STIFFNESS = 0.01;

/** The numbers kept for a damper. Its row's tag is where they start. */
enum Damper {
  Body = 0,
  Jacobian = 1,
  Size = 7,
}

const inverseInertia = new SymmetricMatrix();
const linear = new Vec3();
const angular = new Vec3();
const vector = new Vec3();
const part = new Load();

export class Dampers {
  private numbers = new Float64Array(0);
  private end = 0;

  constructor(private readonly simulation: Simulation) {}

  /** Forgets those of the last step, and makes room for those of this many bodies. */
  start(bodyCount: number): void {
    const size = 6 * Damper.Size * bodyCount;
    if (this.numbers.length < size) this.numbers = new Float64Array(2 * size);
    this.end = 0;
  }

  /** The load is used up. */
  add(rows: Rows, body: number, load: Load, dt: number): void {
    const { simulation, numbers } = this;
    const { bodies } = simulation;
    const { force, slope } = load.eliminate(6);
    const inverseMass = 1 / bodies.double(body, BodyRecord.mass);
    getInverseInertia(simulation, body, inverseInertia);
    for (let k = 0; k < 6; k++) {
      const damping = slope[7 * k];
      const jacobian = this.end + Damper.Jacobian;
      for (let i = 0; i < 6; i++) numbers[jacobian + i] = i > k ? slope[6 * k + i] / damping : +(i === k);
      linear.load(numbers, jacobian);
      angular.load(numbers, jacobian + ANGULAR);
      const mobility = inverseMass * linear.lengthSquared() + inverseInertia.transform(angular, vector).dot(angular);
      if (damping === Infinity || damping * mobility * dt < LEAST_ROW_STIFFNESS) {
        for (let i = 0; i < 6; i++) part.force[i] = force[k] * numbers[jacobian + i];
        addAsForce(simulation, body, part);
        continue;
      }
      const turning = angular.dot(bodies.vector(body, BodyRecord.angularVelocity, vector));
      const speed = turning + linear.dot(bodies.vector(body, BodyRecord.linearVelocity, vector));
      const row = rows.add(this.end, 1);
      numbers[this.end + Damper.Body] = body;
      this.aim(rows, row, this.end);
      rows.setSpring(row, 0, damping);
      rows.setSpeed(row, speed + force[k] / damping);
      this.end += Damper.Size;
    }
  }

  /**
   * A damper keeps its Jacobian for the step. It is still aimed anew, so that it sees a slender body's true spin, as the
   * joints do. In the start frame it would disagree with them about a sail's torque on its boom.
   */
  aim(rows: Rows, row: number, tag: number): void {
    const { numbers } = this;
    linear.load(numbers, tag + Damper.Jacobian);
    rows.addBody(row, numbers[tag + Damper.Body] | 0, linear, angular.load(numbers, tag + Damper.Jacobian + ANGULAR));
  }
}
