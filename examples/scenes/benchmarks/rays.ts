import { vec3 } from 'gl-matrix';
import { ORIGIN, type Vector } from '../geometry';
import type { Random } from '../random';
import {
  type Benchmark,
  type BodyData,
  type CastData,
  mean,
  type Outcome,
  type Plan,
  type RayData,
  scaledCount,
  shuffled,
  staticBody,
} from './blueprint';
import { MIXED_SHAPES, randomHull } from './pits';
import { Hills } from './terrain';

/** Metres. Each shape has a cubic cell to itself. */
const CELL = 3;
/** Metres by which a shape may lie off its cell's centre, and still not reach the cell's faces. */
const WANDER = 0.85;

function describeHits({ rayDistances }: Outcome): string {
  const hits = Array.from(rayDistances).filter((distance) => distance >= 0 && distance < Infinity);
  return `${hits.length} hits, at ${mean(hits).toFixed(2)} m on average`;
}

export const rays: Benchmark = {
  name: 'rays',
  description: '10,000 closest-hit rays of 50 m, one call each, among 5,000 static shapes.',
  frames: 60,
  plan(scale, random) {
    const count = scaledCount(5000, scale);
    const side = Math.ceil(Math.sqrt(count / 5));
    const layers = Math.ceil(count / (side * side));
    const across = (cell: number, cells: number) => ((Math.floor(cell) % cells) - (cells - 1) / 2) * CELL;
    const shapes = [...MIXED_SHAPES, randomHull(random)];
    const bodies = Array.from({ length: count }, (_, i): BodyData => {
      const [x, y, z] = random.vector(WANDER);
      const position: Vector = [x + across(i, side), y + across(i / (side * side), layers), z + across(i / side, side)];
      return { ...staticBody(random.pick(shapes), position), rotation: random.rotation() };
    });
    // Engines differ about a ray that starts inside a shape, so every ray starts on a face between two cells.
    const reach = (side * CELL) / 2;
    const cast = Array.from({ length: scaledCount(10_000, scale) }, (): RayData => {
      const y = across(random.between(0, layers), layers) - CELL / 2;
      const [dx, dy, dz] = random.direction();
      // The field is wide and low: rays are flattened to stay in it.
      const length = Math.sqrt(dx * dx + (dy * dy) / 100 + dz * dz);
      return {
        origin: [random.between(-reach, reach), y, random.between(-reach, reach)],
        direction: [dx / length, dy / 10 / length, dz / length],
      };
    });
    return {
      bodies,
      casts: { rays: cast, length: 50 },
      camera: { position: [0.5 * reach, 0.5 * reach + 8, 1.4 * reach + 8], target: ORIGIN },
      sanity: describeHits,
    };
  },
};

export const rayBatch: Benchmark = {
  ...rays,
  name: 'ray-batch',
  description: 'The same rays in one call of raycastBatch. Other engines take one call a ray.',
  plan(scale, random) {
    const plan = rays.plan(scale, random);
    return { ...plan, casts: { ...(plan.casts as CastData), isBatch: true } };
  },
};

/** Casts from a few metres above hills of 80,000 triangles at full scale, some level and some downward. */
function overHills(count: number, scale: number, random: Random, radius?: number): Plan {
  const hills = new Hills(Math.max(40, Math.round(200 * Math.sqrt(scale))));
  const cast = hills.spread(scaledCount(count, scale), 0, 0).map(([x, y, z]): RayData => {
    const direction = random.direction();
    direction[1] = -Math.abs(direction[1]) / 2;
    vec3.scale(direction, direction, 1 / Math.sqrt(vec3.squaredLength(direction)));
    return { origin: [x, y + random.between(1, 5), z], direction };
  });
  return {
    bodies: [hills.scenery()],
    // In no order, so that one cast does not warm the processor's cache for the next.
    casts: { rays: shuffled(cast, random), length: 30, radius },
    camera: { position: [14, 16, 34], target: ORIGIN },
    sanity: describeHits,
  };
}

export const meshRays: Benchmark = {
  name: 'mesh-rays',
  description: '4,000 closest-hit rays of 30 m, one call each, over hills of 80,000 triangles.',
  frames: 60,
  plan: (scale, random) => overHills(4000, scale, random),
};

export const meshCasts: Benchmark = {
  name: 'mesh-casts',
  description: '1,000 spheres of radius 0.4 m are cast 30 m, one call each, over hills of 80,000 triangles.',
  frames: 60,
  plan: (scale, random) => overHills(1000, scale, random, 0.4),
};
