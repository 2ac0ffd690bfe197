import { defineRecord, int, ints, link, vector } from '../../memory/record';

/** The broadphase keeps a tree for each of these. They are bits, so that a search can name several. */
export enum Tree {
  Static = 1,
  Moving = 2,
  Trigger = 4,
}

/** What the broadphase knows of a collider. A proxy has the same slot as its collider. */
export const ProxyRecord = defineRecord('proxy', {
  /** The fat bounds: the collider's own, with room to move. In world space, rounded outward. */
  low: vector,
  high: vector,
  /** The collider's id, which ties the record to it in the hash. */
  id: int,
  /** The `Tree` that holds the proxy, or 0 if none does. */
  tree: int,
  /** Proxies with the same owner never pair. */
  owner: link,
  /** 1 if the next search for pairs must look at this proxy. */
  moved: int,
  /** Far from the origin, how much of `low` and of `high` is only rounding. See trim.ts. */
  trims: ints(2),
});
