import { type Body, sphere, World } from 'ballast-physics';
import type { Vector } from '../geometry';
import { addBlock, addFloor, COLORS, every, PAINTS, remember } from '../kit';
import type { Scene } from '../scene';

const RADIUS = 0.25;
const BALL = sphere({ radius: RADIUS });
/** Metres: the strings' length, the beam's height, and how far back the cradle stands. */
const STRING = 2.5;
const BEAM = 3.2;
const BACK = -5;
/** Radians by which the first ball is drawn aside. */
const LIFT = 0.7;

const hookOf = (i: number): Vector => [2 * RADIUS * (i - 2), BEAM, BACK];

function addCradle(world: World): Body[] {
  addBlock(world, [3, 0.1, 0.1], [0, BEAM, BACK], COLORS.iron);
  return [0, 1, 2, 3, 4].map((i) => {
    const angle = i === 0 ? LIFT : 0;
    const anchor: Vector = [STRING * Math.sin(angle), STRING * Math.cos(angle), 0];
    const position: Vector = [hookOf(i)[0] - anchor[0], BEAM - anchor[1], BACK];
    const material = { bounciness: 1 };
    const body = world.createBody({ shape: BALL, position, material, userData: { color: COLORS.slate } });
    world.createJoint({ type: 'ball', body, anchor });
    return body;
  });
}

function addPool(world: World): Body[] {
  const cushion = { material: { bounciness: 0.8, friction: 0.1 } };
  for (const side of [-1, 1]) {
    addBlock(world, [12.4, 0.5, 0.4], [0, 0.25, 3 * side], COLORS.teal, cushion);
    addBlock(world, [0.4, 0.5, 5.6], [6 * side, 0.25, 0], COLORS.teal, cushion);
  }
  const material = { bounciness: 0.95, friction: 0.1, rollingResistance: 0.02 };
  const add = (x: number, z: number, color: number) =>
    world.createBody({ shape: BALL, position: [x, RADIUS, z], material, userData: { color } });
  const balls = [add(-4, 0.03, COLORS.white)];
  balls[0].setLinearVelocity([12, 0, 0]);
  for (let rank = 0; rank < 5; rank++) {
    for (let i = 0; i <= rank; i++) {
      balls.push(add(2 + Math.sqrt(3) * RADIUS * rank, RADIUS * (2 * i - rank), PAINTS[balls.length % PAINTS.length]));
    }
  }
  return balls;
}

export const cradle: Scene = {
  name: 'cradle',
  group: 'Bodies',
  description: "An impact passes from ball to ball, in Newton's cradle and in a break at pool.",
  create({ kernels } = {}) {
    const world = new World({ kernels, bounceThreshold: 0.2 });
    addFloor(world, { material: { bounceCombine: 'minimum' } });
    const hanging = addCradle(world);
    const pool = addPool(world);
    every(world, 8, remember(pool));
    const spread = () => Math.max(...pool.map((ball) => Math.abs(ball.getPosition()[2])));
    return {
      world,
      camera: { position: [0, 7, 11], target: [0, 0.8, -1] },
      drawLines(draw) {
        for (const [i, ball] of hanging.entries()) draw(hookOf(i), ball.getRenderPosition(), COLORS.iron);
      },
      sanity: () => `the rack has spread ${spread().toFixed(1)} m to the side`,
    };
  },
};
