/**
 * The robustness checks that are too long for `npm test`.
 *
 *     npm run soak -- [--short] [--only calls|saves|energy|rooms|linkages|churn|limits] [--seed 0] [--trace]
 *                     [--calls 1000000] [--saves 10000] [--scenes 3000] [--rooms 2600] [--linkages 3000] [--steps 1000000]
 *
 * `--short` takes a slice of each that is over in about half a minute, and leaves out the limits, which need gigabytes.
 * Each seed makes 1,000 calls, so `--only calls --seed N --calls 1000` repeats a failure. For energy it is
 * `--only energy --seed N --scenes 1`, and for rooms `--only rooms --seed N --rooms 1`. `--trace` adds a line for each step.
 */

import assert from 'node:assert';
import { parseArgs } from 'node:util';
import { box, PhysicsError, saveWorld, sphere, World } from 'ballast-physics';
import { validateSimulation } from '../../src/dynamics/validate';
import { fuzzSaves } from '../save/fuzz';
import { createBusyWorld } from '../save/support';
import { playEnergyScene } from '../support/energy';
import { playLinkage } from '../support/linkages';
import { playRoom, ROOM_STEPS, tallyFailures } from '../support/rooms';
import { churn } from './churn';
import { play } from './model/play';

const CALLS_PER_SEED = 1000;

/** Bytes by which the JavaScript heap may differ after the churn: what the compiler and the collector keep. */
const HEAP_ALLOWANCE = 4e6;

const ENERGY_STEPS = 360;

const LONG = { seed: 0, calls: 1e6, saves: 1e4, scenes: 3000, rooms: 2600, linkages: 3000, steps: 1e6 };
const SHORT = { seed: 0, calls: 4000, saves: 100, scenes: 50, rooms: 60, linkages: 40, steps: 5000 };
const PARTS = ['calls', 'saves', 'energy', 'rooms', 'linkages', 'churn', 'limits'];

const [text, flag] = [{ type: 'string' }, { type: 'boolean' }] as const;
const { values } = parseArgs({
  options: {
    short: flag,
    trace: flag,
    only: text,
    seed: text,
    calls: text,
    saves: text,
    scenes: text,
    rooms: text,
    linkages: text,
    steps: text,
  },
});
const [firstSeed, calls, saves, scenes, rooms, linkages, steps] = Object.entries(values.short ? SHORT : LONG).map(
  ([name, initial]) => {
    const count = Number(values[name] ?? initial);
    assert(Number.isInteger(count) && count >= 0, `--${name} takes a whole number`);
    return count;
  },
);
assert(PARTS.includes(values.only ?? PARTS[0]), `--only takes one of ${PARTS.join(', ')}`);
const wants = (part) => (values.only ? part === values.only : !(values.short && part === 'limits'));

function check(name, run) {
  try {
    const result = run();
    if (result) console.log(`ok  ${name}: ${result}`);
  } catch (error) {
    console.log(`FAILED  ${name}: ${error.message}\n${error.stack.slice(error.stack.indexOf('\n    at ') + 1)}`);
    process.exitCode = 1;
  }
}

function measureHeap() {
  globalThis.gc();
  return process.memoryUsage().heapUsed;
}

function checkChurn() {
  const step = churn();
  for (let i = 0; i < 20_000; i++) step();
  const [before, heapBefore] = [step(), measureHeap()];
  for (let i = 0; i < steps; i++) step();
  const [after, heapAfter] = [step(), measureHeap()];
  assert.equal(after.bytes, before.bytes);
  assert(heapAfter - heapBefore < HEAP_ALLOWANCE, `the heap grew by ${heapAfter - heapBefore} bytes`);
  return `the world kept to ${after.bytes} bytes, and the heap changed by ${heapAfter - heapBefore}`;
}

function checkEnergy() {
  const failures = [];
  let most = 0;
  for (let seed = firstSeed; seed < firstSeed + scenes; seed++) {
    const { excess, report } = playEnergyScene(seed, ENERGY_STEPS, values.trace ? console.log : undefined);
    if (excess <= 1) most = Math.max(most, excess);
    else failures.push(report);
  }
  const replay = 'Repeat one with: npm run soak -- --only energy --scenes 1 --trace --seed N';
  assert(failures.length === 0, [`${failures.length} of ${scenes} gained energy`, ...failures, replay].join('\n  '));
  return `none of ${scenes} gained more than ${Math.round(100 * most)}% of its allowance`;
}

function checkRooms() {
  const trace = values.trace ? console.log : undefined;
  const results = Array.from({ length: rooms }, (_, i) => playRoom(firstSeed + i, ROOM_STEPS, trace));
  const failures = results.flatMap(({ failure }) => failure ?? []);
  const replay = 'Repeat one with: npm run soak -- --only rooms --rooms 1 --trace --seed N';
  const lines = [`${failures.length} of ${rooms} failed`, ...failures, ...tallyFailures(results), replay];
  assert(failures.length === 0, lines.join('\n  '));
  return `all ${rooms} held, over ${results.reduce((sum, { bodySteps }) => sum + bodySteps, 0)} body-steps`;
}

function checkLinkages() {
  const trace = values.trace ? console.log : undefined;
  const failures = Array.from({ length: linkages }, (_, i) => playLinkage(firstSeed + i, trace)).flat();
  const replay = 'Repeat one with: npm run soak -- --only linkages --linkages 1 --trace --seed N';
  assert(failures.length === 0, [`${failures.length} faults in ${linkages}`, ...failures, replay].join('\n  '));
  return `all ${linkages} held together, gained no energy and slept`;
}

function checkCrowd() {
  const world = new World();
  const shape = box({ size: [0.5, 0.5, 0.5] });
  world.createBody({ type: 'static', shape: box({ size: [400, 2, 400] }), position: [0, -1, 0] });
  const bodies = Array.from({ length: 1000 }, () => world.createBody({ shape, position: [0, 1, 0] }));
  for (let i = 0; i < 600; i++) world.step();
  validateSimulation(world.context.simulation);
  const depth = world.getCollisions().reduce((most, each) => Math.max(most, -each.getContact(0).separation), 0);
  assert(depth < 0.05 && bodies.every((body) => body.enabled && body.getPosition()[1] > 0.2));
  world.dispose();
  return `the deepest overlap after 10 s is ${(1000 * depth).toFixed(1)} mm`;
}

/** A solid block of cubes, which fits into a world's memory if it has about 100,000. */
function checkBlock(side, fits) {
  const world = new World();
  const shape = box({ size: [1, 1, 1] });
  for (let i = 0; i < side * side * 40; i++) {
    world.createBody({ shape, position: [i % side, Math.floor(i / side / side), Math.floor(i / side) % side] });
  }
  const step = () => world.step();
  for (let i = 0; i < 2; i++) fits ? step() : assert.throws(step, { code: 'limit', message: /step was taken/ });
  validateSimulation(world.context.simulation);
  const { contacts, manifolds } = world.context.simulation;
  const held = `${world.bodies.length} cubes have ${contacts.liveCount} contacts and ${manifolds.liveCount} manifolds`;
  for (const body of world.bodies.slice(1000)) body.remove();
  step();
  world.dispose();
  return held;
}

function checkBodyLimit() {
  const world = new World();
  const shape = sphere({ radius: 0.25 });
  let made = 0;
  assert.throws(
    () => {
      for (; ; made++) world.createBody({ shape, position: [made % 1000, 0, Math.floor(made / 1000)] });
    },
    (error) => error instanceof PhysicsError && error.code === 'limit',
  );
  world.step();
  assert.equal(world.bodies.length, made);
  world.bodies[0].remove();
  world.createBody({ shape });
  world.dispose();
  return `refused after ${made}, and the world steps on`;
}

for (let done = 0, seed = firstSeed; wants('calls') && done < calls; seed++) {
  done += CALLS_PER_SEED;
  const isMilestone = done % 100_000 === 0 || done >= calls;
  check('random calls', () => play(seed, CALLS_PER_SEED) && isMilestone && `${done} made`);
}
if (wants('saves') && saves > 0)
  check('damaged saves', () => JSON.stringify(fuzzSaves(saveWorld(createBusyWorld()), firstSeed, saves)));
if (wants('energy') && scenes > 0) check('scenes without motors', checkEnergy);
if (wants('rooms') && rooms > 0) check('closed rooms', checkRooms);
if (wants('linkages') && linkages > 0) check('trees and loops of joints', checkLinkages);
if (wants('churn') && steps > 0) check(`${steps} steps of making and removing`, checkChurn);
if (wants('limits') && steps > 0) {
  check('1,000 cubes at one point', checkCrowd);
  check('a block that fits', () => checkBlock(50, true));
  check('a block that does not', () => checkBlock(100, false));
  check('the limit on bodies', checkBodyLimit);
}
