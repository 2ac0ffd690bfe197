/**
 * Some of a user's functions are called from the middle of a step or a move: a character's filter, `modifyContacts` and a
 * water's surface. All worlds share the scratch objects of those algorithms, so meanwhile none may start another.
 */

import { PhysicsError } from '../input/error';

/** What is running, as an error names it. Put the old value back afterwards. */
export const interruption: { callback: string | null } = { callback: null };

/** Throws inside such a function. `rule` starts the message: 'No world can be stepped'. */
export function checkUninterrupted(rule: string): void {
  if (interruption.callback === null) return;
  throw new PhysicsError('locked', `${rule} inside ${interruption.callback}. Do it once the call has returned.`);
}
