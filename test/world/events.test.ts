import { box, World } from 'ballast-physics';
import { expect, test } from 'vitest';
import { Random } from '../../examples/scenes/random';
import { ball, cube, expectNear, G, heightOf, run, tally, validate, weightless, withFloor } from '../support/worlds';

const PAIR_EVENTS = ['collisionEnter', 'collisionExit', 'triggerEnter', 'triggerExit'];

test('a crate that lands at 6 m/s reports its impact, from each side', () => {
  for (let height = 0.5; height < 0.62; height += 0.007) {
    const { world, floor } = withFloor();
    const crate = world.createBody({
      shape: cube(0.8),
      mass: 20,
      position: [0, height, 0],
      linearVelocity: [0, -5.8, 0],
    });
    const seen = [];
    for (const [target, own, sign] of [
      [crate, crate, 1],
      [floor.colliders[0], floor, -1],
    ]) {
      target.on('collisionEnter', (event) => {
        seen.push(event.body === own);
        expectNear(event.impactSpeed, 6, 0.3);
        expectNear(event.relativeVelocity, [0, 6 * sign, 0], 0.3);
        expectNear(event.impulse, [0, 120 * sign, 0], 9);
        expectNear(event.impulseMagnitude, 120, 9);
        expect(event.contactCount).toBe(4);
        expectNear(event.getContact(3).normal, [0, sign, 0], 1e-6);
        expectNear(event.getContact(3).point[1], 0, 0.02);
      });
    }
    run(world, 1);
    expect(seen).toEqual([true, true]);
  }
});

test('a resting body stays with its weight, until it sleeps', () => {
  const { world } = withFloor();
  const crate = world.createBody({ shape: cube(), mass: 10, position: [0, 0.5, 0] });
  const impulses = [];
  crate.on('collisionStay', (event) => impulses.push(event.impulse[1]));
  run(world, 3);
  expectNear(impulses.at(-1), (10 * G) / 60, 0.01);
  expect(impulses.length).toBeLessThan(40);
  expect(world.getCollisions().map(({ body, contactCount }) => [body.id, contactCount])).toEqual([[crate.id, 4]]);
});

test('being near is not touching', () => {
  const world = weightless();
  const events = tally(world, 'collisionEnter');
  world.createBody({ type: 'static', shape: box({ size: [9, 1, 9] }), position: [0, -0.5, 0] });
  world.createBody({ shape: cube(), position: [-2, 0.51, 0], linearVelocity: [3, 0, 0] });
  run(world, 1);
  expect(events.collisionEnter).toBe(0);
});

test('collisions need a dynamic body, unless a kinematic one asks; triggers need one that is not static', () => {
  const count = (a, b) => {
    const world = weightless();
    const events = tally(world, 'collisionEnter', 'triggerEnter');
    world.createBody({ shape: cube(), ...a });
    world.createBody({ shape: cube(), position: [0.9, 0, 0], ...b });
    run(world, 0.1);
    return [events.collisionEnter, events.triggerEnter];
  };
  const [fixed, kinematic] = [{ type: 'static' }, { type: 'kinematic' }];
  expect(count(fixed, {})).toEqual([1, 0]);
  expect(count(fixed, kinematic)).toEqual([0, 0]);
  expect(count(kinematic, kinematic)).toEqual([0, 0]);
  expect(count(fixed, { ...kinematic, reportKinematicContacts: true })).toEqual([1, 0]);
  expect(count(fixed, { ...fixed, isTrigger: true })).toEqual([0, 0]);
  expect(count(fixed, { ...kinematic, isTrigger: true })).toEqual([0, 1]);
  expect(count(kinematic, { ...fixed, isTrigger: true })).toEqual([0, 1]);
});

test('a box that settles in a trigger, sleeps and is woken enters once and never exits', () => {
  const { world } = withFloor();
  world.createBody({ type: 'static', shape: cube(4), isTrigger: true });
  const crate = world.createBody({ shape: cube(), position: [0, 1, 0] });
  const events = tally(crate, ...PAIR_EVENTS);
  run(world, 2);
  expect(crate.isSleeping).toBe(true);
  crate.wake();
  run(world, 0.2);
  crate.set({ shape: cube() });
  run(world, 0.2);
  expect(events).toEqual({ collisionEnter: 1, collisionExit: 0, triggerEnter: 1, triggerExit: 0 });
});

test('removal gives an exit that names the removed object, and no other', () => {
  const world = weightless();
  const zone = world.createBody({ type: 'static', shape: cube(9), isTrigger: true });
  const [a] = ['A', 'B'].map((userData, i) => world.createBody({ shape: cube(), position: [2 * i, 0, 0], userData }));
  const exits = [];
  world.on('triggerExit', ({ body, otherBody }) => exits.push(body === zone && otherBody.userData));
  world.step();
  expect(zone.colliders[0].getOverlaps().map(({ body }) => body.userData)).toEqual(['A', 'B']);
  a.remove();
  world.createBody({ shape: cube(), position: [50, 0, 0], userData: 'C' });
  world.step();
  expect(exits).toEqual(['A']);
  zone.remove();
  run(world, 0.1);
  expect(exits).toEqual(['A', 'B']);
});

test('a fast body reports a thin trigger that it crosses within a step', () => {
  const world = weightless();
  world.createBody({ type: 'static', shape: box({ size: [0.02, 5, 5] }), isTrigger: true });
  world.createBody({ shape: ball(0.05), position: [-7, 0, 0], linearVelocity: [300, 0, 0] });
  const events = tally(world, 'triggerEnter', 'triggerExit');
  run(world, 0.2);
  expect(events).toEqual({ triggerEnter: 1, triggerExit: 1 });
});

test('bodies may remove themselves in their listeners', () => {
  const { world } = withFloor();
  for (const x of [0, 2, 4])
    world.createBody({ shape: ball(), position: [x, 1, 0] }).on('collisionEnter', ({ body }) => body.remove());
  const events = tally(world, 'collisionEnter', 'collisionExit');
  run(world, 1);
  expect([world.bodies.length, events.collisionEnter, events.collisionExit]).toEqual([1, 3, 3]);
});

test('a listener that throws lets the others run and the step end, and then the step throws', () => {
  const world = new World();
  const order = [];
  const stop = world.on('beforeStep', () => {
    throw new Error('mine');
  });
  world.on('afterStep', () => order.push('after'));
  world.on('beforeStep', () => order.push('before'));
  expect(() => world.step()).toThrow('mine');
  stop();
  world.step();
  expect([world.stepCount, order]).toEqual([2, ['before', 'after', 'before', 'after']]);
});

test('a late listener gets the exit of a touch that began unheard', () => {
  const { world } = withFloor();
  const crate = world.createBody({ shape: cube(), position: [0, 0.5, 0] });
  run(world, 0.2);
  const events = tally(world, 'collisionEnter', 'collisionExit');
  run(world, 0.2);
  crate.setPosition([0, 9, 0]);
  world.step();
  expect(events).toEqual({ collisionEnter: 0, collisionExit: 1 });
});

test('a one-way platform lets a body up through it, and then holds it', () => {
  for (const speed of [7, 9, 30]) {
    const world = new World();
    world.createBody({
      type: 'static',
      shape: box({ size: [4, 0.2, 4] }),
      position: [0, 2, 0],
      modifiableContacts: true,
    });
    const body = world.createBody({ shape: cube(0.3), position: [0, 0.5, 0], linearVelocity: [0, speed, 0] });
    world.modifyContacts((contact) => {
      contact.enabled = contact.normal[1] < -0.7 && contact.separation > -0.03;
    });
    let apex = 0;
    run(world, 8, () => {
      apex = Math.max(apex, heightOf(body));
    });
    expectNear(apex, 0.5 + speed ** 2 / 2 / G, 0.02 * apex);
    expectNear(heightOf(body), 2.25, 0.002);
  }
});

test('a modifier makes a conveyor, and may not edit the world', () => {
  const { world } = withFloor({}, { modifiableContacts: true });
  const crate = world.createBody({
    shape: cube(),
    position: [0, 0.5, 0],
    material: { friction: 0, frictionCombine: 'minimum' },
  });
  world.modifyContacts((contact) => {
    contact.friction = 0.5;
    contact.setSurfaceVelocity([0, 0, 3]);
    expect(() => contact.otherBody.remove()).toThrow(/inside modifyContacts/);
  });
  run(world, 2);
  expectNear(crate.getLinearVelocity(), [0, 0, 3], 0.01);
});

test('a modifier may not step another world, whose sweep would undo that of its own', () => {
  const { world } = withFloor({}, { modifiableContacts: true });
  const other = withFloor().world;
  const shots = [0, 1, 2].map((x) =>
    world.createBody({ shape: cube(0.1), position: [x, 2 + x / 2, 0], linearVelocity: [0, -300, 0] }),
  );
  world.modifyContacts(() => other.step());
  expect(() => world.step()).toThrow(/No world can be stepped inside modifyContacts/);
  for (const shot of shots) expectNear(heightOf(shot), 0.05, 0.01);
  expect(() => other.step()).not.toThrow();
});

test.each([1, 2, 3, 4, 5, 6])('enters and exits pair up through random edits (seed %i)', (seed) => {
  const random = new Random(seed);
  const { world } = withFloor();
  const open = new Set();
  let enters = 0;
  for (const kind of ['collision', 'trigger']) {
    const key = ({ collider, otherCollider }) => `${kind} ${[collider.id, otherCollider.id].sort()}`;
    world.on(`${kind}Enter`, (event) => {
      expect(open.has(key(event))).toBe(false);
      open.add(key(event));
      enters++;
      if (random.next() < 0.1 && !isEnding) edit();
    });
    world.on(`${kind}Stay`, (event) => expect(open.has(key(event))).toBe(true));
    world.on(`${kind}Exit`, (event) => expect(open.delete(key(event))).toBe(true));
  }
  const place = () => [random.between(-2, 2), random.between(0.3, 2), random.between(-2, 2)];
  const chance = (share) => random.next() < share;
  const shape = () => random.pick([cube(), ball(), cube(0.4)]);
  const type = () => random.pick(['dynamic', 'dynamic', 'dynamic', 'kinematic', 'static']);
  const edits = [
    () => world.createBody({ type: type(), shape: shape(), position: place(), isTrigger: chance(0.25) }),
    (body) => world.bodies.length > 14 && body.remove(),
    (body) => body.setPosition(place()),
    (body) => body.set({ enabled: chance(0.8) }),
    (body) => body.set({ type: type(), reportKinematicContacts: chance(0.5) }),
    (body) => body.set({ collisionDetection: random.pick(['continuous', 'speculative', 'continuousDynamic']) }),
    (body) => body.addForce(random.vector(15), 'velocityChange'),
    (body) => body.sleep(),
    (body) => body.addCollider({ shape: shape(), position: random.vector(0.5) }),
    (body) => body.colliders[1]?.remove(),
    (body) =>
      body.colliders[0]?.set(
        random.pick([
          { layer: +chance(0.5) },
          { isTrigger: chance(0.3) },
          { enabled: chance(0.7) },
          { shape: shape() },
        ]),
      ),
    (body, other) => body !== other && world.ignoreCollision(body, other, chance(0.5)),
    () => world.setLayerCollision(+chance(0.5), 1, chance(0.6)),
  ];
  const edit = () => {
    const bodies = world.bodies.slice(1);
    (bodies.length < 8 ? edits[0] : random.pick(edits))(random.pick(bodies), random.pick(bodies));
  };
  let isEnding = false;
  run(world, 12, (step) => {
    while (chance(0.5)) edit();
    if (step % 4 === 0) validate(world);
  });
  isEnding = true;
  for (const body of world.bodies) body.remove();
  world.step();
  expect([...open]).toEqual([]);
  expect(enters).toBeGreaterThan(100);
});

test('bodies that tumble over tiles always have a point to report, hardest first and none in the air', () => {
  const world = new World();
  const tile = box({ size: [2, 1, 2] });
  for (let i = 0; i < 64; i++)
    world.createBody({ type: 'static', shape: tile, position: [2 * (i % 8) - 7, -0.5, 2 * (i >> 3) - 7] });
  const random = new Random(2);
  const spread = (size) => [0, 0, 0].map(() => random.between(-size, size));
  for (let i = 0; i < 20; i++) {
    const [x, y, z] = spread(5);
    world.createBody({ shape: i % 2 ? cube() : ball(), position: [x, 7 + y, z], angularVelocity: spread(4) });
  }
  const seen = { events: 0, unsorted: 0, idle: 0 };
  const inspect = (event) => {
    seen.events++;
    let last = event.getContact(0).impulse;
    for (let i = 1; i < event.contactCount; i++) {
      const { impulse, separation } = event.getContact(i);
      if (impulse > last) seen.unsorted++;
      if (impulse === 0 && separation > world.contactOffset) seen.idle++;
      last = impulse;
    }
  };
  world.on('collisionEnter', inspect);
  world.on('collisionStay', inspect);
  run(world, 3);
  expect(seen.events).toBeGreaterThan(1000);
  expect(seen).toMatchObject({ unsorted: 0, idle: 0 });
});

test.each(['static', 'dynamic'])('a speculative shot reports where it struck a %s wall', (type) => {
  const world = weightless();
  world.createBody({ type, shape: box({ size: [0.2, 20, 20] }), position: [3.2, 0, 0], mass: 1000 });
  const shot = world.createBody({ shape: ball(0.1), linearVelocity: [300, 100, 0], collisionDetection: 'speculative' });
  let point: number[] = [];
  shot.on('collisionEnter', (event) => (point = [...event.getContact(0).point]));
  world.step();
  expectNear(point, [3.1, 1, 0], 0.01);
});

test('a pair exits when a modifier lets it pass, and enters again when it no longer does', () => {
  const { world } = withFloor({ canSleep: false }, { modifiableContacts: true });
  const crate = world.createBody({ shape: cube(), position: [0, 0.5, 0] });
  let isSolid = true;
  world.modifyContacts((contact) => (contact.enabled = isSolid));
  run(world, 0.2);
  const counts = tally(crate, 'collisionEnter', 'collisionStay', 'collisionExit');
  isSolid = false;
  run(world, 0.1);
  expect(counts).toEqual({ collisionEnter: 0, collisionStay: 0, collisionExit: 1 });
  validate(world);
  isSolid = true;
  world.step();
  expect(counts).toEqual({ collisionEnter: 1, collisionStay: 0, collisionExit: 1 });
});
