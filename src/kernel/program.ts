/** The program that the tracer records and the emitters read. */

/**
 * - `wide`: four floats. `mask`: four booleans. `double`: four doubles.
 * - `int`: one integer. `slots`: four integers.
 * - `address`: one place in the memory. `addresses`: four places.
 */
export type ValueType = 'wide' | 'mask' | 'double' | 'int' | 'slots' | 'address' | 'addresses';

/** Stands for a value that will exist when the kernel runs. It is assigned once, unless it is a variable. */
export class Value<T extends ValueType = ValueType> {
  constructor(
    readonly type: T,
    readonly id: number,
  ) {}
}

/** Operations whose result depends on their inputs alone. */
export type PureOperation =
  // On `wide` values, or on `double` ones. A constant is `wide`, and only those can be shuffled.
  | 'add'
  | 'sub'
  | 'mul'
  | 'div'
  | 'min'
  | 'max'
  | 'neg'
  | 'abs'
  | 'sqrt'
  | 'less'
  | 'atMost'
  | 'select'
  | 'shuffle'
  | 'constant'
  | 'widen'
  | 'narrow'
  // On masks
  | 'and'
  | 'or'
  | 'maskBits'
  // On `int` values
  | 'intConstant'
  | 'intAdd'
  | 'intSub'
  | 'intMul'
  | 'intAnd'
  | 'intOr'
  | 'intXor'
  | 'intShiftLeft'
  | 'intShiftRight'
  | 'intLess'
  | 'intEqual'
  | 'lowestBit'
  // On addresses
  | 'consecutive'
  | 'element';

/** Operations that read the memory or a variable. */
export type ReadOperation =
  | 'region'
  | 'copy'
  | 'loadInt'
  | 'loadUniform'
  | 'loadWide'
  | 'loadSlots'
  | 'gatherOne'
  | 'gatherFour'
  | 'gatherDouble'
  | 'gatherSlots';

/** Operations that write the memory or a variable, or that hold other instructions. */
export type EffectOperation =
  | 'assign'
  | 'pin'
  | 'storeInt'
  | 'storeUniform'
  | 'storeWide'
  | 'storeSlots'
  | 'copyPermuted'
  | 'scatterOne'
  | 'scatterFour'
  | 'scatterDouble'
  | 'when'
  | 'whenAny'
  | 'loop'
  | 'exitUnless'
  | 'lanewise';

export interface Instruction {
  readonly operation: PureOperation | ReadOperation | EffectOperation;
  readonly effect: 'pure' | 'read' | 'write';
  readonly outputs: readonly Value[];
  readonly inputs: readonly Value[];
  /** A number known at build time: a constant, an offset or stride in words, or a shuffle's lanes in two bits each. */
  readonly immediate: number;
  /** The name of the region, for `region`. */
  readonly region?: string;
  readonly body?: readonly Instruction[];
}

export class Kernel {
  constructor(
    readonly name: string,
    readonly parameters: readonly Value<'int'>[],
    readonly body: readonly Instruction[],
    readonly result: Value<'int'> | undefined,
    readonly isHot = false,
  ) {}
}

/** The lane of its input that a `shuffle` with this immediate puts in a lane of its output. */
export const sourceLane = (immediate: number, lane: number) => (immediate >> (2 * lane)) & 3;

/** Every instruction of a body, with those nested in it. */
export function flatten(body: readonly Instruction[]): Instruction[] {
  return body.flatMap((instruction) => [instruction, ...flatten(instruction.body ?? [])]);
}

/** The names of the regions that the kernels use. An index in this list is a word of the memory's directory. */
export function directoryOf(kernels: readonly Kernel[]): string[] {
  const names = kernels.flatMap(({ body }) => flatten(body).flatMap(({ region }) => region ?? []));
  return [...new Set(names)].sort();
}
