/** Scenes in which bodies fall into a walled pit. */

import { cos, sin, type Vector } from '../geometry';
import type { Random } from '../random';
import {
  type Benchmark,
  type BodyData,
  type ColliderData,
  dynamicBody,
  floor,
  mean,
  type Plan,
  positionsOf,
  type ShapeData,
  scaledCount,
  shuffled,
  staticBody,
} from './blueprint';

/** Metres between the centres of bodies at the start: enough that none overlap, however they are turned. */
const SPACING = 1.25;

const CUBE: ShapeData = { type: 'box', size: [0.7, 0.7, 0.7] };

export const MIXED_SHAPES: ShapeData[] = [
  CUBE,
  { type: 'sphere', radius: 0.35 },
  { type: 'capsule', radius: 0.25, height: 0.9 },
];

/** The hull of `count` points on an ellipsoid about `width` metres across. */
export function randomHull(random: Random, count = 16, width = 1): ShapeData {
  const radii = [0, 1, 2].map(() => width * random.between(0.4, 0.6));
  const points = Array.from({ length: count }, () => random.direction().map((x, axis) => x * radii[axis]));
  // Centred, so that a body's position is sure to lie inside it.
  const centre = radii.map((_, axis) => mean(points.map((point) => point[axis])));
  return { type: 'convexHull', points: Float32Array.from(points.flat(), (x, i) => x - centre[i % 3]) };
}

/** The middle of a cell of a square grid that is `side` cells wide. */
function placeOf(cell: number, side: number, y: number): Vector {
  const across = (index: number) => ((index % side) - (side - 1) / 2) * SPACING;
  return [across(cell), y, across(Math.floor(cell / side))];
}

/** How many cells wide a pit is. */
const sideOf = (count: number, layers: number) => Math.max(3, Math.ceil(Math.sqrt(count / layers)));

/** `count` bodies in up to `layers` layers over a pit. A larger scene is wider, not deeper. */
function pit(
  count: number,
  layers: number,
  random: Random,
  shapeOf: (i: number) => ShapeData | ColliderData[],
  floorWidth = 0,
): Plan {
  const side = sideOf(count, layers);
  const width = side * SPACING;
  const height = Math.ceil(count / (side * side)) * SPACING + 2;
  const bodies = [floor(Math.max(floorWidth, 3 * width))];
  for (const sign of [-1, 1]) {
    const offset = (sign * (width + 1)) / 2;
    const wall = (size: Vector, position: Vector) => staticBody({ type: 'box', size }, position, { finish: 'glass' });
    bodies.push(
      wall([1, height, width + 2], [offset, height / 2, 0]),
      wall([width, height, 1], [0, height / 2, offset]),
    );
  }
  for (let i = 0; i < count; i++) {
    const y = 1 + Math.floor(i / (side * side)) * SPACING;
    bodies.push(dynamicBody(shapeOf(i), placeOf(i, side, y), random.rotation()));
  }
  return {
    bodies,
    camera: { position: [1.1 * width + 2, width + 2, 1.5 * width + 3], target: [0, 0.25 * width, 0] },
    sanity({ poses }) {
      const inside = positionsOf(poses).filter(([x, y, z]) => y > 0 && Math.max(Math.abs(x), Math.abs(z)) < width / 2);
      return `${count - inside.length} escaped, mean height ${mean(inside.map(([, y]) => y)).toFixed(2)} m`;
    },
  };
}

export const heap: Benchmark = {
  name: 'heap',
  description: '2,000 boxes, spheres and capsules fall 20 layers deep into a pit.',
  frames: 300,
  plan: (scale, random) => pit(scaledCount(2000, scale), 20, random, () => random.pick(MIXED_SHAPES)),
};

export const hulls: Benchmark = {
  name: 'hulls',
  description: '1,000 random convex hulls of 16 points fall into a pit.',
  frames: 300,
  plan: (scale, random) => pit(scaledCount(1000, scale), 10, random, () => randomHull(random)),
};

export const small: Benchmark = {
  name: 'small',
  description: '100 boxes fall into a heap.',
  frames: 300,
  plan: (scale, random) => pit(scaledCount(100, scale), 12, random, () => CUBE),
};

/** Its origin is its centre of mass, a quarter of the way up. */
function facetedCone(sides: number, radius: number, height: number): ShapeData {
  const rim = Array.from({ length: sides }, (_, i) => {
    const angle = (2 * Math.PI * i) / sides;
    return [radius * cos(angle), -height / 4, radius * sin(angle)];
  });
  return { type: 'convexHull', points: Float32Array.from([...rim.flat(), 0, (3 * height) / 4, 0]) };
}

export const cylinders: Benchmark = {
  name: 'cylinders',
  description: '800 barrels, coins and twelve-sided cones fall into a pit.',
  frames: 300,
  plan(scale, random) {
    const shapes: ShapeData[] = [
      { type: 'cylinder', radius: 0.35, height: 0.9 },
      { type: 'cylinder', radius: 0.45, height: 0.12 },
      facetedCone(12, 0.45, 0.8),
    ];
    return pit(scaledCount(800, scale), 8, random, () => random.pick(shapes));
  },
};

/** A table, a jack and a bracket. */
function furniture(): ColliderData[][] {
  const boxes = (size: Vector, ...positions: Vector[]): ColliderData[] => {
    const shape: ShapeData = { type: 'box', size };
    return positions.map((position) => ({ shape, position }));
  };
  const legs = [-0.35, 0.35].flatMap((x) => [-0.25, 0.25].map((z): Vector => [x, -0.05, z]));
  return [
    [...boxes([0.8, 0.1, 0.6], [0, 0.25, 0]), ...boxes([0.1, 0.5, 0.1], ...legs)],
    [0, 1, 2].flatMap((long) => boxes([0, 1, 2].map((axis) => (axis === long ? 1.1 : 0.2)) as Vector, [0, 0, 0])),
    [...boxes([0.8, 0.2, 0.4], [0, -0.3, 0]), ...boxes([0.2, 0.6, 0.4], [-0.3, 0.1, 0])],
  ];
}

export const compounds: Benchmark = {
  name: 'compounds',
  description: '500 tables, jacks and brackets, made of boxes, fall into a pit.',
  frames: 300,
  plan(scale, random) {
    const kinds = furniture();
    return pit(scaledCount(500, scale), 8, random, () => random.pick(kinds));
  },
};

export const churn: Benchmark = {
  name: 'churn',
  description:
    'Of 1,200 bodies in a pit, ten are removed and ten thrown in on each frame. A listener hears each collision.',
  frames: 300,
  plan(scale, random) {
    const [count, layers] = [scaledCount(1200, scale), 5];
    const blueprint = pit(count, layers, random, () => random.pick(MIXED_SHAPES));
    const side = sideOf(count, layers);
    const top = 1 + Math.ceil(count / (side * side)) * SPACING;
    // The cells above the pit take turns, so that each is clear again by its next.
    const cells = shuffled([...Array(side * side).keys()], random);
    const spares = [...cells, ...cells, ...cells].map(
      (cell): BodyData => ({
        ...dynamicBody(random.pick(MIXED_SHAPES), placeOf(cell, side, top), random.rotation()),
        linearVelocity: [random.between(-1, 1), -4, random.between(-1, 1)],
      }),
    );
    return {
      ...blueprint,
      churn: { count: scaledCount(10, scale), spares },
      listens: true,
      sanity: (outcome) => `${blueprint.sanity(outcome)}; ${outcome.collisions} collisions heard`,
    };
  },
};

export const sleepers: Benchmark = {
  name: 'sleepers',
  description: '10,000 boxes sleep round a heap of 100 that are kept awake.',
  // Every engine puts the boxes to sleep by its own rule, and has done so by then.
  warmUp: 180,
  frames: 300,
  plan(scale, random) {
    const count = scaledCount(10_000, scale);
    const clearing = 4;
    const reach = Math.ceil(Math.sqrt(count + 4 * clearing * clearing) / 2);
    const blueprint = pit(scaledCount(100, Math.min(scale, 1)), 12, random, () => CUBE, 2 * (reach + 2) * SPACING);
    const places: Vector[] = [];
    for (let x = 0.5 - reach; x < reach; x++) {
      for (let z = 0.5 - reach; z < reach; z++) {
        if (Math.max(Math.abs(x), Math.abs(z)) > clearing) places.push([x * SPACING, 0.35, z * SPACING]);
      }
    }
    const resting = places.slice(0, count).map((place) => ({ ...dynamicBody(CUBE, place), sleeps: true }));
    return {
      bodies: blueprint.bodies.concat(resting),
      camera: { position: [14, 13, 22], target: [0, 1, 0] },
      sanity: (outcome) => `${outcome.asleep} of ${count} asleep; ${blueprint.sanity(outcome)}`,
    };
  },
};
