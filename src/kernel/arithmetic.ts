/**
 * Traced arithmetic on four lanes at once. A vector is an array of three wide values, a quaternion of four, and a
 * symmetric matrix of six. The basic operations work component by component, and spread a scalar over a vector.
 */

import type { PureOperation } from './program';
import { compute, convert, type Mask, type Wide } from './tracer';

export type Scalar = Wide | number;
export type WideVector = Wide[];
export type WideQuat = Wide[];
/** xx, yy, zz, xy, xz, yz */
export type WideMatrix = Wide[];

type Operand = Scalar | Scalar[];
type Result<Operands extends Operand[]> = [Extract<Operands[number], Scalar[]>] extends [never] ? Wide : Wide[];

export const wide = (value: Scalar): Wide =>
  typeof value === 'number' ? compute('wide', 'constant', [], Math.fround(value)) : value;

export const zeros = (count: number): Wide[] => Array.from({ length: count }, () => wide(0));

function componentwise(apply: (parts: Wide[]) => Wide) {
  return <Operands extends Operand[]>(...operands: Operands) => {
    const component = (i: number) => apply(operands.map((each) => wide(Array.isArray(each) ? each[i] : each)));
    const vector = operands.find((each) => Array.isArray(each));
    return (vector ? vector.map((_, i) => component(i)) : component(0)) as Result<Operands>;
  };
}

/** In single precision. */
export const single = (value: Wide): Wide => convert(value, 'wide');
export const narrow = (vector: Wide[]): Wide[] => vector.map(single);

/** In double precision, as is everything that is then computed from it. That takes twice the instructions. */
export const precise = componentwise(([value]) => convert(value, 'double'));

/** The values in one precision: the greatest that any has. */
const alike = (values: Wide[]): Wide[] => (values.some(({ type }) => type === 'double') ? precise(values) : values);

function operate(operation: PureOperation, operands: Wide[], ...conditions: Mask[]): Wide {
  const inputs = alike(operands);
  return compute(inputs[0].type, operation, [...conditions, ...inputs]);
}

const unary = (operation: PureOperation) => componentwise((parts) => operate(operation, parts));
const chained = (operation: PureOperation) =>
  componentwise((parts) => parts.reduce((a, b) => operate(operation, [a, b])));

export const add = chained('add');
export const sub = chained('sub');
export const mul = chained('mul');
export const div = chained('div');
/** If either is NaN, these two give the first. */
export const min = chained('min');
export const max = chained('max');
export const neg = unary('neg');
export const abs = unary('abs');
export const sqrt = unary('sqrt');

export const less = (a: Scalar, b: Scalar): Mask => compute('mask', 'less', alike([wide(a), wide(b)]));
export const atMost = (a: Scalar, b: Scalar): Mask => compute('mask', 'atMost', alike([wide(a), wide(b)]));
export const all = (...masks: Mask[]): Mask => masks.reduce((a, b) => compute('mask', 'and', [a, b]));
export const any = (...masks: Mask[]): Mask => masks.reduce((a, b) => compute('mask', 'or', [a, b]));

/** In each lane, the first choice where the mask holds and the second where it does not. */
export const select = <Choices extends [Operand, Operand]>(mask: Mask, ...choices: Choices) =>
  componentwise((parts) => operate('select', parts, mask))(...choices);

/** Lane i of the result is lane `lanes[i]` of the value. Not for use inside `lanewise`. */
export function shuffle(value: Wide, lanes: number[]): Wide {
  const packed = lanes.reduce((bits, source, lane) => bits | (source << (2 * lane)), 0);
  return compute('wide', 'shuffle', [value], packed);
}

export const clamp = (value: Wide, low: Scalar, high: Scalar) => min(max(value, low), high);

/** About the least normal float. The inverse of a smaller one may be infinite. */
const LEAST_INVERTIBLE = 1.2e-38;

/** 1 / value, or 0 where it is not positive or is too small to have an inverse. */
export const inverseOrZero = (value: Wide) => select(less(LEAST_INVERTIBLE, value), div(1, value), 0);

/** a − b, taken in the precision that they have and then rounded: for positions, exact enough however far from the origin. */
export const difference = (a: Wide[], b: Wide[]): WideVector => narrow(sub(a, b));

export const dot = (a: Wide[], b: Wide[]): Wide => add(...mul(a, b));
export const length = (a: Wide[]) => sqrt(dot(a, a));
export const normalize = (a: Wide[]) => mul(a, div(1, length(a)));

/** `a`, shortened if need be to the length `limit`. */
export function limitLength(a: Wide[], limit: Wide): Wide[] {
  const squared = dot(a, a);
  return mul(a, select(less(mul(limit, limit), squared), div(limit, sqrt(squared)), 1));
}

export const cross = ([ax, ay, az]: WideVector, [bx, by, bz]: WideVector): WideVector =>
  sub(mul([ay, az, ax], [bz, bx, by]), mul([az, ax, ay], [by, bz, bx]));

/** Some unit vector at right angles to the unit vector given. */
export const perpendicular = ([x, y, z]: WideVector): WideVector =>
  normalize(select(less(0.5, abs(x)), [y, neg(x), 0], [0, z, neg(y)]));

/** The sum of the vectors, each times its weight. */
export const combine = (weights: Wide[], vectors: Wide[][]): Wide[] =>
  weights.map((weight, i) => mul(weight, vectors[i])).reduce((a, b) => add(a, b));

export const vectorPart = (q: WideQuat): WideVector => q.slice(0, 3);
export const conjugate = (q: WideQuat): WideQuat => [...neg(vectorPart(q)), q[3]];

/** a · b: the turn `b`, then the turn `a`. */
export const multiplyQuats = (a: WideQuat, b: WideQuat): WideQuat => [
  ...add(mul(a[3], vectorPart(b)), mul(b[3], vectorPart(a)), cross(a, b)),
  sub(mul(a[3], b[3]), dot(vectorPart(a), vectorPart(b))),
];

/** How far the tip of `v` moves when it is turned by `q`. For a small turn this is far more exact than subtracting. */
export function swing(q: WideQuat, v: WideVector): WideVector {
  const half = cross(q, add(cross(q, v), mul(q[3], v)));
  return add(half, half);
}

export const rotate = (q: WideQuat, v: WideVector): WideVector => add(v, swing(q, v));
export const unrotate = (q: WideQuat, v: WideVector): WideVector => rotate([...vectorPart(q), neg(q[3])], v);

/** The x, y and z axes, turned by `q`: the columns of its rotation matrix. */
export function axesOf(q: WideQuat): WideVector[] {
  const [x, y, z, w] = q;
  const [x2, y2, z2] = add(vectorPart(q), vectorPart(q));
  const [xx, yy, zz, xy, xz, yz, wx, wy, wz] = mul([x, y, z, x, x, y, w, w, w], [x2, y2, z2, y2, z2, z2, x2, y2, z2]);
  return [
    [sub(1, add(yy, zz)), add(xy, wz), sub(xz, wy)],
    [sub(xy, wz), sub(1, add(xx, zz)), add(yz, wx)],
    [add(xz, wy), sub(yz, wx), sub(1, add(xx, yy))],
  ];
}

export const rowsOf = ([xx, yy, zz, xy, xz, yz]: WideMatrix): WideVector[] => [
  [xx, xy, xz],
  [xy, yy, yz],
  [xz, yz, zz],
];

/** The matrix whose entry in row i and column j is given by `entry`. */
export const buildMatrix = (entry: (i: number, j: number) => Wide): WideMatrix => [
  entry(0, 0),
  entry(1, 1),
  entry(2, 2),
  entry(0, 1),
  entry(0, 2),
  entry(1, 2),
];

/** matrix · v */
export const transform = (matrix: WideMatrix, v: WideVector): WideVector => rowsOf(matrix).map((row) => dot(row, v));

/** R · matrix · Rᵀ, where R is the rotation `q`. */
export function rotateMatrix(q: WideQuat, matrix: WideMatrix): WideMatrix {
  const axes = axesOf(q);
  const rows = [0, 1, 2].map((i) => axes.map((axis) => axis[i]));
  const products = rows.map((row) => transform(matrix, row));
  return buildMatrix((i, j) => dot(rows[i], products[j]));
}
