/** An elastic ball strikes a body that a gear, a pulley or a path holds. It must rebound as from all the mass that it moves. */

import { expect, test } from 'vitest';
import { ball, expectNear, length, run, weightless } from '../support/worlds';
import { X, Y, Z } from './rigs';

const ELASTIC = {
  shape: ball(0.25),
  material: { bounciness: 1, staticFriction: 0, dynamicFriction: 0 },
  angularDamping: 0,
};

/** A ball of 1 kg at 6 m/s along X strikes one of 1 kg at the origin. Returns the mass that it must have met. */
function measureMass(hold) {
  const world = weightless();
  const add = (position, mass) => world.createBody({ ...ELASTIC, position, mass });
  const joint = hold(world, add([0, 0, 0], 1), add);
  const striker = add([-1.03, 0, 0], 1);
  striker.setLinearVelocity([6, 0, 0]);
  let most = 0;
  run(world, 0.15, () => {
    most = Math.max(most, length(joint.getForce()) * world.fixedStep);
  });
  const [speed] = striker.getLinearVelocity();
  return { mass: (6 - speed) / (6 + speed), impulse: most };
}

test('a blow on a rack turns its pinion', () => {
  const { mass, impulse } = measureMass((world, body, add) => {
    const joint = world.createJoint({ type: 'slider', body, axis: X });
    const connectedJoint = world.createJoint({ type: 'hinge', body: add([0, 3, 0], 10), axis: Z });
    return world.createJoint({ type: 'gear', joint, connectedJoint, ratio: 0.25 });
  });
  expectNear(mass, 1 + (0.4 * 10 * 0.25 ** 2) / 0.25 ** 2, 0.02);
  expectNear(impulse, 4 * 2, 0.05);
});

test('a blow reaches the frame that a gear is on', () => {
  const { mass } = measureMass((world, body, add) => {
    const frame = add([5, 0, 0], 4);
    const joint = world.createJoint({ type: 'slider', body, connectedBody: frame, axis: X });
    const connectedJoint = world.createJoint({
      type: 'slider',
      body: add([10, 0, 0], 2),
      connectedBody: frame,
      axis: X,
    });
    return world.createJoint({ type: 'gear', joint, connectedJoint, ratio: -1 });
  });
  // The frame is the middle of a lever, whose far end is free to recoil.
  expectNear(mass, 1 + (2 * 1) / (2 + 1), 0.02);
});

test('a blow pulls on a pulley, and cannot push it', () => {
  for (const [side, expected] of [
    [-1, 1 + 12 / 2 ** 2],
    [1, 1],
  ]) {
    const { mass } = measureMass((world, body, add) => {
      const pivots = { pivot: [9 * side, 0, 0], connectedPivot: [0, 9, 5] };
      return world.createJoint({ type: 'pulley', body, connectedBody: add([0, 0, 5], 12), ratio: 2, ...pivots });
    });
    expectNear(mass, expected, 0.02);
  }
});

test('a blow moves a bead only along its wire, and not past the end', () => {
  const through = (points) => measureMass((world, body) => world.createJoint({ type: 'path', body, points })).mass;
  expectNear(
    through([
      [-5, -5, 0],
      [5, 5, 0],
    ]),
    2,
    0.02,
  );
  expect(Math.abs(through([Y, [0, -1, 0]]))).toBeGreaterThan(100);
  expect(
    Math.abs(
      through([
        [-5, 0, 0],
        [0, 0, 0],
      ]),
    ),
  ).toBeGreaterThan(100);
});
