/** The grabs' part in a step: when to let go, and what to ask of `Hold`, which makes the rows. */

import { BodyFlag, BodyRecord } from '../../dynamics/bodies/body-record';
import { getBodyPose, getPointVelocity } from '../../dynamics/bodies/poses';
import { wakeBody } from '../../dynamics/islands/wake';
import { LinkIndex } from '../../dynamics/link-index';
import { addRowOwner } from '../../dynamics/rows/row-solver';
import type { RowOwner, Rows } from '../../dynamics/rows/rows';
import { AddedMassRecord, getAddedMasses } from '../../dynamics/solver/added-mass';
import { SystemOrder } from '../../dynamics/system';
import { Pose } from '../../math/pose';
import { Vec3, ZERO } from '../../math/vec3';
import { NONE } from '../../memory/record';
import { Table } from '../../memory/table';
import type { WorldContext } from '../../world/context';
import type { Entity } from '../../world/entity';
import { ignoreCollision } from '../../world/filters';
import { SandboxSystem } from '../handles';
import { GrabRecord, ReleaseRecord } from './grab-record';
import { HOLD_ROWS, Hold } from './hold';
import { isBorneBy } from './support';

/**
 * Why a grab let go.
 *
 * - 'snagged': the body was more than `breakDistance` from its target.
 * - 'underfoot': the carrier was resting on the body, directly or by way of others, and would have lifted itself.
 * - 'lost': the body or the carrier was removed or disabled, or the body is no longer dynamic.
 * - 'released': `release` or `remove` was called.
 */
export type ReleaseReason = 'snagged' | 'underfoot' | 'lost' | 'released';

export const RELEASE_REASONS: readonly ReleaseReason[] = ['snagged', 'underfoot', 'lost', 'released'];

/** The events of a {@link Grab}. */
export interface GrabEvents {
  /** It has let go, for good. The event comes with the other events of that step, or of the next. */
  release: { reason: ReleaseReason };
}

/** m/s². Without a `maxForce`, a grab can give its body this much: brisk, but it cannot shove what is far heavier. */
const DEFAULT_ACCELERATION = 150;

/** The rate a second at which a held body loses its spin. */
const SPIN_DAMPING = 10;

const hold = new Hold();
const pose = new Pose();
const target = new Vec3();
const vector = new Vec3();

export class GrabSystem extends SandboxSystem<Entity<GrabEvents>> implements RowOwner {
  readonly order = SystemOrder.Grabs;
  /** The events that are owed, from slot 1 up. They are in the world's memory, so that a checkpoint holds them. */
  readonly byBody = new LinkIndex(this.simulation, this.table, [GrabRecord.body, GrabRecord.carrier]);
  private readonly releases = new Table(this.simulation.memory, ReleaseRecord, 'index');
  private readonly released = this.releases.addCompanion<Entity<GrabEvents>>();
  private readonly addedMasses = getAddedMasses(this.simulation);

  constructor(context: WorldContext) {
    super(context, GrabRecord);
    addRowOwner(this.simulation, this, this.table, HOLD_ROWS);
  }

  isHolding(grab: number): boolean {
    return this.isEnabled(grab) && !this.table.int(grab, GrabRecord.hasLetGo);
  }

  /** The held point, in the world. */
  getPoint(grab: number, out: Vec3): Vec3 {
    const { table, simulation } = this;
    const body = table.int(grab, GrabRecord.body);
    if (!table.int(grab, GrabRecord.hasAnchor)) return simulation.bodies.position(body, BodyRecord.center, out);
    return getBodyPose(simulation, body, pose).toWorld(table.position(grab, GrabRecord.anchor, out), out);
  }

  /** The space that `offset` is in. A character's body has its origin between the feet, and turns with the yaw. */
  getCarrierPose(grab: number, out: Pose): Pose {
    return getBodyPose(this.simulation, this.table.int(grab, GrabRecord.carrier), out);
  }

  /** Where the held point should be now. */
  getTarget(grab: number, out: Vec3): Vec3 {
    const { table } = this;
    if (table.int(grab, GrabRecord.carrier) === NONE) return table.position(grab, GrabRecord.target, out);
    return this.getCarrierPose(grab, pose).toWorld(table.position(grab, GrabRecord.offset, out), out);
  }

  beforeSimulation(): void {
    const { table, simulation } = this;
    const { all } = this.registry;
    for (let i = 0; i < all.length; i++) {
      const { slot } = all[i];
      if (!this.isHolding(slot) || this.isLeftOut(slot)) continue;
      const reason = this.findReasonToLetGo(slot);
      if (reason) this.letGo(slot, reason);
      else this.suspendCollision(slot);
      wakeBody(simulation, table.int(slot, GrabRecord.body));
    }
  }

  addRows(rows: Rows, dt: number): void {
    const { all } = this.registry;
    for (let i = 0; i < all.length; i++) {
      if (this.isLeftOut(all[i].slot)) continue;
      if (this.isHolding(all[i].slot)) this.pull(rows, all[i].slot, dt);
      else this.table.setVector(all[i].slot, GrabRecord.forces, ZERO);
    }
  }

  deliverEvents(): void {
    if (this.releases.count === 1 || this.context.isSilent) return;
    const owed = this.getOwedReleases();
    this.released.fill(undefined);
    this.releases.reset();
    for (const { grab, reason } of owed) grab.emit('release', { reason });
  }

  /** Oldest grab first. */
  getOwedReleases(): { grab: Entity<GrabEvents>; reason: ReleaseReason }[] {
    const owed = Array.from({ length: this.releases.count - 1 }, (_, i) => ({
      grab: this.released[i + 1] as Entity<GrabEvents>,
      reason: RELEASE_REASONS[this.releases.int(i + 1, ReleaseRecord.reason)],
    }));
    return owed.sort((a, b) => a.grab.id - b.grab.id);
  }

  oweRelease(grab: number, reason: ReleaseReason): void {
    const release = this.releases.allocate();
    this.releases.setInt(release, ReleaseRecord.reason, RELEASE_REASONS.indexOf(reason));
    this.released[release] = this.registry.at(grab);
  }

  removeBody(body: number): void {
    const { table } = this;
    for (const grab of this.byBody.find(body)) {
      this.letGo(grab, 'lost');
      table.free(grab);
    }
  }

  letGo(grab: number, reason: ReleaseReason): void {
    const { table } = this;
    if (table.int(grab, GrabRecord.hasLetGo)) return;
    table.setInt(grab, GrabRecord.hasLetGo, 1);
    this.restoreCollision(grab);
    this.oweRelease(grab, reason);
  }

  /** A carried body must not trip its carrier, shove it or be stood on. */
  suspendCollision(grab: number): void {
    const { table } = this;
    if (!this.isHolding(grab) || table.int(grab, GrabRecord.carrier) === NONE) return;
    if (this.simulation.ignoredPairs.has(table.int(grab, GrabRecord.bodyId), table.int(grab, GrabRecord.carrierId)))
      return;
    // A carrier that stands on the body must not drop through it. The next step lets go instead.
    if (this.isUnderfoot(grab)) return;
    table.setInt(grab, GrabRecord.ownsIgnore, 1);
    this.setIgnoring(grab, true);
  }

  cedeIgnoredPair(a: number, b: number): void {
    const { table } = this;
    for (const { slot } of this.registry.all) {
      const body = table.int(slot, GrabRecord.bodyId);
      const carrier = table.int(slot, GrabRecord.carrierId);
      if ((body === a && carrier === b) || (body === b && carrier === a)) table.setInt(slot, GrabRecord.ownsIgnore, 0);
    }
  }

  restoreCollision(grab: number): void {
    const { table } = this;
    if (!table.int(grab, GrabRecord.ownsIgnore)) return;
    table.setInt(grab, GrabRecord.ownsIgnore, 0);
    this.setIgnoring(grab, false);
    // The carrier may have the same body in its other hand.
    for (const { slot } of this.registry.all) {
      if (slot !== grab && table.int(slot, GrabRecord.body) === table.int(grab, GrabRecord.body))
        this.suspendCollision(slot);
    }
  }

  /** A grab is stepped with the body that it holds. */
  private isLeftOut(grab: number): boolean {
    return this.simulation.isHeld(this.table.int(grab, GrabRecord.body));
  }

  private setIgnoring(grab: number, ignore: boolean): void {
    const { table } = this;
    const { bodies } = this.context;
    const [body, carrier] = [GrabRecord.body, GrabRecord.carrier].map((field) => bodies.at(table.int(grab, field)));
    ignoreCollision(this.simulation, body, carrier, ignore);
  }

  private findReasonToLetGo(grab: number): ReleaseReason | null {
    const { table, simulation } = this;
    const body = table.int(grab, GrabRecord.body);
    const carrier = table.int(grab, GrabRecord.carrier);
    const isThere = simulation.hasFlag(body, BodyFlag.Enabled) && simulation.hasFlag(carrier, BodyFlag.Enabled);
    if (!isThere || !simulation.isDynamic(body)) return 'lost';
    const reach = table.double(grab, GrabRecord.breakDistance);
    if (this.getPoint(grab, vector).distanceSquared(this.getTarget(grab, target)) > reach * reach) return 'snagged';
    return this.isUnderfoot(grab) ? 'underfoot' : null;
  }

  private isUnderfoot(grab: number): boolean {
    const { table, simulation } = this;
    const body = table.int(grab, GrabRecord.body);
    const carrier = table.int(grab, GrabRecord.carrier);
    const ground = this.context.bodyOwners[carrier]?.mover.groundBody;
    return isBorneBy(simulation, carrier, body) || (ground ? isBorneBy(simulation, ground.slot, body) : false);
  }

  private pull(rows: Rows, grab: number, dt: number): void {
    const { table, simulation } = this;
    const body = table.int(grab, GrabRecord.body);
    const carrier = table.int(grab, GrabRecord.carrier);
    const maxForce = table.double(grab, GrabRecord.maxForce);
    hold.maxSpeed = table.double(grab, GrabRecord.maxSpeed);
    hold.maxForce = maxForce < 0 ? DEFAULT_ACCELERATION * simulation.bodies.double(body, BodyRecord.mass) : maxForce;
    hold.gap.sub(this.getTarget(grab, target), this.getPoint(grab, hold.point));
    const mover = this.context.bodyOwners[carrier]?.mover;
    hold.base = this.context.bodyOwners[carrier]?.findBase() ?? NONE;
    wakeBody(simulation, hold.base);
    if (mover) {
      // A character walks and turns without its body's velocity showing it. A controller has made this step's move.
      const move = vector.sub(target, table.position(grab, GrabRecord.target, vector));
      hold.targetVelocity.scale(move, 1 / dt);
      mover.getVelocity(hold.carrierVelocity);
      // Its ground carries it only after the solver, so that part of the move is not yet in the target.
      if (
        simulation.hasFlag(carrier, BodyFlag.Steered) &&
        simulation.bodies.float(carrier, BodyRecord.jointCount) === 0
      )
        hold.gap.sub(hold.gap, move).addScaled(hold.gap, mover.getGroundVelocity(vector), dt);
    } else {
      getPointVelocity(simulation, carrier, target, hold.targetVelocity);
      simulation.bodies.vector(carrier, BodyRecord.linearVelocity, hold.carrierVelocity);
    }
    table.setPosition(grab, GrabRecord.target, target);
    hold.addRows(simulation, rows, table, grab, dt);
    const added = this.addedMasses.open(body) * AddedMassRecord.size;
    this.addedMasses.table.f32[added + AddedMassRecord.spinDrag] += SPIN_DAMPING * dt;
  }
}
