/**
 * Isolates some bodies, so that an ordinary step moves only them, at a cost that does not depend on the rest of the world.
 *
 * Between `begin` and `end`, every other body passes for a static one, and the simulation is sound on those terms:
 *
 * - Types are read from the field `isolatedType`, which is `Static` for all but the chosen.
 * - The sets that a step loops over are narrowed to what belongs to the chosen.
 * - The kernels read records directly, so the bodies near the chosen are *frozen*: their records are put aside, and made
 *   those of static bodies.
 * - Contacts, joints and islands depend on which of their bodies are dynamic. Those that lead from a chosen body to
 *   another dynamic one are taken apart at `begin` and at `end`, and put together again on the new terms.
 */

import { Tree } from '../collision/broadphase/proxy';
import { Bounds } from '../math/bounds';
import { IntList } from '../math/int-list';
import { SymmetricMatrix } from '../math/symmetric-matrix';
import { Vec3, ZERO } from '../math/vec3';
import { edgeOf } from '../memory/edges';
import { NarrowedSet } from '../memory/narrowed-set';
import { NONE } from '../memory/record';
import { BodyFlag, BodyRecord, BodyType, HistoryRecord } from './bodies/body-record';
import { getFatBounds, isInPlay } from './bodies/colliders';
import { forgetMotion } from './bodies/poses';
import { finishReshaping } from './bodies/reshape';
import { updateResponse } from './bodies/response';
import { ConstraintRecord } from './constraint-record';
import { attachConstraint, detachConstraint, recolorConstraints } from './constraints';
import { ContactFlag, ContactRecord } from './contacts/contact-record';
import { destroyContact, findNewPairs, getContact, suitsB } from './contacts/contacts';
import { canTouch } from './contacts/filter';
import { EventKind } from './event-queue';
import { IslandRecord } from './islands/island-record';
import { islandOf, joinNewIsland, leaveIsland, linkIslands, loosenIsland } from './islands/islands';
import { fileContact, wakeBody } from './islands/wake';
import { liftRiders } from './lifting/lifting';
import type { Simulation } from './simulation';
import { TRASH_MOTION } from './solver/solver-memory';
import { disturb } from './stiffness/watch';
import { WorldRecord } from './world-record';

/** What is zero in a static body's record, and would be read of a neighbour. */
const STATIC_ZEROS = [
  BodyRecord.motion,
  BodyRecord.travel,
  BodyRecord.island,
  BodyRecord.colors,
  BodyRecord.partnerCount,
  BodyRecord.substeps,
  BodyRecord.stiffness,
];

const SETS = [
  'awakeBodies',
  'activeBodies',
  'awakeColliders',
  'changedColliders',
  'awakeContacts',
  'nearContacts',
  'modifiableContacts',
  'awakeManifolds',
  'awakeConstraints',
] as const;

const bounds = new Bounds();
const vector = new Vec3();
const inertia = new SymmetricMatrix();
const found = IntList.scratch();

export class Isolation {
  /** The chosen bodies that are enabled and not static, each once. */
  readonly bodies: number[] = [];
  private readonly sets: Record<(typeof SETS)[number], NarrowedSet>;
  /** For each frozen body, where `words` has its record, and then its history. */
  private readonly frozen = new Map<number, number>();
  private readonly words = new IntList();
  /** The constraints, and the touching pairs of colliders, that have been taken apart. */
  private readonly constraints: number[] = [];
  private touches: number[][] = [];
  private hadLevels = 0;
  private hadRelief = 0;

  constructor(private readonly simulation: Simulation) {
    this.sets = Object.fromEntries(SETS.map((name) => [name, new NarrowedSet(simulation[name])])) as never;
  }

  begin(chosen: number[], dt: number): void {
    const { simulation, bodies: list } = this;
    const { bodies, world } = simulation;
    // What edits have left for the next step to do concerns every body.
    finishReshaping(simulation);
    liftRiders(simulation);
    recolorConstraints(simulation);
    findNewPairs(simulation);
    for (const system of simulation.systems) system.addCompanions?.(chosen);
    for (const body of chosen) {
      if (this.has(body) || !simulation.activeBodies.has(body)) continue;
      bodies.setInt(body, BodyRecord.isolatedType, simulation.typeOf(body));
      list.push(body);
    }
    for (const system of simulation.systems) system.isolate?.(this, true);
    this.takeApart();
    this.separateIslands();
    this.hadLevels = world.int(0, WorldRecord.hasLevels);
    this.hadRelief = world.int(0, WorldRecord.hasRelief);
    this.narrowSets();
    simulation.isolation = this;
    simulation.typeField = BodyRecord.isolatedType;
    for (const body of list) this.freezeNeighbours(body, dt);
    this.putTogether();
  }

  end(): void {
    const { simulation } = this;
    const { world, colliderHandles } = simulation;
    this.takeApart();
    simulation.isolation = null;
    simulation.typeField = BodyRecord.type;
    this.thaw();
    for (const name of SETS) this.sets[name].widen();
    if (this.hadLevels) world.setInt(0, WorldRecord.hasLevels, 1);
    if (this.hadRelief) world.setInt(0, WorldRecord.hasRelief, 1);
    this.putTogether();
    for (const [a, b] of this.touches.splice(0)) {
      simulation.events.add(EventKind.CollisionExit, colliderHandles[a], colliderHandles[b]);
    }
    for (const system of simulation.systems) system.isolate?.(this, false);
    for (const body of this.bodies.splice(0)) simulation.bodies.setInt(body, BodyRecord.isolatedType, BodyType.Static);
  }

  /** Whether a body is one of the chosen. */
  has(body: number): boolean {
    return this.simulation.bodies.int(body, BodyRecord.isolatedType) !== BodyType.Static;
  }

  /** Whether a body could move, but is not one of the chosen. */
  holds(body: number): boolean {
    return !this.has(body) && this.simulation.bodies.int(body, BodyRecord.type) !== BodyType.Static;
  }

  /** Call it for any body that the kernels may come to read. */
  freeze(body: number): void {
    const { simulation, frozen, words } = this;
    const { bodies, history } = simulation;
    if (!this.holds(body) || frozen.has(body)) return;
    frozen.set(body, words.count);
    for (let i = 0; i < BodyRecord.size; i++) words.push(bodies.int(body, i));
    for (let i = 0; i < HistoryRecord.size; i++) words.push(history.int(body, i));
    updateResponse(simulation, body, inertia);
    forgetMotion(simulation, body);
    for (const field of STATIC_ZEROS) bodies.setInt(body, field, 0);
    bodies.setInt(body, BodyRecord.motion + 1, TRASH_MOTION);
    bodies.setVector(body, BodyRecord.linearVelocity, ZERO);
    bodies.setVector(body, BodyRecord.angularVelocity, ZERO);
  }

  /** Puts the frozen records back, but for their places in lists, which may have changed meanwhile. */
  private thaw(): void {
    const { bodies, history } = this.simulation;
    const { items } = this.words;
    for (const [body, at] of this.frozen) {
      for (let i = 0; i < BodyRecord.size; i++)
        if (i !== BodyRecord.firstContact) bodies.setInt(body, i, items[at + i]);
      for (let i = 0; i < HistoryRecord.size; i++) {
        if (i === HistoryRecord.movedPlace || i === HistoryRecord.teleportedPlace) continue;
        history.setInt(body, i, items[at + BodyRecord.size + i]);
      }
    }
    this.frozen.clear();
    this.words.clear();
  }

  /** What it has contacts or joints with, and what it may meet without a contact, as a character meets its ground. */
  private freezeNeighbours(body: number, dt: number): void {
    const { simulation } = this;
    for (const edges of [simulation.contactEdges, simulation.constraintEdges]) {
      for (let end = edges.first(body); end !== NONE; end = edges.next(end)) this.freeze(edges.across(end));
    }
    const travel = simulation.bodies.vector(body, BodyRecord.linearVelocity, vector).length() * dt;
    this.forEachCollider(body, (collider) => {
      getFatBounds(simulation, collider, bounds).inflate(travel);
      simulation.broadphase.query(bounds, Tree.Moving | Tree.Trigger, found.clear());
      for (let i = 0; i < found.count; i++) this.freeze(simulation.bodyOf(found.items[i]));
    });
  }

  private forEachCollider(body: number, visit: (collider: number) => void): void {
    const { simulation } = this;
    for (let each = simulation.firstCollider(body); each !== NONE; each = simulation.nextCollider(each)) {
      if (isInPlay(simulation, each)) visit(each);
    }
  }

  private holdsDynamic(body: number): boolean {
    return !this.has(body) && this.simulation.bodies.int(body, BodyRecord.type) === BodyType.Dynamic;
  }

  /** Takes away the contacts and the constraints between chosen bodies and other dynamic ones, with no events. */
  private takeApart(): void {
    const { simulation } = this;
    const { contacts, contactEdges, constraints, constraintEdges } = simulation;
    for (const body of this.bodies) {
      for (let end = contactEdges.first(body); end !== NONE; ) {
        const contact = edgeOf(end);
        const other = contactEdges.across(end);
        end = contactEdges.next(end);
        if (!this.holdsDynamic(other)) continue;
        if (contacts.hasBits(contact, ContactRecord.flags, ContactFlag.Touching))
          this.touches.push([0, 1].map((side) => contacts.int(contact, ContactRecord.colliders + side)));
        contacts.setBits(contact, ContactRecord.flags, ContactFlag.Touching, false);
        destroyContact(simulation, contact);
      }
      for (let end = constraintEdges.first(body); end !== NONE; end = constraintEdges.next(end)) {
        const constraint = edgeOf(end);
        if (!this.holdsDynamic(constraintEdges.across(end)) || !constraints.int(constraint, ConstraintRecord.isActive))
          continue;
        detachConstraint(simulation, constraint);
        this.constraints.push(constraint);
      }
    }
  }

  /** Undoes `takeApart`, as far as the types now allow. A pair that touched gets a contact that touches, but has no points yet. */
  private putTogether(): void {
    const { simulation } = this;
    const { contacts, contactEdges, constraintEdges } = simulation;
    this.touches = this.touches.filter(([a, b]) => {
      if (!isInPlay(simulation, a) || !isInPlay(simulation, b) || !canTouch(simulation, a, b)) return true;
      const contact = suitsB(simulation, b, a) ? getContact(simulation, a, b) : getContact(simulation, b, a);
      if (contact !== NONE) contacts.setBits(contact, ContactRecord.flags, ContactFlag.Touching, true);
      return contact === NONE;
    });
    const waiting = this.constraints.splice(0).sort((a, b) => (simulation.isConstraintOlder(a, b) ? -1 : 1));
    for (const constraint of waiting) {
      const ends = [constraintEdges.nodeA(constraint), constraintEdges.nodeB(constraint)];
      const dynamic = ends.filter((body) => simulation.isDynamic(body));
      if (!ends.every((body) => simulation.hasFlag(body, BodyFlag.Enabled))) continue;
      if (dynamic.length === 0) {
        this.constraints.push(constraint);
        continue;
      }
      // An island cannot be half asleep.
      const isAwake = dynamic.some((body) => simulation.isAwake(body));
      for (const body of dynamic) if (isAwake && !simulation.isAwake(body)) wakeBody(simulation, body);
      attachConstraint(simulation, constraint);
    }
    for (const body of this.bodies) {
      for (let end = contactEdges.first(body); end !== NONE; end = contactEdges.next(end))
        fileContact(simulation, edgeOf(end));
      // The broadphase will offer again the pairs that have no contact.
      this.forEachCollider(body, (collider) => simulation.broadphase.touch(collider));
    }
    disturb(simulation);
  }

  /** Takes the chosen out of the islands that they share with others. */
  private separateIslands(): void {
    const { simulation, bodies } = this;
    const { islands, contacts, contactEdges, constraints, constraintEdges } = simulation;
    const own = bodies.map((body) => islandOf(simulation, body));
    for (const island of own) islands.addInt(island, IslandRecord.mark, 1);
    const leavers = bodies.filter(
      (_, i) => islands.int(own[i], IslandRecord.mark) < islands.int(own[i], IslandRecord.bodyCount),
    );
    for (const island of own) islands.setInt(island, IslandRecord.mark, 0);
    for (const body of leavers) {
      loosenIsland(simulation, body);
      leaveIsland(simulation, body);
      joinNewIsland(simulation, body);
    }
    for (const body of leavers) {
      for (let end = contactEdges.first(body); end !== NONE; end = contactEdges.next(end)) {
        if (contacts.hasBits(edgeOf(end), ContactRecord.flags, ContactFlag.JoinsIslands))
          linkIslands(simulation, body, contactEdges.across(end));
      }
      for (let end = constraintEdges.first(body); end !== NONE; end = constraintEdges.next(end)) {
        if (constraints.int(edgeOf(end), ConstraintRecord.isActive))
          linkIslands(simulation, body, constraintEdges.across(end));
      }
    }
  }

  private narrowSets(): void {
    const { simulation, sets } = this;
    const { contactEdges, constraintEdges } = simulation;
    for (const body of this.bodies) {
      sets.awakeBodies.keep(body);
      sets.activeBodies.keep(body);
      this.forEachCollider(body, (collider) => {
        sets.awakeColliders.keep(collider);
        sets.changedColliders.keep(collider);
      });
      for (let end = contactEdges.first(body); end !== NONE; end = contactEdges.next(end)) {
        const contact = edgeOf(end);
        sets.awakeContacts.keep(contact);
        sets.nearContacts.keep(contact);
        sets.modifiableContacts.keep(contact);
        for (let each = simulation.firstManifold(contact); each !== NONE; each = simulation.nextManifold(each))
          sets.awakeManifolds.keep(each);
      }
      for (let end = constraintEdges.first(body); end !== NONE; end = constraintEdges.next(end))
        sets.awakeConstraints.keep(edgeOf(end));
    }
    for (const name of SETS) sets[name].narrow();
  }
}
