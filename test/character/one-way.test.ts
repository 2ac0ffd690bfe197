import { box, CharacterMotor, triangleMesh, triangulate } from 'ballast-physics';
import { describe, expect, test } from 'vitest';
import { block, CONTROLLERS, floorWorld, MOVERS, run } from './support';

const TOP = 2;

/** The manual's listener for bodies, and two others that games use. */
const RULES = {
  depth: (contact) => contact.normal[1] < -0.7 && contact.separation > -0.03,
  velocity: (contact) => contact.normal[1] < -0.7 && contact.relativeVelocity[1] < 0.1,
  height: (contact) => contact.otherBody.getPosition()[1] > TOP - 0.03,
};

const slab = (thickness) => box({ size: [4, thickness, 4] });
const SHEET = [-2, 0, -2, -2, 0, 2, 2, 0, 2, -2, 0, -2, 2, 0, 2, 2, 0, -2];
const PLATFORMS = [
  ...[0.01, 0.2, 1].map((thickness) => [slab(thickness), thickness]),
  [triangleMesh(triangulate(slab(0.2))), 0.2],
  [triangleMesh({ vertices: SHEET, doubleSided: true }), 0],
];

function build(make, [shape, thickness] = PLATFORMS[1], rule = RULES.depth, options = {}) {
  const world = floorWorld();
  const ledge = world.createBody({
    type: 'static',
    shape,
    position: [0, TOP - thickness / 2, 0],
    modifiableContacts: true,
  });
  const scene = { world, ledge, isDropping: false };
  world.modifyContacts((contact) => {
    if (contact.body === ledge) contact.enabled = !scene.isDropping && rule(contact);
  });
  const mover = make(world, options);
  return Object.assign(scene, { mover, motor: new CharacterMotor(mover) });
}

describe.each(MOVERS)('%s', (_, make) => {
  test.each(Object.keys(RULES))(
    'jumps up through a one-way platform, stands on it and drops through: by %s',
    (name) => {
      for (const platform of name === 'depth' ? PLATFORMS.filter((each) => each !== PLATFORMS[1]) : [PLATFORMS[1]]) {
        const scene = build(make, platform, RULES[name]);
        const { world, mover, motor, ledge } = scene;
        let apex = 0;
        motor.jump(3);
        run(world, 1.5, () => (apex = Math.max(apex, mover.getPosition()[1])));
        expect(apex).toBeCloseTo(3, 1);
        motor.setInput({ move: [0.3, 0, 0.1] });
        run(world, 0.5, () => expect(mover.groundBody).toBe(ledge));
        expect(mover.getPosition()[1]).toBeCloseTo(TOP, 3);

        motor.setInput({});
        scene.isDropping = true;
        run(world, 0.2);
        // A rule that ignores depth would take back whatever is still mostly above.
        scene.isDropping = name === 'velocity';
        run(world, 0.6);
        expect(mover.getPosition()[1]).toBeCloseTo(0, 3);
      }
    },
  );

  test('a jump that ends part of the way through falls back, and one that clears it stays', () => {
    for (const height of [0.5, 1.9, 2.02]) {
      const { world, mover, motor } = build(make);
      motor.jump(height);
      run(world, 1.4);
      expect(mover.getPosition()[1]).toBeCloseTo(height > TOP ? TOP : 0, 3);
      expect(Math.hypot(mover.getPosition()[0], mover.getPosition()[2])).toBeLessThan(1e-3);
    }
  });

  test('lands on it at any speed', () => {
    for (const speed of [1, 12, 55]) {
      const { world, mover, motor, ledge } = build(make, PLATFORMS[0], RULES.depth, { position: [0, 2.7, 0] });
      motor.setDynamicVelocity([0, -speed, 0]);
      run(world, 0.4);
      expect(mover.groundBody).toBe(ledge);
    }
  });

  test('walks through its side, up a step beneath it, and stands up inside it', () => {
    const { world, mover, motor, ledge } = build(make, PLATFORMS[1], RULES.depth, { position: [-3, 0, 0] });
    ledge.setPosition([0, 0.5, 0]);
    block(world, [0, 0, -9], [9, 0.25, 9]);
    motor.setInput({ move: [1, 0, 0], crouch: true });
    run(world, 2, () => expect(mover.isGrounded).toBe(true));
    expect(mover.getPosition()[0]).toBeGreaterThan(0.8);
    expect(mover.getPosition()[1]).toBeCloseTo(0.25, 3);
    ledge.setPosition([0, 1.6, 0]);
    motor.setInput({});
    run(world, 0.1);
    expect([mover.height, mover.contactCount]).toEqual([1.8, 1]);
  });

  test('rides one that moves, with the flag on its own collider', () => {
    const world = floorWorld();
    const lift = block(world, [-2, 1, -2], [2, 1.2, 2], { type: 'kinematic', linearVelocity: [0.5, 0.5, 0] });
    const mover = make(world);
    mover.body.colliders[0].modifiableContacts = true;
    world.modifyContacts((contact) => {
      expect(contact.body).toBe(mover.body);
      contact.enabled = contact.normal[1] > 0.7 && contact.separation > -0.03;
    });
    new CharacterMotor(mover).jump(2.5);
    run(world, 1.3);
    run(world, 0.5, () => expect(mover.groundBody).toBe(lift));
  });

  test('a listener that disables nothing changes nothing', () => {
    const ends = [false, true].map((modifiableContacts) => {
      const world = floorWorld();
      block(world, [1, 0, -9], [9, 0.25, 9], { modifiableContacts });
      block(world, [3, 0, -9], [4, 3, 9], { modifiableContacts });
      world.modifyContacts(() => {});
      const mover = make(world);
      new CharacterMotor(mover).setInput({ move: [1, 0, 0.4] });
      run(world, 1);
      return mover.getPosition();
    });
    expect(ends[1]).toEqual(ends[0].map((x) => expect.closeTo(x, 4)));
  });
});

test.each(CONTROLLERS)('%s passes up through it and lands on it, in one move each', (_, make) => {
  for (const rule of Object.values(RULES)) {
    const { mover, ledge } = build(make, PLATFORMS[1], rule);
    mover.move([0, 5, 0]);
    expect(mover.getPosition()[1]).toBeCloseTo(5, 6);
    mover.move([1, -9, 0]);
    expect(mover.groundBody).toBe(ledge);
  }
});
