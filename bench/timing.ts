/** Times one engine on one scene. It runs wherever that engine does: in a Node process, or in a browser's page. */

import { benchmarks } from '../examples/scenes/benchmarks';
import type { Benchmark, Plan } from '../examples/scenes/benchmarks/blueprint';
import { Random } from '../examples/scenes/random';
import * as ballast from './engines/ballast';
import type { Engine, Simulation } from './engines/engine';
import { peers } from './engines/peers';

/**
 * Throwaway copies of the scene run first, so that JavaScript and WebAssembly are optimised. A small one gets through
 * the whole of the action even where a frame is slow, and one of full size lets the engine's memory grow.
 */
const REHEARSALS = [
  { size: 0.2, milliseconds: 1000 },
  { size: 1, milliseconds: 500 },
];

/** Each gives milliseconds. Where there is a count of processor time, the host adds `cpu`. */
export const clocks: Record<string, () => number> = { wall: () => performance.now() };

export interface Setup {
  scene: string;
  scale: number;
  seed: number;
  clock: 'wall' | 'cpu';
  inBrowser?: boolean;
}

export let engine: Engine;
let benchmark: Benchmark;
let blueprint: Plan;
let simulation: Simulation;
let steps = 0;
let now = clocks.wall;

const warmUp = () => benchmark.warmUp ?? 1;

export const timing = {
  /** `source` is the name of a peer, or the URL of a build of Ballast. */
  async load(source: string): Promise<void> {
    engine = await (source in peers ? (await peers[source]()).load() : ballast.load(source));
  },

  /** Builds the scene and rehearses it. Returns false if the engine lacks a feature that it needs. */
  prepare({ scene, scale, seed, clock }: Setup): boolean {
    benchmark = benchmarks.find(({ name }) => name === scene) as Benchmark;
    now = clocks[clock];
    for (const { size, milliseconds } of REHEARSALS) {
      blueprint = benchmark.plan(size * scale, new Random(seed));
      if (!timing.restart()) return false;
      // A quick scene is played again, or only its last state, at rest, would be rehearsed.
      for (const start = now(); now() - start < milliseconds; timing.run(1))
        if (steps >= warmUp() + benchmark.frames) timing.restart();
    }
    return true;
  },

  /** Builds the scene anew, and runs it up to its first frame of action. Returns whether the engine can. */
  restart(): boolean {
    simulation?.dispose();
    simulation = engine(blueprint) as Simulation;
    if (!simulation) return false;
    steps = 0;
    timing.run(warmUp());
    return true;
  },

  /** Returns the mean milliseconds of a frame. */
  run(frames: number): number {
    steps += frames;
    const start = now();
    for (let frame = 0; frame < frames; frame++) simulation.frame();
    return (now() - start) / frames;
  },

  sanity(): string {
    return blueprint.sanity({ ...simulation.readings, steps, asleep: simulation.countAsleep() });
  },

  /** Replays the timed frames with profiling on, and returns the mean milliseconds of each phase. */
  profile(frames: number): Record<string, number> {
    timing.restart();
    const readPhases = simulation.profile?.();
    const means: Record<string, number> = {};
    for (let frame = 0; readPhases && frame < frames; frame++) {
      simulation.frame();
      for (const [phase, time] of Object.entries(readPhases())) means[phase] = (means[phase] ?? 0) + time / frames;
    }
    return means;
  },
};
