/**
 * Working space that all worlds share. It is kept from step to step, so that a steady step allocates nothing, but not for
 * ever: whatever grows with its job leaves a function here that gives it up again. Those are called when a world is
 * disposed of, is collected, or has shrunk to a small part of what it was.
 */

const releases = new Set<() => void>();
let userCount = 0;
let isDue = false;

/** Has `release` called once, the next time that working space is given up. */
export function onScratchRelease(release: () => void): void {
  releases.add(release);
}

/** Gives all working space up: now, or as soon as no step is using it. */
export function releaseScratch(): void {
  isDue = userCount > 0;
  if (isDue) return;
  for (const release of releases) release();
  releases.clear();
}

/** Call it with 1 as a step begins, and with -1 as it ends. Its listeners may dispose of another world. */
export function countScratchUsers(change: number): void {
  userCount += change;
  if (isDue) releaseScratch();
}
