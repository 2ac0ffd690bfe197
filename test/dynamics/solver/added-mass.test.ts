import { box, World } from 'ballast-physics';
import { expect, test } from 'vitest';
import { BodyRecord } from '../../../src/dynamics/bodies/body-record';
import { AddedMassRecord, getAddedMasses } from '../../../src/dynamics/solver/added-mass';
import { SymmetricMatrix } from '../../../src/math/symmetric-matrix';
import { Vec3 } from '../../../src/math/vec3';
import { about, expectNear, G, STEP } from '../../support/worlds';

const still = { linearDamping: 0, angularDamping: 0 };

/** Takes one step, in which `fill` gives the body its added mass. The body's own record must stay as it is. */
function stepWith(world, body, fill) {
  const { simulation } = world.context;
  const readOwn = () => [0, 1, 2].map((i) => simulation.bodies.float(body.slot, BodyRecord.inverseMass + i));
  const own = readOwn();
  const addedMasses = getAddedMasses(simulation);
  const { systems } = simulation;
  const beforeSolve = () => fill(addedMasses.table, addedMasses.open(body.slot));
  simulation.systems = [...systems, { order: 100, beforeSolve, afterSolve: () => expect(readOwn()).toEqual(own) }];
  world.step();
  simulation.systems = systems;
}

test.each([undefined, 16])(
  'added mass resists forces, weighs nothing and lasts one step, with minSubsteps %s',
  (minSubsteps) => {
    const world = new World();
    const body = world.createBody({ shape: box({ size: [1, 1, 1] }), mass: 2, minSubsteps, ...still });
    body.addForce([60, 0, 60]);
    stepWith(world, body, (table, slot) => table.setVector(slot, AddedMassRecord.mass, new Vec3(1, 6, Infinity)));
    expectNear(body.getLinearVelocity(), [20 * STEP, (-G / 4) * STEP, 0], 1e-6);
    world.step();
    expectNear(body.getLinearVelocity()[1], -1.25 * G * STEP, 1e-6);
  },
);

test('added inertia sums with a turned body’s own, and about a locked axis adds nothing', () => {
  for (const [lockRotation, expected] of [
    // The cube's inertia is 1, so this solves [3 1; 1 2]·α = (5, 0).
    [false, [2, -1, 0]],
    [
      [false, true, false],
      [5 / 3, 0, 0],
    ],
  ]) {
    const world = new World({ gravity: [0, 0, 0] });
    const rotation = about([0.6, 0, 0.8], 1);
    const body = world.createBody({ shape: box({ size: [1, 1, 1] }), mass: 6, rotation, lockRotation, ...still });
    body.addTorque([5 / STEP, 0, 0]);
    stepWith(world, body, (table, slot) =>
      table.setMatrix(slot, AddedMassRecord.inertia, new SymmetricMatrix().set(2, 1, 0, 1)),
    );
    expectNear(body.getAngularVelocity(), expected, 1e-5);
  }
});

test.each([0.1, 1e4])('a spin drag of %d is integrated implicitly', (drag) => {
  const world = new World({ gravity: [0, 0, 0] });
  const body = world.createBody({ shape: box({ size: [1, 2, 3] }), angularVelocity: [0, 0, 5], ...still });
  stepWith(world, body, (table, slot) => table.setFloat(slot, AddedMassRecord.spinDrag, drag));
  expectNear(body.getAngularVelocity(), [0, 0, 5 / (1 + drag)], 1e-5);
});
