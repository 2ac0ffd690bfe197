/**
 * Turns traced kernels into plain JavaScript that gives the same bits as the WebAssembly. Runs at build time only.
 *
 * For + − × ÷ and the square root, computing in double precision and rounding the result with `Math.fround` gives
 * exactly the single-precision result (Figueroa, "When is double rounding innocuous?").
 *
 * V8 never optimises a function with over 60 kB of bytecode. To stay under that, the body of a `lanewise` block is
 * emitted once, in a loop over the lanes, and a pure value that is used once is written where it is used.
 */

import { LANES } from '../memory/record';
import { directoryOf, flatten, type Instruction, type Kernel, sourceLane, type Value } from './program';

/** A lane's number, or the name of the counter in a `lanewise` loop. */
type Lane = number | 'lane';

const ALL_LANES: Lane[] = Array.from({ length: LANES }, (_, lane) => lane);

const OPERATORS: Partial<Record<Instruction['operation'], string>> = {
  add: '+',
  sub: '-',
  mul: '*',
  div: '/',
  less: '<',
  atMost: '<=',
  and: '&&',
  or: '||',
  intAdd: '+',
  intSub: '-',
  intAnd: '&',
  intOr: '|',
  intXor: '^',
  intShiftLeft: '<<',
  intShiftRight: '>>>',
  intLess: '<',
  intEqual: '===',
};

function emitKernel(kernel: Kernel, directory: string[]): string {
  const instructions = flatten(kernel.body);
  const uses = new Map<Value, number>();
  for (const { operation, inputs } of instructions) {
    // These three mention an input more than once.
    const mentions = operation === 'min' || operation === 'max' || operation === 'lowestBit' ? 2 : 1;
    for (const input of inputs) uses.set(input, (uses.get(input) ?? 0) + mentions);
  }
  const texts = new Map<Value, (lane: Lane) => string>(kernel.parameters.map((value) => [value, () => `v${value.id}`]));
  const text = (value: Value, lane: Lane) => (texts.get(value) as (lane: Lane) => string)(lane);

  /** The word `extra` on from the instruction's address and offset. */
  const word = ({ inputs, immediate }: Instruction, lane: Lane, extra: Lane = 0) =>
    `${text(inputs[0], lane)}+${typeof extra === 'number' ? immediate + extra : `${immediate}+lane`}`;

  function evaluate(instruction: Instruction, output: number, lane: Lane): string {
    const { operation, outputs, inputs, immediate, region } = instruction;
    if (operation === 'maskBits') return `(${ALL_LANES.map((i) => `${text(inputs[0], i)}<<${i}`).join('|')})`;
    if (operation === 'shuffle') return text(inputs[0], sourceLane(immediate, lane as number));
    const [a, b, c] = inputs.map((input) => text(input, lane));
    if (operation in OPERATORS) {
      const exact = `(${a} ${OPERATORS[operation]} ${b})`;
      return outputs[0].type === 'wide' ? `round${exact}` : outputs[0].type === 'int' ? `(${exact}|0)` : exact;
    }
    switch (operation) {
      case 'constant':
      case 'intConstant':
        return `(${immediate})`;
      case 'min':
        return `(${b}<${a}?${b}:${a})`;
      case 'max':
        return `(${a}<${b}?${b}:${a})`;
      case 'neg':
        return `(-${a})`;
      case 'abs':
        return `Math.abs(${a})`;
      case 'sqrt':
        return outputs[0].type === 'wide' ? `round(Math.sqrt(${a}))` : `Math.sqrt(${a})`;
      case 'select':
        return `(${a}?${b}:${c})`;
      case 'narrow':
        return `round(${a})`;
      case 'widen':
      case 'copy':
        return a;
      case 'intMul':
        return `Math.imul(${a},${b})`;
      case 'lowestBit':
        return `(31-Math.clz32(${a}&-${a}))`;
      case 'consecutive':
        return `(${a}+${lane})`;
      case 'element':
        return `(${a}+${b}*${immediate}|0)`;
      case 'region':
        return `(i32[${directory.indexOf(region as string)}]>>2)`;
      case 'loadInt':
      case 'gatherSlots':
        return `i32[${word(instruction, lane)}]`;
      case 'loadSlots':
        return `i32[${word(instruction, lane, lane)}]`;
      case 'loadWide':
        return `f32[${word(instruction, lane, lane)}]`;
      case 'loadUniform':
      case 'gatherOne':
      case 'gatherFour':
        return `f32[${word(instruction, lane, output)}]`;
      case 'gatherDouble':
        return `f64[${word(instruction, lane)}>>1]`;
      default:
        throw new Error(`${operation} has no result`);
    }
  }

  /** Names an output, and returns the statement that computes it, if it needs one. */
  function define(instruction: Instruction, output: number, lanes: Lane[]): string {
    const { operation, effect, inputs } = instruction;
    const value = instruction.outputs[output];
    if (!uses.has(value) && value !== kernel.result) return '';
    if (effect === 'pure' && (uses.get(value) === 1 || inputs.length === 0)) {
      texts.set(value, (lane) => evaluate(instruction, output, lane));
      return '';
    }
    const isSingle = value.type === 'int' || value.type === 'address' || operation === 'loadUniform';
    const name = (lane: Lane) => {
      if (isSingle) return `v${value.id}`;
      if (!lanes.includes(lane)) throw new Error(`In ${kernel.name}, a four-lane value crosses a lanewise boundary`);
      return `v${value.id}_${lane}`;
    };
    texts.set(value, name);
    const copies = isSingle ? lanes.slice(0, 1) : lanes;
    return `let ${copies.map((lane) => `${name(lane)}=${evaluate(instruction, output, lane)}`)};`;
  }

  const block = (body: readonly Instruction[] = [], lanes: Lane[]): string =>
    body.flatMap((instruction) => statement(instruction, lanes) || []).join('\n');

  function statement(instruction: Instruction, lanes: Lane[]): string {
    const { operation, outputs, inputs, body } = instruction;
    const [a, b] = inputs;
    const eachLane = (emit: (lane: Lane) => string) => lanes.map(emit).join('');
    switch (operation) {
      case 'assign':
        return [...new Set(lanes.map((lane) => `${text(a, lane)}=${text(b, lane)};`))].join('');
      case 'pin':
        return '';
      case 'storeInt':
        return `i32[${word(instruction, lanes[0])}]=${text(b, lanes[0])};`;
      case 'storeUniform':
        return `f32[${word(instruction, lanes[0])}]=${text(b, lanes[0])};`;
      case 'storeSlots':
        return eachLane((lane) => `i32[${word(instruction, lane, lane)}]=${text(b, lane)};`);
      case 'storeWide':
        return eachLane((lane) => `f32[${word(instruction, lane, lane)}]=${text(b, lane)};`);
      case 'copyPermuted':
        return eachLane((lane) => {
          const source = `(i32[${text(inputs[2], lane)}+${lane}]>>2&3)`;
          return `i32[${text(b, lane)}+${lane}]=i32[${word(instruction, lane)}+${source}];`;
        });
      case 'scatterOne':
      case 'scatterFour': {
        const values = inputs.slice(1);
        return eachLane((lane) =>
          values.map((v, i) => `f32[${word(instruction, lane, i)}]=${text(v, lane)};`).join(''),
        );
      }
      case 'scatterDouble':
        return eachLane((lane) => `f64[${word(instruction, lane)}>>1]=${text(b, lane)};`);
      case 'when':
        return `if(${text(a, lanes[0])}){${block(body, lanes)}}`;
      case 'whenAny':
        return `if(${lanes.map((lane) => text(a, lane)).join('||')}){${block(body, lanes)}}`;
      case 'exitUnless':
        return `if(!${text(a, lanes[0])})break;`;
      case 'loop':
        return `for(;;){${block(body, lanes)}}`;
      case 'lanewise':
        return `for(let lane=0;lane<${LANES};lane++){${block(body, ['lane'])}}`;
      default:
        return outputs.map((_, output) => define(instruction, output, lanes)).join('');
    }
  }

  const { name, parameters, body, result } = kernel;
  const code = block(body, ALL_LANES);
  return `${name}(${parameters.map((value) => text(value, 0))}){${code}${result ? `return ${text(result, 0)};` : ''}}`;
}

/** The source of a function that takes a buffer and returns the kernels bound to it. */
export function emitPortable(kernels: readonly Kernel[]): string {
  const directory = directoryOf(kernels);
  return `(buffer)=>{
const i32=new Int32Array(buffer),f32=new Float32Array(buffer),f64=new Float64Array(buffer),round=Math.fround;
return{${kernels.map((kernel) => emitKernel(kernel, directory)).join(',\n')}}}`;
}
