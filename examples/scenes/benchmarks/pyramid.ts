import type { Vector } from '../geometry';
import {
  type Benchmark,
  type BodyData,
  centimetres,
  dynamicBody,
  floor,
  POSE_SIZE,
  positionsOf,
  type ShapeData,
  scaledCount,
} from './blueprint';

const CUBE: ShapeData = { type: 'box', size: [1, 1, 1] };

/** A triangular wall along X, with the middle of its foot at (x, z). The top box comes last. */
export function stackPyramid(base: number, x = 0, z = 0): BodyData[] {
  const boxes = [];
  for (let row = 0; row < base; row++) {
    const length = base - row;
    for (let i = 0; i < length; i++) boxes.push(dynamicBody(CUBE, [x + i - (length - 1) / 2, row + 0.5, z]));
  }
  return boxes;
}

/** The worst sink and drift among the top boxes of pyramids of one size. */
function describeTops(stacks: BodyData[][], poses: Float32Array): string {
  const moves = stacks.map((stack, i): Vector => {
    const end = (i + 1) * stack.length * POSE_SIZE;
    const [x, y, z] = positionsOf(poses.subarray(end - POSE_SIZE, end))[0];
    const { position } = stack[stack.length - 1];
    return [x - position[0], y - position[1], z - position[2]];
  });
  const sink = Math.max(...moves.map(([, y]) => -y));
  const drift = Math.max(...moves.map(([x, , z]) => Math.hypot(x, z)));
  return `top box sank ${centimetres(sink)}, drifted ${centimetres(drift)}`;
}

export const pyramid: Benchmark = {
  name: 'pyramid',
  description: 'A wall of 990 unit boxes, 44 at the base.',
  frames: 300,
  plan(scale) {
    const base = Math.max(2, Math.round(44 * Math.sqrt(scale)));
    const stack = stackPyramid(base);
    return {
      bodies: [floor(2 * base + 10), ...stack],
      camera: { position: [0.6 * base, 0.6 * base, 1.3 * base + 4], target: [0, 0.42 * base, 0] },
      sanity: ({ poses }) => describeTops([stack], poses),
    };
  },
};

export const pyramids: Benchmark = {
  name: 'pyramids',
  description: '36 walls of 55 unit boxes, ten at the base.',
  frames: 300,
  plan(scale) {
    const count = scaledCount(36, scale);
    const side = Math.ceil(Math.sqrt(count));
    const spacing = 12;
    const across = (cell: number) => ((Math.floor(cell) % side) - (side - 1) / 2) * spacing;
    const stacks = Array.from({ length: count }, (_, i) => stackPyramid(10, across(i), across(i / side)));
    const width = side * spacing;
    return {
      bodies: [floor(width + 20), ...stacks.flat()],
      camera: { position: [0.4 * width, 0.4 * width + 5, 0.9 * width + 10], target: [0, 3, 0] },
      sanity: ({ poses }) => describeTops(stacks, poses),
    };
  },
};
