import { box, sphere, World } from 'ballast-physics';
import type { Vector } from '../geometry';
import { addBlock, addFloor, COLORS, every, launch, PAINTS, remember } from '../kit';
import { slider } from '../player';
import type { Scene } from '../scene';

/** Metres along X: the guns, the targets, and the face of a thick wall. */
const [GUN, TARGET, BUTT] = [-7, 0, 6.5];
const HEIGHT = 1.2;
const BULLET = sphere({ radius: 0.15 });
const PANEL = box({ size: [0.1, 1.8, 1.4] });
const WOOD = { color: 0xd9a25f, finish: 'wood' };
const RUBBER = { bounciness: 0.8, bounceCombine: 'maximum' } as const;
/** Seconds between shots. */
const PERIOD = 3.5;

const LANES = ['discrete', 'loose board', 'kinematic board', 'hinged door'] as const;
const placeOf = (lane: number) => 2.8 * (lane - 2);

export const fastBodies: Scene = {
  name: 'fast-bodies',
  group: 'Bodies',
  description:
    'Shots meet thin boards of every kind, and a spinning bat meets a falling ball. Only the discrete shot gets through.',
  create({ kernels } = {}) {
    const world = new World({ kernels });
    addFloor(world);
    addBlock(world, [5, 4, 15], [BUTT + 2.5, 2, 0], COLORS.stone);
    const gun = { speed: 108 };

    const lanes = LANES.map((name, i) => {
      const z = placeOf(i);
      const muzzle: Vector = [GUN, HEIGHT, z];
      addBlock(world, [1.2, 0.4, 0.4], [GUN - 0.8, HEIGHT, z], PAINTS[i]);
      addBlock(world, [0.3, 1, 0.3], [GUN - 1, 0.5, z], COLORS.iron);
      const isDoor = name === 'hinged door';
      const isKinematic = name === 'kinematic board';
      const board = world.createBody({
        type: isKinematic ? 'kinematic' : 'dynamic',
        shape: PANEL,
        mass: 12,
        position: [TARGET, isDoor ? 1 : 0.9, z],
        userData: isKinematic ? { color: COLORS.slate } : WOOD,
      });
      if (isDoor) {
        addBlock(world, [0.15, 2, 0.15], [TARGET, 1, z + 0.85], COLORS.iron);
        world.createJoint({
          type: 'hinge',
          body: board,
          anchor: [0, 0, 0.7],
          axis: [0, 1, 0],
          limits: { min: -1.4, max: 1.4 },
        });
      }
      const collisionDetection = name === 'discrete' ? name : 'continuous';
      const bullet = world.createBody({
        shape: BULLET,
        mass: 0.2,
        collisionDetection,
        position: muzzle,
        userData: { color: PAINTS[i] },
      });
      const lane = { name, muzzle, board, bullet, hasHit: false };
      bullet.on('collisionEnter', ({ otherBody }) => {
        lane.hasHit ||= otherBody === board;
      });
      return lane;
    });

    // The bat's tip goes five times the ball's width in a step.
    const pivot: Vector = [TARGET, HEIGHT, placeOf(LANES.length) + 0.6];
    addBlock(world, [0.2, 1, 0.2], [pivot[0], 0.5, pivot[2]], COLORS.iron);
    const colliders = [{ shape: box({ size: [2.4, 0.3, 0.06] }), userData: WOOD }];
    const bat = world.createBody({ type: 'kinematic', colliders, position: pivot, angularVelocity: [0, 75, 0] });
    const tee: Vector = [pivot[0], 2.5, pivot[2] + 1];
    const ball = world.createBody({
      shape: BULLET,
      mass: 0.2,
      material: RUBBER,
      position: tee,
      userData: { color: COLORS.red },
    });
    let isBatted = false;
    ball.on('collisionEnter', ({ otherBody }) => {
      isBatted ||= otherBody === bat;
    });

    every(world, PERIOD, remember([...lanes.map(({ board }) => board), ball]));
    every(world, PERIOD, () => {
      for (const { bullet, muzzle } of lanes) launch(bullet, muzzle, [gun.speed, 0, 0]);
    });

    return {
      world,
      camera: { position: [-9, 11, 16], target: [-0.5, 0, 0.5] },
      settings: [slider(gun, 'speed', 10, 1000)],
      labels: [
        ...lanes.map(({ name, muzzle: [x, y, z] }) => ({ text: name, position: [x - 0.8, y + 0.3, z] as Vector })),
        { text: 'kinematic bat', position: [pivot[0], HEIGHT + 0.4, pivot[2]] },
      ],
      drawLines(draw) {
        for (const [i, { muzzle, bullet }] of lanes.entries()) {
          draw(muzzle, [Math.max(GUN, bullet.getRenderPosition()[0]), HEIGHT, muzzle[2]], PAINTS[i]);
        }
      },
      sanity: () =>
        [...lanes.map(({ hasHit }) => hasHit), isBatted].map((hasHit) => (hasHit ? 'hit' : 'missed')).join(', '),
    };
  },
};
