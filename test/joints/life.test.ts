import { World } from 'ballast-physics';
import { portableKernels } from 'ballast-physics/portable';
import { describe, expect, test } from 'vitest';
import { Random } from '../../examples/scenes/random';
import { rearrangeIndexes } from '../support/rearrange';
import {
  ball,
  cube,
  expectNear,
  G,
  heightOf,
  run,
  speedOf,
  tally,
  validate,
  weightless,
  withFloor,
} from '../support/worlds';
import { hangChain, withGate, X, Y } from './rigs';

const TYPES = ['hinge', 'fixed', 'ball', 'slider', 'distance', 'spring', 'configurable'];

/** A body of 10 kg that hangs a metre below a hook. */
function hang(type, options = {}, world = new World()) {
  const hook = world.createBody({ type: 'kinematic', position: [0, 1, 0] });
  const body = world.createBody({ shape: cube(0.5), mass: 10 });
  const anchor = type === 'distance' || type === 'spring' ? [0, 0, 0] : [0, 1, 0];
  const own = type === 'spring' ? { stiffness: 1e5, damping: 2000 } : {};
  const joint = world.createJoint({
    type,
    body,
    connectedBody: hook,
    anchor,
    connectedAnchor: [0, 0, 0],
    ...own,
    ...options,
  });
  return { world, hook, body, joint };
}

describe.each(TYPES)('a %s joint', (type) => {
  test.each([60, 120])('holds 10 kg, and breaks once under 20 kg, at %s Hz', (rate) => {
    const { world, hook, body, joint } = hang(type, { breakForce: 150 }, new World({ fixedStep: 1 / rate }));
    const counts = [world, joint, body, hook].map((each) => tally(each, 'jointBreak'));
    let heard = null;
    world.on('jointBreak', (event) => {
      heard = { ...event };
    });
    run(world, 2);
    expect(body.isSleeping).toBe(true);
    expectNear(joint.getForce(), [0, 10 * G, 0], 0.2);
    expect(joint.isBroken).toBe(false);

    body.mass = 20;
    run(world, 1);
    expect(counts.map((each) => each.jointBreak)).toEqual([1, 1, 1, 1]);
    expect(heard.joint).toBe(joint);
    expect(heard.force).toBeGreaterThan(150);
    expect([joint.isBroken, joint.enabled]).toEqual([true, false]);
    expect(heightOf(body)).toBeLessThan(-4);
  });

  test('follows a kinematic anchor that sets off while it sleeps', () => {
    const { world, hook, body } = hang(type);
    run(world, 2);
    hook.setLinearVelocity([0, 0.5, 0]);
    run(world, 2);
    expectNear(heightOf(body), 1, 0.005);
  });

  test('lets go, and wakes its body, when it or the other body is removed or disabled', () => {
    const endings = [
      ({ joint }) => joint.remove(),
      ({ hook }) => hook.remove(),
      ({ joint }) => joint.set({ enabled: false }),
      ({ hook }) => hook.set({ enabled: false }),
    ];
    for (const [i, end] of endings.entries()) {
      const rig = hang(type);
      run(rig.world, 1);
      end(rig);
      run(rig.world, 0.5);
      expectNear(speedOf(rig.body), G / 2, 0.01);
      expect([rig.joint.isRemoved, rig.world.joints.length]).toEqual([i < 2, i < 2 ? 0 : 1]);
      if (i >= 2) expect(rig.joint.getForce()).toEqual([0, 0, 0]);
      validate(rig.world);
    }
  });

  test('keeps its bodies from colliding unless asked', () => {
    const world = weightless();
    const [body, connectedBody] = [0, 0.5].map((x) => world.createBody({ shape: ball(), position: [x, 0, 0] }));
    const joint = world.createJoint({ type, body, connectedBody });
    const events = tally(world, 'collisionEnter');
    run(world, 1);
    expect(events.collisionEnter).toBe(0);
    joint.enableCollision = true;
    world.step();
    expect(events.collisionEnter).toBe(1);
  });
});

test('a joint breaks by torque, and enabling it mends it', () => {
  const { world, body, joint } = withGate({ breakTorque: 60 });
  world.step();
  expect(joint.isBroken).toBe(true);
  joint.set({ breakTorque: 200, enabled: true });
  run(world, 1);
  expect(joint.isBroken).toBe(false);
  expectNear(heightOf(body), 0, 0.001);
});

test('a break listener may remove the joint and its bodies', () => {
  const world = new World();
  const joints = [0, 1, 2].map(() => hang('fixed', { breakForce: 1 }, world).joint);
  const heard = [];
  world.on('jointBreak', ({ joint }) => {
    heard.push(joint);
    for (const body of world.bodies) body.remove();
  });
  run(world, 0.1);
  expect(heard.map(({ id }) => id)).toEqual(joints.map(({ id }) => id));
  validate(world);
});

test('joined bodies sleep and wake together', () => {
  const { world } = withFloor();
  const [body, connectedBody] = [0, 3].map((x) => world.createBody({ shape: cube(), position: [x, 0.5, 0] }));
  world.createJoint({ type: 'distance', body, connectedBody, maxDistance: 5 });
  run(world, 1);
  expect([body.isSleeping, connectedBody.isSleeping]).toEqual([true, true]);
  body.wake();
  expect(connectedBody.isSleeping).toBe(false);
});

test('the held body may be the static one, and either may change its type', () => {
  const world = new World();
  const body = world.createBody({ type: 'static', shape: cube() });
  const connectedBody = world.createBody({ shape: cube(), position: [2, 0, 0] });
  const joint = world.createJoint({ type: 'fixed', body, connectedBody });
  run(world, 1);
  expectNear(joint.getForce(), [0, -G, 0], 0.01);
  connectedBody.type = 'kinematic';
  run(world, 0.1);
  body.type = 'dynamic';
  run(world, 1);
  expectNear(body.getPosition(), [0, 0, 0], 0.002);
  validate(world);
});

test('an anchor stays put when the centre of mass moves', () => {
  const { world, body, joint } = withGate();
  body.addCollider({ shape: cube(0.5), position: [1, 0, 0] });
  run(world, 1);
  expectNear(body.getPosition(), [0, 0, 0], 0.001);
  expect(joint.distance).toBeLessThan(0.001);
});

test.each(['ball', 'hinge', 'fixed'])('a %s joint that is made far open closes without flinging its body', (type) => {
  const world = weightless();
  const body = world.createBody({ shape: cube(0.5) });
  const joint = world.createJoint({ type, body, anchor: [0.4, 0.2, 0], connectedAnchor: [1, 2, 1], axis: Y });
  run(world, 1);
  expect(joint.distance).toBeLessThan(0.001);
  expect(speedOf(body)).toBeLessThan(0.5);
});

test.each([6, 20, 50])('a hub with %s joints is steady', (count) => {
  const random = new Random(1);
  const world = new World();
  const hub = world.createBody({ shape: ball(), mass: count });
  world.createJoint({ type: 'fixed', body: hub });
  for (let i = 0; i < count; i++) {
    const body = world.createBody({ position: random.direction(), mass: 2 });
    world.createJoint({ type: random.pick(['fixed', 'hinge', 'ball']), body, connectedBody: hub });
  }
  run(world, 4);
  expect(hub.isSleeping).toBe(true);
  expectNear(world.joints[0].getForce(), [0, 3 * count * G, 0], 0.03 * count * G);
  validate(world);
});

test('a net holds a heavy ball', () => {
  const world = new World();
  const knots = Array.from({ length: 64 }, (_, i) => {
    const [x, z] = [i % 8, i >> 3];
    const type = x % 7 === 0 || z % 7 === 0 ? 'static' : 'dynamic';
    return world.createBody({ type, shape: ball(0.1), position: [0.3 * x, 0, 0.3 * z], linearDamping: 1 });
  });
  for (const [i, body] of knots.entries()) {
    if (i % 8 > 0) world.createJoint({ type: 'ball', body, connectedBody: knots[i - 1], anchor: [-0.15, 0, 0] });
    if (i >= 8) world.createJoint({ type: 'ball', body, connectedBody: knots[i - 8], anchor: [0, 0, -0.15] });
  }
  const load = world.createBody({ shape: ball(), mass: 100, position: [1.05, 1, 1.05] });
  run(world, 3);
  expectNear(heightOf(load), 0.5, 0.1);
  expect(speedOf(load)).toBeLessThan(0.05);
  run(world, 9);
  expectNear(heightOf(load), 0.5, 0.1);
  expect(load.isSleeping).toBe(true);
});

test('a chain swings 100 km from the origin as it does at it', () => {
  const tips = [0, 1e5].map((z) => {
    const world = new World();
    const { joints } = hangChain(world, 1, 0.5, 'hinge', z);
    run(world, 1);
    return joints[20].body.getPosition().slice(0, 2);
  });
  expectNear(tips[1], tips[0], 1e-4);
});

test.each([1e-6, 1e9])('a gate of %s kg swings like any other', (mass) => {
  const { world, body, joint, swing } = withGate();
  body.mass = mass;
  swing(1);
  run(world, 1);
  expectNear([joint.angle, joint.distance], [1, 0], 0.002);
});

describe('a jumble of every kind, edited as it runs', () => {
  const limits = { min: -0.5, max: 0.5 };
  const spring = { stiffness: 40, damping: 2 };
  const tuned = { frequency: 2, dampingRatio: 0.5, maxTorque: 30 };
  const PARTS = {
    hinge: [
      { limits },
      { spring },
      { spring: tuned },
      { limits: { ...limits, bounciness: 0.5 }, friction: 1 },
      { motor: { speed: 2, maxTorque: 9 } },
      { limits: null, spring: null, motor: null },
    ],
    fixed: [{ breakForce: 300 }],
    ball: [
      { swingLimit: 1 },
      { twistLimits: limits },
      { friction: 1 },
      { spring },
      { swingLimit: [0.5, 1] },
      { spring: { ...tuned, targetSpeed: Y } },
      { friction: 0, spring: null },
    ],
    slider: [{ limits }, { limits, spring }, { limits: { ...limits, spring } }],
    distance: [{ minDistance: 0, maxDistance: 2 }, { motor: { speed: -1, maxForce: 50 } }],
    spring: [spring, { frequency: 1 }],
    configurable: [{ linearY: { limits } }, { angularZ: 'free' }, { angularX: { spring }, angularZ: 'locked' }],
  };

  function edit(world) {
    const random = new Random(world.stepCount);
    const [body, other] = [0, 1].map(() => random.pick(world.bodies.slice(1)));
    const type = random.pick(TYPES);
    const placing = { connectedBody: other === body ? null : other, anchor: random.vector(0.4), axis: X };
    if (world.joints.length < 25) world.createJoint({ type, body, ...placing, ...random.pick(PARTS[type]) });
    const joint = random.pick(world.joints);
    if (random.next() < 0.2) joint.remove();
    else joint.set(random.pick(PARTS[joint.type]));
  }

  function build(masses, kernels?) {
    const random = new Random(5);
    const { world } = withFloor({ kernels });
    for (let i = 0; i < 30; i++) {
      world.createBody({ shape: cube(0.4), mass: random.pick(masses), position: [i % 3, 1 + i / 9, (i / 3) % 3] });
    }
    world.on('beforeStep', () => edit(world));
    return world;
  }

  function play(world, afterEach?) {
    run(world, 1.5, afterEach);
    validate(world);
    return world.hash();
  }

  test('replays from a checkpoint, whatever the slots and the order of lists', () => {
    const world = build([1, 2, 50]);
    const faults = tally(world, 'bodyFault');
    play(world);
    const [checkpoint, joints] = [world.checkpoint(), world.joints];
    const hash = play(world);
    world.restore(checkpoint);
    expect(world.joints.every((joint, i) => joint === joints[i])).toBe(true);
    expect(play(world, (step) => step % 5 === 0 && rearrangeIndexes(world))).toBe(hash);
    expect(faults.bodyFault).toBe(0);
  });

  test('gives the same bits with portable kernels, and after a restore to before the first joint', {
    tags: 'long',
  }, () => {
    const world = build([1, 2]);
    const checkpoint = world.checkpoint();
    const hash = play(world);
    expect(play(build([1, 2], portableKernels))).toBe(hash);
    world.restore(checkpoint);
    expect(world.joints).toEqual([]);
    expect(play(world)).toBe(hash);
  });
});

test.each([1, 2, 10])(
  'a resting chain of %s links reads its weight through one long step, whenever that comes',
  (count) => {
    for (const wait of [60, 61, 62, 63]) {
      const world = new World({ canSleep: false });
      const joints = [];
      for (let i = 0; i < count; i++) {
        const body = world.createBody({ shape: cube(0.2), mass: 10 / count, position: [0, -0.3 * (i + 0.5), 0] });
        joints.push(
          world.createJoint({ type: 'ball', body, connectedBody: joints.at(-1)?.body, anchor: [0, 0.15, 0] }),
        );
      }
      run(world, wait / 60);
      for (const dt of [0.25, ...Array(10).fill(1 / 60)]) {
        world.step(dt);
        expectNear(joints[0].getForce()[1], 10 * G, 3);
      }
    }
  },
);
