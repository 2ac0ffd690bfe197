import type { Simulation } from '../simulation';

/** Does nothing: `updateContacts` removes internal edges as it goes. */
export function dropInnerEdges(_simulation: Simulation): void {}
