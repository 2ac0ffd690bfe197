/** Turns traced kernels into a WebAssembly SIMD module that imports its memory. Runs at build time only. */

import binaryen from 'binaryen';
import { trashAfter } from '../memory/memory';
import { LANES } from '../memory/record';
import { directoryOf, type Instruction, type Kernel, sourceLane, type Value, type ValueType } from './program';
import { reuseLocals } from './reuse-locals';
import { schedule } from './schedule';

type Expression = binaryen.ExpressionRef;

const { i32, v128 } = binaryen;

/** The WebAssembly locals that hold one value. Addresses are in bytes. */
const LOCALS: Record<ValueType, binaryen.Type[]> = {
  wide: [v128],
  mask: [v128],
  double: [v128, v128],
  int: [i32],
  address: [i32],
  slots: [i32, i32, i32, i32],
  addresses: [i32, i32, i32, i32],
};

/** 2 GiB, the most that a world's memory may take. */
const MAX_PAGES = 32768;
const WORD_BYTES = 4;
const lanes = Array.from({ length: LANES }, (_, lane) => lane);

/** Adds one kernel to the module. */
function emitKernel(module: binaryen.Module, kernel: Kernel, directory: string[]): void {
  const types: binaryen.Type[] = [];
  const declare = (type: binaryen.Type) => types.push(type) - 1;
  const locals = new Map<Value, number[]>();
  const localsOf = (value: Value) => {
    if (!locals.has(value)) locals.set(value, LOCALS[value.type].map(declare));
    return locals.get(value) as number[];
  };
  kernel.parameters.forEach(localsOf);

  const getLocal = (local: number) => module.local.get(local, types[local]);
  const get = (value: Value, part = 0) => getLocal(localsOf(value)[part]);
  const constant = (value: number) => module.i32.const(value);
  /** Picks four words from the eight in two vectors. */
  const pick = (a: Expression, b: Expression, words: number[]) =>
    module.i8x16.shuffle(
      a,
      b,
      words.flatMap((word) => [0, 1, 2, 3].map((byte) => WORD_BYTES * word + byte)),
    );

  /** Swaps the rows and columns of four vectors. The statements that prepare the result are appended to `code`. */
  function transpose(rows: Expression[], code: Expression[]): Expression[] {
    const hold = (expression: Expression) => {
      const local = declare(v128);
      code.push(module.local.set(local, expression));
      return local;
    };
    const pairs = (a: number, b: number, low: number[], high: number[]) =>
      [low, high].map((words) => pick(getLocal(a), getLocal(b), words));
    const [a, b, c, d] = rows.map(hold);
    const upper = pairs(a, b, [0, 4, 1, 5], [2, 6, 3, 7]).map(hold);
    const lower = pairs(c, d, [0, 4, 1, 5], [2, 6, 3, 7]).map(hold);
    return [0, 1].flatMap((half) => pairs(upper[half], lower[half], [0, 1, 4, 5], [2, 3, 6, 7]));
  }

  /** The expression for one part of the result of an instruction that has a single output. */
  function evaluate({ operation, outputs, inputs, immediate, region }: Instruction, part: number): Expression {
    const [a, b, c] = inputs;
    const offset = WORD_BYTES * immediate;
    const onIntegers = (apply: (a: Expression, b: Expression) => Expression) => apply(get(a), get(b));
    const isDouble = inputs.at(-1)?.type === 'double';
    const numbers = isDouble ? module.f64x2 : module.f32x4;
    switch (operation) {
      case 'add':
      case 'sub':
      case 'mul':
      case 'div':
        return numbers[operation](get(a, part), get(b, part));
      case 'min':
        return numbers.pmin(get(a, part), get(b, part));
      case 'max':
        return numbers.pmax(get(a, part), get(b, part));
      case 'neg':
      case 'abs':
      case 'sqrt':
        return numbers[operation](get(a, part));
      case 'less':
      case 'atMost': {
        const compare = (half: number) => numbers[operation === 'less' ? 'lt' : 'le'](get(a, half), get(b, half));
        return isDouble ? pick(compare(0), compare(1), [0, 2, 4, 6]) : compare(0);
      }
      case 'select': {
        const doubled = lanes.map((lane) => 2 * part + (lane >> 1));
        return module.v128.bitselect(get(b, part), get(c, part), isDouble ? pick(get(a), get(a), doubled) : get(a));
      }
      case 'shuffle': {
        const sources = lanes.map((lane) => sourceLane(immediate, lane));
        return pick(get(a), get(a), sources);
      }
      case 'constant':
        return module.v128.const([...new Uint8Array(new Float32Array(LANES).fill(immediate).buffer)]);
      case 'widen':
        return module.f64x2.promote_low_f32x4(part === 0 ? get(a) : pick(get(a), get(a), [2, 3, 2, 3]));
      case 'narrow': {
        const [low, high] = [0, 1].map((half) => module.f32x4.demote_f64x2_zero(get(a, half)));
        return pick(low, high, [0, 1, 4, 5]);
      }
      case 'and':
      case 'or':
        return module.v128[operation](get(a), get(b));
      case 'maskBits':
        return module.i32x4.bitmask(get(a));
      case 'intConstant':
        return constant(immediate);
      case 'intAdd':
        return onIntegers(module.i32.add);
      case 'intSub':
        return onIntegers(module.i32.sub);
      case 'intMul':
        return onIntegers(module.i32.mul);
      case 'intAnd':
        return onIntegers(module.i32.and);
      case 'intOr':
        return onIntegers(module.i32.or);
      case 'intXor':
        return onIntegers(module.i32.xor);
      case 'intShiftLeft':
        return onIntegers(module.i32.shl);
      case 'intShiftRight':
        return onIntegers(module.i32.shr_u);
      case 'intLess':
        return onIntegers(module.i32.lt_s);
      case 'intEqual':
        return onIntegers(module.i32.eq);
      case 'lowestBit':
        return module.i32.ctz(get(a));
      case 'consecutive':
        return module.i32.add(get(a), constant(part));
      case 'element':
        return module.i32.add(get(a), module.i32.mul(get(b, part), constant(offset)));
      case 'region':
        return module.i32.load(WORD_BYTES * directory.indexOf(region as string), 4, constant(0));
      case 'copy':
        return get(a, part);
      case 'loadInt':
      case 'loadSlots':
        return module.i32.load(offset + WORD_BYTES * part, 4, get(a));
      case 'loadUniform':
        return module.v128.load32_splat(offset, 4, get(a));
      case 'loadWide':
        return module.v128.load(offset, 4, get(a));
      case 'gatherSlots':
        return module.i32.load(offset, 4, get(a, part));
      case 'gatherOne':
        return [1, 2, 3].reduce(
          (vector, lane) => module.v128.load32_lane(offset, 4, lane, get(a, lane), vector),
          module.v128.load32_zero(offset, 4, get(a)),
        );
      case 'gatherDouble': {
        // Alignment is only a hint, and pack.ts knows an access by its being 4.
        const low = module.v128.load64_zero(offset, 4, get(a, 2 * part));
        return module.v128.load64_lane(offset, 4, 1, get(a, 2 * part + 1), low);
      }
      default:
        throw new Error(`${operation} has no ${outputs[0]?.type} result`);
    }
  }

  let loopCount = 0;
  function block(body: readonly Instruction[] = [], exit = ''): Expression {
    return module.block(
      null,
      body.flatMap((instruction) => statements(instruction, exit)),
    );
  }

  /** `exit` labels the block around the innermost loop. */
  function statements(instruction: Instruction, exit: string): Expression[] {
    const { operation, outputs, inputs, immediate, body } = instruction;
    const [a, b] = inputs;
    const offset = WORD_BYTES * immediate;
    const code: Expression[] = [];
    switch (operation) {
      case 'gatherFour': {
        const rows = lanes.map((lane) => module.v128.load(offset, 4, get(a, lane)));
        const columns = transpose(rows, code);
        return [...code, ...columns.map((column, i) => module.local.set(localsOf(outputs[i])[0], column))];
      }
      case 'scatterFour': {
        const columns = inputs.slice(1).map((value) => get(value));
        const rows = transpose(columns, code);
        return [...code, ...rows.map((row, lane) => module.v128.store(offset, 4, get(a, lane), row))];
      }
      case 'scatterOne':
        return lanes.map((lane) => module.v128.store32_lane(offset, 4, lane, get(a, lane), get(b)));
      case 'scatterDouble':
        return lanes.map((lane) => module.v128.store64_lane(offset, 4, lane & 1, get(a, lane), get(b, lane >> 1)));
      case 'assign':
        return localsOf(a).map((local, part) => module.local.set(local, get(b, part)));
      case 'storeInt':
        return [module.i32.store(offset, 4, get(a), get(b))];
      case 'storeUniform':
        return [module.v128.store32_lane(offset, 4, 0, get(a), get(b))];
      case 'storeSlots':
        return lanes.map((lane) => module.i32.store(offset + WORD_BYTES * lane, 4, get(a), get(b, lane)));
      case 'pin':
        return [module.v128.store(WORD_BYTES * trashAfter(directory), 4, constant(0), get(a))];
      case 'storeWide':
        return [module.v128.store(offset, 4, get(a), get(b))];
      case 'copyPermuted': {
        const words = module.i8x16.swizzle(module.v128.load(offset, 4, get(a)), module.v128.load(0, 4, get(inputs[2])));
        return [module.v128.store(0, 4, get(b), words)];
      }
      case 'when':
        return [module.if(get(a), block(body, exit))];
      case 'whenAny':
        return [module.if(module.v128.any_true(get(a)), block(body, exit))];
      case 'lanewise':
        return [block(body, exit)];
      case 'exitUnless':
        return [module.br(exit, module.i32.eqz(get(a)))];
      case 'loop': {
        const [again, done] = [`again${loopCount}`, `done${loopCount++}`];
        return [module.block(done, [module.loop(again, module.block(null, [block(body, done), module.br(again)]))])];
      }
      default:
        return localsOf(outputs[0]).map((local, part) => module.local.set(local, evaluate(instruction, part)));
    }
  }

  const { name, parameters, result } = kernel;
  const returnType = result ? i32 : binaryen.none;
  const body = module.block(null, [block(schedule(kernel)), ...(result ? [get(result)] : [])], returnType);
  const signature = binaryen.createType(types.slice(0, parameters.length));
  module.addFunction(name, signature, returnType, types.slice(parameters.length), body);
  module.addFunctionExport(name, name);
}

export function emitWasm(kernels: readonly Kernel[]): Uint8Array<ArrayBuffer> {
  const module = new binaryen.Module();
  module.setFeatures(binaryen.Features.SIMD128);
  module.setMemory(1, MAX_PAGES);
  module.addMemoryImport('0', 'world', 'memory');
  const directory = directoryOf(kernels);
  for (const kernel of kernels) emitKernel(module, kernel, directory);
  if (!module.validate()) throw new Error('The traced kernels are not valid WebAssembly');
  binaryen.setOptimizeLevel(2);
  binaryen.setShrinkLevel(0);
  module.optimize();
  const final = reuseLocals(module);
  const bytes = new Uint8Array(final.emitBinary());
  final.dispose();
  return bytes;
}
