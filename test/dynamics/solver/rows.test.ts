/** The general row, through small owners that are made here. */

import { box, World } from 'ballast-physics';
import { describe, expect, test } from 'vitest';
import { ConstraintRecord } from '../../../src/dynamics/constraint-record';
import { setCone, setLoad } from '../../../src/dynamics/rows/row-extras';
import { addRowOwner } from '../../../src/dynamics/rows/row-solver';
import { Vec3 } from '../../../src/math/vec3';
import { defineRecord, floats } from '../../../src/memory/record';
import { Table } from '../../../src/memory/table';
import { ball, cube, expectNear, G, heightOf, run, STEP, speedOf, weightless } from '../../support/worlds';

const [X, Y, Z, ZERO] = [new Vec3(1, 0, 0), new Vec3(0, 1, 0), new Vec3(0, 0, 1), new Vec3()];
const times = (vector, factor) => new Vec3().scale(vector, factor);
const Kept = defineRecord('kept', { forces: floats(4) });

/** Adds one block on every step, and returns the list that holds its last forces. */
function addBlock(world, count, describeRows, isAimed = false) {
  const { simulation } = world.context;
  const kept = new Table(simulation.memory, Kept, 'state');
  const forces = [];
  const addRows = (rows) => {
    const first = rows.add(0, count);
    for (let i = 0; i < count; i++) rows.keepIn(first + i, kept, 0, i);
    describeRows(rows, first);
  };
  const readRows = (rows, first) => {
    for (let i = 0; i < count; i++) forces[i] = rows.getForce(first + i);
  };
  addRowOwner(simulation, { order: 100, addRows, readRows, aimRows: isAimed ? describeRows : undefined }, kept, count);
  return forces;
}

const still = { linearDamping: 0, angularDamping: 0, canSleep: false };
const addBall = (world, x, options = {}) =>
  world.createBody({ shape: ball(0.2), position: [x, 0, 0], ...still, ...options });

describe.each([
  ['at the world’s rate', 0, 0],
  ['in fine substeps', 16, 16],
  ['between two levels', 0, 16],
])('%s', (_, substepsA, substepsB) => {
  const level = (count) => (count ? { minSubsteps: count } : {});

  test('an Atwood machine has the acceleration and the tension of the closed form', () => {
    const world = new World();
    const a = addBall(world, -1, { mass: 3, ...level(substepsA) });
    const b = addBall(world, 1, { mass: 1, ...level(substepsB) });
    const forces = addBlock(world, 1, (rows, row) => {
      for (const body of [a, b]) rows.addBody(row, body.slot, Y, ZERO);
      rows.setError(row, heightOf(a) + heightOf(b));
      rows.setBounds(row, 0, Infinity);
    });
    run(world, 1);
    expectNear(b.getLinearVelocity()[1], G / 2, 0.01);
    expectNear(heightOf(a) + heightOf(b), 0, 1e-3);
    expectNear(forces[0], 1.5 * G, 0.01);
  });

  test('a body follows a kinematic one that moves', () => {
    const world = new World();
    const leader = world.createBody({ type: 'kinematic', shape: ball(0.2), linearVelocity: [0, 2, 0] });
    const body = addBall(world, 1, { mass: 2, ...level(substepsB) });
    addBlock(world, 1, (rows, row) => {
      rows.addBody(row, body.slot, Y, ZERO);
      rows.addBody(row, leader.slot, times(Y, -1), ZERO);
      rows.setError(row, heightOf(body) - heightOf(leader));
    });
    run(world, 1);
    expectNear(heightOf(body), 2, 1e-3);
  });
});

test('a row on four bodies keeps its equation, with the least change of momentum', () => {
  const world = weightless();
  const shares = [1, -1, 2, -2];
  const bodies = shares.map((_, i) => addBall(world, i, { angularVelocity: [0, 0, i === 0 ? 10 : 0] }));
  addBlock(world, 1, (rows, row) => {
    for (const [i, body] of bodies.entries()) rows.addBody(row, body.slot, ZERO, times(Z, shares[i]));
    rows.setSpring(row, 0, Infinity);
  });
  run(world, 0.1);
  expectNear(
    bodies.map((body) => body.getAngularVelocity()[2]),
    [9, 1, -2, 2],
    1e-4,
  );
});

test.each([100, 1e4, 1e9])('a spring of %d N/m comes to rest at m·g/k', (stiffness) => {
  const world = new World();
  const body = addBall(world, 0, { mass: 2 });
  addBlock(world, 1, (rows, row) => {
    rows.addBody(row, body.slot, Y, ZERO);
    rows.setError(row, heightOf(body));
    rows.setSpring(row, stiffness, 20);
  });
  run(world, 3);
  expectNear(heightOf(body), (-2 * G) / stiffness, 1e-5);
});

test('a limit lets its gap close, and no more', () => {
  const world = weightless();
  const body = addBall(world, 0, { linearVelocity: [0, -7, 0] });
  addBlock(world, 1, (rows, row) => {
    rows.addBody(row, body.slot, Y, ZERO);
    rows.setError(row, heightOf(body) + 1);
    rows.setBounds(row, 0, Infinity);
  });
  run(world, 0.1);
  expectNear(speedOf(body), 7, 1e-5);
  run(world, 0.5, () => expect(heightOf(body)).toBeGreaterThan(-1.0001));
  expectNear(heightOf(body), -1, 1e-4);
});

test('friction in a cone slows a body at μ·g, along its own path', () => {
  const world = new World();
  const body = addBall(world, 0, { mass: 5, linearVelocity: [6, 0, 8] });
  addBlock(world, 3, (rows, row) => {
    for (const [i, axis] of [Y, X, Z].entries()) {
      rows.addBody(row + i, body.slot, axis, ZERO);
      rows.setSpring(row + i, 0, Infinity);
    }
    setLoad(rows, row + 1, row, 1, 0);
    setCone(rows, row + 1, 2, 0, 0.5);
  });
  run(world, 1);
  const speed = 10 - 0.5 * G;
  expectNear(body.getLinearVelocity(), [0.6 * speed, 0, 0.8 * speed], 1e-3);
});

test('a very short step leaves a warm start that the next can bear', () => {
  const world = new World();
  const body = addBall(world, 0, { mass: 2 });
  const forces = addBlock(world, 1, (rows, row) => {
    rows.addBody(row, body.slot, Y, ZERO);
    rows.setError(row, heightOf(body));
  });
  run(world, 0.5);
  body.setLinearVelocity([0, -0.1, 0]);
  world.step(STEP / 1e4);
  world.step();
  expectNear(forces[0], 2 * G, 0.2);
  expect(speedOf(body)).toBeLessThan(0.01);
});

test('a row that is aimed anew holds a slender link on a circle, gives it no energy, and reports its load', () => {
  const world = weightless();
  const rod = world.createBody({ shape: box({ size: [1, 0.02, 0.02] }), mass: 2, position: [2, 0, 0], ...still });
  const joint = world.createJoint({
    type: 'distance',
    body: rod,
    connectedAnchor: [0, 0, 0],
    maxDistance: 99,
  });
  rod.setLinearVelocity([0, 4, 0]);
  rod.setAngularVelocity([30, 0, 5]);
  const center = new Vec3();
  const aim = (rows, row) => {
    const radius = rows.getCenter(row, rod.slot, center).length();
    rows.addPoint(row, rod.slot, ZERO, times(center, 1 / radius));
    rows.setError(row, radius - 2, (8 * rows.substep) / 2);
    rows.setConstraint(row, joint.slot);
  };
  addBlock(world, 1, aim, true);
  run(world, 3, () => expectNear(Math.hypot(...rod.getPosition()), 2, 1e-3));
  expectNear(speedOf(rod), 4, 0.01);
  expectNear(Math.hypot(...rod.getAngularVelocity()), Math.hypot(30, 5), 0.1);
  expectNear(world.context.simulation.constraints.float(joint.slot, ConstraintRecord.force), 16, 0.1);
});

test('a row along a locked axis is idle', () => {
  const world = weightless();
  const body = world.createBody({ shape: cube(), lockPosition: [true, false, false], ...still });
  const forces = addBlock(world, 1, (rows, row) => {
    rows.addBody(row, body.slot, X, ZERO);
    rows.setError(row, 1);
  });
  run(world, 0.2);
  expect([forces[0], speedOf(body)]).toEqual([0, 0]);
});
