/** Times one engine on one scene. It runs wherever that engine does: in a Node process, or in a browser's page. */

import { benchmarks } from '../examples/scenes/benchmarks';
import type { Benchmark, Plan } from '../examples/scenes/benchmarks/blueprint';
import { Random } from '../examples/scenes/random';
import * as ballast from './engines/ballast';
import type { Engine, Simulation } from './engines/engine';
import { peers } from './engines/peers';

/** Milliseconds for which a throwaway copy of the scene runs first, so that JavaScript and WebAssembly are optimised. */
const REHEARSAL_TIME = 1500;

export const clocks = {
  wall: () => performance.now(),
  cpu() {
    const { user, system } = process.cpuUsage();
    return (user + system) / 1000;
  },
};

export interface Setup {
  scene: string;
  scale: number;
  seed: number;
  clock: keyof typeof clocks;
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
    blueprint = benchmark.plan(scale, new Random(seed));
    now = clocks[clock];
    const rehearsal = engine(blueprint);
    if (!rehearsal) return false;
    simulation = rehearsal;
    // A quick scene is played again, or only its last state, at rest, would be rehearsed.
    for (const start = now(); now() - start < REHEARSAL_TIME; timing.run(1))
      if (steps >= warmUp() + benchmark.frames) timing.restart();
    return true;
  },

  /** Builds the scene anew, and runs it up to its first frame of action. */
  restart(): void {
    simulation.dispose();
    simulation = engine(blueprint) as Simulation;
    steps = 0;
    timing.run(warmUp());
  },

  /** Returns the milliseconds that each frame took. */
  run(frames: number): number[] {
    steps += frames;
    return Array.from({ length: frames }, () => {
      const start = now();
      simulation.frame();
      return now() - start;
    });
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
