import { expect, it } from 'vitest';
import { Random } from '../../examples/scenes/random';
import { add, clamp, less, mul, sub } from '../../src/kernel/arithmetic';
import { emitPortable } from '../../src/kernel/emit-portable';
import { emitWasm } from '../../src/kernel/emit-wasm';
import { forRange, integer } from '../../src/kernel/integers';
import { directoryOf, flatten } from '../../src/kernel/program';
import { schedule } from '../../src/kernel/schedule';
import { hotKernel, region, variables, whenAny } from '../../src/kernel/tracer';
import { consecutive, element, gathered, loadUniform, loadWide, storeWide } from '../../src/kernel/views';
import { defineRecord, quaternion } from '../../src/memory/record';

const RowRecord = defineRecord('left', { row: quaternion });
const STARTS = { left: 64, right: 128 };

/** Loads, sums and stores at random, by addresses that often overlap, in branches and loops too. */
function randomKernel(seed) {
  const random = new Random(seed);
  const upTo = (count) => Math.floor(random.next() * count);
  return hotKernel(`random${seed}`, () => {
    const places = [region('left'), region('left'), element(region('left'), 3), region('right')];
    const rows = () => gathered(RowRecord, consecutive(integer(upTo(2))));
    const kept = variables({ value: loadWide(places[3]) });
    function trace(values, length, depth) {
      const any = () => random.pick(values);
      const nested = () => depth < 2 && trace([...values], 8, depth + 1);
      const moves = [
        () => values.push(loadWide(random.pick(places), upTo(12)), loadUniform(random.pick(places), upTo(12))),
        () => values.push(...rows().row, kept.value),
        () => values.push(clamp(add(mul(any(), any()), sub(any(), any())), -9, 9)),
        () => storeWide(random.pick(places), upTo(12), any()),
        () => Object.assign(rows(), { row: [any(), any(), any(), any()] }),
        () => Object.assign(kept, { value: any() }),
        () => whenAny(less(any(), any()), nested),
        () => forRange(0, 2, 1, nested),
      ];
      for (let i = 0; i < length; i++) random.pick(moves)();
      storeWide(places[3], 16 + 4 * depth, add(any(), any(), any(), kept.value));
    }
    trace([kept.value], 30, 0);
  });
}

it('reorders a kernel without changing what it leaves in memory', { tags: 'long' }, () => {
  const kernels = Array.from({ length: 40 }, (_, seed) => randomKernel(seed + 1));
  expect(kernels.some((each) => flatten(schedule(each)).some(({ operation }) => operation === 'pin'))).toBe(true);

  // The portable emitter keeps the order of the trace.
  const memory = new WebAssembly.Memory({ initial: 1, maximum: 1 });
  const buffers = [memory.buffer, new ArrayBuffer(memory.buffer.byteLength)];
  const bound = [
    new WebAssembly.Instance(new WebAssembly.Module(emitWasm(kernels)), { world: { memory } }).exports,
    new Function(`return ${emitPortable(kernels)}`)()(buffers[1]),
  ];
  for (const { name } of kernels) {
    const [reordered, traced] = buffers.map((buffer, i) => {
      new Int32Array(buffer).set(directoryOf(kernels).map((each) => STARTS[each]));
      const words = new Float32Array(buffer, 4 * STARTS.left, 128);
      for (let word = 0; word < words.length; word++) words[word] = Math.sin(word);
      bound[i][name]();
      return [...words];
    });
    expect(reordered, name).toEqual(traced);
  }
});
