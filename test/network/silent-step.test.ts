import { CharacterController, CharacterMotor, loadWorld, saveWorld } from 'ballast-physics';
import { expect, test } from 'vitest';
import { Random } from '../../examples/scenes/random';
import { ball, cube, run, STEP, tally, withFloor } from '../support/worlds';

const SILENT = { events: false };

function walkThroughTrigger() {
  const { world } = withFloor();
  world.createBody({ type: 'static', shape: cube(), position: [2, 1, 0], isTrigger: true });
  const motor = new CharacterMotor(new CharacterController(world));
  motor.setInput({ move: [1, 0, 0] });
  return { world, motor, counts: tally(world, 'triggerEnter', 'triggerExit') };
}

test("a step without events gives the same bits, and calls no listener but a motor's beforeMove and contact modifiers", () => {
  const [loud, silent] = [true, false].map((events) => {
    const { world, motor } = walkThroughTrigger();
    world.createBody({ shape: ball(), position: [0, 1, 3], modifiableContacts: true });
    world.modifyContacts((contact) => (contact.bounciness = 0.5));
    motor.on('beforeMove', () => motor.addExternalDelta([0, 0, 0.001]));
    motor.setInput({ move: [1, 0, 0], jump: true });
    const counts = [
      tally(
        world,
        'beforeStep',
        'afterStep',
        'collisionEnter',
        'collisionStay',
        'triggerEnter',
        'triggerExit',
        'sleep',
      ),
      tally(motor, 'jumped', 'landed', 'footstep'),
      tally(motor.mover, 'hit'),
    ];
    for (let i = 0; i < 120; i++) world.step(STEP, { events });
    return { hash: world.hash(), counts: counts.flatMap(Object.values) };
  });
  expect(silent.hash).toBe(loud.hash);
  expect([Math.min(...loud.counts) > 0, Math.max(...silent.counts)]).toEqual([true, 0]);
});

test.each(['states', 'a checkpoint'])(
  'a player who is replayed from %s on every tick enters a trigger once, and exits once',
  (way) => {
    const { world, motor, counts } = walkThroughTrigger();
    const history = [];
    for (let tick = 0; tick < 70; tick++) {
      history.push([motor.mover.getState(), motor.getState(), world.checkpoint()]);
      world.step();
      if (tick < 8) continue;
      const [moverState, motorState, checkpoint] = history[tick - 8];
      if (way === 'states') {
        motor.mover.setState(moverState);
        motor.setState(motorState);
      } else world.restore(checkpoint);
      for (let i = 0; i < 9; i++)
        world.step(STEP, { only: way === 'states' ? [motor.mover] : undefined, events: false });
    }
    expect(counts).toEqual({ triggerEnter: 1, triggerExit: 1 });
  },
);

test('an enter that a step without events has left owing comes with the next step, with its points, also in a saved copy', () => {
  const { world } = withFloor();
  world.createBody({ shape: cube(), position: [0, 0.6, 0] });
  tally(world, 'collisionEnter');
  for (let i = 0; i < 15; i++) world.step(STEP, SILENT);
  for (const each of [loadWorld(saveWorld(world)), world]) {
    const heard = [];
    each.on('collisionEnter', ({ contactCount }) => heard.push(contactCount));
    run(each, 0.1);
    expect(heard).toEqual([4]);
  }
});

test.each([1, 2, 3])(
  'enters and exits alternate, and end with what touches, whatever is mixed between them (seed %i)',
  (seed) => {
    const random = new Random(seed);
    const { world } = withFloor();
    world.createBody({ type: 'static', shape: cube(1.5), position: [0, 1, 0], isTrigger: true });
    const place = () => [random.between(-1, 1), random.between(0.4, 2), random.between(-1, 1)];
    const make = (id) => world.createBody({ id, shape: random.pick([cube(0.7), ball(0.4)]), position: place() });
    const ids = [10, 11, 12, 13, 14, 15];
    ids.forEach(make);
    const numbers = new Map();
    const numberOf = (collider) => numbers.get(collider) ?? numbers.set(collider, numbers.size).get(collider);
    const keyOf = (a, b) => String([numberOf(a), numberOf(b)].sort());
    const heard = new Set();
    let faults = 0;
    for (const name of ['collisionEnter', 'collisionExit', 'triggerEnter', 'triggerExit']) {
      world.on(name, ({ collider, otherCollider }) => {
        const key = keyOf(collider, otherCollider);
        if (heard.has(key) === name.endsWith('Enter')) faults++;
        if (!heard.delete(key)) heard.add(key);
      });
    }
    const checkpoints = [world.checkpoint()];
    const some = () => (random.next() < 0.5 ? undefined : world.bodies.filter(() => random.next() < 0.5));
    for (let i = 0; i < 400; i++) {
      const id = random.pick(ids);
      const roll = random.next();
      if (roll < 0.1) world.getById(id).setPosition(place());
      else if (roll < 0.15) {
        world.getById(id).remove();
        make(id);
      } else if (roll < 0.2) checkpoints.push(world.checkpoint());
      else if (roll < 0.25) {
        world.restore(random.pick(checkpoints));
        world.step(STEP, SILENT);
      } else world.step(STEP, { only: some(), events: roll < 0.5 });
    }
    run(world, 3);
    const [trigger] = world.bodies.find((body) => body.colliders[0].isTrigger).colliders;
    const touching = [
      ...world.getCollisions().map(({ collider, otherCollider }) => keyOf(collider, otherCollider)),
      ...trigger.getOverlaps().map((other) => keyOf(trigger, other)),
    ];
    expect(faults).toBe(0);
    expect([...heard].sort()).toEqual(touching.sort());
  },
);
