import type { Layout } from './record';
import type { Allocator, Region } from './region';
import { Table } from './table';

function giveOwnBuffer(region: Region, capacity = 1): boolean {
  region.capacity = capacity;
  region.view(new ArrayBuffer(4 * capacity * region.stride));
  return true;
}

const OUTSIDE_ANY_WORLD: Allocator = {
  add: giveOwnBuffer,
  enlarge: giveOwnBuffer,
  tryEnlarging: giveOwnBuffer,
  demand: giveOwnBuffer,
};

/** The words of a record that `fill` has given its defaults. Copying them is far faster than filling each new record. */
export function makeBlank(layout: Layout, fill: (table: Table, slot: number) => void): Int32Array {
  const table = new Table(OUTSIDE_ANY_WORLD, layout, 'scratch');
  fill(table, 0);
  return table.i32;
}
