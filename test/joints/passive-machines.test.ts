/** Machines without motors or friction must not gain energy, however light the parts that carry their loads. */

import { World } from 'ballast-physics';
import { expect, test } from 'vitest';
import { kineticEnergyOf } from '../support/energy';
import { cube, expectNear, G, heightOf, run, speedOf } from '../support/worlds';

const add = (world, size, mass, position, options = {}) =>
  world.createBody({ shape: cube(size), mass, position, angularDamping: 0, ...options });

/** The most that the bodies gain, and what they have lost in the end, as shares of the most kinetic energy that they have. */
function measureEnergy(world, seconds, each = () => {}) {
  const sum = (term) => [...world.bodies].reduce((total, body) => total + term(body), 0);
  const energy = () => sum((body) => kineticEnergyOf(body) + G * body.mass * heightOf(body));
  const start = energy();
  let gain = 0;
  let kinetic = 0;
  run(world, seconds, () => {
    gain = Math.max(gain, energy() - start);
    kinetic = Math.max(kinetic, sum(kineticEnergyOf) - gain);
    each();
  });
  return { gain: gain / kinetic, loss: (start - energy()) / kinetic };
}

test.each([
  [3, 0],
  [150, 0],
  [150, 0.2],
  [15_000, 0.2],
])('%d kg hauls a swinging 1 kg up to its pivot, by an anchor %d m off centre, and jams it there', (mass, arm) => {
  const world = new World();
  const body = add(world, 0.4, 1, [0, 0, 0], { linearVelocity: [0.5, 0, 0.2] });
  const connectedBody = add(world, 0.4, mass, [4, 0, 0]);
  const pivots = { pivot: [0, 2, 0], connectedPivot: [4, 3, 0] };
  const pulley = world.createJoint({ type: 'pulley', body, anchor: [0, arm, 0], connectedBody, ...pivots });
  const { gain } = measureEnergy(world, 3, () => expect(pulley.distance).toBeLessThan(pulley.length + 0.01));
  expect(gain).toBeLessThan(0.01);
  if (mass < 100) return;
  expectNear(heightOf(connectedBody), arm - 1.98, 0.01);
  expect(speedOf(connectedBody)).toBeLessThan(0.05);
});

test.each([
  [1000, 0.3, 0.3],
  [10_000, 3, 0.1],
  [10_000, 0.3, 0],
])('%d kg swings from a hook of 1 kg, on %d m of rope that is tied %d m above its centre', (mass, rope, arm) => {
  const world = new World({ canSleep: false });
  const hook = add(world, 0.2, 1, [0, 0, 0]);
  const load = add(world, 1, mass, [0, -1.5, 0], { linearVelocity: [0.5, 0, 0.3] });
  const pulley = world.createJoint({ type: 'pulley', body: hook, anchor: [0, arm, 0], pivot: [0, rope + arm, 0] });
  world.createJoint({ type: 'ball', body: load, connectedBody: hook, anchor: [0, 1.5, 0] });
  const { gain, loss } = measureEnergy(world, 3, () => expect(pulley.distance).toBeLessThan(pulley.length + 1e-3));
  expect(gain).toBeLessThan(0.02);
  expect(loss).toBeLessThan(0.05);
});

test('a box that is jerked to and fro on a rope from a long arm keeps its energy', () => {
  const world = new World({ canSleep: false });
  const body = add(world, 0.4, 10, [0, 0, 0], { angularVelocity: [0, 0, 7] });
  world.createJoint({ type: 'pulley', body, anchor: [0, 0.6, 0], pivot: [0, 3, 0] });
  const { gain, loss } = measureEnergy(world, 15);
  expect(gain).toBeLessThan(0.05);
  expect(loss).toBeLessThan(0.05);
});

test.each([
  ['ball', 100, 0.03],
  ['hinge', 1000, 0.03],
  ['distance', 100, 0.15],
])(
  'a load on a %s joint, %d times as heavy as its rider, runs to and fro on a sagging line',
  (type, mass, mostLoss) => {
    const world = new World({ canSleep: false });
    const points = [-6, -4, -2, 0, 2, 4, 6].map((x) => [x, (x * x - 16) / 12, 0]);
    const rider = add(world, 0.2, 1, [-4, 0, 0]);
    const body = add(world, 0.6, mass, [-4, -1.5, 0]);
    world.createJoint({ type: 'path', body: rider, points });
    const ends = type === 'distance' ? { connectedAnchor: [0, 0, 0] } : { anchor: [0, 1.5, 0], axis: [0, 0, 1] };
    world.createJoint({ type, body, connectedBody: rider, ...ends });
    const { gain, loss } = measureEnergy(world, 6);
    expect(gain).toBeLessThan(0.02);
    expect(loss).toBeLessThan(mostLoss);
  },
);
