import * as ballast from 'ballast-physics';
import { vec3 } from 'gl-matrix';
import type { Vector } from '../geometry';
import { Random } from '../random';
import type { Scene } from '../scene';
import type { Benchmark } from './blueprint';
import { buildBlueprint } from './build';

/** More would hide the shapes. */
const MOST_RAYS_DRAWN = 1500;

/** A benchmark as a scene for tests and the playground. */
export function asScene({ name, description, plan }: Benchmark): Scene {
  return {
    name,
    group: 'Benchmarks',
    description,
    create({ scale = 1, seed = 1, kernels } = {}) {
      const blueprint = plan(scale, new Random(seed));
      const { world, readings, readPoses, countAsleep } = buildBlueprint(ballast, blueprint, kernels);
      const drawnRays = blueprint.casts?.rays.slice(0, MOST_RAYS_DRAWN) ?? [];
      const end: Vector = [0, 0, 0];
      return {
        world,
        camera: blueprint.camera,
        sanity() {
          readPoses();
          return blueprint.sanity({ ...readings, steps: world.stepCount, asleep: countAsleep() });
        },
        drawLines(draw) {
          drawnRays.forEach(({ origin, direction }, i) => {
            const distance = readings.rayDistances[i];
            if (distance < 0) return;
            vec3.scaleAndAdd(end, origin, direction, distance);
            draw(origin, end);
          });
        },
      };
    },
  };
}
