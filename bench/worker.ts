/**
 * The process that runs one engine on one scene. Each engine has a process to itself, so that none pays for another's
 * garbage, nor for the slowdown of all typed arrays that follows when any WebAssembly memory in a process grows.
 */

import { type Plan, staticBody } from '../examples/scenes/benchmarks/blueprint';
import { Hills } from '../examples/scenes/benchmarks/terrain';
import { LacksFeature } from './accuracy/trial';
import { trials } from './accuracy/trials';
import type { Simulation } from './engines/engine';
import { processorTime } from './processor-time';
import { clocks, engine, type Setup, timing } from './timing';

clocks.cpu = processorTime;

const commands = {
  ...timing,

  /** Runs one test of the accuracy table, and returns its cell. */
  tryAccuracy(name: string): string {
    try {
      return trials[name].run(engine);
    } catch (error) {
      if (error instanceof LacksFeature) return '–';
      throw error;
    }
  },

  /** Builds a mesh and casts one ray at it, so that no engine can put the work off. Memory is the process's. */
  async buildMesh(triangles: number, clock: Setup['clock']) {
    const planHills = (cells: number): Plan => ({
      bodies: [staticBody(new Hills(cells).mesh())],
      casts: { rays: [{ origin: [0.3, 20, 0.4], direction: [0, -1, 0] }], length: 50 },
      camera: { position: [0, 0, 0], target: [0, 0, 0] },
      sanity: ({ rayDistances }) => `a ray hits at ${rayDistances[0].toFixed(3)} m`,
    });
    const start = (plan: Plan) => {
      const simulation = engine(plan) as Simulation;
      // Some engines see a new body only after a step, and rays are cast before it.
      for (let frame = 0; frame < 2; frame++) simulation.frame();
      return simulation;
    };
    // An engine's fixed costs are paid here, on a tiny mesh.
    start(planHills(2)).dispose();

    const cells = Math.ceil(Math.sqrt(triangles / 2));
    const plan = planHills(cells);
    const memoryBefore = await settledMemory();
    const timeBefore = clocks[clock]();
    const simulation = start(plan);
    const milliseconds = clocks[clock]() - timeBefore;
    const peakBytes = process.resourceUsage().maxRSS * 1024 - memoryBefore;
    const keptBytes = (await settledMemory()) - memoryBefore;
    const sanity = plan.sanity({ ...simulation.readings, steps: 2, asleep: 0 });
    return { triangles: 2 * cells * cells, milliseconds, peakBytes, keptBytes, sanity };
  },
};

/** Resident bytes once garbage is collected. Array buffers are freed a moment later, on another thread. */
async function settledMemory(): Promise<number> {
  for (let round = 0; round < 2; round++) {
    globalThis.gc?.();
    await new Promise((resolve) => setTimeout(resolve, 100));
  }
  return process.memoryUsage.rss();
}

export type Commands = typeof commands;

process.on('message', async ({ command, parameters }: { command: keyof Commands; parameters: unknown[] }) => {
  try {
    process.send?.({ result: await Reflect.apply(commands[command], undefined, parameters) });
  } catch (error) {
    process.send?.({ error: error instanceof Error ? error.stack : String(error) });
  }
});
// Jolt's idle thread pool would keep the process alive.
process.on('disconnect', () => process.exit());
