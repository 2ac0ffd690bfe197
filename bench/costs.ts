/**
 * npm run bench:costs [-- --no-build --only a,b]: what Ballast costs apart from a frame's time. It measures garbage,
 * how time grows with size, what idle bodies and hard islands add, creation, and memory. Times that are compared are
 * taken in turns.
 */

import { Session } from 'node:inspector/promises';
import { createRequire } from 'node:module';
import { parseArgs } from 'node:util';
import type { World } from 'ballast-physics';
import { benchmarks } from '../examples/scenes/benchmarks';
import type { Benchmark } from '../examples/scenes/benchmarks/blueprint';
import { type BallastPackage, buildBlueprint } from '../examples/scenes/benchmarks/build';
import { Random } from '../examples/scenes/random';
import { buildPackage } from '../scripts/project.js';
import { printTable } from './report';
import { median } from './statistics';

const { values } = parseArgs({ options: { 'no-build': { type: 'boolean' }, only: { type: 'string' } } });
if (!values['no-build']) buildPackage();
const ballast: BallastPackage = await import(new URL('../dist/index.js', import.meta.url).href);
/** These costs are those of a steady step, so a scene first runs until its bodies have landed. */
const SETTLING_STEPS = 60;
const cube = ballast.box({ size: [1, 1, 1] });

const find = (name: string) => benchmarks.find((each) => each.name === name) as Benchmark;
const percent = (ratio: number) => `${ratio >= 1 ? '+' : ''}${(100 * (ratio - 1)).toFixed(0)}%`;

/** Returns the milliseconds that the steps took. */
function run(world: World, steps: number): number {
  const start = performance.now();
  for (let i = 0; i < steps; i++) world.step();
  return performance.now() - start;
}

function build(name: string, scale = 1): World {
  const { world } = buildBlueprint(ballast, find(name).plan(scale, new Random(1)));
  run(world, SETTLING_STEPS);
  return world;
}

/** The median ratio of the second world's time to the first's, each over what `per` counts. */
function compare(worlds: World[], steps: number, per = (_: World) => 1): number {
  const ratios = Array.from({ length: steps / 10 }, () => {
    const [first, second] = worlds.map((world) => run(world, 10) / Math.max(1, per(world)));
    return second / first;
  });
  for (const world of worlds) world.dispose();
  return median(ratios);
}

const gridPoint = (i: number) => [50 + 2 * (i % 320), 0.5, 2 * Math.floor(i / 320)];

/** Bytes a step, by V8's sampling of the heap, once a whole run of the scene has warmed the code up. */
async function garbage(): Promise<string[][]> {
  const session = new Session();
  session.connect();
  const rows = [];
  for (const name of ['pyramid', 'drum', 'terrain', 'characters']) {
    const { frames } = find(name);
    run(build(name), 3 * frames);
    const world = build(name);
    const options = { includeObjectsCollectedByMajorGC: true, includeObjectsCollectedByMinorGC: true };
    await session.post('HeapProfiler.startSampling', { samplingInterval: 256, ...options });
    run(world, frames);
    const { head } = (await session.post('HeapProfiler.stopSampling')).profile;
    const total = (node: typeof head): number => node.children.reduce((sum, each) => sum + total(each), node.selfSize);
    rows.push([`garbage a step, ${name}`, `${(total(head) / frames / 1000).toFixed(1)} kB`]);
  }
  return rows;
}

const growth = () =>
  ['heap', 'drum', 'terrain'].map((name) => {
    const ratio = compare([build(name), build(name, 10)], find(name).frames, (world) => world.stats.touchingContacts);
    return [`time a touching pair with ten times the bodies, ${name}`, percent(ratio)];
  });

const idle = () =>
  (['dynamic', 'static'] as const).map((type) => {
    const worlds = [build('small'), build('small')];
    const crowded = worlds[1];
    crowded.createBody({ type: 'static', shape: ballast.box({ size: [700, 1, 700] }), position: [380, -0.5, 320] });
    for (let i = 0; i < 100_000; i++) crowded.createBody({ type, shape: cube, position: gridPoint(i) });
    for (const world of worlds) run(world, 1);
    for (const body of crowded.bodies.slice(-100_000)) body.sleep();
    const label = `100,000 ${type === 'static' ? type : 'sleeping'} bodies beside 100 awake`;
    return [label, percent(compare(worlds, 1000))];
  });

function hardIslands(): string[][] {
  const [pebbled, loaded] = [build('pyramid'), build('pyramid')];
  pebbled.createBody({ shape: ballast.box({ size: [0.05, 0.05, 0.05] }), mass: 0.1, position: [0, 44, 0] });
  for (const [i, mass] of [1, 1000].entries()) loaded.createBody({ shape: cube, mass, position: [0, 0.5 + i, 5] });
  return [
    ['a pebble on the pyramid', percent(compare([build('pyramid'), pebbled], 600))],
    ['a 1,000:1 pair beside the pyramid', percent(compare([build('pyramid'), loaded], 600))],
  ];
}

function creation(): string[][] {
  const times = Array.from({ length: 9 }, () => {
    const world = new ballast.World();
    const start = performance.now();
    for (let i = 0; i < 10_000; i++) world.createBody({ shape: cube, position: gridPoint(i) });
    const time = performance.now() - start;
    world.dispose();
    return time;
  });
  return [['creating 10,000 bodies: first time, median', `${times[0].toFixed(0)}, ${median(times).toFixed(0)} ms`]];
}

/** The bytes in use in a world's memory, without its spare room. */
function usedBytes(world: World): number {
  const { regions } = world.context.simulation.memory;
  return regions.reduce(
    (sum, { count, stride, role, capacity }) => sum + 4 * stride * (role === 'scratch' ? capacity : count),
    0,
  );
}

function memory(): string[][] {
  // This build has not had the names of its internals shortened.
  const { World, box, plane }: BallastPackage = createRequire(import.meta.url)('../dist/index.cjs');
  const shape = box({ size: [1, 1, 1] });
  const count = 50_000;
  const heapUsed = () => {
    globalThis.gc?.();
    return process.memoryUsage().heapUsed;
  };
  const world = new World({ gravity: [0, 0, 0] });
  const heapBefore = heapUsed();
  for (let i = 0; i < count; i++) world.createBody({ shape, position: gridPoint(i) });
  run(world, 1);
  const [handles, bodies] = [heapUsed() - heapBefore, usedBytes(world)];
  world.createBody({ type: 'static', shape: plane() });
  run(world, 1);
  return [
    [
      'an awake body with one collider, in the world + in JavaScript',
      `${(bodies / count).toFixed(0)} + ${(handles / count).toFixed(0)} bytes`,
    ],
    ['a touching contact', `${((usedBytes(world) - bodies) / count).toFixed(0)} bytes`],
  ];
}

// Creation goes first, while the code is still cold.
const measures = { creation, memory, garbage, idle, hardIslands, growth };
const names = values.only?.split(',') ?? Object.keys(measures);
const unknown = names.find((name) => !(name in measures));
if (unknown) throw new Error(`--only: "${unknown}" is not one of ${Object.keys(measures).join(', ')}`);
for (const name of names) printTable(await measures[name as keyof typeof measures]());
