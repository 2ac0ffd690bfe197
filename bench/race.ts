/**
 * Times engines against each other on one scene. A machine's speed drifts by 2× from minute to minute, so the engines
 * take turns in short blocks of the same frames, and
 * the drift falls on all alike. They are judged by their total time from the first frame of action, and by their slowest
 * block, since a game's budget is set by its worst frames.
 */

import { mean } from '../examples/scenes/benchmarks/blueprint';
import { Contender, type Entrant } from './contender';
import { PageContender } from './page-contender';
import { median } from './statistics';
import type { Setup } from './timing';

export const BLOCK_FRAMES = 10;

export interface Timing {
  /** Milliseconds a frame: the total over the number of frames, and the same for the slowest block. */
  mean: number;
  slowest: number;
  /** This engine's total time, and its slowest block, over the first entrant's. */
  ratio?: { total: number; slowest: number };
  sanity: string;
  /** Mean milliseconds by phase, from a second run. */
  phases?: Record<string, number>;
}

/** An entrant has a timing, or an error, or neither if it lacks a feature that the scene needs. */
export interface Result {
  label: string;
  timing?: Timing;
  error?: string;
}

interface Lane {
  contender: Pick<Contender, 'entrant' | 'call' | 'close'>;
  result: Result;
  running: boolean;
  /** For each block, its mean milliseconds a frame in each round. */
  blocks: number[][];
}

export interface Schedule {
  frames: number;
  /** How many times the scene is played. A block's time is its median over the rounds. */
  rounds: number;
  /** The entrants that play once more, to measure their phases. */
  profiled: Entrant[];
}

export async function race(
  entrants: Entrant[],
  setup: Setup,
  { frames, rounds, profiled }: Schedule,
): Promise<Result[]> {
  const blockCount = Math.ceil(frames / BLOCK_FRAMES);
  const lanes: Lane[] = entrants.map((entrant) => ({
    contender: setup.inBrowser ? new PageContender(entrant) : new Contender(entrant),
    result: { label: entrant.label },
    running: true,
    blocks: Array.from({ length: blockCount }, () => []),
  }));
  await inTurn(lanes, async (lane) => {
    await lane.contender.call('load', lane.contender.entrant.source);
    lane.running = await lane.contender.call('prepare', setup);
  });

  for (let round = 0; round < rounds; round++) {
    await inTurn(lanes, ({ contender }) => contender.call('restart'));
    for (let block = 0; block < blockCount; block++) {
      // Nobody always goes first.
      const first = (round + block) % lanes.length;
      await inTurn([...lanes.slice(first), ...lanes.slice(0, first)], async ({ contender, blocks }) => {
        blocks[block].push(await contender.call('run', BLOCK_FRAMES));
      });
    }
  }

  const baseline = lanes[0].running ? summarise(lanes[0].blocks) : undefined;
  await inTurn(lanes, async ({ contender, result, blocks }) => {
    const times = summarise(blocks);
    const ratio = baseline && { total: times.mean / baseline.mean, slowest: times.slowest / baseline.slowest };
    result.timing = { ...times, ratio, sanity: await contender.call('sanity') };
    if (!profiled.includes(contender.entrant)) return;
    result.timing.phases = await contender.call('profile', blockCount * BLOCK_FRAMES);
  });
  await Promise.all(lanes.map(({ contender }) => contender.close()));
  return lanes.map(({ result }) => result);
}

/** Runs `task` on one lane at a time. An engine that fails drops out, and the others go on. */
async function inTurn(lanes: Lane[], task: (lane: Lane) => Promise<unknown>): Promise<void> {
  for (const lane of lanes.filter(({ running }) => running)) {
    await task(lane).catch((error: Error) => {
      lane.running = false;
      lane.result.error = error.message;
    });
  }
}

function summarise(blocks: number[][]): Pick<Timing, 'mean' | 'slowest'> {
  const times = blocks.map(median);
  return { mean: mean(times), slowest: Math.max(...times) };
}
