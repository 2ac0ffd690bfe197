/** Closed cubic rooms about the origin, with every kind of wall. */

import { type Body, box, convexHull, heightfield, triangleMesh, type World } from 'ballast-physics';
import type { Random } from '../../examples/scenes/random';

export const MOTIONS = ['static', 'kinematic', 'spinning', 'dynamic', 'welded'] as const;

export interface RoomPlan {
  motion: (typeof MOTIONS)[number];
  build: keyof typeof BUILDS;
  /** Metres from the middle to each wall's inner face. */
  half: number;
  thickness: number;
  /** Tiles or cells along a wall. */
  cells: number;
  /** Of the whole room, if it is dynamic. */
  mass: number;
  velocity: number[];
  spin: number[];
  rotation: number[];
}

const S = Math.SQRT1_2;

/** Each wall is built as a floor, facing +Y, and turned by `rotation` so that it faces `inward`. */
const SIDES = [
  { inward: [0, 1, 0], rotation: [0, 0, 0, 1] },
  { inward: [0, -1, 0], rotation: [1, 0, 0, 0] },
  { inward: [1, 0, 0], rotation: [0, 0, -S, S] },
  { inward: [-1, 0, 0], rotation: [0, 0, S, S] },
  { inward: [0, 0, 1], rotation: [S, 0, 0, S] },
  { inward: [0, 0, -1], rotation: [-S, 0, 0, S] },
];

function turn([x, y, z, w], [a, b, c]) {
  const [i, j, k] = [2 * (y * c - z * b), 2 * (z * a - x * c), 2 * (x * b - y * a)];
  return [a + w * i + y * k - z * j, b + w * j + z * i - x * k, c + w * k + x * j - y * i];
}

/** The middles of `cells` × `cells` squares that cover a square of side `width`. */
function grid(width, cells) {
  const at = (i) => width * ((i + 0.5) / cells - 0.5);
  return Array.from({ length: cells * cells }, (_, i) => [at(i % cells), at(Math.floor(i / cells))]);
}

/** One mesh for all six walls. */
function meshRoom({ half, cells }, doubleSided) {
  const d = half / cells;
  const square = (x, z) => [0, 1, 2, 2, 1, 3].map((i) => [x + (i & 2 ? d : -d), -half, z + (i & 1 ? d : -d)]);
  const floor = grid(2 * half, cells).flatMap(([x, z]) => square(x, z));
  const vertices = SIDES.flatMap(({ rotation }) => floor.flatMap((corner) => turn(rotation, corner)));
  return [[{ shape: triangleMesh({ vertices, doubleSided }) }]];
}

/** The same shapes for every wall, given by their places on the floor. */
const onEachSide = (shape, places) =>
  SIDES.map(({ rotation }) => places.map((place) => ({ shape, rotation, position: turn(rotation, place) })));

function slabs({ half, thickness }, cells, makeShape) {
  const width = 2 * (half + thickness);
  const places = grid(width, cells).map(([x, z]) => [x, -half - thickness / 2, z]);
  return onEachSide(makeShape([width / cells, thickness, width / cells]), places);
}

const makeBox = (size) => box({ size });
const makeHull = (size) =>
  convexHull({ points: [0, 1, 2, 3, 4, 5, 6, 7].map((i) => size.map((side, k) => side * (((i >> k) & 1) - 0.5))) });

/** Each gives the colliders of a room, wall by wall. */
const BUILDS = {
  boxes: (plan) => slabs(plan, 1, makeBox),
  hulls: (plan) => slabs(plan, 1, makeHull),
  tiles: (plan) => slabs(plan, plan.cells, makeBox),
  mesh: (plan) => meshRoom(plan, false),
  'two-sided mesh': (plan) => meshRoom(plan, true),
  heightfields({ half, cells }) {
    const [columns, cellSize] = [cells + 1, (2 * half) / cells];
    const shape = heightfield({ heights: new Float32Array(columns * columns), columns, rows: columns, cellSize });
    return onEachSide(shape, [[0, -half, 0]]);
  },
};

const SOLID_BUILDS = ['boxes', 'hulls', 'tiles'] as const;

export const isLoose = (motion) => motion === 'dynamic' || motion === 'welded';

export const buildsFor = (motion) => (isLoose(motion) ? SOLID_BUILDS : Object.keys(BUILDS)) as RoomPlan['build'][];

/** Makes the room. `depthOf` gives how far a point is behind the inner face of the wall that it is furthest behind. */
export function createRoom(world: World, random: Random, plan: RoomPlan, material) {
  const { motion, rotation, half } = plan;
  const walls = BUILDS[plan.build](plan);
  const make = (colliders, options) => world.createBody({ colliders, rotation, material, ...options });
  const loose = { angularDamping: 0, mass: plan.mass };
  let bodies: Body[];
  if (motion === 'welded') {
    bodies = walls.map((wall) => make(wall, { ...loose, mass: plan.mass / 6 }));
    bodies.forEach((body, i) => {
      // Walls 2k and 2k + 1 face each other. Every other pair shares an edge, and is welded at its middle.
      for (let j = 0; j < i - (i % 2); j++) {
        const anchor = SIDES[i].inward.map((part, k) => -half * (part + SIDES[j].inward[k]));
        world.createJoint({ type: 'fixed', body, connectedBody: bodies[j], anchor });
      }
    });
  } else if (motion === 'dynamic') bodies = [make(walls.flat(), loose)];
  else if (motion === 'static') {
    const groups = random.pick([[walls.flat()], walls.flat().map((collider) => [collider])]);
    bodies = groups.map((colliders) => make(colliders, { type: 'static' }));
  } else {
    bodies = [make(walls.flat(), { type: 'kinematic', linearVelocity: plan.velocity, angularVelocity: plan.spin })];
  }
  const depthOf = (point) =>
    SIDES.reduce((most, { inward }, i) => {
      const [x, y, z] = bodies[motion === 'welded' ? i : 0].getLocalPoint(point);
      return Math.max(most, -(x * inward[0] + y * inward[1] + z * inward[2]) - half);
    }, -Infinity);
  return { bodies, depthOf, thickness: SOLID_BUILDS.some((build) => build === plan.build) ? plan.thickness : 0 };
}
