import { describe, expect, it } from 'vitest';
import { Random } from '../../examples/scenes/random';
import * as math from '../../src/kernel/arithmetic';
import { emitPortable } from '../../src/kernel/emit-portable';
import { emitWasm } from '../../src/kernel/emit-wasm';
import { forRange, Integer, integer, maskBits } from '../../src/kernel/integers';
import { directoryOf } from '../../src/kernel/program';
import { kernel, lanewise, region, repeatWhile, variables, when, whenAny } from '../../src/kernel/tracer';
import { copyPermuted, element, forEachInList, gathered, loadWide, storeWide } from '../../src/kernel/views';
import { Quat } from '../../src/math/quat';
import { Vec3 } from '../../src/math/vec3';
import { List } from '../../src/memory/list';
import { Memory } from '../../src/memory/memory';
import { defineRecord, doubles, float, link, permutationWord, quaternion, vector } from '../../src/memory/record';
import { Table } from '../../src/memory/table';

const ThingRecord = defineRecord('thing', {
  position: doubles(3),
  rotation: quaternion,
  arm: vector,
  result: vector,
  reach: float,
  partner: link,
});

const kernels = [
  kernel('turnTowardPartner', (count) =>
    forEachInList('chosen', count, (slots) => {
      const thing = gathered(ThingRecord, slots);
      const offset = math.difference(gathered(ThingRecord, thing.partner).position, thing.position);
      const kept = variables({ result: math.add(math.rotate(thing.rotation, thing.arm), offset) });
      const isLong = math.less(1, math.length(kept.result));
      whenAny(isLong, () => {
        kept.result = math.select(isLong, math.normalize(kept.result), kept.result);
      });
      thing.result = kept.result;
      thing.reach = math.clamp(math.abs(offset[0]), 0.25, 0.5);
    }),
  ),
  kernel('move', (count) =>
    forEachInList('chosen', count, (slots) => {
      const thing = gathered(ThingRecord, slots);
      thing.position = math.add(thing.position, thing.arm);
    }),
  ),
  kernel('mixPrecisions', (count) =>
    forEachInList('chosen', count, (slots) => {
      const thing = gathered(ThingRecord, slots);
      const { position, arm } = thing;
      const [x, y, z] = math.div(math.mul(position, arm), 3);
      const chosen = math.select(math.less(position[0], position[1]), math.max(x, y), math.neg(z));
      thing.position = [x, math.sqrt(math.abs(y)), chosen];
      thing.reach = chosen;
    }),
  ),
  kernel('sumIndicesOfNegatives', (count) => {
    const total = variables({ sum: integer(0) });
    forRange(0, count, 4, (first) => {
      const left = variables({ bits: maskBits(math.less(loadWide(element(region('chosen'), first)), 0)) });
      repeatWhile(
        () => left.bits,
        () => {
          const index = Integer.add(first, Integer.lowestBit(left.bits));
          when(Integer.less(index, count), () => {
            total.sum = Integer.add(total.sum, index);
          });
          left.bits = Integer.and(left.bits, Integer.sub(left.bits, 1));
        },
      );
    });
    return total.sum;
  }),
  kernel('reorder', () => {
    const [floats, integers, pattern, copy] = [0, 1, 2, 3].map((row) => element(region('chosen'), row, 4));
    storeWide(floats, 0, math.shuffle(loadWide(floats), [3, 0, 0, 2]));
    copyPermuted(copy, integers, 0, pattern);
  }),
];

const wasm = new WebAssembly.Module(emitWasm(kernels));
const binders = {
  wasm(bytes) {
    const memory = new WebAssembly.Memory({ initial: Math.ceil(bytes / 65536), maximum: 1024 });
    return { buffer: memory.buffer, kernels: new WebAssembly.Instance(wasm, { world: { memory } }).exports };
  },
  portable(bytes) {
    const buffer = new ArrayBuffer(bytes);
    return { buffer, kernels: new Function(`return ${emitPortable(kernels)}`)()(buffer) };
  },
};

function setUp(acquire, count = 5001) {
  const memory = new Memory({ directory: directoryOf(kernels), acquire, release() {} });
  const chosen = new List(memory, 'chosen', 'scratch');
  const things = new Table(memory, ThingRecord, 'state');
  const random = new Random(1);
  for (let i = 0; i < count; i++) {
    const slot = things.allocate();
    things.setPosition(slot, ThingRecord.position, new Vec3(...random.vector().map((x) => x + 1e8)));
    things.setRotation(slot, ThingRecord.rotation, new Quat(...random.rotation()));
    things.setVector(slot, ThingRecord.arm, new Vec3(...random.vector()));
    things.setInt(slot, ThingRecord.partner, 1 + Math.floor(random.next() * count));
    chosen.push(slot);
  }
  chosen.padLanes();
  return { memory, chosen, things };
}

describe.each(Object.entries(binders))('%s kernels', (_, acquire) => {
  it('agree with the same sums in doubles, 100,000 km from the origin and after the memory has grown', () => {
    const { memory, chosen, things } = setUp(acquire);
    memory.kernels.turnTowardPartner(chosen.count);
    const position = (slot) => things.position(slot, ThingRecord.position, new Vec3());
    for (let slot = 1; slot < things.count; slot++) {
      const expected = things.vector(slot, ThingRecord.arm, new Vec3());
      expected.rotate(things.rotation(slot, ThingRecord.rotation, new Quat()), expected);
      expected.add(expected, position(things.int(slot, ThingRecord.partner))).sub(expected, position(slot));
      if (expected.length() > 1) expected.normalize(expected);
      expect(things.vector(slot, ThingRecord.result, new Vec3()).distance(expected)).toBeLessThan(2e-6);
    }
  });

  it('work in double precision wherever one operand is a double', () => {
    const { memory, chosen, things } = setUp(acquire, 11);
    const read = (slot) => things.position(slot, ThingRecord.position, new Vec3());
    const slots = [...chosen.i32.subarray(0, chosen.count)];
    const before = slots.map(read);
    memory.kernels.mixPrecisions(chosen.count);
    for (const [i, slot] of slots.entries()) {
      const arm = things.vector(slot, ThingRecord.arm, new Vec3());
      const [x, y, z] = ['x', 'y', 'z'].map((axis) => (before[i][axis] * arm[axis]) / 3);
      const choice = before[i].x < before[i].y ? Math.max(x, y) : -z;
      expect(read(slot)).toEqual(new Vec3(x, Math.sqrt(Math.abs(y)), choice));
      expect(things.float(slot, ThingRecord.reach)).toBe(Math.fround(choice));
    }
  });

  it('reorder lanes, and keep the bits of integers that would be NaNs as floats', () => {
    const { memory, chosen } = setUp(acquire, 16);
    chosen.f32.set([1, 2, 3, 4]);
    chosen.i32.set([-1, -5000000, 7, 0, ...[2, 0, 3, 1].map(permutationWord)], 4);
    memory.kernels.reorder();
    expect([...chosen.f32.subarray(0, 4)]).toEqual([4, 1, 1, 3]);
    expect([...chosen.i32.subarray(12, 16)]).toEqual([7, -1, 0, -5000000]);
  });

  it('run loops that depend on the data', () => {
    const { memory, chosen } = setUp(acquire, 12);
    chosen.f32.set([1, -1, 2, -3, 0, 0, 5, 1, -1, -2, -7, -7]);
    expect(memory.kernels.sumIndicesOfNegatives(10)).toBe(1 + 3 + 8 + 9);
  });
});

it('gives the same bits from both emitters', () => {
  const [first, second] = Object.values(binders).map((acquire) => {
    const { memory, chosen, things } = setUp(acquire);
    memory.kernels.move(chosen.count);
    memory.kernels.turnTowardPartner(chosen.count);
    return Buffer.from(things.i32.slice(0, things.count * things.stride).buffer);
  });
  expect(first.equals(second)).toBe(true);
});

it('refuses a four-lane value that crosses into a lanewise block', () => {
  const faulty = kernel('faulty', () => {
    const outside = loadWide(region('chosen'));
    lanewise(() => storeWide(region('chosen'), 0, outside));
  });
  expect(() => emitPortable([faulty])).toThrow(/crosses a lanewise boundary/);
});
