/**
 * The model test. Two worlds get the same random calls. The second is also queried, drawn, profiled, has its indexes
 * rearranged, and is now and then replaced by a saved copy of itself. They must agree in every hash, event and error.
 */

import assert from 'node:assert';
import { getDebugLines, loadWorld, PhysicsError, saveWorld } from 'ballast-physics';
import { validateSimulation } from '../../../src/dynamics/validate';
import { rearrangeIndexes } from '../../support/rearrange';
import { QUESTIONS } from './calls';
import { Dice, skipsEverySeventh, waves } from './dice';
import { Driver, objectsOf } from './driver';

function pester(twin, dice) {
  const { world, all } = twin;
  twin.isQuestioned = true;
  try {
    dice.pick(QUESTIONS)({ world, dice, any: (noun) => dice.pick(all(noun)) });
  } catch (error) {
    if (!(error instanceof PhysicsError)) throw error;
  }
  twin.isQuestioned = false;
  world.profiling = dice.chance();
  if (dice.chance(0.05)) rearrangeIndexes(world);
  if (dice.chance(0.02)) getDebugLines(world);
}

function load(world, options?) {
  const copy = loadWorld(saveWorld(world, options));
  for (const { id, filter, surface } of objectsOf(world)) {
    if (filter) copy.getById(id).set({ filter: skipsEverySeventh });
    if (surface) copy.getById(id).set({ surface: waves });
  }
  return copy;
}

/** Replaces the twin's world by a saved copy. A copy without the caches must be sound too, though it will drift. */
function reload(first, twin) {
  const old = twin.world;
  const rough = load(old, { caches: false });
  validateSimulation(rough.context.simulation);
  rough.step();
  validateSimulation(rough.context.simulation);
  rough.dispose();

  twin.takeOver(load(old));
  twin.audit();
  first.takeOver(first.world);
  old.dispose();
  const kept = new Set(objectsOf(first.world));
  first.isForgotten = (object) => !first.madeSinceSave.has(object) && !kept.has(object);
}

/**
 * Odd seeds also use absurd numbers. Every other even one is calm, and its speeds are checked. Returns how often each call
 * was made, refused and heard.
 */
export function play(seed: number, callCount: number, tally: Record<string, number> = {}) {
  const wildness = seed % 2 === 1 ? 0.02 : 0;
  const [first, twin] = [true, false].map(
    (isChecked) => new Driver(new Dice(seed, wildness, seed % 4 === 2), isChecked),
  );
  const dice = new Dice(~seed, wildness);
  let hash: string | undefined;
  for (let i = 0; i < callCount; i++) {
    try {
      first.log = [];
      twin.log = [];
      first.call(hash);
      twin.call();
      if (dice.chance(0.2)) pester(twin, dice);
      if (dice.chance(0.01)) reload(first, twin);
      assert.deepEqual(twin.log, first.log);
      hash = first.world.hash();
      assert.equal(twin.world.hash(), hash, 'the two worlds must stay in step');
      for (const [name] of first.log.map((line) => line.split(' '))) tally[name] = (tally[name] ?? 0) + 1;
    } catch (error) {
      error.message = `Seed ${seed}, call ${i} (${first.log[0]}): ${error.message}`;
      throw Object.assign(error, { worlds: [first.world, twin.world], log: first.log });
    }
  }
  first.world.dispose();
  twin.world.dispose();
  return tally;
}
