/**
 * Tests of thin bodies, and of those that turn fast. Where the right answer is a fast spin, an engine's cap on
 * spin is lifted if it can be.
 */

import { quat, vec3 } from 'gl-matrix';
import {
  type BodyData,
  dynamicBody,
  floor,
  GRAVITY,
  POSE_SIZE,
  STEP,
} from '../../examples/scenes/benchmarks/blueprint';
import { ORIGIN, turn, UNTURNED, type Vector, X_AXIS } from '../../examples/scenes/geometry';
import { Random } from '../../examples/scenes/random';
import type { Engine } from '../engines/engine';
import { advance, boxOf, cylinderOf, percent, simulate, speedsAlong, type Trial, track } from './trial';

/** rad/s. */
const MAX_SPIN = 10_000;
/** Metres. */
const ROD = { radius: 0.01, length: 2 };
/** Lays a cylinder's axis along Z. */
const LYING = turn(X_AXIS, Math.PI / 2);

/** The angular momentum, in the world's axes, of a body with the moments of `inertia` about its own. */
function angularMomentum(inertia: Vector, rotation: ArrayLike<number>, spin: Vector): Vector {
  const out: Vector = [0, 0, 0];
  vec3.transformQuat(out, spin, quat.conjugate([...UNTURNED], Array.from(rotation)));
  vec3.transformQuat(out, vec3.multiply(out, out, inertia), Array.from(rotation));
  return out;
}

/** The slope is made by tilting gravity. A solid cylinder rolls down with two thirds of the pull along it. */
function rollingRod(engine: Engine): string {
  const [slope, seconds] = [0.1, 2];
  const gravity: Vector = [-GRAVITY * Math.sin(slope), GRAVITY * Math.cos(slope), 0];
  const bodies = [floor(20), dynamicBody(cylinderOf(ROD.radius, ROD.length), [0, ROD.radius, 0], LYING)];
  const speed = speedsAlong(track(engine, { bodies, gravity, maxSpin: MAX_SPIN }, seconds)).at(-1) as number;
  return (speed / ((2 / 3) * gravity[0] * (seconds - STEP / 2))).toFixed(2);
}

/** The most energy that any rod ever has, over what it was thrown with. */
function thrownRods(engine: Engine): string {
  const random = new Random(1);
  const shape = cylinderOf(ROD.radius, ROD.length);
  const across = ROD.radius ** 2 / 4 + ROD.length ** 2 / 12;
  const inertia: Vector = [across, ROD.radius ** 2 / 2, across];
  const energyOf = (height: number, rotation: ArrayLike<number>, velocity: Vector, spin: Vector) =>
    -GRAVITY * height + (vec3.squaredLength(velocity) + vec3.dot(spin, angularMomentum(inertia, rotation, spin))) / 2;
  const ratios = Array.from({ length: 40 }, () => {
    const [rotation, linearVelocity, angularVelocity] = [random.rotation(), random.vector(5), random.vector(20)];
    const rod: BodyData = { ...dynamicBody(shape, [0, 2, 0], rotation), linearVelocity, angularVelocity };
    return simulate(engine, { bodies: [floor(200), rod] }, (simulation) => {
      let most = 0;
      for (let step = 0; step < 4 / STEP; step++) {
        const [poses] = advance(simulation, STEP);
        most = Math.max(most, energyOf(poses[1], poses.subarray(3, POSE_SIZE), ...simulation.velocitiesOf(rod)));
      }
      return most / energyOf(rod.position[1], rotation, linearVelocity, angularVelocity);
    });
  });
  return Math.max(...ratios).toFixed(2);
}

function wheel(engine: Engine): string {
  const [radius, speed] = [0.35, 25];
  const body: BodyData = {
    ...dynamicBody(cylinderOf(radius, 0.25), [-125, radius, 0], LYING),
    linearVelocity: [speed, 0, 0],
    angularVelocity: [0, 0, -speed / radius],
  };
  const path = track(engine, { bodies: [floor(600), body], maxSpin: MAX_SPIN }, 10);
  return Math.max(...path.map(([, , z]) => Math.abs(z))).toFixed(2);
}

function freeSpin(engine: Engine): string {
  const [x, y, z] = [1, 0.6, 0.3];
  const inertia: Vector = [(y * y + z * z) / 12, (x * x + z * z) / 12, (x * x + y * y) / 12];
  const angularVelocity: Vector = [1000 / 3, 1000 / 3, 500 / 3];
  const body = { ...dynamicBody(boxOf([x, y, z]), ORIGIN), angularVelocity };
  return simulate(engine, { bodies: [body], gravity: ORIGIN, maxSpin: MAX_SPIN }, (simulation) => {
    const poses = advance(simulation, 10).at(-1) as Float32Array;
    const before = angularMomentum(inertia, UNTURNED, angularVelocity);
    const after = angularMomentum(inertia, poses.subarray(3, POSE_SIZE), simulation.velocitiesOf(body)[1]);
    const change = Math.abs(vec3.length(after) / vec3.length(before) - 1);
    return `${percent(change)} / ${((vec3.angle(before, after) * 180) / Math.PI).toFixed(1)}`;
  });
}

export const spinTrials: Record<string, Trial> = {
  rod: {
    description: 'A rod 2 m long, of radius 1 cm, rolls down a slope of 0.1 rad: speed over the true speed',
    target: '1',
    run: rollingRod,
  },
  'thrown-rods': {
    description: '40 such rods are thrown, spinning: greatest energy over the energy of the throw',
    target: '1',
    run: thrownRods,
  },
  wheel: { description: 'An upright cylinder rolls at 25 m/s for 10 s: how far it strays, m', target: '0', run: wheel },
  spin: {
    description: 'A free box spins at 500 rad/s for 10 s: change in angular momentum, % of size / degrees',
    target: '5 / 0',
    run: freeSpin,
  },
};
