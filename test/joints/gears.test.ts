import { box, loadWorld, saveWorld, sphere, World } from 'ballast-physics';
import { describe, expect, test } from 'vitest';
import { about, expectNear, expectRefusal, G, length, run, tally, validate, weightless } from '../support/worlds';
import { measurePeriod, X, Y, Z } from './rigs';

/** A ball of radius 0.5, whose moment of inertia is a tenth of its mass, on a hinge. It touches nothing. */
function addWheel(world, x, inertia = 1, options = {}) {
  const body = world.createBody({
    shape: sphere({ radius: 0.5 }),
    mass: 10 * inertia,
    position: [2 * x, 0, 0],
    angularDamping: 0,
  });
  return world.createJoint({ type: 'hinge', body, axis: Z, ...options });
}

function addRack(world, mass, axis, options = {}) {
  const body = world.createBody({ shape: box({ size: [0.2, 0.2, 0.2] }), mass, position: [0, -3, 5] });
  return world.createJoint({ type: 'slider', body, axis, ...options });
}

const mesh = (joint, connectedJoint, ratio, options = {}) =>
  joint.world.createJoint({ type: 'gear', joint, connectedJoint, ratio, ...options });

describe('a gear', () => {
  test('makes a train as heavy to turn as its wheels, each by the square of its ratio', () => {
    const world = weightless();
    const wheels = [2, 1, 0.5].map((inertia, i) => addWheel(world, i, inertia));
    mesh(wheels[1], wheels[0], -2);
    mesh(wheels[2], wheels[1], -1.5);
    wheels[0].motor = { speed: 100, maxTorque: 21 };
    run(world, 2);
    const speed = (2 * 21) / (2 + 1 * 2 ** 2 + 0.5 * 3 ** 2);
    expectNear(
      wheels.map((wheel) => wheel.speed),
      [speed, -2 * speed, 3 * speed],
      0.01,
    );
  });

  test('passes torque down a train that is jammed', () => {
    const world = weightless();
    const wheels = [0, 1, 2].map((i) => addWheel(world, i));
    const gears = [mesh(wheels[0], wheels[1], -2), mesh(wheels[1], wheels[2], -3)];
    wheels[0].motor = { speed: 1, maxTorque: 5 };
    wheels[2].limits = { max: 0.05 };
    run(world, 3);
    expectNear(wheels[0].angle, 0.3, 0.01);
    expectNear(gears[0].getTorque(), [0, 0, -5], 0.02);
    expectNear(gears[1].getTorque(), [0, 0, 10], 0.04);
    expectNear(wheels[2].getTorque(), [0, 0, -30], 0.1);
  });

  test.each(['limit', 'weld', 'wall'])('stalls a motor that has no cap, when a %s jams the train', (jam) => {
    const world = weightless();
    const [pinion, rack] = [addWheel(world, 0), addRack(world, 5, X)];
    mesh(rack, pinion, 0.1);
    if (jam === 'limit') rack.limits = { max: 0.2 };
    if (jam === 'weld') world.createJoint({ type: 'fixed', body: rack.body });
    if (jam === 'wall') world.createBody({ type: 'static', shape: box({ size: [1, 1, 1] }), position: [0.8, -3, 5] });
    pinion.motor = { speed: 4 };
    run(world, 2);
    expectNear([pinion.angle, pinion.speed], [jam === 'weld' ? 0 : 2, 0], 0.03);
    expect(pinion.motor.maxTorque).toBe(Infinity);
  });

  test.each([false, true])('holds a tiny jammed pair of 30 to 1, whichever is named first (swapped: %s)', (swapped) => {
    const world = weightless();
    const [fast, slow] = [0, 0.04].map((x) => {
      const body = world.createBody({ shape: box({ size: [0.02, 0.002, 0.002] }), mass: 0.001, position: [x, 0, 0] });
      return world.createJoint({ type: 'hinge', body, axis: Z });
    });
    if (swapped) mesh(slow, fast, 1 / 30);
    else mesh(fast, slow, 30);
    slow.limits = { max: 0.05 };
    fast.motor = { speed: 2 };
    run(world, 2);
    expectNear([fast.angle, fast.speed], [1.5, 0], 0.03);
  });

  test('holds a train of twenty wheels still against a stop, and speeds one up 243 times', () => {
    const world = weightless();
    const addTrain = (count, ratio, first) => {
      const wheels = Array.from({ length: count }, (_, i) => addWheel(world, first + i));
      for (let i = 1; i < count; i++) mesh(wheels[i], wheels[i - 1], ratio);
      wheels[0].motor = { speed: 0.5, maxTorque: 1e6 };
      return wheels;
    };
    const [jammed, fast] = [addTrain(20, -1, 0), addTrain(6, -3, 20)];
    jammed[0].motor = { maxTorque: 500 };
    jammed[19].limits = { min: -0.1 };
    run(world, 1);
    expectNear([jammed[0].angle, fast[5].angle + 243 * fast[0].angle, fast[5].speed], [0.1, 0, -121.5], 2e-3);
    expectNear(jammed[19].getTorque(), [0, 0, 500], 1);
  });

  test.each([
    [10, -7.3],
    [100, 10],
    [400, -1 / 3],
  ])('neither slips nor slows at %d rad/s and a ratio of %d', (speed, ratio) => {
    const world = weightless();
    const [driven, driver] = [addWheel(world, 0, 0.1), addWheel(world, 1)];
    mesh(driven, driver, ratio);
    driver.body.setAngularVelocity([0, 0, speed]);
    driven.body.setAngularVelocity([0, 0, ratio * speed]);
    run(world, 4, () => expectNear(driven.angle, ratio * driver.angle, 1e-3));
    expectNear(driver.speed, speed, 1e-3 * speed);
    expectNear(driver.angle, 4 * speed, 4e-3 * speed);
  });

  test('lets a rack fall as slowly as its pinion makes it', () => {
    const world = new World();
    const [rack, pinion] = [addRack(world, 5, Y), addWheel(world, 0, 0.6)];
    const gear = mesh(rack, pinion, 0.2);
    run(world, 1);
    const acceleration = (5 * G) / (5 + 0.6 / 0.2 ** 2);
    expectNear(rack.speed, -acceleration, 0.005);
    expectNear(rack.translation, 0.2 * pinion.angle, 1e-3);
    expectNear(gear.getForce(), [0, 5 * (G - acceleration), 0], 0.05);
    expectNear(gear.getTorque(), [0, 0, -0.2 * 5 * (G - acceleration)], 0.01);
  });

  test('lifts a load on a screw by its lead for each turn, with the torque that takes', () => {
    const world = new World();
    const [nut, screw] = [addRack(world, 100, Y), addWheel(world, 0, 0.1, { axis: Y, motor: { speed: 4 * Math.PI } })];
    mesh(screw, nut, (2 * Math.PI) / 0.01);
    run(world, 3);
    expectNear(nut.translation, 0.06, 5e-4);
    expectNear(screw.getTorque(), [0, (100 * G * 0.01) / (2 * Math.PI), 0], 0.01);
  });

  test('leaves a spring its frequency, whatever the train that it turns', () => {
    const world = weightless({ canSleep: false });
    const wheels = [
      addWheel(world, 0, 1, { spring: { frequency: 2, target: 0.2 } }),
      addWheel(world, 1),
      addWheel(world, 2),
    ];
    mesh(wheels[0], wheels[1], -0.5);
    const gear = mesh(wheels[2], wheels[1], 1);
    for (const change of [
      () => {},
      () => gear.set({ ratio: 1.5 }),
      () => wheels[2].body.set({ mass: 3 }),
      () => wheels[2].remove(),
    ]) {
      change();
      expectNear(
        measurePeriod(world, 1.6, () => wheels[0].angle - 0.2),
        0.5,
        0.01,
      );
    }
  });

  test('ties two sliders', () => {
    const world = new World();
    const [weight, cart] = [addRack(world, 2, Y), addRack(world, 3, X)];
    mesh(cart, weight, -2);
    run(world, 1);
    expectNear(cart.speed, (2 * 2 * G) / (2 + 3 * 2 ** 2), 0.005);
  });

  test.each([1, 2])('turns the %d free frames that it is on, and keeps their angular momentum', (frameCount) => {
    const world = weightless();
    const frames = Array.from({ length: frameCount }, (_, i) =>
      world.createBody({ shape: sphere({ radius: 0.5 }), mass: 30, position: [0, 0, 3 + 2 * i], angularDamping: 0 }),
    );
    const wheels = [0, 1].map((i) => addWheel(world, 0, 1, { connectedBody: frames[i % frameCount] }));
    mesh(wheels[1], wheels[0], -3);
    wheels[0].motor = { speed: 2, maxTorque: 50 };
    run(world, 2);
    const spin = (body) => body.getAngularVelocity()[2];
    // Each frame is left with the opposite of its own wheels' momentum.
    expectNear(frames.map(spin), frameCount === 1 ? [(6 - 2) / 5] : [-2 / 4, 6 / 4], 0.005);
    expectNear(wheels[1].angle, -3 * wheels[0].angle, 1e-3);
  });

  test('follows a kinematic wheel through any number of turns', () => {
    const world = weightless();
    const [driven, crank] = [addWheel(world, 0), addWheel(world, 1)];
    mesh(driven, crank, 0.3);
    crank.body.type = 'kinematic';
    run(world, 1);
    crank.body.setAngularVelocity([0, 0, 10]);
    run(world, 2);
    expectNear(driven.angle, 6, 2e-3);
  });

  test('sleeps and wakes as one, whichever of its bodies are dynamic', () => {
    const world = weightless();
    const [first, second] = [addWheel(world, 0), addWheel(world, 1)];
    const stator = addWheel(world, 2, 1, { connectedBody: first.body }).body;
    const reversed = world.joints.at(-1);
    mesh(reversed, second, 2);
    for (const type of ['dynamic', 'static', 'dynamic']) {
      stator.type = type;
      for (const body of world.bodies) body.setAngularVelocity([0, 0, 0]);
      run(world, 1.5);
      validate(world);
      expect([first.body.isSleeping, second.body.isSleeping]).toEqual([true, true]);
      second.body.wake();
      expect(first.body.isSleeping).toBe(false);
    }
  });

  test('lets go while either joint is off, meshes again without a jerk, and goes with either', () => {
    const world = weightless();
    const [first, second] = [addWheel(world, 0, 1, { motor: { speed: 3 } }), addWheel(world, 1)];
    const gear = mesh(second, first, 2);
    second.enabled = false;
    run(world, 0.5);
    expect([second.speed, length(gear.getTorque())]).toEqual([0, 0]);
    second.enabled = true;
    run(world, 1);
    expectNear(second.angle, 6, 0.01);
    gear.ratio = -1;
    run(world, 1);
    expectNear(second.angle, 3, 0.01);

    const checkpoint = world.checkpoint();
    for (const owner of [first, second, first.body, second.body]) {
      owner.remove();
      expect(gear.isRemoved).toBe(true);
      run(world, 0.1);
      validate(world);
      world.restore(checkpoint);
      expect(gear.isRemoved).toBe(false);
    }
  });

  test('does not turn when a joint is given another zero', () => {
    const world = weightless();
    const [first, second] = [addWheel(world, 0), addWheel(world, 1)];
    mesh(second, first, 2);
    first.set({ restRotation: about(Z, 1) });
    run(world, 0.5);
    expectNear([first.angle, second.angle], [-1, 0], 1e-4);
  });

  test('strips at its breakTorque', () => {
    const world = weightless();
    const [first, second] = [
      addWheel(world, 0, 1, { motor: { speed: 5, maxTorque: 9 } }),
      addWheel(world, 1, 1, { motor: {} }),
    ];
    const gear = mesh(first, second, -1, { breakTorque: 10 });
    const counts = tally(world, 'jointBreak');
    run(world, 0.5);
    expect(gear.isBroken).toBe(false);
    first.motor = { maxTorque: 11 };
    run(world, 1);
    expect([gear.isBroken, counts.jointBreak]).toEqual([true, 1]);
    expectNear([first.speed, second.speed], [5, 0], 1e-3);
  });

  test('is still in mesh after a save without caches', () => {
    const world = weightless();
    const [first, second] = [addWheel(world, 0, 1, { motor: { speed: 20 } }), addWheel(world, 1)];
    const gear = mesh(second, first, -0.37);
    run(world, 1);
    const loaded = loadWorld(saveWorld(world, { caches: false }));
    run(loaded, 1);
    const { joint, connectedJoint, ratio } = loaded.getById(gear.id);
    expect([joint.id, connectedJoint.id, ratio]).toEqual([second.id, first.id, -0.37]);
    expectNear(joint.angle, -0.37 * 40, 2e-3);
  });

  test('refuses what is not two hinges or sliders and a ratio', () => {
    const world = weightless();
    const [joint, connectedJoint] = [addWheel(world, 0), addWheel(world, 1)];
    const weld = addWheel(world, 2, 1, { type: 'fixed' });
    const gear = mesh(joint, connectedJoint, undefined);
    const make = (options) => () => world.createJoint({ type: 'gear', joint, connectedJoint, ...options });
    expect([gear.ratio, gear.body, gear.connectedBody]).toEqual([1, joint.body, connectedJoint.body]);
    expectRefusal(world, make({ joint: weld }), /joint must be a hinge or a slider joint, but it is a fixed joint/);
    expectRefusal(world, make({ connectedJoint: weld.body }), /connectedJoint must be .* a body/);
    expectRefusal(world, make({ connectedJoint: undefined }), /connectedJoint/);
    expectRefusal(world, make({ connectedJoint: joint }), /two different joints/);
    expectRefusal(world, make({ joint: addWheel(weightless(), 0) }), /another world/, 'wrong-world');
    expectRefusal(world, make({ body: joint.body }), /no option 'body'/);
    for (const ratio of [0, Number.NaN, Infinity]) expectRefusal(world, make({ ratio }), /ratio/);
    expectRefusal(world, () => gear.set({ joint: connectedJoint }), /cannot be changed/);
  });
});
