import { CharacterMotor, CollisionFlags, cylinder, FloatingCharacter, World } from 'ballast-physics';
import { describe, expect, it } from 'vitest';
import { block, CONTROLLERS, extrude, floorWorld, heading, Loop, MOVERS, run, spread, stairs } from './support';

describe.each(MOVERS)('%s on stairs', (_, make) => {
  const runs = [0.2, 1, 4, 10].flatMap((speed) => [30, 60, 240].map((rate) => [speed, rate]));

  it.each(runs)('goes up and down at %f m/s and %i Hz, grounded and at the speed asked', (speed, rate) => {
    for (const [angle, kind] of [
      [0, 'boxes'],
      [45, 'mesh'],
      ...(speed > 1
        ? [
            [0, 'mesh'],
            [45, 'boxes'],
          ]
        : []),
    ] as [number, 'boxes' | 'mesh'][]) {
      const world = new World({ fixedStep: 1 / rate });
      stairs(world, kind);
      const velocity = heading(angle, speed);
      const seconds = 3.2 / velocity[0] + 0.15;
      const loop = new Loop(make(world, { position: [-0.4, 0, 0] }));
      expect(loop.walk(velocity, seconds).wait(0.5).position[1]).toBeCloseTo(1.8, 3);
      expect(loop.walk(heading(angle + 180, speed), seconds).wait(0.5).position[1]).toBeCloseTo(0, 3);
      expect(loop.alwaysGrounded).toBe(true);
      expect(loop.strides.reduce((a, b) => Math.max(a, b)) * rate).toBeLessThan(1.01 * speed);
    }
  });

  it.each([0.2, 0.3, 0.6])('obeys stepOffset with a radius of %f', (radius) => {
    const cases = [
      [0.3, 0.29, true],
      [0.3, 0.3, true],
      [0.3, 0.305, false],
      [0.3, 0.32, false],
      [0.3, 0.4, false],
      [0, 0.1, false],
      [0.7, 0.65, true],
    ] as const;
    for (const [stepOffset, height, isClimbed] of cases) {
      for (const [angle, speed] of [
        [0, 0.5],
        [0, 4],
        [60, 4],
        [0, 12],
      ]) {
        const world = new World();
        if (speed === 4)
          extrude(world, [
            [-5, 0],
            [0, 0],
            [0, height],
            [50, height],
          ]);
        else {
          block(world, [-5, -1, -50], [50, 0, 50]);
          block(world, [0, 0, -50], [50, height, 50]);
        }
        const loop = new Loop(make(world, { radius, stepOffset, position: [-0.7, 0, 0] }));
        loop.walk(heading(angle, speed), 0.5 + 1 / speed).wait(0.3);
        const name = `${height} m with ${stepOffset} at ${speed} m/s and ${angle}°`;
        expect(Math.max(...loop.heights), name).toBeCloseTo(isClimbed ? height : 0, 2);
        expect(loop.alwaysGrounded, name).toBe(true);
      }
    }
  });

  it('is drawn climbing stairs more evenly than a controller really does', () => {
    const roughness = (read: 'getPosition' | 'getRenderPosition', create = make) => {
      const world = new World();
      stairs(world, 'boxes', 0.25, 0.6);
      const mover = create(world, { position: [-1, 0, 0] });
      world.on('beforeStep', () => mover.move([4 / 60, 0, 0]));
      const heights = Array.from({ length: 180 }, () => {
        world.step();
        return mover[read]()[1];
      });
      expect(heights.at(-1)).toBeCloseTo(2.5, 4);
      return Math.max(...heights.slice(1).map((height, i) => height - heights[i]));
    };
    expect(roughness('getRenderPosition')).toBeLessThan(0.5 * roughness('getPosition', CONTROLLERS[0][1]));
  });
});

describe.each(CONTROLLERS)('%s at a step', (_, make) => {
  const walkAt = (world: World, speed = 2) =>
    new Loop(make(world, { position: [-1, 0, 0] })).walk([speed, 0, 0], 4 / speed);

  it('needs headroom', () => {
    for (const [ceiling, isClimbed] of [
      [2, false],
      [2.1, true],
    ] as const) {
      const world = floorWorld();
      block(world, [0, 0, -5], [9, 0.25, 5]);
      block(world, [-5, ceiling, -5], [9, 3, 5]);
      const loop = walkAt(world);
      expect(Math.max(...loop.heights)).toBeCloseTo(isClimbed ? 0.25 : 0, 6);
      expect(loop.mover.collisionFlags & CollisionFlags.Sides).toBe(isClimbed ? 0 : CollisionFlags.Sides);
    }
  });

  it('needs a walkable landing', () => {
    const world = new World();
    extrude(world, [
      [-5, 0],
      [0, 0],
      [0, 0.15],
      [2, 4],
    ]);
    expect(spread(walkAt(world).heights)).toBeLessThan(1e-6);
  });

  it('does not ride up a skirting board', () => {
    const world = floorWorld();
    block(world, [0, 0, -5], [1, 3, 5]);
    block(world, [-0.07, 0, -5], [0, 0.2, 5]);
    expect(spread(walkAt(world).heights)).toBeLessThan(1e-6);
  });

  it.each([0.3, 5])('steps over a pipe, a bevelled kerb and a thin board at %f m/s', (speed) => {
    const pipe = floorWorld();
    pipe.createBody({
      type: 'static',
      shape: cylinder({ radius: 0.125, height: 9 }),
      position: [0, 0.125, 0],
      rotation: [1, 0, 0, 1],
    });
    const kerb = new World();
    extrude(kerb, [
      [-5, 0],
      [0, 0],
      [0, 0.1],
      [0.08, 0.27],
      [1, 0.27],
      [1.1, 0],
      [9, 0],
    ]);
    const board = floorWorld();
    block(board, [0, 0, -5], [0.001, 0.25, 5]);
    for (const world of [pipe, kerb, board]) {
      const loop = walkAt(world, speed);
      expect(loop.position[0]).toBeCloseTo(3, 2);
      expect(loop.alwaysGrounded).toBe(true);
    }
  });

  it('climbs open stairs with gaps between the treads', () => {
    const world = floorWorld();
    for (let i = 1; i <= 10; i++)
      block(world, [0.35 * i, 0.25 * i - 0.04, -5], [i < 10 ? 0.35 * i + 0.22 : 9, 0.25 * i, 5]);
    const loop = walkAt(world).walk([2, 0, 0], 1);
    expect(loop.position[1]).toBeCloseTo(2.5, 6);
    expect(loop.alwaysGrounded).toBe(true);
  });

  it.each([
    [1, 0.29, true],
    [1, 0.33, false],
    [-1, 0.29, true],
    [-1, 0.33, false],
  ])('measures a ledge from its foot, on a ramp of sign %i: %f m', (sign, height, isClimbed) => {
    const world = new World();
    extrude(world, [
      [-4, -2 * sign],
      [0, 0],
      [0, height],
      [9, height],
    ]);
    const loop = new Loop(make(world, { position: [-2, -sign, 0] })).walk([3, 0, 0], 2);
    expect(loop.position[0] > 0).toBe(isClimbed);
  });

  it('crosses the crests of a slope with a stepOffset of 0', () => {
    const world = new World();
    extrude(world, [
      [-5, 0],
      [0, 0],
      [0.1, 0.08],
      [0.5, 0.1],
      [1, 0.5],
      [1.5, 0.1],
      [9, 0.1],
    ]);
    const loop = new Loop(make(world, { stepOffset: 0, position: [-1, 0, 0] })).walk([2, 0, 0], 2);
    expect(loop.position[0]).toBeCloseTo(3, 6);
  });

  it('runs from a ramp into a low tunnel at its top', () => {
    const world = new World();
    extrude(world, [
      [-9, 0],
      [-2, 0],
      [0, 1.5],
      [20, 1.5],
    ]);
    block(world, [-3, 3.33, -5], [20, 4, 5]);
    expect(new Loop(make(world, { position: [-4, 0, 0] })).walk([9, 0, 0], 1).position[0]).toBeCloseTo(5, 4);
  });
});

it.each(MOVERS)('%s stays grounded when it starts at once from against a riser', (_, make) => {
  const starts = [
    { radius: 0.3, rise: 0.3, gap: 0.315, runSpeed: 2, rate: 60 },
    { radius: 0.3, rise: 0.3, gap: 0.32, runSpeed: 5, rate: 60 },
    { radius: 0.2, rise: 0.203, gap: 0.2, runSpeed: 2, rate: 60 },
    { radius: 0.2, rise: 0.251, gap: 0.2, runSpeed: 5, rate: 30 },
    { radius: 0.2, rise: 0.255, gap: 0.2, runSpeed: 20, rate: 30 },
  ];
  for (const { radius, rise, gap, runSpeed, rate } of starts) {
    const world = floorWorld({ fixedStep: 1 / rate });
    extrude(world, [
      [0, 0],
      [0, rise],
      [30, rise],
    ]);
    const mover = make(world, { radius, position: [-gap, 0, 0] });
    const motor = new CharacterMotor(mover, { accelerationTime: 0, runSpeed });
    const landings = [];
    motor.on('landed', () => landings.push(world.time));
    motor.setInput({ move: [1, 0, 0] });
    run(world, 0.3, () => expect(mover.isGrounded).toBe(true));
    expect([landings, mover.getPosition()[1]]).toEqual([[], expect.closeTo(rise, 1)]);
  }
});

it('keeps the head of a floating character that glides down a step out of a ceiling', () => {
  const world = floorWorld();
  block(world, [-9, 0, -9], [0, 0.3, 9]);
  block(world, [0.65, 1.83, -9], [9, 3, 9]);
  const walk = new Loop(new FloatingCharacter(world, { position: [-1, 0.3, 0], maxAcceleration: Infinity }));
  for (const [x, y] of walk.walk([9, 0, 0], 0.4).path) {
    const [beyond, above] = [Math.max(0, 0.65 - x), Math.max(0, 1.83 - (y + 1.5))];
    expect(Math.hypot(beyond, above)).toBeGreaterThan(0.3);
  }
  expect(walk.position[0]).toBeGreaterThan(2);
});
