/** A benchmark must do the work that its description claims. */

import * as ballast from 'ballast-physics';
import { expect, test } from 'vitest';
import { benchmarks } from '../../examples/scenes/benchmarks';
import { buildBlueprint } from '../../examples/scenes/benchmarks/build';
import { jointGaps, limitOvershoots } from '../../examples/scenes/benchmarks/joint-errors';
import { Random } from '../../examples/scenes/random';
import { run } from '../support/worlds';

function build(name) {
  const plan = benchmarks.find((benchmark) => benchmark.name === name).plan(0.05, new Random(1));
  return { plan, ...buildBlueprint(ballast, plan) };
}

test('churn replaces every moving body, keeps their number and the pit, and hears collisions', () => {
  const { world, readings } = build('churn');
  const first = world.bodies;
  const pit = first.filter(({ type }) => type === 'static');
  run(world, 1.5);
  expect(world.bodies).toHaveLength(first.length);
  expect(world.bodies.filter((body) => first.includes(body)).map(({ id }) => id)).toEqual(pit.map(({ id }) => id));
  expect(readings.collisions).toBeGreaterThan(0);
});

test.each(['ragdolls', 'joint-grid'])('%s starts with its joints closed and within their limits', (name) => {
  const { plan, readPoses, readings } = build(name);
  readPoses();
  expect(Math.max(...jointGaps(plan, readings.poses))).toBeLessThan(1e-5);
  expect(Math.max(...limitOvershoots(plan, readings.poses))).toBeLessThan(1e-5);
});

test('a ragdoll part that is turned too far counts as past its limit', () => {
  const { plan, bodyOf, readPoses, readings } = build('ragdolls');
  const knee = plan.joints.at(-1);
  const shin = bodyOf(knee.body);
  // Backward about the knee's axis, X, by 2·atan(0.1).
  const [x, y, z, w] = shin.getRotation();
  shin.set({ rotation: [x - 0.1 * w, y - 0.1 * z, z + 0.1 * y, w + 0.1 * x].map((part) => part / Math.sqrt(1.01)) });
  readPoses();
  expect(limitOvershoots(plan, readings.poses).at(-1)).toBeCloseTo(2 * Math.atan(0.1), 4);
});
