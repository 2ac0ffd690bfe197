/**
 * Names a function's locals by small numbers that repeat wherever the same sums are done. Runs at build time only.
 *
 * The locals stand in a queue: first those whose values will be read again, and then the free ones, each part with the last
 * used in front. A read gives its local's place, and says whether that is now free. A write counts from the first free one,
 * which is nearly always the one that reuse-locals.ts chose. Each function's first write lines the locals up afresh.
 */

export const LOCALS = 256;

export interface Access {
  /** The function that makes it. */
  owner: number;
  local: number;
  isRead: boolean;
}

/** Returns the numbers for the reads, and those for the writes. */
export function placeInQueue(accesses: Access[]): number[][] {
  const isReadNext = new Map<number, boolean>();
  const frees = accesses.map(() => false);
  for (let i = accesses.length - 1; i >= 0; i--) {
    const { local, isRead } = accesses[i];
    frees[i] = isRead && !isReadNext.get(local);
    isReadNext.set(local, isRead);
  }
  const lineUp = (first: number) => Array.from({ length: LOCALS }, (_, i) => (first + i) % LOCALS);
  let queue = lineUp(0);
  let lastOwner = -1;
  const [reads, writes]: number[][] = [[], []];
  let liveCount = 0;
  for (const [i, { owner, local, isRead }] of accesses.entries()) {
    const restarts = !isRead && owner !== lastOwner;
    if (restarts) [queue, liveCount, lastOwner] = [lineUp(local), 0, owner];
    const place = queue.indexOf(local);
    if (isRead) reads.push(2 * place + +frees[i]);
    else writes.push(restarts ? LOCALS + local : (place - liveCount + LOCALS) % LOCALS);
    queue.splice(place, 1);
    if (place < liveCount) liveCount--;
    queue.splice(frees[i] ? liveCount : 0, 0, local);
    if (!frees[i]) liveCount++;
  }
  return [reads, writes];
}
