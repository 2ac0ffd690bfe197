/** Prints the speed table. */

import { writeFileSync } from 'node:fs';
import { cpus } from 'node:os';
import { benchmarks } from '../examples/scenes/benchmarks';
import { drawChart } from './chart';
import { CommandLine, ENGINE_USAGE, runCommand } from './command-line';
import { RACING_PEERS } from './engines/peers';
import { compareMeshBuilds } from './mesh';
import { type Result, race } from './race';
import { printScene, printSummary } from './report';

const SCENES = benchmarks.map(({ name }) => name);
const MESH_TRIANGLES = 1_000_000;

const USAGE = `npm run bench -- [options]

  --scenes a,b     ${SCENES.join(', ')} (default: all of these),
                   and mesh, which times the building of a million triangles
  --scale N        multiplies the number of bodies (default 1)
  --frames N       frames to time (default: the scene's own, 300 for most)
  --rounds N       plays each scene N times and takes each block's median: steadier (default 1)
  --seed N         default 1
  --clock cpu      count processor time, not wall time: steadier on a busy machine
  --cpu-prof DIR   write a V8 profile of Ballast's process for each scene
  --chart FILE     draw the ratios as an SVG
  --browser        run in headless Chromium, by the wall clock
  --no-phases      skip the second run that measures Ballast's phases
${ENGINE_USAGE}`;

function readOptions() {
  const line = new CommandLine(
    ['scenes', 'scale', 'frames', 'rounds', 'seed', 'clock', 'cpu-prof', 'chart'],
    ['no-phases', 'browser'],
  );
  const builds = line.builds();
  const inBrowser = line.has('browser');
  const nodeOnly = ['clock', 'cpu-prof', 'against'].find((option) => line.has(option));
  if (inBrowser && nodeOnly) throw new Error(`--${nodeOnly} does not work with --browser`);
  if (line.has('cpu-prof')) builds[0].nodeFlags = ['--cpu-prof', `--cpu-prof-dir=${line.path('cpu-prof')}`];
  return {
    line,
    inBrowser,
    chart: line.path('chart'),
    scenes: line.list('scenes', inBrowser ? SCENES : [...SCENES, 'mesh'], SCENES),
    entrants: [...builds, ...line.peers(RACING_PEERS)],
    profiled: line.has('no-phases') ? [] : builds,
    frames: line.positive('frames'),
    rounds: Math.ceil(line.positive('rounds') ?? 1),
    scale: line.positive('scale') ?? 1,
    seed: line.positive('seed') ?? 1,
    clock: line.list('clock', ['wall', 'cpu'] as const)[0],
  };
}

await runCommand(
  USAGE,
  readOptions,
  async ({ scenes, entrants, profiled, frames, rounds, scale, seed, clock, inBrowser, chart }) => {
    const host = inBrowser ? 'Chromium' : `Node ${process.version}`;
    console.log(`${cpus()[0]?.model ?? 'Unknown processor'}, ${host}, scale ${scale}, ${clock} clock`);
    const results = new Map<string, Result[]>();
    for (const benchmark of benchmarks.filter(({ name }) => scenes.includes(name))) {
      const scene = benchmark.name;
      console.log(`\n${scene}: ${benchmark.description}`);
      const ranking = await race(
        entrants,
        { scene, scale, seed, clock, inBrowser },
        { frames: frames ?? benchmark.frames, rounds, profiled },
      );
      printScene(ranking);
      results.set(scene, ranking);
      if (ranking.some(({ error }) => error)) process.exitCode = 1;
    }
    if (scenes.includes('mesh')) {
      console.log('\nmesh: Building a triangle mesh, up to the first ray. Memory is resident memory, less the input.');
      if (!(await compareMeshBuilds(entrants, MESH_TRIANGLES * scale, clock))) process.exitCode = 1;
    }
    if (results.size > 1) printSummary(results);
    if (chart) writeFileSync(chart, drawChart(results));
  },
);
