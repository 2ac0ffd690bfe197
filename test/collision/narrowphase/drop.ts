/** One shape dropped on another from a random pose, until both sleep. It serves the test and the long soak. */

import { box, heightfield, plane, triangleMesh, World } from 'ballast-physics';
import { findPenetration } from '../../../src/collision/distance/penetration';
import { findLowestPoint, isInFront } from '../../../src/collision/distance/plane-distance';
import { Separation } from '../../../src/collision/distance/separation';
import { isSurface } from '../../../src/collision/shapes/shape';
import { Triangle } from '../../../src/collision/shapes/triangle';
import { Bounds } from '../../../src/math/bounds';
import { Pose } from '../../../src/math/pose';
import { Vec3 } from '../../../src/math/vec3';
import { CONVEX_TYPES, RandomGeometry, TAPERED_TYPES } from '../../support/geometry-oracle';
import { findAll, gridAsMesh } from '../../support/shape-samples';

const SOLIDS = [...CONVEX_TYPES, ...TAPERED_TYPES];
const GROUNDS = ['plane', 'heightfield', 'triangleMesh'];

const pairUp = (lowers, uppers) => lowers.flatMap((lower) => uppers.map((upper) => [lower, upper]));

/** The lower shape's type, and the upper one's. A seed names a pair by its place, so new pairs go last. */
export const PAIRS = [
  ...pairUp([...CONVEX_TYPES, ...GROUNDS], CONVEX_TYPES),
  ...pairUp([...SOLIDS, ...GROUNDS], TAPERED_TYPES),
  ...pairUp(TAPERED_TYPES, CONVEX_TYPES),
];

/** Metres. The range of every dimension of the lower shape, and of the upper one. */
export const SIZES = {
  ordinary: [0.2, 2, 0.2, 2],
  tiny: [0.02, 0.1, 0.02, 0.1],
  'plates and rods': [0.02, 4, 0.02, 4],
  large: [2, 20, 2, 20],
  huge: [40, 200, 40, 200],
  'tiny on huge': [40, 200, 0.02, 0.1],
};

const material = { rollingResistance: 0.3 };
const reachOf = (shape) => shape.centroid.length() + shape.coreRadius + shape.rounding;

/** Bumpy ground, 16 cells across, whose rim rises. */
function makeGround(type, random, cellSize) {
  const side = 17;
  const heights = Array.from({ length: side * side }, (_, i) => {
    const isRim = Math.max(Math.abs((i % side) - 8), Math.abs(Math.floor(i / side) - 8)) === 8;
    return cellSize * (isRim ? 3 : random.between(0, 0.2));
  });
  const grid = { heights, columns: side, rows: side, cellSize };
  return type === 'heightfield' ? heightfield(grid) : triangleMesh(gridAsMesh(grid));
}

export function buildDrop([lowerType, upperType], [lowerLow, lowerHigh, low, high], seed) {
  const random = new RandomGeometry(seed);
  const world = new World();
  const upper = random.convex(upperType, low, high);
  const reach = reachOf(upper);
  let top = 0;
  if (SOLIDS.includes(lowerType)) {
    const shape = random.convex(lowerType, lowerLow, lowerHigh);
    const width = 100 * Math.max(lowerHigh, 1);
    world.createBody({ type: 'static', shape: box({ size: [width, 20, width] }), position: [0, -10, 0], material });
    // A tiny shape on a huge one meets a static one, or it would be a race between two long falls.
    const isDynamic = random.next() < 0.5 && lowerHigh === high;
    const height = isDynamic ? reachOf(shape) : 0;
    const lower = world.createBody({
      ...(isDynamic ? { mass: random.size(0.1, 10) } : { type: 'static' }),
      shape,
      material,
      position: [0, height, 0],
      rotation: random.rotation(),
    });
    top = Math.max(0, findLowestPoint(shape, poseOf(lower), new Vec3(0, -1, 0), new Vec3()).y);
  } else {
    const cellSize = reachOf(random.convex('sphere', lowerLow, lowerHigh)) + reach * random.between(0.4, 1.5);
    const shape = lowerType === 'plane' ? plane() : makeGround(lowerType, random, cellSize);
    world.createBody({ type: 'static', shape, material });
    top = lowerType === 'plane' ? 0 : 0.2 * cellSize;
  }
  const { x, z } = random.vector(0.2 * top);
  const position = [x, top + reach + Math.min(0.2, 2 * reach), z];
  world.createBody({ shape: upper, mass: 1, material, position, rotation: random.rotation() });
  return world;
}

function poseOf(body) {
  const pose = new Pose();
  body.getPosition(pose.position);
  body.getRotation(pose.rotation);
  return pose;
}

/** Metres. In a surface, it is the depth in the worst of the triangles that face the shape. */
function depthIn(target, shape, pose) {
  const overlap = new Separation();
  if (!isSurface(target)) return findPenetration(target, new Pose(), shape, pose, overlap) ? -overlap.distance : 0;
  const center = pose.toWorld(shape.centroid, new Vec3());
  const triangles = findAll(target, shape.getBounds(pose, new Bounds())).map((i) =>
    target.getTriangle(i, new Triangle()),
  );
  return Math.max(
    0,
    ...triangles.map((triangle) => (isInFront(center, triangle) ? depthIn(triangle, shape, pose) : 0)),
  );
}

/** Metres. The deepest overlap of any dynamic body. */
export function deepestOverlap({ bodies }) {
  let depth = 0;
  bodies.forEach((body, i) => {
    if (body.type !== 'dynamic') return;
    for (const other of bodies.slice(0, i)) {
      const [own, theirs] = [body, other].map(({ colliders }) => colliders[0].shape);
      depth = Math.max(depth, depthIn(theirs, own, new Pose().relative(poseOf(other), poseOf(body))));
    }
  });
  return depth;
}

/** Returns what went wrong, or null. */
export function drop(pair, sizes, seed): string | null {
  const world = buildDrop(pair, sizes, seed);
  const moving = world.bodies.filter((body) => body.type === 'dynamic');
  // Things fall and rock for a time that grows as the root of their size.
  const seconds = 20 * Math.sqrt(Math.max(1, sizes[1]));
  const isAsleep = () => moving.every((body) => body.isSleeping);
  while (world.time < seconds && !isAsleep()) world.step();
  const depth = deepestOverlap(world);
  let fault = null;
  if (moving.some((body) => body.getCenterOfMass()[1] < -0.01)) fault = 'fell through';
  else if (!isAsleep()) fault = 'is still awake';
  else if (depth > 0.01) fault = `sank ${(1000 * depth).toFixed(1)} mm`;
  world.dispose();
  return fault && `${pair[1]} on ${pair[0]}, seed ${seed}, ${fault}`;
}
