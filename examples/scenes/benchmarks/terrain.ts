/** Scenes on hills of triangles. */

import { cos, ORIGIN, sin, type Vector } from '../geometry';
import {
  type Benchmark,
  centimetres,
  dynamicBody,
  type MeshData,
  mean,
  positionsOf,
  STEP,
  scaledCount,
  staticBody,
  WALK,
  type WalkerData,
} from './blueprint';
import { MIXED_SHAPES, randomHull } from './pits';

/** A grid of `columns` × `rows` squares, `cell` metres wide, centred on the Y axis. */
export function gridMesh(
  columns: number,
  rows: number,
  cell: number,
  heightAt: (x: number, z: number) => number,
): MeshData {
  const stride = columns + 1;
  const vertices = new Float32Array(3 * stride * (rows + 1));
  const indices = new Uint32Array(6 * columns * rows);
  for (let row = 0; row <= rows; row++) {
    for (let column = 0; column <= columns; column++) {
      const [x, z] = [(column - columns / 2) * cell, (row - rows / 2) * cell];
      const corner = row * stride + column;
      vertices.set([x, heightAt(x, z), z], 3 * corner);
      if (row === rows || column === columns) continue;
      const below = corner + stride;
      indices.set([corner, below, corner + 1, corner + 1, below, below + 1], 6 * (row * columns + column));
    }
  }
  return { type: 'triangleMesh', vertices, indices };
}

/** Rolling hills of `cells` × `cells` squares, with a raised rim that keeps balls from rolling off. */
export class Hills {
  /** Metres. */
  private static readonly RIM_WIDTH = 8;

  /** `cell` is the width of a square, and `bumps` the height of ripples a few metres long, both in metres. */
  constructor(
    readonly cells: number,
    readonly cell = 1,
    readonly bumps = 0,
  ) {}

  get width(): number {
    return this.cells * this.cell;
  }

  /** 128 cells a side at full scale, and the same area for each body at any other. */
  static atScale(scale: number): Hills {
    return new Hills(Math.max(40, Math.round(128 * Math.sqrt(scale))));
  }

  heightAt(x: number, z: number): number {
    const intoRim = Math.max(0, Math.max(Math.abs(x), Math.abs(z)) - this.width / 2 + Hills.RIM_WIDTH);
    const hills = 1.5 * sin(0.2 * x) * cos(0.17 * z) + 0.4 * sin(0.45 * x + 0.37 * z) + 0.1 * intoRim * intoRim;
    return this.bumps === 0 ? hills : hills + this.bumps * sin(3.1 * x) * cos(2.7 * z);
  }

  /** `count` places on a square grid inside the rim, `height` above the ground. */
  spread(count: number, margin: number, height: number): Vector[] {
    const side = Math.ceil(Math.sqrt(count));
    const width = this.width - 2 * (Hills.RIM_WIDTH + margin);
    const across = (cell: number) => ((cell + 0.5) / side - 0.5) * width;
    return Array.from({ length: count }, (_, i) => {
      const [x, z] = [across(i % side), across(Math.floor(i / side))];
      return [x, this.heightAt(x, z) + height, z];
    });
  }

  mesh(): MeshData {
    return gridMesh(this.cells, this.cells, this.cell, (x, z) => this.heightAt(x, z));
  }

  scenery() {
    return staticBody(this.mesh(), ORIGIN, { color: 0x9cbd80 });
  }

  /** How bodies lie on the hills. Flat triangles cut the curves, so only one well below them counts as lost. */
  describe(poses: Float32Array): string {
    const heights = positionsOf(poses).map(([x, y, z]) => y - this.heightAt(x, z));
    const above = heights.filter((height) => height > -this.cell / 4);
    return `${heights.length - above.length} fell through, centres ${centimetres(mean(above))} above the ground`;
  }
}

export const terrain: Benchmark = {
  name: 'terrain',
  description: '1,000 boxes, spheres and capsules roll over hills of 32,768 triangles.',
  frames: 300,
  plan(scale, random) {
    const hills = Hills.atScale(scale);
    const places = hills.spread(scaledCount(1000, scale), 0, 2);
    return {
      bodies: [hills.scenery(), ...places.map((at) => dynamicBody(random.pick(MIXED_SHAPES), at, random.rotation()))],
      camera: { position: [14, 16, 34], target: ORIGIN },
      sanity: ({ poses }) => hills.describe(poses),
    };
  },
};

export const denseMesh: Benchmark = {
  name: 'dense-mesh',
  description: '300 rocks of 32 points, 1.4 m across, fall on bumpy ground of 0.25 m cells.',
  frames: 180,
  plan(scale, random) {
    const count = scaledCount(300, scale);
    const hills = new Hills(4 * (16 + 2 * Math.ceil(Math.sqrt(count))), 0.25, 0.1);
    const kinds = Array.from({ length: 20 }, () => randomHull(random, 32, 1.4));
    const rocks = hills.spread(count, 0, 2.5).map((at) => dynamicBody(random.pick(kinds), at, random.rotation()));
    return {
      bodies: [hills.scenery(), ...rocks],
      camera: { position: [10, 14, 24], target: ORIGIN },
      sanity: ({ poses }) => hills.describe(poses),
    };
  },
};

export const convexMesh: Benchmark = {
  name: 'convex-mesh',
  description: '1,764 boxes, spheres, capsules and hulls of bounciness 0.6 rain on hills of 3 m cells.',
  frames: 300,
  plan(scale, random) {
    const columns = scaledCount(441, scale);
    const hills = new Hills(12 + 2 * Math.ceil(Math.sqrt(columns)), 3);
    const shapes = [...MIXED_SHAPES, randomHull(random)];
    const rain = shapes.flatMap((shape, layer) =>
      hills.spread(columns, 10, 5 + 2 * layer).map((at) => dynamicBody(shape, at, random.rotation())),
    );
    return {
      bodies: [hills.scenery(), ...rain],
      material: { friction: 0.5, bounciness: 0.6 },
      camera: { position: [14, 16, 34], target: ORIGIN },
      sanity: ({ poses }) => hills.describe(poses),
    };
  },
};

export const characters: Benchmark = {
  name: 'characters',
  description: '100 character controllers walk in circles over the hills at 4 m/s.',
  frames: 300,
  plan(scale, random) {
    const hills = Hills.atScale(scale);
    // Each has a circle of its own, so they never meet: not every engine's characters see each other.
    const centres = hills.spread(scaledCount(100, scale), 1, 0);
    const onCircle = ([x, , z]: Vector, heading: number) => [
      x - WALK.radius * cos(heading),
      z + WALK.radius * sin(heading),
    ];
    const walkers = centres.map((centre): WalkerData => {
      const heading = random.between(0, 2 * Math.PI);
      const [x, z] = onCircle(centre, heading);
      return { position: [x, hills.heightAt(x, z) + 0.2, z], heading };
    });
    return {
      bodies: [hills.scenery()],
      walkers,
      camera: { position: [14, 16, 34], target: ORIGIN },
      sanity({ feet, steps }) {
        const heights = walkers.map((_, i) => feet[3 * i + 1] - hills.heightAt(feet[3 * i], feet[3 * i + 2]));
        const errors = walkers.map(({ heading }, i) => {
          const [x, z] = onCircle(centres[i], heading + (WALK.speed / WALK.radius) * steps * STEP);
          return Math.hypot(feet[3 * i] - x, feet[3 * i + 2] - z);
        });
        return `feet ${centimetres(mean(heights))} above the ground, ${centimetres(mean(errors))} off course`;
      },
    };
  },
};
