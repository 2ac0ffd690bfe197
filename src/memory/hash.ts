/**
 * A 64-bit digest of the state tables that does not depend on which slot holds which record.
 *
 * Each record is hashed by itself, without its links, and the results are added. A sum ignores order, and a record
 * holds its own id, so this tells states apart as well as hashing in id order would, with no sorting.
 */

import type { Memory } from './memory';
import { type FieldKind, type Layout, NONE } from './record';
import { Table } from './table';

/** One round of MurmurHash3's finaliser (Austin Appleby), which spreads every bit over the whole word. */
export function mix(value: number): number {
  const a = Math.imul(value ^ (value >>> 16), 0x85ebca6b);
  const b = Math.imul(a ^ (a >>> 13), 0xc2b2ae35);
  return b ^ (b >>> 16);
}

/** The bits of a NaN differ between hosts, so every NaN is hashed as this. */
const ANY_NAN = 0x7fc00000;

/** Odd multipliers with well-mixed bits, one for each half of the digest. */
const LOW_FACTOR = 0x9e3779b1 | 0;
const HIGH_FACTOR = 0x85ebca77 | 0;

/** What to hash in the records of one layout: the offset of every number, by its kind. */
interface Plan extends Record<Exclude<FieldKind, 'link'>, Int32Array> {
  seed: number;
  /** Room for one record's words. */
  words: Int32Array;
}

const plans = new WeakMap<Layout, Plan>();

function makePlan(layout: Layout): Plan {
  const { name, fields, offsets } = layout.declaration;
  const list = (kind: FieldKind, width: number) =>
    Int32Array.from(
      Object.entries(fields).flatMap(([key, field]) =>
        field.kind === kind ? Array.from({ length: field.count }, (_, i) => offsets[key] + width * i) : [],
      ),
    );
  const [int, float, double] = [list('int', 1), list('float', 1), list('double', 2)];
  const seed = [...name].reduce((value, letter) => mix(value + letter.charCodeAt(0)), 0);
  const plan = { int, float, double, seed, words: new Int32Array(int.length + float.length + 2 * double.length) };
  plans.set(layout, plan);
  return plan;
}

/** Minus zero counts as zero: which of the two a kernel leaves can depend on a record's neighbours in a bundle. */
function gatherWords({ i32, f32, f64 }: Table, start: number, { int, float, double, words }: Plan): void {
  let count = 0;
  for (let i = 0; i < int.length; i++) words[count++] = i32[start + int[i]];
  for (let i = 0; i < float.length; i++) {
    const at = start + float[i];
    words[count++] = f32[at] === 0 ? 0 : Number.isNaN(f32[at]) ? ANY_NAN : i32[at];
  }
  for (let i = 0; i < double.length; i++) {
    const at = start + double[i];
    const isNotANumber = Number.isNaN(f64[at >> 1]);
    words[count++] = isNotANumber ? ANY_NAN : i32[at];
    words[count++] = isNotANumber || f64[at >> 1] === 0 ? 0 : i32[at + 1];
  }
}

/** The low half of the digest, and the high. */
const sums = new Int32Array(2);

/** A record of zeros, such as a free slot, adds nothing. */
function addRecord({ seed, words }: Plan): void {
  let low = seed;
  let high = ~seed;
  let anyBits = 0;
  for (let i = 0; i < words.length; i++) {
    const word = words[i];
    anyBits |= word;
    low = Math.imul(low ^ word, LOW_FACTOR);
    low ^= low >>> 15;
    high = Math.imul((high + word) | 0, HIGH_FACTOR);
    high ^= (high >>> 13) ^ low;
  }
  if (anyBits === 0) return;
  sums[0] += mix(low ^ mix(high));
  sums[1] += mix(high);
}

export function hashState({ regions }: Memory): string {
  sums.fill(0);
  for (const table of regions) {
    if (table.role !== 'state' || !(table instanceof Table)) continue;
    const plan = plans.get(table.layout) ?? makePlan(table.layout);
    let slot = NONE;
    do {
      gatherWords(table, slot * table.stride, plan);
      addRecord(plan);
      slot = table.after(slot);
    } while (slot !== NONE);
  }
  const toHex = (half: number) => (half >>> 0).toString(16).padStart(8, '0');
  return toHex(sums[1]) + toHex(sums[0]);
}
