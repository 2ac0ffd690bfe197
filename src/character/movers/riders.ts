/**
 * An impact at speed is resolved after the solver, so it does not see the rows of burden.ts. Without its riders' mass, a
 * light deck would leave at the speed of a bullet that hit it, and take them along.
 */

import { addToField } from '../../dynamics/bodies/forces';
import type { Riders } from '../../dynamics/simulation';
import type { Vec3 } from '../../math/vec3';
import { NONE } from '../../memory/record';
import { isDebris } from './foundation';
import { MoverRecord } from './mover-record';
import type { Movers } from './movers';

export class MoverRiders implements Riders {
  constructor(private readonly movers: Movers) {}

  massOn(body: number): number {
    return this.find(body).reduce((mass, mover) => mass + this.movers.massOf(mover), 0);
  }

  speedUp(body: number, change: Vec3): void {
    for (const mover of this.find(body)) addToField(this.movers.table, mover, MoverRecord.burdenVelocity, change);
  }

  /** The movers that have been tied to a body in this step, oldest first. */
  private find(body: number): number[] {
    const { simulation, table, byCollider } = this.movers;
    const found: number[] = [];
    if (!simulation.isDynamic(body)) return found;
    for (let each = simulation.firstCollider(body); each !== NONE; each = simulation.nextCollider(each)) {
      for (const mover of byCollider.find(each)) {
        const isBorne = table.int(mover, MoverRecord.bearerId) === table.int(mover, MoverRecord.groundId);
        if (isBorne && this.movers.groundOf(mover) === each && !isDebris(this.movers, mover, each)) found.push(mover);
      }
    }
    return found.sort((a, b) => table.int(a, MoverRecord.id) - table.int(b, MoverRecord.id));
  }
}
