import { Tree } from '../collision/broadphase/proxy';
import { ColliderFlag, ColliderRecord, isHollow } from '../dynamics/bodies/collider-record';
import type { Simulation } from '../dynamics/simulation';
import { IntList } from '../math/int-list';

const ALL_LAYERS = -1;

/** The last word on a collider. It may run other searches, but must not edit the world. */
export interface ColliderTest {
  accepts(collider: number): boolean;
}

/** Which colliders a search may find. It never finds one that is disabled, not queryable or a hollow. */
export class QueryFilter {
  /** One bit for each layer. */
  layerMask = ALL_LAYERS;
  triggers = false;
  /** Slots. */
  readonly excludedBodies = new IntList();
  readonly excludedColliders = new IntList();
  /** Asked only about colliders that pass everything else, and before their shapes are tested. */
  test: ColliderTest | null = null;

  constructor(readonly simulation: Simulation) {}

  reset(): this {
    this.layerMask = ALL_LAYERS;
    this.triggers = false;
    this.excludedBodies.clear();
    this.excludedColliders.clear();
    this.test = null;
    return this;
  }

  /** The broadphase trees to search. */
  get trees(): number {
    return Tree.Static | Tree.Moving | (this.triggers ? Tree.Trigger : 0);
  }

  /** For a collider that was found in one of `trees`. */
  accepts(collider: number): boolean {
    const { i32 } = this.simulation.colliders;
    const record = collider * ColliderRecord.size;
    return (
      (i32[record + ColliderRecord.flags] & ColliderFlag.Queryable) !== 0 &&
      !(this.triggers && isHollow(this.simulation.colliders, collider)) &&
      (this.layerMask & (1 << i32[record + ColliderRecord.layer])) !== 0 &&
      !includes(this.excludedBodies, i32[record + ColliderRecord.body]) &&
      !includes(this.excludedColliders, collider) &&
      (this.test === null || this.test.accepts(collider))
    );
  }
}

function includes(list: IntList, slot: number): boolean {
  for (let i = 0; i < list.count; i++) if (list.items[i] === slot) return true;
  return false;
}
