/** The hits that sweeps have found and that have yet to happen, in a binary heap with the soonest on top. */

import { Impact } from '../../collision/casts/time-of-impact';
import { IntList } from '../../math/int-list';
import type { Path } from './path';

/** Two colliders' paths meet. Its normal points from A to B, as a contact's does. */
export class Hit extends Impact {
  a = 0;
  b = 0;
  idA = 0;
  idB = 0;
  declare pathA: Path;
  declare pathB: Path;
  /** As a fraction of the whole step. */
  time = 0.5;
  /** The sum of the paths' versions when it was found. */
  version = 0;
  /** The next hit in each path's list, or -1. */
  nextOfA = -1;
  nextOfB = -1;

  constructor(readonly index: number) {
    super();
  }

  /** Whether neither path has changed since it was found. */
  get isCurrent(): boolean {
    return this.version === this.pathA.version + this.pathB.version;
  }
}

export class Hits {
  readonly items: Hit[] = [];
  private count = 0;
  private readonly heap = new IntList();

  /** Ids break a tie, so the order does not depend on that in which hits were found. */
  readonly isSooner = (a: number, b: number): boolean => {
    const first = this.items[a];
    const second = this.items[b];
    if (first.time !== second.time) return first.time < second.time;
    return (first.idB - second.idB || first.idA - second.idA || first.version - second.version) < 0;
  };

  clear(): void {
    this.count = this.heap.count = 0;
  }

  /** The hit to fill in, which `keep` then adds. */
  get draft(): Hit {
    if (this.count === this.items.length) this.items.push(new Hit(this.count));
    return this.items[this.count];
  }

  keep(): void {
    const hit = this.items[this.count++];
    const { pathA, pathB, index } = hit;
    hit.version = pathA.version + pathB.version;
    hit.nextOfA = pathA.firstHit;
    hit.nextOfB = pathB.firstHit;
    pathA.firstHit = pathB.firstHit = index;
    this.heap.push(index);
    const { items } = this.heap;
    let at = this.heap.count - 1;
    for (; at > 0 && this.isSooner(index, items[(at - 1) >> 1]); at = (at - 1) >> 1) items[at] = items[(at - 1) >> 1];
    items[at] = index;
  }

  takeSoonest(): Hit | null {
    if (this.heap.count === 0) return null;
    const soonest = this.heap.items[0];
    const last = this.heap.pop();
    const { items, count } = this.heap;
    let at = 0;
    for (let child = 1; child < count; at = child, child = 2 * at + 1) {
      if (child + 1 < count && this.isSooner(items[child + 1], items[child])) child++;
      if (!this.isSooner(items[child], last)) break;
      items[at] = items[child];
    }
    items[at] = last;
    return this.items[soonest];
  }
}
