/** The movers' part in a step. Characters are few, so each stage visits them all, oldest first. */

import { BodyFlag } from '../dynamics/bodies/body-record';
import type { Isolation } from '../dynamics/isolation';
import { addRowOwner } from '../dynamics/rows/row-solver';
import type { RowOwner, Rows } from '../dynamics/rows/rows';
import { type System, SystemOrder } from '../dynamics/system';
import { PhysicsError } from '../input/error';
import { IntList } from '../math/int-list';
import { Vec3, ZERO } from '../math/vec3';
import { NONE } from '../memory/record';
import type { Collider } from '../world/bodies/collider';
import type { CharacterMover } from '../world/character-mover';
import type { WorldContext } from '../world/context';
import { byId, type Registry } from '../world/registry';
import { clearCrusher } from './edit-mover';
import { reportMove } from './mover-events';
import { addBurden, BURDEN_ROWS, readBurden, stirGround } from './movers/burden';
import { markStart, rewindBody } from './movers/joined';
import { collectPush } from './movers/knock-back';
import { MAX_SHOVES, MoverFlag, MoverRecord, STANCE_ROWS } from './movers/mover-record';
import { Movers } from './movers/movers';
import { clearanceOf, getFeet, isDisplaced, placeFeet } from './movers/placement';
import { addShoves } from './movers/pushing';
import { findRams, ram } from './movers/ramming';
import { MoverRiders } from './movers/riders';
import { reopenContacts, vetContacts } from './movers/solver-contacts';
import { carry, finishStep, hideWalk } from './movers/stages';
import { addStance, readStance } from './movers/stance';
import { seekGround } from './movers/state-ground';
import { planStep } from './movers/steering';
import { addTakeOff, readTakeOff } from './movers/take-off';
import { advanceView, resetView } from './movers/view';
import { setGround } from './movers/walking';
import { WholeShapes } from './movers/whole-shape';
import { listWorn } from './movers/worn';

/** A block's tag is its mover's slot times `Block.Count`, plus one of the others. */
enum Block {
  Stance,
  Shove,
  Burden,
  TakeOff,
  Count,
}

const wanted = new Vec3();

export class MoverSystem extends Movers implements System, RowOwner {
  readonly order = SystemOrder.Characters;
  readonly registry: Registry<CharacterMover>;
  private readonly carried = new IntList();
  private readonly rams = new IntList();
  /** Seconds: the length of the step that is being solved. */
  private dt = 0.5;
  /** Who was crushed in this step, and by what. */
  private readonly crushes: [CharacterMover, Collider][] = [];

  constructor(context: WorldContext) {
    super(context);
    this.registry = context.movers = context.addRegistry<CharacterMover>(this.table);
    addRowOwner(context.simulation, this, this.table, BURDEN_ROWS + STANCE_ROWS + MAX_SHOVES);
    context.simulation.clearanceOf = (collider) => {
      const mover = context.bodyOwners[context.simulation.bodyOf(collider)]?.mover.slot;
      return mover && this.table.int(mover, MoverRecord.collider) === collider ? clearanceOf(this, mover) : 0;
    };
    const wholeShapes = new WholeShapes(context.simulation);
    context.simulation.wholeShapeOf = (collider, pose) => wholeShapes.find(collider, pose);
    context.simulation.riders = new MoverRiders(this);
    context.simulation.bentPaths = this.trails;
    const { upOf } = context.simulation;
    context.simulation.upOf = (body, out) => {
      const mover = context.bodyOwners[body]?.mover.slot;
      return mover ? this.getUp(mover, out) : upOf(body, out);
    };
    context.simulation.layerMaskOf = (body) => {
      const mover = context.bodyOwners[body]?.mover.slot;
      return mover ? this.table.int(mover, MoverRecord.layerMask) : -1;
    };
  }

  checkReady(): void {
    const { table } = this;
    for (let mover = table.after(NONE); mover !== NONE; mover = table.after(mover)) {
      if (this.filters[mover] || !this.hasFlag(mover, MoverFlag.HasFilter)) continue;
      const message = `Character ${table.int(mover, MoverRecord.id)} was saved with a filter, and has none now.`;
      throw new PhysicsError('unsupported', `${message} Give it one, or null, with set({ filter }).`);
    }
  }

  addCompanions(chosen: number[]): void {
    for (const body of chosen) {
      const mover = this.context.bodyOwners[body]?.mover.slot;
      if (!mover || !this.hasFlag(mover, MoverFlag.Joined)) continue;
      const { items, count } = listWorn(this, mover);
      chosen.push(...items.subarray(0, count));
    }
  }

  isolate({ bodies }: Isolation, isOn: boolean): void {
    const { bodyOwners } = this.context;
    this.registry.chosen = isOn ? bodies.flatMap((body) => bodyOwners[body]?.mover ?? []).sort(byId) : null;
  }

  beforeSimulation(dt: number): void {
    const { table } = this;
    const all = this.registry.stepped;
    for (let i = 0; i < all.length; i++) {
      const { slot } = all[i];
      if (all[i].isRemoved || !this.isEnabled(slot)) continue;
      seekGround(this, slot);
      if (isDisplaced(this, slot)) {
        // A user has moved its body.
        resetView(this, slot);
        placeFeet(this, slot, getFeet(this, slot, wanted));
        markStart(this, slot);
        if (!this.isDynamic(slot)) this.setFlag(slot, MoverFlag.Moved, false);
      }
      if (!this.isDynamic(slot)) collectPush(this, slot);
      else if (!this.hasFlag(slot, MoverFlag.Moved)) {
        const isAsked = this.isMoving(slot, dt);
        table.position(slot, MoverRecord.wanted, wanted);
        reportMove(this, all[i], wanted, planStep(this, slot, isAsked ? wanted : null, ZERO, dt));
        if (all[i].isRemoved) continue;
      }
      stirGround(this, slot);
    }
    this.trails.beforeSolve(this.registry.stepped);
    for (let i = 0; i < all.length; i++) {
      const { slot, isRemoved } = all[i];
      if (!isRemoved && this.hasFlag(slot, MoverFlag.Joined) && this.isEnabled(slot)) rewindBody(this, slot, dt);
    }
  }

  beforeSolve(dt: number): void {
    const all = this.registry.stepped;
    for (let i = 0; i < all.length; i++) {
      const { slot } = all[i];
      if (!this.isDynamic(slot) && !this.hasFlag(slot, MoverFlag.Joined)) hideWalk(this, slot);
    }
    if (this.simulation.contacts.liveCount === 0) return;
    for (let i = 0; i < all.length; i++) reopenContacts(this, this.bodyOf(all[i].slot));
    for (let i = 0; i < all.length; i++) vetContacts(this, all[i].slot, dt);
  }

  addRows(rows: Rows, dt: number): void {
    const all = this.registry.stepped;
    this.dt = dt;
    for (let i = 0; i < all.length; i++) {
      const { slot } = all[i];
      if (this.isAlone(slot)) {
        this.setFlag(slot, MoverFlag.HasMomentum, false);
        continue;
      }
      addStance(this, rows, slot, slot * Block.Count + Block.Stance);
      addShoves(this, rows, slot, slot * Block.Count + Block.Shove, dt);
      addTakeOff(this, rows, slot, slot * Block.Count + Block.TakeOff, dt);
      addBurden(this, rows, slot, slot * Block.Count + Block.Burden, dt);
    }
  }

  /** Whether it stands on scenery with no dynamic body near, and did so in the last step too. Then it has no rows. */
  private isAlone(mover: number): boolean {
    const { table, simulation } = this;
    const flags = table.int(mover, MoverRecord.flags) & (MoverFlag.Grounded | MoverFlag.Joined);
    return (
      flags === MoverFlag.Grounded &&
      simulation.contactEdges.first(this.bodyOf(mover)) === NONE &&
      !simulation.isDynamic(simulation.bodyOf(this.groundOf(mover))) &&
      table.int(mover, MoverRecord.bearerId) + table.int(mover, MoverRecord.shoveCount) === 0 &&
      table.float(mover, MoverRecord.stance) === 0
    );
  }

  readRows(rows: Rows, first: number, tag: number): void {
    const block = tag % Block.Count;
    const mover = (tag - block) / Block.Count;
    if (block === Block.Stance) readStance(this, rows, first, mover, this.dt);
    else if (block === Block.Burden) readBurden(this, rows, first, mover);
    else if (block === Block.TakeOff) readTakeOff(this, rows, first, mover, this.dt);
  }

  reviseAssembly(body: number): void {
    const mover = this.context.bodyOwners[body]?.mover.slot;
    if (mover && !this.hasFlag(mover, MoverFlag.Joined)) markStart(this, mover);
  }

  afterSolve(dt: number): void {
    const { simulation, carried, rams } = this;
    const all = this.registry.stepped;
    let controllers = 0;
    findRams(simulation, rams);
    // All are carried before any is settled, or two riders would collide where only one had moved.
    carried.clear();
    for (let i = 0; i < all.length; i++) {
      const { slot } = all[i];
      let isMoved = this.isEnabled(slot) && carry(this, slot, dt);
      for (let k = 0; k < rams.count; k++)
        if (this.isEnabled(slot) && ram(this, slot, rams.items[k], dt)) isMoved = true;
      carried.push(isMoved ? 1 : 0);
      if (simulation.isAwake(this.bodyOf(slot)) && !this.isDynamic(slot)) controllers++;
    }
    this.hasBusyScenery = simulation.awakeBodies.count > controllers;
    for (let i = 0; i < all.length; i++) {
      const { slot } = all[i];
      const body = this.bodyOf(slot);
      if (!simulation.hasFlag(body, BodyFlag.Enabled)) continue;
      if (finishStep(this, slot, carried.items[i] === 1, dt)) {
        this.crushes.push([all[i], this.context.colliders.at(this.table.int(slot, MoverRecord.crusher))]);
      }
      advanceView(this, slot, dt);
      if (!simulation.teleportedBodies.has(body)) continue;
      simulation.teleportedBodies.delete(body);
      simulation.movedBodies.add(body);
    }
    this.trails.afterSolve(all);
  }

  deliverEvents(): void {
    if (this.crushes.length === 0) return;
    for (const [mover, collider] of this.crushes.splice(0)) if (!mover.isRemoved) mover.emit('crushed', { collider });
  }

  removeBody(body: number): void {
    const mover = this.context.bodyOwners[body]?.mover;
    if (!mover) return;
    mover.motor?.remove();
    setGround(this, mover.slot, NONE);
    this.context.bodyOwners[body] = undefined;
    this.views.zero(mover.slot);
    this.table.free(mover.slot);
  }

  removeCollider(collider: number): void {
    const { table } = this;
    const owner = this.context.bodyOwners[this.simulation.bodyOf(collider)]?.mover;
    if (owner && table.int(owner.slot, MoverRecord.collider) === collider) {
      throw new PhysicsError(
        'unsupported',
        `This collider is the capsule of character ${owner.id}. Remove the character instead.`,
      );
    }
    for (const mover of this.byCollider.find(collider)) {
      if (this.groundOf(mover) === collider) setGround(this, mover, NONE);
      if (table.int(mover, MoverRecord.crusher) === collider) clearCrusher(this, mover);
    }
  }

  validate(): void {
    const { table, context } = this;
    for (const { slot, id, body } of this.registry.all) {
      const isLinked = (link: number, idField: number) =>
        (context.colliders.handles[table.int(slot, link)]?.id ?? 0) === table.int(slot, idField);
      const isSound =
        body.mover?.id === id &&
        isLinked(MoverRecord.collider, MoverRecord.colliderId) &&
        isLinked(MoverRecord.ground, MoverRecord.groundId) &&
        isLinked(MoverRecord.crusher, MoverRecord.crusherId) &&
        this.hasFlag(slot, MoverFlag.Grounded) === (this.groundOf(slot) !== NONE) &&
        Number.isFinite(table.position(slot, MoverRecord.position, wanted).lengthSquared());
      if (!isSound) throw new Error(`The record of character ${id} is broken.`);
    }
  }
}
