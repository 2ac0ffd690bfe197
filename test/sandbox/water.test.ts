import { box, capsule, cone, convexHull, cylinder, RaycastVehicle, sphere, Water, World } from 'ballast-physics';
import { describe, expect, it } from 'vitest';
import { addFloor, addRegion, CRATE, errorOf, G, run, speedOf, turn, uprightness } from './support';

function sea(options = {}, worldOptions = {}) {
  const world = new World(worldOptions);
  return { world, water: new Water(world, options) };
}

const TILT = turn([0.6, 0, 0.8], 0.4);
const SHAPES = {
  sphere: { shape: sphere({ radius: 0.5 }) },
  cube: { shape: box({ size: [1, 1, 1] }) },
  pebble: { shape: box({ size: [0.02, 0.02, 0.03] }) },
  barge: { shape: box({ size: [30, 4, 10] }) },
  capsule: { shape: capsule({ radius: 0.3, height: 2 }) },
  log: { shape: cylinder({ radius: 0.3, height: 3 }) },
  disc: { shape: cylinder({ radius: 1, height: 0.2 }) },
  cone: { shape: cone({ radius: 0.6, height: 1 }) },
  'tapered capsule': { shape: capsule({ radius: 0.5, topRadius: 0.2, height: 2 }) },
  'tapered cylinder': { shape: cylinder({ radius: 0.4, topRadius: 0.7, height: 0.6 }) },
  hull: { shape: convexHull({ points: [0, 0, 0, 2, 0, 0, 0, 1, 0, 0, 0, 1, 1, 1, 1] }) },
  catamaran: {
    colliders: [-1, 1].map((x) => ({
      shape: capsule({ radius: 0.3, height: 3 }),
      position: [x, 0, 0],
      rotation: turn([1, 0, 0], Math.PI / 2),
    })),
  },
};

describe('water', () => {
  it.each(Object.keys(SHAPES))('floats a %s of density 500 half under, and lets it sleep', (name) => {
    const { world, water } = sea({ level: 3 });
    const body = world.createBody({ ...SHAPES[name], density: 500, position: [5, 4, 5], rotation: TILT });
    run(world, 20);
    expect(Math.abs(water.getSubmergedFraction(body) - 0.5)).toBeLessThan(0.005);
    expect(body.isSleeping).toBe(true);
  });

  it.each([1 / 30, 1 / 60, 1 / 240])(
    'settles a dial of 1.25, 2 and 4 by 80, 50 and 25 per cent at a step of %f',
    (fixedStep) => {
      const { world, water } = sea({}, { fixedStep });
      const crates = [1.25, 2, 4].flatMap((buoyancy, i) =>
        [0.01, 20, 5000].map((mass, k) =>
          world.createBody({ shape: CRATE, mass, buoyancy, position: [4 * i, 1, 4 * k] }),
        ),
      );
      run(world, 15);
      for (const crate of crates) expect(water.getSubmergedFraction(crate)).toBeCloseTo(1 / crate.buoyancy, 2);
    },
  );

  it('bobs at the period that Archimedes gives, without drag', () => {
    const { world } = sea({ linearDrag: 0, angularDrag: 0 }, { fixedStep: 1 / 240 });
    const raft = world.createBody({ shape: box({ size: [4, 1, 4] }), density: 500, position: [0, 0.2, 0] });
    const period = 2 * Math.PI * Math.sqrt(0.5 / G);
    run(world, 2.25 * period);
    expect(Math.abs(raft.getPosition()[1])).toBeLessThan(0.01);
    run(world, 0.75 * period);
    expect(raft.getPosition()[1]).toBeGreaterThan(0.16);
    expect(raft.getPosition()[1]).toBeLessThan(0.2);
  });

  it('lays a plank flat, rights a ballasted boat and sinks a stone', () => {
    const { world } = sea();
    addFloor(world, -10);
    const plank = world.createBody({
      shape: box({ size: [3, 0.05, 0.3] }),
      density: 600,
      rotation: turn([0, 0, 1], 1.5),
    });
    const hull = { shape: box({ size: [1.2, 1, 4] }), density: 400, centerOfMass: [0, -0.45, 0] };
    const boat = world.createBody({ ...hull, position: [8, 0, 0], rotation: turn([0, 0, 1], 2.8) });
    const stone = world.createBody({ shape: sphere({ radius: 0.2 }), density: 2500, position: [-8, 1, 0] });
    run(world, 15);
    expect(Math.abs(uprightness(plank))).toBeGreaterThan(0.999);
    expect(uprightness(boat)).toBeGreaterThan(0.999);
    expect(stone.getPosition()[1]).toBeCloseTo(-9.8, 2);
    expect([plank, boat, stone].map((body) => body.isSleeping)).toEqual([true, true, true]);
  });

  it.each([0.01, 1, 20])('brings a crate of %f kg up from the deep, and down from a height, gently', (mass) => {
    for (const [y, rotation] of [
      [-10, undefined],
      [-10, TILT],
      [10, undefined],
      [10, TILT],
    ]) {
      const { world, water } = sea();
      const crate = world.createBody({ shape: CRATE, mass, position: [0, y, 0], rotation });
      let [isWet, highest, rise] = [false, -Infinity, 0];
      run(world, 12, () => {
        isWet ||= water.getDepth(crate) > 0;
        if (isWet && crate.getLinearVelocity()[1] > 0) highest = Math.max(highest, crate.getPosition()[1]);
        rise = Math.max(rise, crate.getLinearVelocity()[1]);
      });
      expect(highest).toBeLessThan(0.75);
      expect(rise).toBeLessThan(G / water.linearDrag);
      expect(crate.isSleeping).toBe(true);
      expect(water.getSubmergedFraction(crate) / (mass / 512)).toBeCloseTo(1, 1);
    }
  });

  it.each([30, 60])('lets a ping-pong ball come to rest though it goes wholly under in one step, at %i Hz', (rate) => {
    for (const mass of [0.0027, 0.0001]) {
      const { world } = sea({ linearDrag: 0.5 }, { fixedStep: 1 / rate });
      const ball = world.createBody({ shape: sphere({ radius: 0.02 }), mass, position: [0, 2, 0] });
      run(world, 8);
      run(world, 2, () => expect(Math.abs(ball.getPosition()[1])).toBeLessThan(0.03));
    }
  });

  it.each([3, 10, 30])('lets a sheet 1 mm thick, of density %s, come to rest and sleep', (density) => {
    const { world, water } = sea();
    const sheet = world.createBody({ shape: box({ size: [1, 0.001, 0.6] }), density, position: [0, 0.3, 0] });
    run(world, 3);
    expect(sheet.isSleeping).toBe(true);
    expect(water.getSubmergedFraction(sheet) / (density / 1000)).toBeCloseTo(1, 0);
  });

  it('lets a raft and the car that is parked on it sleep together', () => {
    const { world } = sea();
    const raft = world.createBody({ shape: box({ size: [8, 1, 10] }), density: 300 });
    const chassis = world.createBody({ shape: box({ size: [1.7, 0.6, 4] }), mass: 1200, position: [1, 1.6, 1] });
    const wheels = [1.3, -1.3].flatMap((z) => [0.8, -0.8].map((x) => ({ position: [x, -0.2, z] })));
    new RaycastVehicle(world, { chassis, wheels }).setInput({ brake: 1 });
    run(world, 10);
    expect(world.stats.awakeBodies).toBe(0);
    expect(raft.getPosition()[1]).toBeCloseTo(0.5 - 25_200 / 80_000, 2);
  });

  it('lets a light raft carry a heavy load at the true draft, and keeps its mass', () => {
    const { world, water } = sea();
    const raft = world.createBody({ shape: box({ size: [3, 0.4, 3] }), mass: 10, position: [0, 0.2, 0] });
    const load = world.createBody({ shape: CRATE, mass: 890, position: [0, 0.8, 0] });
    run(world, 10);
    expect(water.getDepth(raft)).toBeCloseTo(0.1, 2);
    load.remove();
    run(world, 0.1);
    raft.setLinearVelocity([0, 0, 0]);
    raft.addForce([10, 0, 0], 'impulse');
    expect(raft.getLinearVelocity()[0]).toBeCloseTo(1, 6);
  });

  it('slows a floater at `linearDrag`, and carries it with the flow however slow', () => {
    const { world, water } = sea({ linearDrag: 0.5 }, { canSleep: false });
    const crate = world.createBody({ shape: CRATE, density: 500, linearVelocity: [0.02, 0, 0] });
    run(world, 2);
    expect(speedOf(crate) / 0.02).toBeCloseTo(Math.exp(-1), 2);
    world.canSleep = true;
    for (const speed of [0.02, 3]) {
      water.set({ flow: [0, 0, speed], linearDrag: 2 });
      run(world, 6);
      expect(crate.getLinearVelocity()[2] / speed).toBeCloseTo(1, 2);
    }
  });

  it('carries a compound with the flow as it does a single shape', () => {
    const { world } = sea({ flow: [1, 0, 0] });
    const boat = world.createBody({ ...SHAPES.catamaran, density: 500 });
    run(world, 6);
    expect(boat.getLinearVelocity().map((part) => +part.toFixed(2) + 0)).toEqual([1, 0, 0]);
  });

  it('rides and tilts a raft on waves, which wake it when they start', () => {
    const surface = (x, _z, time) => (time < 5 ? 0 : 0.4 * Math.sin(0.3 * x) * Math.sin(time - 5));
    const { world, water } = sea({ level: 1, surface });
    const [onCrest, onSlope] = [Math.PI / 0.6, 0].map((x) =>
      world.createBody({ shape: box({ size: [2, 0.2, 2] }), density: 500, position: [x, 1, 0] }),
    );
    run(world, 4.9);
    expect(onCrest.isSleeping).toBe(true);
    run(world, 8, () =>
      expect(Math.abs(onCrest.getPosition()[1] - water.getHeight(Math.PI / 0.6, 0))).toBeLessThan(0.06),
    );
    expect(water.getHeight(2, 0)).toBe(1 + surface(2, 0, world.time));
    expect(onSlope.getWorldVector([1, 0, 0])[1]).toBeCloseTo(0.12, 2);
  });

  it('wakes sleepers when it comes, changes and goes, but not when nothing changes', () => {
    const world = new World();
    addFloor(world, -3);
    const crate = world.createBody({ shape: CRATE, buoyancy: 2, position: [0, -2.6, 0] });
    const settlesAt = (y) => {
      run(world, 12);
      expect([crate.isSleeping, +crate.getPosition()[1].toFixed(2) + 0]).toEqual([true, y]);
    };
    settlesAt(-2.6);
    const water = new Water(world);
    settlesAt(0);
    water.set({ level: 0, userData: 'sea' });
    expect(crate.isSleeping).toBe(true);
    water.level = -1;
    settlesAt(-1);
    water.enabled = false;
    settlesAt(-2.6);
    water.enabled = true;
    settlesAt(-1);
    water.remove();
    settlesAt(-2.6);
  });

  it('keeps to its region and its layers, follows the region, and goes with it', () => {
    const world = new World();
    const region = addRegion(world, [6, 4, 6], [0, -2, 0]);
    const water = new Water(world, { region, layerMask: [0] });
    const [inside, beside, ghost] = [
      [0, 0],
      [3.3, 0],
      [-2, 1],
    ].map(([x, layer]) => world.createBody({ shape: CRATE, buoyancy: 2, position: [x, 0, 0], layer }));
    expect([water.getDepth(inside), water.getDepth(beside)]).toEqual([0.4, 0]);
    run(world, 2);
    expect(inside.isSleeping).toBe(true);
    expect(Math.max(beside.getPosition()[1], ghost.getPosition()[1])).toBeLessThan(-19);
    region.body.setPosition([0, -3, 0]);
    run(world, 10);
    expect(inside.getPosition()[1]).toBeCloseTo(-1, 2);
    region.body.remove();
    run(world, 1);
    expect([water.isRemoved, inside.getPosition()[1] < -5]).toEqual([true, true]);
  });

  it('lifts once where two waters overlap, and the newer sets the flow', () => {
    const { world, water } = sea();
    new Water(world, { region: addRegion(world, [100, 4, 4], [0, -2, 0]), flow: [1, 0, 0] });
    const crate = world.createBody({ shape: CRATE, density: 500 });
    run(world, 5);
    expect(water.getSubmergedFraction(crate)).toBeCloseTo(0.5, 3);
    expect(crate.getLinearVelocity()[0]).toBeCloseTo(1, 2);
  });

  it('reports a faulty surface after a whole step', () => {
    const { world, water } = sea();
    const crate = world.createBody({ shape: CRATE, density: 500 });
    water.surface = () => Number.NaN;
    expect(errorOf(() => world.step())).toMatch(/surface returns must be a finite number/);
    expect(errorOf(() => water.getHeight(0, 0))).toMatch(/finite number/);
    water.surface = () => crate.remove();
    expect(errorOf(() => world.step())).toMatch(/^locked: .*surface/);
    water.surface = null;
    world.step();
    expect([world.stepCount, speedOf(crate) < 1e-4]).toEqual([3, true]);
  });
});
