import { box, heightfield, RaycastVehicle, Water, World } from 'ballast-physics';
import { describe, expect, it } from 'vitest';
import { addFloor, distance, G, run, speedOf, turn, uprightness } from './support';

const MASS = 1200;
const WHEELBASE = 2.6;
const CORNERS = [
  [0.8, 1.3],
  [-0.8, 1.3],
  [0.8, -1.3],
  [-0.8, -1.3],
];

/** A car whose wheels just reach y = 0. */
function addCar(world, { wheel = {}, body = {}, ...options } = {}) {
  const chassis = world.createBody({
    shape: box({ size: [1.7, 0.6, 4] }),
    mass: MASS,
    position: [0, 0.85, 0],
    ...body,
  });
  const wheels = CORNERS.map(([x, z]) => ({ position: [x, -0.2, z], ...wheel }));
  return new RaycastVehicle(world, { chassis, wheels, ...options });
}

function road(options = {}, floor = {}, worldOptions = {}) {
  const world = new World(worldOptions);
  const ground = addFloor(world, 0, floor);
  const car = addCar(world, options);
  run(world, 3);
  return { world, ground, car, chassis: car.chassis };
}

describe('a vehicle', () => {
  it.each([30, 60, 240])('sags by its weight over its stiffness, and sleeps, at %i Hz', (rate) => {
    for (const stiffness of [15000, 3e4, 1e7]) {
      const { car, chassis } = road({ wheel: { stiffness } }, {}, { fixedStep: 1 / rate });
      for (const wheel of car.wheels) {
        expect(Math.abs(wheel.compression - (MASS * G) / 4 / stiffness)).toBeLessThan(0.003);
        expect(wheel.getPosition()[1]).toBeCloseTo(0.35, 3);
      }
      expect(car.wheels.reduce((sum, { load }) => sum + load, 0) / (MASS * G)).toBeCloseTo(1, 1);
      expect(chassis.isSleeping).toBe(true);
    }
  });

  it('speeds up by its drive force, straight, to just under `maxSpeed`', () => {
    const { world, car, chassis } = road({ driveForce: 3600, rollingResistance: 0, maxSpeed: 20 });
    car.setInput({ throttle: 1 });
    run(world, 3);
    expect(car.speed).toBeCloseTo(9, 1);
    run(world, 10);
    expect(car.speed).toBeCloseTo(20, 1);
    expect(Math.abs(chassis.getPosition()[0])).toBeLessThan(0.05);
    car.setInput({ throttle: -1 });
    run(world, 8);
    expect(car.speed).toBeCloseTo(-4, 1);
  });

  it.each([
    ['its brakes', { brakeForce: 4 * MASS }, {}, 4],
    ['its grip', { brakeForce: 1e6, wheel: { grip: 0.8 } }, {}, 0.8 * G],
    ['ice', {}, { material: { friction: 0.06 } }, 0.12 * G],
  ])('stops in the distance that %s allows, and stays stopped', (_, options, floor, deceleration) => {
    const { world, car, chassis } = road({ ...options, rollingResistance: 0 }, floor);
    chassis.setLinearVelocity([0, 0, 15]);
    car.setInput({ brake: 1 });
    run(world, 16);
    expect(Math.abs(chassis.getPosition()[2] / (15 ** 2 / 2 / deceleration) - 1)).toBeLessThan(0.02);
    expect(Math.abs(chassis.getPosition()[0])).toBeLessThan(0.05);
    expect(chassis.isSleeping).toBe(true);
  });

  it('turns right about the centre that its wheels point to, without scrubbing', () => {
    const { world, car, chassis } = road({ maxSpeed: 2 });
    car.setInput({ throttle: 0.2, steer: 0.8 });
    const radius = WHEELBASE / Math.tan(0.8 * 0.6);
    run(world, 10, () => {
      const [x, , z] = chassis.getWorldPoint([0, 0, -1.3]);
      expect(Math.abs(Math.hypot(x + radius, z + 1.3) / radius - 1)).toBeLessThan(0.02);
    });
    expect(car.speed).toBeGreaterThan(1.5);
    expect(Math.max(...car.wheels.map(({ slip }) => slip))).toBeLessThan(0.02);
    expect(car.wheels[1].steerAngle).toBeLessThan(car.wheels[0].steerAngle);
  });

  it('slides, and stays on its wheels, in a swerve that asks for more than its grip', () => {
    for (const handbrake of [false, true]) {
      const { world, car, chassis } = road();
      chassis.setLinearVelocity([0, 0, 30]);
      car.setInput({ steer: -1, handbrake });
      let [before, slip] = [chassis.getLinearVelocity(), 0];
      run(world, 5, () => {
        expect(distance(before, chassis.getLinearVelocity()) * 60).toBeLessThan(1.35 * G);
        expect(uprightness(chassis)).toBeGreaterThan(0.98);
        before = chassis.getLinearVelocity();
        slip = Math.max(slip, ...car.wheels.map((wheel) => wheel.slip));
      });
      expect(slip).toBeGreaterThan(5);
    }
  });

  it.each([0, 1, 1.57])(
    'holds still on a slope with the handbrake, at a heading of %f, and rolls without',
    (heading) => {
      const gravity = [Math.sin(heading) * Math.sin(0.3), -Math.cos(0.3), Math.cos(heading) * Math.sin(0.3)].map(
        (x) => G * x,
      );
      const world = new World({ gravity, canSleep: false });
      addFloor(world);
      const car = addCar(world);
      car.setInput({ handbrake: true });
      run(world, 4);
      const parked = car.chassis.getPosition();
      run(world, 20);
      expect(distance(car.chassis.getPosition(), parked)).toBeLessThan(0.005);
      car.setInput({});
      run(world, 2);
      expect(car.speed).toBeCloseTo(2 * Math.max(gravity[2] + 0.015 * gravity[1], 0), 1);
    },
  );

  it('lands from a height on its stops, without a rebound or sinking in', () => {
    const world = new World();
    addFloor(world);
    const car = addCar(world, { body: { position: [0, 6, 0] } });
    let hasLanded = false;
    run(world, 4, () => {
      const [, y] = car.chassis.getPosition();
      hasLanded ||= y < 0.85;
      expect(y).toBeGreaterThan(0.48);
      if (hasLanded) expect(y).toBeLessThan(0.9);
    });
    expect(car.chassis.isSleeping).toBe(true);
  });

  it('is woken and carried by a platform, a turntable and a conveyor', () => {
    for (const [start, expected] of [
      [(ground) => ground.setLinearVelocity([1, 0.5, 2]), [1, 0.5, 2, 0]],
      [(ground) => ground.setAngularVelocity([0, 0.5, 0]), [0, 0, 0, 0.5]],
      [(ground) => ground.colliders[0].set({ material: { surfaceVelocity: [1, 0, 1] } }), [1, 0, 1, 0]],
    ]) {
      const { world, ground, car, chassis } = road({}, { type: 'kinematic' });
      car.setInput({ brake: 1 });
      run(world, 2);
      expect(chassis.isSleeping).toBe(true);
      start(ground);
      run(world, 4);
      const found = [...chassis.getLinearVelocity(), chassis.getAngularVelocity()[1]];
      for (const [i, value] of expected.entries()) expect(found[i]).toBeCloseTo(value, 1);
    }
  });

  it('falls when the ground under it goes, though it sleeps', () => {
    for (const edit of [
      (ground) => ground.remove(),
      (ground) => ground.setPosition([0, -50, 0]),
      (ground) => ground.set({ enabled: false }),
    ]) {
      const { world, ground, car, chassis } = road();
      edit(ground);
      run(world, 1);
      expect([car.isGrounded, speedOf(chassis) > 9]).toEqual([false, true]);
    }
  });

  it('weighs a raft down, and pushes it back as it drives', () => {
    const world = new World();
    const water = new Water(world);
    const raft = world.createBody({ shape: box({ size: [6, 0.5, 20] }), mass: 2400, position: [0, 0.23, 0] });
    const car = addCar(world, { body: { position: [0, 1.35, 0] } });
    run(world, 6);
    expect(water.getDepth(raft)).toBeCloseTo(3600 / 1000 / 120, 2.5);
    water.linearDrag = 0;
    car.setInput({ throttle: 0.5 });
    run(world, 1);
    expect(raft.getLinearVelocity()[2] / car.chassis.getLinearVelocity()[2]).toBeCloseTo(-0.5, 1);
  });

  it('holds an unbraked trailer of three times its mass on a slope, without creeping', () => {
    const world = new World({ gravity: [0, -G * Math.cos(0.1), -G * Math.sin(0.1)], canSleep: false });
    addFloor(world);
    const car = addCar(world);
    const chassis = world.createBody({
      shape: box({ size: [1.7, 0.6, 3] }),
      mass: 3 * MASS,
      position: [0, 0.85, -4.5],
    });
    const wheels = [0.8, -0.8].map((x) => ({ position: [x, -0.2, -0.2], steers: false, drives: false }));
    new RaycastVehicle(world, { chassis, wheels });
    world.createJoint({ type: 'ball', body: chassis, connectedBody: car.chassis, anchor: [0, 0, 2.3] });
    car.setInput({ brake: 1 });
    run(world, 5);
    const parked = car.chassis.getPosition();
    run(world, 5);
    expect(distance(car.chassis.getPosition(), parked)).toBeLessThan(1e-3);
  });

  it.each([0.1, 23, 25, 300])('sleeps on loose tiles of %f kg, and drives off them', (mass) => {
    const world = new World();
    addFloor(world);
    const shape = box({ size: [0.5, 0.1, 0.5] });
    const tiles = CORNERS.map(([x, z]) => world.createBody({ shape, mass, position: [x + 0.1, 0.05, z + 0.1] }));
    const car = addCar(world, { body: { position: [0, 0.95, 0] } });
    car.setInput({ brake: 1 });
    run(world, 3, () => expect(tiles[0].getPosition()[1]).toBeGreaterThan(0.045));
    expect([car.chassis, ...tiles].every((body) => body.isSleeping)).toBe(true);
    car.setInput({ throttle: 1 });
    run(world, 1, () => expect(Math.max(...tiles.map(speedOf))).toBeLessThan(3));
    expect(car.speed).toBeGreaterThan(4.5);
  });

  it('is not thrown by a bridge of light planks', () => {
    const world = new World();
    let previous = null;
    for (let i = 0; i < 12; i++) {
      const body = world.createBody({ shape: box({ size: [3, 0.1, 0.98] }), mass: 30, position: [0, -0.05, i - 5.5] });
      world.createJoint({ type: 'hinge', body, connectedBody: previous, anchor: [0, 0, -0.5] });
      previous = body;
    }
    world.createJoint({ type: 'hinge', body: previous, anchor: [0, 0, 0.5] });
    const car = addCar(world);
    car.setInput({ brake: 1 });
    run(world, 8, () => expect(car.chassis.getPosition()[1]).toBeLessThan(1));
    expect(car.isGrounded).toBe(true);
  });

  it('stays parked through steps of very different lengths', () => {
    const { world, car, chassis } = road({}, {}, { canSleep: false });
    car.setInput({ brake: 1 });
    for (let i = 0; i < 100; i++) {
      world.step([1e-6, 1 / 60, 1e-3, 1 / 30][i % 4]);
      expect(speedOf(chassis)).toBeLessThan(0.005);
    }
  });

  it('crosses rough ground and loose litter upright', () => {
    const world = new World();
    const heights = Array.from(
      { length: 101 * 101 },
      (_, i) => 0.4 * Math.sin(i % 101) * Math.sin(Math.floor(i / 101) * 0.7) - 0.4,
    );
    world.createBody({ type: 'static', shape: heightfield({ heights, columns: 101, rows: 101, cellSize: 3 }) });
    const litter = Array.from({ length: 20 }, (_, i) =>
      world.createBody({
        shape: box({ size: [2, 0.05, 0.4] }),
        mass: 0.1 * 1.5 ** i,
        position: [0, 0.1, 5 + i],
        rotation: turn([0, 1, 0], i),
      }),
    );
    const car = addCar(world, { maxSpeed: 12 });
    car.setInput({ throttle: 1 });
    run(world, 10, () => {
      expect(uprightness(car.chassis)).toBeGreaterThan(0.85);
      expect(Math.max(...litter.map(speedOf))).toBeLessThan(20);
    });
    expect(car.chassis.getPosition()[2]).toBeGreaterThan(70);
  });

  it('turns its wheels as far as it rolls', () => {
    const { world, car, chassis } = road();
    car.setInput({ throttle: 0.3 });
    run(world, 1);
    const rolled = chassis.getPosition()[2] / 0.35;
    const [wheel] = car.wheels;
    expect(wheel.spinAngle).toBeCloseTo(rolled, 1);
    expect(wheel.getLocalRotation()[0]).toBeCloseTo(Math.sin(wheel.spinAngle / 2), 9);
  });
});
