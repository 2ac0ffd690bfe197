/** Long chains of joints under loads that iteration cannot hand on. */

import { box, capsule, World } from 'ballast-physics';
import { expect, test } from 'vitest';
import { describeJoint } from '../../examples/scenes/benchmarks/build';
import { ragdoll } from '../../examples/scenes/benchmarks/ragdoll-piles';
import { about, ball, G, heightOf, run, speedOf, withFloor } from '../support/worlds';
import { hangChain, X, Z } from './rigs';

test.each([
  [5, 80],
  [30, 80],
  [31, 8],
  [40, 80],
  [40, 8000],
  [120, 80],
])('a 5 m rope of %s links, 0.5 kg in all, swings %s kg with under a hundredth of stretch', (count, mass) => {
  const world = new World();
  const [angle, length] = [1, 5 / count];
  const along = (distance) => [distance * Math.sin(angle), -distance * Math.cos(angle), 0];
  const shape = capsule({ radius: 0.01, height: length });
  const rotation = about(Z, angle);
  const joints = [];
  const hang = (options, reach) => {
    const body = world.createBody({ rotation, ...options });
    joints.push(world.createJoint({ type: 'ball', body, connectedBody: joints.at(-1)?.body, anchor: [0, reach, 0] }));
    return body;
  };
  for (let i = 0; i < count; i++) hang({ shape, mass: 0.5 / count, position: along((i + 0.5) * length) }, length / 2);
  const load = hang({ shape: ball(0.2), mass, position: along(5.2) }, 0.2);
  let fastest = 0;
  run(world, 3, () => {
    expect(joints.reduce((sum, joint) => sum + joint.distance, 0)).toBeLessThan(0.05);
    fastest = Math.max(fastest, speedOf(load));
  });
  expect(fastest / Math.sqrt(2 * G * 5.2 * (1 - Math.cos(angle)))).toBeCloseTo(1, 1);
});

test.each(['ball', 'hinge'])('21 equal links on %s joints, swung from level, stretch by under 0.3%%', (type) => {
  const world = new World();
  const { stretch } = hangChain(world, 1, Math.PI / 2, type);
  run(world, 6, () => expect(stretch()).toBeLessThan(0.003));
});

test.each([200, 2000, 20_000])('a straight bridge of twenty planks sags under 0.25 m with %s N added', (force) => {
  const world = new World();
  const shape = box({ size: [0.5, 0.05, 1] });
  const planks = Array.from({ length: 20 }, (_, i) => world.createBody({ shape, position: [0.5 * i, 0, 0] }));
  for (const [i, body] of planks.entries())
    world.createJoint({ type: 'hinge', body, connectedBody: planks[i - 1], anchor: [-0.25, 0, 0], axis: Z });
  world.createJoint({ type: 'hinge', body: planks[19], anchor: [0.25, 0, 0], axis: Z });
  world.on('beforeStep', () => planks[10].addForce([0, -force, 0]));
  run(world, 3, () => expect(heightOf(planks[10])).toBeGreaterThan(-0.25));
});

test.each([
  [10, 0.3],
  [50, 0],
  [50, 0.7],
  [50, 1.5],
  [50, 2.6],
  [100, 1],
])('a ragdoll that lands at %s m/s, tilted by %s rad, opens no joint by 3 cm', (speed, tilt) => {
  const { world } = withFloor();
  const plan = ragdoll([0, 3, 0], about(X, tilt));
  const bodies = new Map(
    plan.bodies.map((part) => {
      const {
        colliders: [{ shape }],
        position,
        rotation,
      } = part;
      const linearVelocity = [0, -speed, 0];
      return [
        part,
        world.createBody({
          shape: capsule({ radius: shape.radius, height: shape.height }),
          density: 1000,
          position,
          rotation,
          linearVelocity,
        }),
      ];
    }),
  );
  const joints = plan.joints.map((joint) => world.createJoint(describeJoint(joint, (part) => bodies.get(part))));
  run(world, 1, () => expect(Math.max(...joints.map((joint) => joint.distance))).toBeLessThan(0.03));
});
