import { CharacterController, CharacterMotor, cylinder, World } from 'ballast-physics';
import type { Vector } from './geometry';
import { addBlock, addCrate, addFloor, COLORS, PAINTS } from './kit';
import { createPlayer, headFor, optionSlider } from './player';
import { Random } from './random';
import type { PlayerInput, Scene } from './scene';

/** The tops of the towers. A pad on the ground leads to the first, and a pad on each to the next. */
const TOWERS: Vector[] = [
  [-4, 3, -2],
  [1, 6, -6],
  [7, 9, -3],
];
const FIRST_PAD: Vector = [-3, 0, 3.5];
const PAD = cylinder({ radius: 0.9, height: 0.08 });
const FIELD = cylinder({ radius: 0.6, height: 0.3 });

export const jumpPads: Scene = {
  name: 'jump-pads',
  group: 'Play',
  description:
    'Each pad is a trigger that throws whatever enters it to a set height. The thin shelf is a one-way platform.',
  create({ seed = 1, kernels } = {}) {
    const world = new World({ kernels });
    addFloor(world);
    for (const [i, [x, y, z]] of TOWERS.entries()) addBlock(world, [4.5, y, 4.5], [x, y / 2, z], PAINTS[i + 1]);
    const character = new CharacterController(world, { position: [0, 0, 8], yaw: Math.PI });
    const motor = new CharacterMotor(character, { airControl: 0.8 });

    function addPad(position: Vector, height: number) {
      const pad = world.createBody({
        type: 'static',
        position,
        colliders: [
          { shape: PAD, userData: { color: 0xff7a59, finish: 'glow' } },
          { shape: FIELD, position: [0, 0.15, 0], isTrigger: true, userData: { finish: 'hidden' } },
        ],
      });
      pad.on('triggerEnter', ({ otherBody }) => {
        const [x, , z] = otherBody.getLinearVelocity();
        if (otherBody.mover) otherBody.mover.motor?.jump(height);
        else otherBody.setLinearVelocity([x / 2, Math.sqrt(2 * 9.81 * height), z / 2]);
      });
    }
    const pads = [FIRST_PAD, ...TOWERS.slice(0, -1)];
    for (const position of pads) addPad(position, 5);
    const random = new Random(seed);
    for (let i = 0; i < 3; i++) {
      addPad([3.5 + 2.5 * i, 0, 3], 1.5 * (i + 1));
      addCrate(world, random, [3.5 + 2.5 * i, 2, 3], { userData: { color: COLORS.yellow, finish: 'crate' } });
    }

    // A one-way shelf over a pad: the character is thrown up through it, and lands on top.
    addPad([-7, 0, 6], 4.5);
    addBlock(world, [3, 0.15, 3], [-7, 3, 6], COLORS.teal, { modifiableContacts: true });
    world.modifyContacts((contact) => {
      contact.enabled = contact.normal[1] < -0.7 && contact.separation > -0.03;
    });

    /** On the ground it makes for the pad at its own level, and in the air for the nearest tower that it can reach. */
    function script(input: PlayerInput) {
      const position = character.getPosition();
      const rising = Math.max(0, character.getVelocity()[1]);
      const apex = position[1] + (rising * rising) / (2 * 9.81);
      const reached = TOWERS.filter(([, y]) => y < apex + 0.1).length;
      const isGoingHome = position[2] > 0 && position[0] > 0;
      const goal: Vector =
        reached === TOWERS.length && character.isGrounded ? [0, 0, 9] : [FIRST_PAD, ...TOWERS][reached];
      headFor(input, position, isGoingHome || (position[0] > 0 && position[2] > -1.5) ? [-1, 0, 7] : goal);
    }

    return {
      world,
      camera: { position: [1, 9, 23], target: [0, 1.4, 8] },
      player: createPlayer(motor, { script }),
      settings: [optionSlider(motor, 'airControl', 0, 1)],
      sanity: () => `${character.getPosition()[1].toFixed(1)} m up`,
    };
  },
};
