/**
 * How kernels reach the memory. A view is an object with a property for each field of a layout: reading the property
 * traces a load and assigning to it traces a store. There are three ways to see a layout:
 *
 * - `gathered`: four ordinary records anywhere in a table, one to a lane.
 * - `bundled`: four records stored interleaved, so that each field is ready to load as it is.
 * - `uniform`: one record, the same in every lane.
 */

import { type Field, type Fields, LANES, type Layout, LINE_WORDS } from '../memory/record';
import { type Scalar, wide } from './arithmetic';
import { forRange, type IntOperand, integer } from './integers';
import type { Value } from './program';
import {
  type Address,
  type Addresses,
  compute,
  convert,
  type Int,
  lanewise,
  pin,
  read,
  region,
  type Slots,
  type Wide,
  write,
} from './tracer';

/** The address `index` items of `stride` words on from `base`. */
export const element = (base: Address, index: IntOperand, stride = 1): Address =>
  compute('address', 'element', [base, integer(index)], stride);

/** The slots `first` to `first + 3`. */
export const consecutive = (first: Int): Slots => compute('slots', 'consecutive', [first]);

export const loadInt = (at: Address, offset = 0): Int => read('int', 'loadInt', [at], offset)[0];
export const loadWide = (at: Address, offset = 0): Wide => read('wide', 'loadWide', [at], offset)[0];
export const loadUniform = (at: Address, offset = 0): Wide => read('wide', 'loadUniform', [at], offset)[0];
export const loadSlots = (at: Address, offset = 0): Slots => read('slots', 'loadSlots', [at], offset)[0];
export const storeInt = (at: Address, offset: number, value: IntOperand) =>
  write('storeInt', [at, integer(value)], offset);
/** Stores one float. The value must be the same in every lane. */
export const storeUniform = (at: Address, offset: number, value: Wide) => write('storeUniform', [at, value], offset);
export const storeWide = (at: Address, offset: number, value: Scalar) => write('storeWide', [at, wide(value)], offset);

/**
 * Copies four words in another order, to a place that does not overlap them. The four words at `pattern` say which goes
 * where: see `permutationWord`. Not for use inside `lanewise`.
 */
export const copyPermuted = (to: Address, from: Address, offset: number, pattern: Address) =>
  write('copyPermuted', [from, to, pattern], offset);

type OneOrMany<F extends Field, T> = F['count'] extends 1 ? T : T[];

/** A record's fields as traced values. Integers appear as `I`. */
export type View<F extends Fields, I = Slots> = {
  -readonly [K in keyof F]: OneOrMany<F[K], { float: Wide; double: Wide; int: I; link: I }[F[K]['kind']]>;
};

interface Access {
  load(field: Field, offset: number): Value[];
  store(field: Field, offset: number, values: Value[]): void;
}

function makeView<T>({ declaration }: Layout, access: Access): T {
  const view = {} as T;
  for (const [key, field] of Object.entries(declaration.fields)) {
    const offset = declaration.offsets[key];
    Object.defineProperty(view, key, {
      get: () => (field.count === 1 ? access.load(field, offset)[0] : access.load(field, offset)),
      set(values: Value | Value[]) {
        const type = field.kind === 'double' ? 'double' : 'wide';
        const stored = [values].flat().map((value) => (isInteger(field) ? value : convert(value, type)));
        access.store(field, offset, stored);
      },
    });
  }
  return view;
}

const times = <T>(count: number, make: (i: number) => T) => Array.from({ length: count }, (_, i) => make(i));

const isInteger = ({ kind }: Field) => kind === 'int' || kind === 'link';

const recordsAt = (layout: Layout, slots: Slots): Addresses =>
  compute('addresses', 'element', [region(layout.declaration.name), slots], layout.size);

/** The records in these four slots of the layout's table. Integer fields are read-only. */
export function gathered<F extends Fields>(layout: Layout<F>, slots: Slots): View<F> {
  const at = recordsAt(layout, slots);
  return makeView(layout, {
    load(field, offset) {
      const { kind, count } = field;
      if (isInteger(field)) return times(count, (i) => read('slots', 'gatherSlots', [at], offset + i)[0]);
      if (kind === 'double') return times(count, (i) => read('double', 'gatherDouble', [at], offset + 2 * i)[0]);
      if (count === 1) return read('wide', 'gatherOne', [at], offset);
      const quads = times(Math.ceil(count / 4), (i) => read('wide', 'gatherFour', [at], offset + 4 * i));
      return quads.flat().slice(0, count);
    },
    store(field, offset, values) {
      if (field.kind === 'double') {
        for (const [i, value] of values.entries()) write('scatterDouble', [at, value], offset + 2 * i);
        return;
      }
      const words = times(field.words, (i) => values[i] ?? wide(0));
      let i = 0;
      for (; i + 4 <= words.length; i += 4) write('scatterFour', [at, ...words.slice(i, i + 4)], offset + i);
      for (; i < words.length; i++) write('scatterOne', [at, words[i]], offset + i);
    },
  });
}

/** Reads four records from `start` up to the field `end`, a word to each cache line, only so that they are at hand soon after. */
export function prefetch(layout: Layout, slots: Slots, end: number, start = 0): void {
  const at = recordsAt(layout, slots);
  const offsets = new Set([
    ...times(Math.ceil((end - start) / LINE_WORDS), (line) => start + line * LINE_WORDS),
    end - 1,
  ]);
  for (const offset of offsets) pin(read('wide', 'gatherOne', [at], offset)[0]);
}

/** The four interleaved records that start `start` words after `at`. They take `LANES * layout.size` words. */
export function bundled<F extends Fields>(layout: Layout<F>, at: Address, start = 0): View<F> {
  return makeView(layout, {
    load: (field, offset) =>
      times(field.count, (i) => (isInteger(field) ? loadSlots : loadWide)(at, start + LANES * (offset + i))),
    store(field, offset, values) {
      const operation = isInteger(field) ? 'storeSlots' : 'storeWide';
      for (const [i, value] of values.entries()) write(operation, [at, value], start + LANES * (offset + i));
    },
  });
}

/** One record of the layout's table, with its floats spread over all lanes. Only integer fields can be assigned. */
export function uniform<F extends Fields>(layout: Layout<F>, slot: IntOperand = 0): View<F, Int> {
  const at = element(region(layout.declaration.name), slot, layout.size);
  return makeView(layout, {
    load: (field, offset) => times(field.count, (i) => (isInteger(field) ? loadInt : loadUniform)(at, offset + i)),
    store(_, offset, values) {
      for (const [i, value] of values.entries()) storeInt(at, offset + i, value as Int);
    },
  });
}

/** Takes the first `count` items of a list four at a time. The list must be padded (`List.padLanes`). */
export function forEachInList(list: string, count: Int, trace: (slots: Slots, index: Int) => void): void {
  forRange(0, count, LANES, (index) => lanewise(() => trace(loadSlots(element(region(list), index)), index)));
}
