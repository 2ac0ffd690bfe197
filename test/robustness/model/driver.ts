/** Makes random calls on one world, from outside and from its listeners, and checks what must hold after each. */

import assert from 'node:assert';
import { box, PhysicsError, World } from 'ballast-physics';
import { validateSimulation } from '../../../src/dynamics/validate';
import { CALLS } from './calls';
import type { Dice } from './dice';

/** Each call, ten times for each unit of its weight. */
const TICKETS = Object.entries(CALLS).flatMap(([name, [weight, call]]) =>
  Array(Math.round(10 * weight)).fill([name, call]),
);

/** Without characters or pushes on long levers, and with joints made three times as often. */
const CALM_TICKETS = TICKETS.flatMap((ticket) =>
  Array({ createMover: 0, pushAt: 0, createJoint: 3 }[ticket[0]] ?? 1).fill(ticket),
);

/** m/s. A spring of 10 Hz that is made metres too long throws a body at 300. An unstable solver soon passes this. */
const RUNAWAY_SPEED = 500;

const EVENTS = {
  world: [
    'beforeStep',
    'afterStep',
    'collisionEnter',
    'collisionStay',
    'collisionExit',
    'triggerEnter',
    'triggerStay',
    'triggerExit',
    'sleep',
    'wake',
    'bodyFault',
    'jointBreak',
  ],
  character: ['hit', 'crushed'],
  motor: ['jumped', 'landed', 'footstep', 'beforeMove'],
  grab: ['release'],
};

/** The objects that must be there for as long as one is. */
const ownersOf = (object) =>
  [
    'body',
    'connectedBody',
    'joint',
    'connectedJoint',
    'chassis',
    'region',
    'carrier',
    ...(object.noun === 'motor' ? ['mover'] : []),
  ]
    .map((key) => object[key])
    .filter(Boolean);

class ListenerError extends Error {}

export const objectsOf = (world) =>
  world.context.registries.flatMap((registry) => registry.all).sort((a, b) => a.id - b.id);

export class Driver {
  world;
  dice: Dice;
  /** What was called, what was refused and what was heard since the log was last cleared. */
  log: string[] = [];
  private checkpoints = [];
  /** Handles that were once given out, and may since have been removed. */
  private old = [];
  readonly madeSinceSave = new Set();
  private depth = 0;
  callCount = 0;

  constructor(
    dice: Dice,
    private readonly isChecked: boolean,
  ) {
    this.dice = dice;
    const world = new World();
    world.createBody({ type: 'static', shape: box({ size: [40, 2, 40] }), position: [0, -1, 0] });
    this.takeOver(world);
  }

  /** Goes on in another world, or afresh in the same one, with no checkpoints and no old handles. */
  takeOver(world) {
    this.checkpoints = [];
    this.old = [];
    this.madeSinceSave.clear();
    world.stepper.unheard.forgetRestore();
    if (world === this.world) return;
    this.world = world;
    for (const object of [world, ...objectsOf(world)]) this.listen(object);
    world.modifyContacts((contact) => {
      contact.enabled = contact.collider.id % 3 !== 0;
      contact.friction = 0.1;
      this.meddle();
    });
  }

  all = (noun) => this.world.context.registries.find(({ all }) => all[0]?.noun === noun)?.all ?? [];

  any = (noun, suits?) => {
    if (this.dice.chance(0.02))
      return this.old.findLast((each) => each.noun === noun && each.isRemoved) ?? this.all(noun)[0];
    return this.dice.pick(suits ? this.all(noun).filter(suits) : this.all(noun));
  };

  adopt(object) {
    this.listen(object);
    this.madeSinceSave.add(object);
    if (this.old.push(object) > 200) this.old.shift();
  }

  checkpoint() {
    const place = Math.min(this.dice.below(3), this.checkpoints.length);
    const checkpoint = this.world.checkpoint(this.checkpoints[place]?.checkpoint);
    this.checkpoints[place] = { checkpoint, hash: this.world.hash(), objects: objectsOf(this.world) };
  }

  restore() {
    const { checkpoint, hash, objects } = this.dice.pick(this.checkpoints) ?? {};
    this.world.restore(checkpoint);
    assert.equal(this.world.hash(), hash, 'a restore must bring the hash back');
    const now = objectsOf(this.world);
    assert(
      now.length === objects.length && now.every((each, i) => each === objects[i]),
      'a restore must bring the handles back',
    );
  }

  /** One random call. If it is refused, nothing may have changed. */
  call(knownHash?) {
    const [name, call] = this.dice.pick(this.dice.isCalm ? CALM_TICKETS : TICKETS);
    const before = this.isChecked && (knownHash ?? this.world.hash());
    const count = ++this.callCount;
    this.log.push(name);
    this.depth++;
    try {
      call(this);
    } catch (error) {
      if (error instanceof ListenerError) this.log.push('rethrown');
      else if (!(error instanceof PhysicsError)) throw error;
      else {
        if (before)
          assert.equal(this.world.hash(), before, `${name} changed the world, and then threw: ${error.message}`);
        this.log.push(error.code);
      }
    } finally {
      this.depth--;
    }
    if (this.isChecked && this.depth === 0 && ['step', 'replay', 'advance', 'restore'].includes(name))
      this.audit(name === 'step' && this.callCount === count && this.log.some((line) => line.startsWith('afterStep')));
  }

  audit(hasJustStepped = false) {
    const { world } = this;
    validateSimulation(world.context.simulation);
    for (const object of objectsOf(world)) {
      assert.equal(world.getById(object.id), object);
      assert(!ownersOf(object).some((owner) => owner.isRemoved), `${object.noun} ${object.id} has outlived its owner`);
      if (!hasJustStepped) continue;
      assert(Number.isFinite(object.angle ?? 0), `the angle of joint ${object.id} is not finite`);
      for (const getter of ['getPosition', 'getRotation', 'getForce', 'getVelocity', 'getDynamicVelocity']) {
        assert(
          object[getter]?.().every(Number.isFinite) ?? true,
          `${getter} of ${object.noun} ${object.id} is not finite`,
        );
      }
    }
    for (const body of this.dice.isCalm ? world.bodies : []) {
      const speed = Math.hypot(...body.getLinearVelocity());
      assert(speed < RUNAWAY_SPEED, `body ${body.id} has run away at ${speed} m/s`);
    }
    for (const object of this.old) assert.equal(world.getById(object.id) === object, !object.isRemoved);
  }

  private listen(object) {
    for (const name of EVENTS[object.noun ?? 'world'] ?? []) {
      object.on(name, (event) => {
        const concerned = [object, event?.collider, event?.otherCollider, event?.body, event?.joint];
        // In a loaded world, nobody can listen to an object that was gone before the save.
        if (object.isRemoved && this.isForgotten(object)) return;
        this.log.push(`${name} ${concerned.map((each) => each?.id)} ${event?.impactSpeed ?? ''}`);
        this.meddle();
      });
    }
  }

  /** Set by the caller to tell the objects that were gone when the world was last saved. */
  isForgotten = (_object) => false;

  /** A question may call a contact modifier too, and is put to only one of the worlds. */
  isQuestioned = false;

  private meddle() {
    if (this.isQuestioned) return;
    if (this.depth < 3 && this.dice.chance(0.03)) this.call();
    if (this.dice.chance(0.001)) throw new ListenerError();
  }
}
