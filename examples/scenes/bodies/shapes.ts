import {
  box,
  type ColliderOptions,
  capsule,
  cone,
  convexHull,
  cylinder,
  scaled,
  sphere,
  triangleMesh,
  World,
} from 'ballast-physics';
import { cos, sin, turn, type Vector, X_AXIS, Z_AXIS } from '../geometry';
import { addBlock, addFloor, COLORS, every, PAINTS } from '../kit';
import { Random } from '../random';
import type { Scene } from '../scene';

const around = (count: number, radius: number, y: number): Vector[] =>
  Array.from({ length: count }, (_, i) => {
    const angle = (2 * Math.PI * i) / count;
    return [radius * sin(angle), y, radius * cos(angle)];
  });

const SPOKE = capsule({ radius: 0.13, height: 1 });

/** Each reaches half a metre below its origin. */
const KINDS: Record<string, ColliderOptions[]> = {
  sphere: [{ shape: sphere({ radius: 0.5 }) }],
  box: [{ shape: box({ size: [0.7, 1, 0.5] }) }],
  capsule: [{ shape: capsule({ radius: 0.28, height: 1 }) }],
  tapered: [{ shape: capsule({ radius: 0.35, topRadius: 0.15, height: 1 }) }],
  cylinder: [{ shape: cylinder({ radius: 0.35, height: 1 }) }],
  cone: [{ shape: cone({ radius: 0.45, height: 1 }) }],
  topRadius: [{ shape: cylinder({ radius: 0.45, topRadius: 0.25, height: 1 }) }],
  convexHull: [{ shape: convexHull({ points: [...around(7, 0.3, -0.5), ...around(7, 0.52, -0.2), [0, 0.5, 0]] }) }],
  scaled: [{ shape: scaled(cylinder({ radius: 0.5, height: 1 }), [1, 1, 0.45]) }],
  compound: [0, 1, 2].map((i) => ({ shape: SPOKE, rotation: turn(i === 1 ? X_AXIS : Z_AXIS, i && Math.PI / 2) })),
};

/** Radius and height of the bowl's outline, from the middle of its inside over the rim to the ground. */
const BOWL = [
  [0, 0.2],
  [1.2, 0.25],
  [2.4, 0.45],
  [3.4, 0.85],
  [4.1, 1.5],
  [4.3, 1.5],
  [3.9, 0.6],
  [3, 0],
];
const BOWL_SIDES = 48;

function createBowl() {
  const indices: number[] = [];
  for (let ring = 1; ring < BOWL.length; ring++) {
    for (let side = 0; side < BOWL_SIDES; side++) {
      const [a, b] = [side, (side + 1) % BOWL_SIDES].map((i) => ring * BOWL_SIDES + i);
      indices.push(a, b, a - BOWL_SIDES, b, b - BOWL_SIDES, a - BOWL_SIDES);
    }
  }
  return triangleMesh({ vertices: BOWL.flatMap(([radius, y]) => around(BOWL_SIDES, radius, y).flat()), indices });
}

export const shapes: Scene = {
  name: 'shapes',
  group: 'Bodies',
  description: 'Every kind of solid, on show and poured into a bowl of triangles.',
  create({ scale = 1, seed = 1, kernels } = {}) {
    const world = new World({ kernels });
    addFloor(world);
    world.createBody({ type: 'static', shape: createBowl(), userData: { color: COLORS.white, finish: 'plain' } });
    const kinds = Object.values(KINDS);
    const add = (kind: number, color: number, position: Vector) =>
      world.createBody({ colliders: kinds[kind], density: 500, angularDamping: 0.3, position, userData: { color } });

    const labels = Object.keys(KINDS).map((text, i) => {
      const x = 1.5 * (i - (kinds.length - 1) / 2);
      addBlock(world, [1.2, 0.4, 1.2], [x, 0.2, 6], COLORS.slate);
      add(i, PAINTS[i % PAINTS.length], [x, 0.9, 6]);
      return { text, position: [x, -0.3, 6.7] as Vector };
    });

    const fixtures = world.bodies.length;
    every(world, 0.1, (round) => {
      if (world.bodies.length - fixtures >= Math.max(kinds.length, 90 * scale)) {
        if (round % 5 !== 0) return;
        world.bodies[fixtures].remove();
      }
      const random = new Random(seed * 1000 + round);
      const [x, y, z] = around(7, 1.7, 7)[(3 * round) % 7];
      add(round % kinds.length, random.pick(PAINTS), [x, y, z]).setRotation(random.rotation());
    });

    return {
      world,
      camera: { position: [0, 8, 19], target: [0, 1, 2] },
      labels,
      sanity: () => `${world.bodies.length - fixtures} bodies poured`,
    };
  },
};
