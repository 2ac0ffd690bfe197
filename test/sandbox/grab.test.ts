import { box, Grab, World } from 'ballast-physics';
import { describe, expect, it } from 'vitest';
import { addFloor, CRATE, distance, G, run, speedOf, turn } from './support';

function yard(crateOptions = {}) {
  const world = new World();
  addFloor(world);
  return { world, crate: world.createBody({ shape: CRATE, mass: 20, position: [0, 0.4, 0], ...crateOptions }) };
}

function reasonsOf(grab) {
  const reasons = [];
  grab.on('release', ({ reason }) => reasons.push(reason));
  return reasons;
}

describe('a grab', () => {
  it.each([0.01, 20, 5000])('lifts %f kg to its target within `maxSpeed`, with no overshoot or sag', (mass) => {
    const { world, crate } = yard({ mass });
    run(world, 1);
    const grab = new Grab(world, { body: crate, maxSpeed: 6 });
    grab.setTarget([2, 2, 0]);
    run(world, 1.5, () => {
      expect(speedOf(crate)).toBeLessThan(6.01);
      expect(crate.getPosition()[0]).toBeLessThan(2.005);
    });
    expect(distance(crate.getPosition(), [2, 2, 0])).toBeLessThan(1e-3);
    expect([grab.isHolding, crate.type]).toEqual([true, 'dynamic']);
  });

  it('cannot lift more than `maxForce`, and brakes in time when it is weak', () => {
    const { world, crate } = yard();
    const grab = new Grab(world, { body: crate, maxForce: 0.95 * 20 * G });
    grab.setTarget([0, 3, 0]);
    run(world, 1);
    expect(crate.getPosition()[1]).toBeCloseTo(0.4, 2);
    grab.maxForce = 2 * 20 * G;
    run(world, 3, () => expect(crate.getPosition()[1]).toBeLessThan(3.02));
    expect(crate.getPosition()[1]).toBeCloseTo(3, 3);
  });

  it('hangs a body from its anchor', () => {
    const { world, crate } = yard({ position: [0, 3, 0] });
    const grab = new Grab(world, { body: crate, anchor: [0.4, 0.4, 0.4] });
    run(world, 10, () => expect(distance(crate.getWorldPoint([0.4, 0.4, 0.4]), grab.getTarget())).toBeLessThan(0.01));
    expect(distance(crate.getPosition(), [0.4, 3.4 - 0.4 * Math.sqrt(3), 0.4])).toBeLessThan(0.01);
  });

  it.each(['hangs from', 'lies on'])('does not sag when ten times the mass %s its body', (way) => {
    const world = new World();
    const hangs = way === 'hangs from';
    const tray = world.createBody({ shape: box({ size: [1, 0.2, 1] }), mass: 2, lockRotation: !hangs });
    const load = world.createBody({ shape: CRATE, mass: 20, position: [0, hangs ? -1 : 0.5, 0] });
    if (hangs) world.createJoint({ type: 'ball', body: load, connectedBody: tray, anchor: [0, 0.8, 0] });
    new Grab(world, { body: tray });
    run(world, 2);
    expect(distance(tray.getPosition(), [0, 0, 0])).toBeLessThan(1e-3);
  });

  it('swings a door to the point nearest its target, and holds it still there', () => {
    const world = new World();
    const door = world.createBody({ shape: box({ size: [1, 2, 0.05] }), mass: 20, position: [0.5, 0, 0] });
    world.createJoint({ type: 'hinge', body: door, anchor: [-0.5, 0, 0], axis: [0, 1, 0] });
    new Grab(world, { body: door, anchor: [0.4, 0, 0] }).setTarget([1.4 * Math.cos(1), 0.5, 1.4 * Math.sin(1)]);
    run(world, 1.5);
    expect(distance(door.getPosition(), [0.5 * Math.cos(1), 0, 0.5 * Math.sin(1)])).toBeLessThan(0.005);
    expect(speedOf(door)).toBeLessThan(1e-3);
  });

  it('holds a chain by its first link while 50 kg swing from its last', () => {
    const world = new World();
    const shape = box({ size: [0.4, 0.06, 0.06] });
    const links = Array.from({ length: 10 }, (_, i) =>
      world.createBody({ shape, mass: i < 9 ? 1 : 50, position: [0.42 * i, 0, 0] }),
    );
    for (let i = 1; i < 10; i++)
      world.createJoint({ type: 'ball', body: links[i], connectedBody: links[i - 1], anchor: [-0.21, 0, 0] });
    const grab = new Grab(world, { body: links[0], anchor: [-0.2, 0, 0], maxForce: 1e4 });
    run(world, 4, () => expect(distance(links[0].getWorldPoint([-0.2, 0, 0]), grab.getTarget())).toBeLessThan(0.03));
  });

  it('spends no force along an axis that is locked', () => {
    const { world, crate } = yard({ position: [0, 1, 0], lockPosition: [true, false, false] });
    new Grab(world, { body: crate, maxForce: 1.5 * 20 * G }).setTarget([2, 2, 0]);
    run(world, 3);
    expect(distance(crate.getPosition(), [0, 2, 0])).toBeLessThan(1e-3);
  });

  it('stops its body at a thin wall, and lets go once it is snagged', () => {
    const { world, crate } = yard();
    world.createBody({ type: 'static', shape: box({ size: [0.05, 10, 10] }), position: [2.025, 0, 0] });
    const grab = new Grab(world, { body: crate });
    const reasons = reasonsOf(grab);
    run(world, 2, () => {
      grab.setTarget([Math.min(8 * world.time, 4.5), 1, 0]);
      expect(crate.getPosition()[0]).toBeLessThan(1.61);
    });
    expect([grab.isHolding, speedOf(crate) < 0.01]).toEqual([true, true]);
    grab.setTarget([4.7, 1, 0]);
    run(world, 2);
    expect([grab.isHolding, reasons]).toEqual([false, ['snagged']]);
    expect(crate.getPosition()[1]).toBeCloseTo(0.4, 2);
  });

  it('follows a carrier that moves and turns, and throws its body on release', () => {
    const { world, crate } = yard();
    const motion = { linearVelocity: [4, 0, 0], angularVelocity: [0, 1, 0] };
    const carrier = world.createBody({ type: 'kinematic', position: [0, 1, -1], ...motion });
    const grab = new Grab(world, { body: crate, carrier, offset: [0, 0.5, 1.3] });
    run(world, 1);
    run(world, 3, () =>
      expect(distance(crate.getPosition(), carrier.getWorldPoint([0, 0.5, 1.3]))).toBeLessThan(0.005),
    );
    const [before] = crate.getLinearVelocity();
    grab.release();
    world.step();
    expect(crate.getLinearVelocity()[0]).toBe(before);
  });

  it('leaves its body and the ignored pairs as it found them', () => {
    for (const wasIgnored of [false, true]) {
      const { world, crate } = yard({ gravityScale: 0.5, angularDamping: 0.3 });
      const table = world.createBody({ type: 'static', shape: box({ size: [3, 1, 3] }), position: [2.5, 0.5, 0] });
      world.ignoreCollision(crate, table, wasIgnored);
      const [left, right] = [0, 1].map(() => new Grab(world, { body: crate, carrier: table, offset: [0, 0, 0] }));
      left.remove();
      run(world, 1);
      expect(distance(crate.getPosition(), table.getPosition())).toBeLessThan(0.01);
      right.set({ offset: [0, 2, 0] });
      run(world, 1);
      right.enabled = false;
      run(world, 2);
      expect(crate.getPosition()[1]).toBeCloseTo(wasIgnored ? 0.4 : 1.4, 2);
      expect([crate.gravityScale, crate.angularDamping]).toEqual([0.5, 0.3]);
    }
  });

  it('cannot lift its own carrier, directly or on a plank', () => {
    for (const hasPlank of [false, true]) {
      const { world, crate } = yard();
      if (hasPlank) world.createBody({ shape: box({ size: [1, 0.1, 1] }), mass: 5, position: [0, 0.85, 0] });
      const carrier = world.createBody({
        shape: box({ size: [0.5, 1, 0.5] }),
        mass: 30,
        position: [0, hasPlank ? 1.4 : 1.3, 0],
      });
      run(world, 1);
      const reasons = reasonsOf(new Grab(world, { body: crate, carrier, offset: [0, 0.5, 0] }));
      run(world, 2, () => expect(carrier.getPosition()[1]).toBeLessThan(1.41));
      expect(reasons).toEqual(['underfoot']);
    }
  });

  it('lets go, once, when its body or carrier is lost', () => {
    for (const lose of [
      (crate) => crate.remove(),
      (crate) => crate.set({ enabled: false }),
      (crate) => crate.set({ type: 'kinematic' }),
      (_, carrier) => carrier.remove(),
    ]) {
      const { world, crate } = yard();
      const carrier = world.createBody({ type: 'kinematic', rotation: turn([0, 1, 0], 1), position: [1, 0, 0] });
      const grab = new Grab(world, { body: crate, carrier });
      const reasons = reasonsOf(grab);
      expect(distance(grab.getTarget(), crate.getPosition())).toBeLessThan(1e-9);
      lose(crate, carrier);
      run(world, 0.1);
      expect([grab.isHolding, grab.isRemoved]).toEqual([false, crate.isRemoved || carrier.isRemoved]);
      grab.remove();
      world.step();
      expect(reasons).toEqual(['lost']);
    }
  });
});
