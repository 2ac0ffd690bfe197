import { cos, ORIGIN, sin, turn, type Vector, Z_AXIS } from '../geometry';
import {
  type Benchmark,
  type BodyData,
  type ColliderData,
  dynamicBody,
  mean,
  positionsOf,
  type ShapeData,
  scaledCount,
} from './blueprint';

const STAVES = 24;
const PADDLES = 4;
/** Metres. */
const THICKNESS = 0.5;
/** Metres between the centres of boxes at the start. */
const SPACING = 0.8;

/** `count` copies of a box, each `distance` from the Z axis with its own X pointing outward. */
function ring(count: number, size: Vector, distance: number, color: number): ColliderData[] {
  const shape: ShapeData = { type: 'box', size };
  return Array.from({ length: count }, (_, i) => {
    const angle = (2 * Math.PI * i) / count;
    const position: Vector = [distance * cos(angle), distance * sin(angle), 0];
    return { shape, position, rotation: turn(Z_AXIS, angle), appearance: { color } };
  });
}

function hollowDrum(radius: number, depth: number): BodyData {
  const outer = radius + THICKNESS;
  const staveWidth = (2 * outer * sin(Math.PI / STAVES)) / cos(Math.PI / STAVES);
  const lid: ShapeData = { type: 'box', size: [2 * outer, 2 * outer, THICKNESS] };
  const lids = [-1, 1].map(
    (sign): ColliderData => ({
      shape: lid,
      position: [0, 0, (sign * (depth + THICKNESS)) / 2],
      appearance: { finish: 'glass' },
    }),
  );
  const staves = ring(STAVES, [THICKNESS, staveWidth, depth], radius + THICKNESS / 2, 0x8794a3);
  const paddles = ring(PADDLES, [radius / 4, THICKNESS, depth], (radius * 7) / 8, 0x5c6b7c);
  return {
    type: 'kinematic',
    position: ORIGIN,
    angularVelocity: [0, 0, 0.5],
    colliders: [...staves, ...paddles, ...lids],
  };
}

export const drum: Benchmark = {
  name: 'drum',
  description: '1,000 boxes tumble in a turning drum with paddles.',
  frames: 300,
  plan(scale, random) {
    const count = scaledCount(1000, scale);
    // The boxes start as a block, 12 × 12 × 7 at full scale, in a drum of radius 8 m.
    const side = Math.max(3, Math.round(12 * Math.cbrt(scale)));
    const layers = Math.ceil(count / (side * side));
    const radius = (2 * side) / 3;
    const depth = layers * SPACING + 0.4;
    const cube: ShapeData = { type: 'box', size: [0.6, 0.6, 0.6] };
    const place = (cell: number, cells: number) =>
      ((Math.floor(cell) % cells) - (cells - 1) / 2) * SPACING + random.between(-0.08, 0.08);
    const bodies = [hollowDrum(radius, depth)];
    for (let i = 0; i < count; i++) {
      bodies.push(dynamicBody(cube, [place(i, side), place(i / side, side), place(i / (side * side), layers)]));
    }
    return {
      bodies,
      camera: { position: [0.6 * radius, 0.3 * radius, 2.9 * radius + depth / 2], target: ORIGIN },
      sanity({ poses }) {
        const inside = positionsOf(poses)
          .slice(1)
          .filter(([x, y, z]) => Math.hypot(x, y) < radius && Math.abs(z) < depth / 2);
        const [x, y] = [0, 1].map((axis) => mean(inside.map((position) => position[axis])).toFixed(2));
        return `${count - inside.length} escaped, load centred at (${x}, ${y}) m`;
      },
    };
  },
};
