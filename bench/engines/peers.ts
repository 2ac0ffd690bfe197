import type { Engine } from './engine';

/** The other engines, each loaded only by the process that measures it. */
export const peers: Record<string, () => Promise<{ load(): Promise<Engine> }>> = {
  rapier: () => import('./rapier'),
  jolt: () => import('./jolt'),
  havok: () => import('./havok'),
  crashcat: () => import('./crashcat'),
  'rapier-multibody': () => import('./rapier-multibody'),
};

/** Those that race unless others are named. Multibodies can build few of the timed scenes. */
export const RACING_PEERS = Object.keys(peers).filter((name) => name !== 'rapier-multibody');
