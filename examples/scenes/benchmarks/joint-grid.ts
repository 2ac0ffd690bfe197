import { cos, sin, turn, X_AXIS } from '../geometry';
import { type Benchmark, type BodyData, dynamicBody, type JointData, type ShapeData, staticBody } from './blueprint';
import { describeGaps } from './joint-errors';

/** Metres between knots. */
const SPACING = 1;
/** Radians from plumb at which the net is let go. */
const SWING = 0.5;
const KNOT: ShapeData = { type: 'sphere', radius: 0.4 };

export const jointGrid: Benchmark = {
  name: 'joint-grid',
  description: 'A net of 40 × 40 spheres on ball joints swings from a beam.',
  frames: 300,
  plan(scale) {
    const side = Math.max(2, Math.round(40 * Math.sqrt(scale)));
    const beam = staticBody({ type: 'box', size: [side * SPACING, 0.1, 0.1] });
    const knots: BodyData[] = [];
    const joints: JointData[] = [];
    const half = SPACING / 2;
    for (let row = 0; row < side; row++) {
      for (let column = 0; column < side; column++) {
        const [x, drop] = [(column - (side - 1) / 2) * SPACING, (row + 0.5) * SPACING];
        const body = dynamicBody(KNOT, [x, -drop * cos(SWING), -drop * sin(SWING)], turn(X_AXIS, SWING));
        const joint = { type: 'ball', body, axis: X_AXIS } as const;
        joints.push({
          ...joint,
          connectedBody: row === 0 ? beam : knots[knots.length - side],
          anchor: [0, half, 0],
          connectedAnchor: row === 0 ? [x, 0, 0] : [0, -half, 0],
        });
        if (column > 0) {
          const connectedBody = knots[knots.length - 1];
          joints.push({ ...joint, connectedBody, anchor: [-half, 0, 0], connectedAnchor: [half, 0, 0] });
        }
        knots.push(body);
      }
    }
    const bodies = [beam, ...knots];
    return {
      bodies,
      joints,
      camera: { position: [side, -0.2 * side, 1.3 * side + 4], target: [0, -side / 2, 0] },
      sanity: ({ poses }) => describeGaps({ bodies, joints }, poses),
    };
  },
};
