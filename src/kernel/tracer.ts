/**
 * The tracer: hot loops are written once as ordinary TypeScript functions, and run at build time.
 *
 * A call such as `add(a, b)` computes nothing. It appends an instruction to the kernel being traced and returns a
 * stand-in for the result. So JavaScript's own functions, arrays, loops and `if` act as macros, and cost nothing when
 * the kernel runs; run-time control flow is spelt with the functions of this file.
 */

import { LANES } from '../memory/record';
import {
  type EffectOperation,
  type Instruction,
  Kernel,
  type PureOperation,
  type ReadOperation,
  Value,
  type ValueType,
} from './program';

/** Four numbers, in single or in double precision. Arithmetic on the two together is done in double. */
export type Wide = Value<'wide' | 'double'>;
export type Mask = Value<'mask'>;
export type Int = Value<'int'>;
export type Slots = Value<'slots'>;
export type Address = Value<'address'>;
export type Addresses = Value<'addresses'>;

let valueCount = 0;
let current: Instruction[] = [];

const fresh = <T extends ValueType>(type: T) => new Value(type, valueCount++);

export function compute<T extends ValueType>(type: T, operation: PureOperation, inputs: Value[], immediate = 0) {
  const output = fresh(type);
  current.push({ operation, effect: 'pure', outputs: [output], inputs, immediate });
  return output;
}

export function read<T extends ValueType>(type: T, operation: ReadOperation, inputs: Value[], immediate = 0) {
  const outputs = Array.from({ length: operation === 'gatherFour' ? LANES : 1 }, () => fresh(type));
  current.push({ operation, effect: 'read', outputs, inputs, immediate });
  return outputs;
}

export function write(operation: EffectOperation, inputs: Value[], immediate = 0): void {
  current.push({ operation, effect: 'write', outputs: [], inputs, immediate });
}

/** The value, converted if need be between single and double precision. */
export const convert = <T extends ValueType>(value: Value, type: T): Value<T> =>
  value.type === type ? (value as Value<T>) : compute(type, type === 'double' ? 'widen' : 'narrow', [value]);

/** Has a value worked out here, though nothing uses it yet. In WebAssembly it is stored where nothing will read it. */
export const pin = (value: Wide) => write('pin', [value]);

/** The start of the region with this name. */
export function region(name: string): Address {
  const output = fresh('address');
  current.push({ operation: 'region', effect: 'read', outputs: [output], inputs: [], immediate: 0, region: name });
  return output;
}

function nest(operation: EffectOperation, inputs: Value[], trace: () => void): void {
  const outer = current;
  current = [];
  trace();
  outer.push({ operation, effect: 'write', outputs: [], inputs, immediate: 0, body: current });
  current = outer;
}

/** Drops the instructions whose results nothing needs. `needed` gains the inputs of those that stay. */
function prune(body: readonly Instruction[], needed: Set<Value>): Instruction[] {
  const kept: Instruction[] = [];
  for (const instruction of [...body].reverse()) {
    if (instruction.effect !== 'write' && !instruction.outputs.some((output) => needed.has(output))) continue;
    kept.push(instruction.body ? { ...instruction, body: prune(instruction.body, needed) } : instruction);
    for (const input of instruction.inputs) needed.add(input);
  }
  return kept.reverse();
}

/** Traces a function of integers, which may return one. Export the result from a `*.kernel.ts` file to have it built. */
export function kernel(name: string, trace: (...parameters: Int[]) => unknown): Kernel {
  valueCount = 0;
  current = [];
  const parameters = Array.from({ length: trace.length }, () => fresh('int'));
  const returned = trace(...parameters);
  const result = returned instanceof Value ? (returned as Int) : undefined;
  return new Kernel(name, parameters, prune(current, new Set(result ? [result] : [])), result);
}

/** The same, for a long kernel that takes much of a step. It is built for speed, at a tenth more download. */
export function hotKernel(name: string, trace: (...parameters: Int[]) => unknown): Kernel {
  const { parameters, body, result } = kernel(name, trace);
  return new Kernel(name, parameters, body, result, true);
}

/**
 * Run-time variables: the fields of the result can be assigned inside a traced branch or loop, and read after it.
 * (Reassigning a JavaScript variable there would only change which instruction later code refers to.)
 */
export function variables<T extends Record<string, Value | Value[]>>(initial: T): T {
  const copy = (value: Value) => read(value.type, 'copy', [value])[0];
  const result = {} as T;
  for (const [key, value] of Object.entries(initial)) {
    const cells = [value].flat().map(copy);
    Object.defineProperty(result, key, {
      get: () => (Array.isArray(value) ? cells.map(copy) : copy(cells[0])),
      set: (next: Value | Value[]) => {
        for (const [i, part] of [next].flat().entries()) write('assign', [cells[i], convert(part, cells[i].type)]);
      },
    });
  }
  return result;
}

/** Runs the body if the integer is not zero. */
export const when = (condition: Int, trace: () => void) => nest('when', [condition], trace);

/** Skips the body if no lane wants it. It must leave the lanes that do not want it as they were. */
export const whenAny = (wanted: Mask, trace: () => void) => nest('whenAny', [wanted], trace);

/** Runs the body for as long as the condition is not zero. */
export function repeatWhile(condition: () => Int, trace: () => void): void {
  nest('loop', [], () => {
    write('exitUnless', [condition()]);
    trace();
  });
}

/**
 * Promises that inside the body no lane reads what another writes. The portable emitter then makes one scalar copy of
 * the code and runs it four times, where it would otherwise make four. Four-lane values cannot cross the boundary.
 */
export const lanewise = (trace: () => void) => nest('lanewise', [], trace);
