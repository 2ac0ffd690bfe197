import { vec3 } from 'gl-matrix';
import { turn, type Vector, Z_AXIS } from '../geometry';
import {
  type Benchmark,
  type BodyData,
  dynamicBody,
  type JointData,
  type ShapeData,
  scaledCount,
  staticBody,
} from './blueprint';
import { describeGaps } from './joint-errors';

const LINKS = 20;
/** Metres from joint to joint. */
export const LINK_LENGTH = 0.5;
export const LINK_RADIUS = 0.1;
/** Metres between chains. */
const SPACING = 1;

/** A straight chain of `shapes` that hangs from `hook` on a beam at the origin, swung by `angle` about Z. */
export function hangChain(
  beam: BodyData,
  hook: Vector,
  shapes: ShapeData[],
  angle: number,
  type: JointData['type'],
): JointData[] {
  const rotation = turn(Z_AXIS, angle);
  const links = shapes.map((shape, i) => {
    const position: Vector = [0, -(i + 0.5) * LINK_LENGTH, 0];
    vec3.add(position, hook, vec3.transformQuat(position, position, rotation));
    return dynamicBody(shape, position, rotation);
  });
  return links.map((body, i) => ({
    type,
    body,
    connectedBody: i === 0 ? beam : links[i - 1],
    anchor: [0, LINK_LENGTH / 2, 0],
    connectedAnchor: i === 0 ? hook : [0, -LINK_LENGTH / 2, 0],
    axis: Z_AXIS,
  }));
}

export const chains: Benchmark = {
  name: 'chains',
  description: '100 chains of 20 capsules swing, half on ball joints and half on hinges.',
  frames: 300,
  plan(scale, random) {
    const count = scaledCount(100, scale);
    const links = Array<ShapeData>(LINKS).fill({ type: 'capsule', radius: LINK_RADIUS, height: LINK_LENGTH });
    const beam = staticBody({ type: 'box', size: [0.1, 0.1, count * SPACING] });
    const joints = Array.from({ length: count }, (_, i) => {
      const hook: Vector = [0, 0, (i - (count - 1) / 2) * SPACING];
      return hangChain(beam, hook, links, random.between(0.9, 1.2), i % 2 === 0 ? 'ball' : 'hinge');
    }).flat();
    const bodies = [beam, ...joints.map(({ body }) => body)];
    return {
      bodies,
      joints,
      camera: { position: [16, 0, count / 2 + 14], target: [0, -5, count / 2 - 6] },
      sanity: ({ poses }) => describeGaps({ bodies, joints }, poses),
    };
  },
};
