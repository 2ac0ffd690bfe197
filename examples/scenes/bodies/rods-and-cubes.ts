import { type Body, cylinder, World } from 'ballast-physics';
import { cos, sin, turn, type Vector, X_AXIS, Z_AXIS } from '../geometry';
import { addBlock, addFloor, COLORS, every, PAINTS, remember } from '../kit';
import { Random } from '../random';
import type { Scene } from '../scene';

/** Metres. */
const SIDE = 0.5;
const ROD_LENGTH = 2;
const RADII = [0.01, 0.04, 0.16];
/** Radians. */
const SLOPE = 0.1;
/** m/s. */
const STRIKE = 3;

/** A row of elastic cubes on ice, between two buffers. */
function addCradle(world: World, z: number): Body[] {
  const material = { bounciness: 1, friction: 0 };
  addBlock(world, [9, 0.1, 1], [0, 0.05, z], COLORS.white, { material: { friction: 0 } });
  for (const side of [-1, 1]) addBlock(world, [0.4, 0.7, 1], [4.7 * side, 0.35, z], COLORS.iron, { material });
  return [-6, -1.5, -0.5, 0.5, 1.5].map((place, i) =>
    addBlock(world, [SIDE, SIDE, SIDE], [place * SIDE, 0.1 + SIDE / 2, z], PAINTS[i % PAINTS.length], {
      type: 'dynamic',
      material,
      linearVelocity: [i === 0 ? STRIKE : 0, 0, 0],
    }),
  );
}

/** Rods of very different thickness, at the top of a ramp. Solid cylinders of any radius keep abreast. */
function addRace(world: World, middle: Vector): Body[] {
  const lane = ROD_LENGTH + 0.2;
  const onRamp = (along: number, above: number, across = 0): Vector => [
    middle[0] + along * cos(SLOPE) + above * sin(SLOPE),
    middle[1] - along * sin(SLOPE) + above * cos(SLOPE),
    middle[2] + across,
  ];
  const rotation = turn(Z_AXIS, -SLOPE);
  addBlock(world, [7, 0.2, 3 * lane], onRamp(0, -0.1), COLORS.stone, { rotation });
  addBlock(world, [0.2, 0.6, 3 * lane], onRamp(3.6, 0.1), COLORS.iron, { rotation });
  return RADII.map((radius, i) =>
    world.createBody({
      shape: cylinder({ radius, height: ROD_LENGTH }),
      position: onRamp(-3, radius, (1 - i) * lane),
      rotation: turn(X_AXIS, Math.PI / 2),
      userData: { color: PAINTS[i] },
    }),
  );
}

/** Rods that are tossed, spinning, into a heap. */
function addSticks(world: World, random: Random, count: number): Body[] {
  const shape = cylinder({ radius: 0.02, height: ROD_LENGTH });
  return Array.from({ length: count }, (_, i) =>
    world.createBody({
      shape,
      position: [4.5 + random.between(-0.7, 0.7), 2 + 0.4 * i, -3 + random.between(-1, 1)],
      rotation: random.rotation(),
      angularVelocity: random.vector(4),
      material: { rollingResistance: 0.05 },
      userData: { color: PAINTS[i % PAINTS.length] },
    }),
  );
}

export const rodsAndCubes: Scene = {
  name: 'rods-and-cubes',
  group: 'Bodies',
  description: 'An impact passes through a row of cubes. Thin rods roll as fast as thick ones, and fall into a heap.',
  create({ scale = 1, seed = 1, kernels } = {}) {
    const world = new World({ kernels });
    addFloor(world);
    const cubes = addCradle(world, 3);
    const racers = addRace(world, [-3, 0.6, -3]);
    const sticks = addSticks(world, new Random(seed), Math.max(2, Math.round(24 * scale)));
    every(world, 10, remember([...cubes, ...racers, ...sticks]), 10);
    return {
      world,
      camera: { position: [1, 6.5, 11], target: [0, 0.3, -1] },
      sanity() {
        const speeds = (bodies: Body[]) =>
          bodies.map((body) => Math.abs(body.getLinearVelocity()[0]).toFixed(1)).join(', ');
        return `cubes at ${speeds(cubes)} m/s; rods at ${speeds(racers)} m/s`;
      },
    };
  },
};
