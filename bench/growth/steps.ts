/** Jobs that take steps. */

import { box, CharacterController, heightfield, RigidbodyCharacter, Water, Wind } from 'ballast-physics';
import { addCubes, addFloor, ball, cube, type Job, onGrid, stepping, times } from './job';

const NO_GRAVITY = { gravity: [0, 0, 0] };

const regions = (Field: typeof Water | typeof Wind, options: object): Job => ({
  size: 400,
  options: NO_GRAVITY,
  prepare(world, size) {
    addCubes(world, size);
    for (const { colliders } of addCubes(world, size, { type: 'static', shape: ball, isTrigger: true })) {
      new Field(world, { region: colliders[0], ...options });
    }
    return stepping(world);
  },
});

const crowd = (Mover: typeof CharacterController | typeof RigidbodyCharacter): Job => ({
  size: 50,
  prepare(world, size) {
    addFloor(world);
    const movers = times(size, (i) => new Mover(world, { position: onGrid(i, size, 0.9, 0) }));
    return stepping(world, () => times(size, (i) => movers[i].move([i & 1 ? 0.02 : -0.02, -0.01, 0])));
  },
});

/** A plate whose area is the size, in m², on terrain with four cells to each of them. */
const plate = (height: number): Job => ({
  size: 4000,
  prepare(world, size) {
    const side = 450;
    const heights = times(side * side, (i) => 0.05 * Math.sin(0.2 * (i % side)) * Math.cos((0.2 * i) / side));
    world.createBody({ type: 'static', shape: heightfield({ heights, columns: side, rows: side, cellSize: 0.5 }) });
    world.createBody({ shape: box({ size: [Math.sqrt(size), 1, Math.sqrt(size)] }), position: [0, height, 0] });
    return () => times(5, () => world.step());
  },
});

export const STEPS: Record<string, Job> = {
  'resting-bodies': {
    size: 800,
    prepare(world, size) {
      addFloor(world);
      addCubes(world, size);
      return stepping(world);
    },
  },
  'first-step-of-a-block': {
    size: 500,
    prepare(world, size) {
      addFloor(world);
      for (let layer = 0; layer < 5; layer++) {
        times(size / 5, (i) => world.createBody({ shape: cube, position: onGrid(i, size / 5, 1, layer + 0.5) }));
      }
      return () => world.step();
    },
  },
  'bodies-far-out': {
    size: 200,
    options: NO_GRAVITY,
    prepare(world, size) {
      for (let i = 0; i < size; i++) {
        world.createBody({ shape: cube, position: onGrid(i, size).map((part) => part + 6.4e6) });
      }
      return stepping(world);
    },
  },
  'triggers-on-a-floor': {
    size: 800,
    prepare(world, size) {
      addFloor(world);
      addCubes(world, size, { type: 'kinematic', isTrigger: true, angularVelocity: [0, 2, 0] });
      return stepping(world);
    },
  },
  'bodies-in-a-trigger': {
    size: 800,
    options: NO_GRAVITY,
    prepare(world, size) {
      world.createBody({ type: 'static', isTrigger: true, shape: box({ size: [999, 9, 999] }) });
      addCubes(world, size, { angularVelocity: [0, 2, 0] });
      return stepping(world);
    },
  },
  'triggers-at-a-point': {
    size: 30,
    units: (size) => size * size,
    prepare(world, size) {
      addCubes(world, size, { type: 'kinematic', isTrigger: true, position: [0, 0, 0], angularVelocity: [0, 2, 0] });
      return stepping(world);
    },
  },
  'wind-regions': regions(Wind, { velocity: [0.1, 0, 0] }),
  'water-regions': regions(Water, { level: 9 }),
  'colliders-on-a-body': {
    size: 400,
    prepare(world, size) {
      addFloor(world);
      world.createBody({ colliders: times(size, (i) => ({ shape: cube, position: onGrid(i, size, 1.5) })) });
      return stepping(world);
    },
  },
  'joints-on-a-body': {
    size: 200,
    prepare(world, size) {
      const hub = world.createBody({ shape: ball, position: [0, 9, 0], mass: size });
      for (const body of addCubes(world, size)) world.createJoint({ type: 'ball', body, connectedBody: hub });
      return stepping(world);
    },
  },
  listeners: {
    size: 800,
    prepare(world, size) {
      addFloor(world);
      for (const body of addCubes(world, size)) {
        body.on('collisionStay', () => {});
        world.on('afterStep', () => {});
      }
      return stepping(world);
    },
  },
  'crowd-of-controllers': crowd(CharacterController),
  'crowd-of-rigidbody-characters': crowd(RigidbodyCharacter),
  'plate-on-terrain': plate(0.55),
  'plate-sunk-in-terrain': plate(0.4),
};
