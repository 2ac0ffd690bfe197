import { PHASES } from '../dynamics/step';
import type { WorldContext } from './context';
import { countTouching } from './events/collisions';

/** What a world holds, and where its last step spent its time. */
export interface WorldStats {
  readonly bodies: number;
  readonly awakeBodies: number;
  readonly colliders: number;
  /** Pairs of colliders that are near each other. */
  readonly contacts: number;
  readonly touchingContacts: number;
  readonly joints: number;
  /** Sets of bodies that sleep and wake together. */
  readonly islands: number;
  /** The memory that the world has filled or keeps in reserve. A call that would take it past 2 GiB is refused. */
  readonly memoryBytes: number;
  /** Milliseconds in each phase of the last step. It is empty unless `world.profiling` is on. */
  readonly phases: Readonly<Record<string, number>>;
}

export function getStats(context: WorldContext, times: Float64Array | null): WorldStats {
  const { simulation } = context;
  return {
    bodies: simulation.bodies.liveCount,
    awakeBodies: simulation.awakeBodies.count,
    colliders: simulation.colliders.liveCount,
    contacts: simulation.contacts.liveCount,
    touchingContacts: countTouching(context),
    joints: simulation.constraints.liveCount,
    islands: simulation.islands.liveCount,
    memoryBytes: simulation.memory.claimedBytes,
    phases: times ? Object.fromEntries(PHASES.map((phase, i) => [phase, times[i]])) : {},
  };
}
