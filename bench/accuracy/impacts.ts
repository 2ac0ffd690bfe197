/** Tests of bodies that strike or squeeze each other. */

import { quat, vec3 } from 'gl-matrix';
import {
  type BodyData,
  dynamicBody,
  floor,
  GRAVITY,
  positionsOf,
  type ShapeData,
  STEP,
  staticBody,
} from '../../examples/scenes/benchmarks/blueprint';
import { ORIGIN, turn, UNTURNED, type Vector, Y_AXIS } from '../../examples/scenes/geometry';
import type { Engine } from '../engines/engine';
import { ballOf, boxOf, cubeOf, FRICTIONLESS, moving, record, speedsAlong, type Trial, track } from './trial';

/** The speed at which the last of a weightless row of five leaves. `shape` is half a metre wide. */
function cradle(engine: Engine, shape: ShapeData, centerOfMass?: Vector): string {
  const row = [1, 2, 3, 4].map((i) => dynamicBody(shape, [0.5 * i, 0, 0]));
  const bodies = [moving(shape, [-0.52, 0, 0], [3, 0, 0]), ...row].map((body) => ({ ...body, centerOfMass }));
  const path = track(engine, { bodies, gravity: ORIGIN, material: { friction: 0, bounciness: 1 } }, 1);
  return (speedsAlong(path).at(-1) as number).toFixed(2);
}

/** The greatest difference between a ball's velocity and the mirror image of its twin's, just after the break. */
function poolBreak(engine: Engine): string {
  const radius = 0.25;
  const ball = ballOf(radius);
  const rack = [0, 1, 2, 3, 4].flatMap((rank) =>
    Array.from({ length: rank + 1 }, (_, i) =>
      dynamicBody(ball, [Math.sqrt(3) * radius * rank, 0, radius * (2 * i - rank)]),
    ),
  );
  const bodies = [moving(ball, [-1.53, 0, 0], [10, 0, 0]), ...rack];
  const frames = record(engine, { bodies, gravity: ORIGIN, material: { friction: 0, bounciness: 0.95 } }, 0.5);
  const [before, after] = frames.slice(-2).map(positionsOf);
  const velocities = after.map((point, i) => point.map((x, axis) => (x - before[i][axis]) / STEP));
  const errors = bodies.map(({ position: [x, , z] }, i) => {
    const twin = velocities[bodies.findIndex(({ position }) => position[0] === x && position[2] === -z)];
    return vec3.distance(velocities[i], [twin[0], twin[1], -twin[2]]);
  });
  return Math.max(...errors).toFixed(2);
}

function ballOnCrate(engine: Engine): string {
  const [radius, drop] = [0.25, 2];
  const fallTime = Math.sqrt((2 * drop) / -GRAVITY);
  const ball = dynamicBody({ ...ballOf(radius), bounciness: 0.8 }, [0, 1 + radius + drop, 0]);
  const path = track(engine, { bodies: [floor(20), dynamicBody(cubeOf(1), [0, 0.5, 0]), ball] }, 2.2 * fallTime);
  const heights = path.slice(Math.ceil(fallTime / STEP)).map(([, y]) => y - 1 - radius);
  return (Math.max(...heights) / drop).toFixed(2);
}

/** The press goes on down until it meets the floor. */
function press(engine: Engine): string {
  const [radius, speed, gap] = [0.5, 0.5, 1.1];
  const plate: BodyData = { ...moving(boxOf([4, 1, 4]), [0, gap + 0.5, 0], [0, -speed, 0]), type: 'kinematic' };
  const path = track(
    engine,
    { bodies: [floor(200), plate, dynamicBody(ballOf(radius), [0.3, radius, 0.2])] },
    gap / speed,
  );
  return Math.max(...speedsAlong(path)).toFixed(2);
}

/** The wall's face passes through the origin, and the ball's track meets it there. */
function closingWall(engine: Engine): string {
  const [radius, angle] = [0.25, Math.PI / 180];
  const rotation = turn(Y_AXIS, angle);
  const centre = vec3.transformQuat([...ORIGIN], [0, 0, 1], rotation) as Vector;
  const wall = { ...staticBody(boxOf([200, 4, 2]), centre), rotation };
  const ball: BodyData = { ...moving(ballOf(radius), [-1, 0, -radius], [5, 0, 0]), lockPosition: [false, true, true] };
  const path = track(engine, { bodies: [wall, ball], gravity: ORIGIN, material: FRICTIONLESS }, 5);
  const inverse = quat.conjugate([...UNTURNED], rotation);
  const depths = path.map((point) => vec3.transformQuat([...ORIGIN], point, inverse)[2] + radius);
  return (100 * Math.max(0, ...depths)).toFixed(1);
}

export const impactTrials: Record<string, Trial> = {
  cradle: {
    description:
      'A row of five elastic cubes / balls with centres of mass 1 mm off, struck at 3 m/s: speed of the last, m/s',
    target: '3 ± 1%',
    run: (engine) => `${cradle(engine, cubeOf(0.5))} / ${cradle(engine, ballOf(0.25), [0, 0.001, 0])}`,
  },
  pool: {
    description: 'A straight break at 10 m/s: largest difference between mirrored balls, m/s',
    target: '0',
    run: poolBreak,
  },
  crate: {
    description: 'A ball of bounciness 0.8 is dropped on a loose crate: rebound over drop',
    target: '0.64',
    run: ballOnCrate,
  },
  press: {
    description: "A flat kinematic press comes down on a ball at 0.5 m/s: the ball's greatest speed, m/s",
    target: '0.5',
    run: press,
  },
  wedge: {
    description: 'A ball with Y and Z locked slides at 5 m/s into a wall that closes at 1°: depth, cm',
    target: '0',
    run: closingWall,
  },
};
