import { quat, vec3 } from 'gl-matrix';
import { ORIGIN, type Rotation, turn, type Vector, X_AXIS, Y_AXIS } from '../geometry';
import {
  type Benchmark,
  type BodyData,
  dynamicBody,
  type JointData,
  mean,
  type ShapeData,
  scaledCount,
} from './blueprint';
import { describeGaps, limitOvershoots } from './joint-errors';
import { Hills } from './terrain';

const DEGREE = Math.PI / 180;
const PER_PILE = 8;
/** Metres between the ragdolls of a pile at the start. */
const SPACING = 0.5;

const capsule = (radius: number, height: number): ShapeData => ({ type: 'capsule', radius, height });
const SHAPES = {
  pelvis: capsule(0.13, 0.28),
  chest: capsule(0.15, 0.42),
  head: capsule(0.1, 0.26),
  upperArm: capsule(0.05, 0.3),
  forearm: capsule(0.045, 0.36),
  thigh: capsule(0.075, 0.44),
  shin: capsule(0.06, 0.46),
};

/** A person of about 70 kg with arms at the sides. Every part has the ragdoll's own axes, whose origin is the pelvis. */
export function ragdoll(position: Vector, rotation: Rotation): { bodies: BodyData[]; joints: JointData[] } {
  const centres = new Map<BodyData, Vector>();
  const joints: JointData[] = [];

  function part(shape: ShapeData, centre: Vector): BodyData {
    const place: Vector = [0, 0, 0];
    vec3.add(place, position, vec3.transformQuat(place, centre, rotation));
    const body = dynamicBody(shape, place, rotation);
    centres.set(body, centre);
    return body;
  }

  function pivot(body: BodyData, connectedBody: BodyData, point: Vector) {
    const from = (part: BodyData) => vec3.subtract([...ORIGIN], point, centres.get(part) as Vector) as Vector;
    return { body, connectedBody, anchor: from(body), connectedAnchor: from(connectedBody) };
  }

  function socket(body: BodyData, connectedBody: BodyData, point: Vector, swing: number, twist: number): BodyData {
    const limits = { swingLimit: swing * DEGREE, limits: { min: -twist * DEGREE, max: twist * DEGREE } };
    joints.push({ type: 'ball', ...pivot(body, connectedBody, point), axis: Y_AXIS, ...limits });
    return body;
  }

  function hinge(body: BodyData, connectedBody: BodyData, point: Vector, axis: Vector): void {
    joints.push({ type: 'hinge', ...pivot(body, connectedBody, point), axis, limits: { min: 0, max: 135 * DEGREE } });
  }

  const pelvis = part(SHAPES.pelvis, ORIGIN);
  const chest = socket(part(SHAPES.chest, [0, 0.33, 0]), pelvis, [0, 0.13, 0], 30, 30);
  socket(part(SHAPES.head, [0, 0.67, 0]), chest, [0, 0.54, 0], 40, 60);
  for (const side of [-1, 1]) {
    const [arm, leg] = [0.21 * side, 0.09 * side];
    const upperArm = socket(part(SHAPES.upperArm, [arm, 0.33, 0]), chest, [arm, 0.46, 0], 85, 45);
    hinge(part(SHAPES.forearm, [arm, 0, 0]), upperArm, [arm, 0.18, 0], [-1, 0, 0]);
    const thigh = socket(part(SHAPES.thigh, [leg, -0.32, 0]), pelvis, [leg, -0.1, 0], 60, 25);
    hinge(part(SHAPES.shin, [leg, -0.77, 0]), thigh, [leg, -0.54, 0], X_AXIS);
  }
  return { bodies: [...centres.keys()], joints };
}

export const ragdollPiles: Benchmark = {
  name: 'ragdolls',
  description: '16 piles of 8 ragdolls, each of 11 capsules on limited joints, fall on hills of triangles.',
  frames: 300,
  plan(scale, random) {
    const piles = scaledCount(16, scale);
    const hills = new Hills(16 + 6 * Math.ceil(Math.sqrt(piles)));
    const dolls = hills.spread(piles, 0, 1).flatMap(([x, y, z]) =>
      Array.from({ length: PER_PILE }, (_, i) => {
        const lying = turn(X_AXIS, (random.pick([-1, 1]) * Math.PI) / 2);
        quat.multiply(lying, turn(Y_AXIS, random.between(0, 2 * Math.PI)), lying);
        return ragdoll([x, y + i * SPACING, z], lying);
      }),
    );
    const bodies = [hills.scenery(), ...dolls.flatMap((doll) => doll.bodies)];
    const blueprint = { bodies, joints: dolls.flatMap((doll) => doll.joints) };
    return {
      ...blueprint,
      camera: { position: [6, 9, 16], target: ORIGIN },
      sanity({ poses }) {
        const past = (mean(limitOvershoots(blueprint, poses)) / DEGREE).toFixed(1);
        return `${hills.describe(poses)}; ${describeGaps(blueprint, poses)}; limits passed by ${past}° on average`;
      },
    };
  },
};
