/**
 * npm run bench:growth [-- name …]: whether cost follows the job. Each job runs at its usual size and at ten times that,
 * and the processor time for a unit of its work is compared. It fails if any ratio passes 2.
 */

import { processorTime } from '../processor-time';
import { EDITS } from './edits';
import { createWorld, type Job } from './job';
import { READS } from './reads';
import { STEPS } from './steps';

const JOBS = { ...EDITS, ...STEPS, ...READS };
const FACTOR = 10;
const MAX_RATIO = 2;

/** The two sizes take turns, and the least time of each counts. The first round also warms the code up. */
const ROUNDS = 4;

/** Milliseconds. A run this long is not worth repeating. */
const LONG_RUN = 2000;

/** Microseconds for a unit of work. */
function measure(job: Job, size: number): number {
  const world = createWorld(job);
  const work = job.prepare(world, size);
  const start = processorTime();
  work();
  const time = processorTime() - start;
  world.dispose();
  return (1000 * time) / unitsOf(job, size);
}

const unitsOf = (job: Job, size: number) => job.units?.(size) ?? size;

const names = process.argv.length > 2 ? process.argv.slice(2) : Object.keys(JOBS);
const unknown = names.find((name) => !(name in JOBS));
if (unknown) throw new Error(`"${unknown}" is not one of ${Object.keys(JOBS).join(', ')}`);

const print = (name: string, ...cells: string[]) =>
  console.log(name.padEnd(32) + cells.map((cell) => cell.padStart(12)).join(''));

print('job', 'usual size', 'µs a unit', `at ${FACTOR}×`, 'ratio');
for (const name of names) {
  const job = JOBS[name];
  let [usual, large] = [Infinity, Infinity];
  for (let round = 0; round < ROUNDS; round++) {
    usual = Math.min(usual, measure(job, job.size));
    large = Math.min(large, measure(job, FACTOR * job.size));
    if ((large * unitsOf(job, FACTOR * job.size)) / 1000 > LONG_RUN) break;
  }
  const isTooHigh = large > MAX_RATIO * usual;
  print(
    name,
    `${job.size}`,
    usual.toFixed(2),
    large.toFixed(2),
    `${isTooHigh ? 'FAILED ' : ''}${(large / usual).toFixed(2)}`,
  );
  if (isTooHigh) process.exitCode = 1;
}
