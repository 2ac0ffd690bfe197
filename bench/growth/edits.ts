/** Jobs that make, change and remove objects. */

import { type Body, box, CharacterController, Grab, RaycastVehicle, Wind, type World } from 'ballast-physics';
import { Random } from '../../examples/scenes/random';
import { addCubes, addFloor, ball, cube, type Job, onGrid, times } from './job';

const removeAll = (objects: readonly { remove(): void }[]) => () => {
  for (const object of objects) object.remove();
};

const addColliders = (body: Body, count: number, gap: number) =>
  times(count, (i) => body.addCollider({ shape: cube, position: onGrid(i, count, gap) }));

/** Colliders that all overlap, each at the place given for its share of the way through the count. */
const addHeap = (body: Body, count: number, place: (share: number) => number[]) =>
  times(count, (i) => body.addCollider({ shape: cube, position: place(i / count) }));

function inCloud(): () => number[] {
  const random = new Random(1);
  return () => times(3, () => random.next());
}

const atOnePoint = () => [0, 0, 0];
const inRow = (share: number) => [share, 0, 0];

function addHub(world: World, count: number): () => { remove(): void }[] {
  const hub = world.createBody({ shape: box({ size: [3 * Math.sqrt(count) + 3, 1, 3 * Math.sqrt(count) + 3] }) });
  const spokes = addCubes(world, count);
  return () => spokes.map((body) => world.createJoint({ type: 'ball', body, connectedBody: hub }));
}

/** Bodies that have come to touch a floor. */
function addResting(world: World, count: number): Body[] {
  addFloor(world);
  const bodies = addCubes(world, count);
  world.step();
  return bodies;
}

const wheels = times(4, (i) => ({ position: [(i & 1) - 0.5, 0, (i >> 1) - 0.5] }));

export const EDITS: Record<string, Job> = {
  'make-bodies': { size: 1600, prepare: (world, size) => () => addCubes(world, size) },
  'remove-bodies': { size: 1600, prepare: (world, size) => removeAll(addResting(world, size)) },
  'remove-first-body': {
    size: 1600,
    prepare(world, size) {
      addCubes(world, size);
      return () => {
        while (world.bodies.length > 0) world.bodies[0].remove();
      };
    },
  },
  'make-and-count': {
    size: 1600,
    prepare: (world, size) => () => {
      while (world.bodies.length < size) world.createBody();
    },
  },
  'teleport-bodies': {
    size: 1600,
    prepare(world, size) {
      const bodies = addResting(world, size);
      return () => times(size, (i) => bodies[i].set({ position: onGrid(size - 1 - i, size) }));
    },
  },
  'add-colliders': { size: 800, prepare: (world, size) => () => addColliders(world.createBody(), size, 1) },
  'add-overlapping-colliders': {
    size: 100,
    prepare: (world, size) => () => addColliders(world.createBody(), size, 0.8),
  },
  'add-coincident-colliders': {
    size: 800,
    prepare: (world, size) => () => addHeap(world.createBody(), size, atOnePoint),
  },
  'add-row-of-colliders': { size: 800, prepare: (world, size) => () => addHeap(world.createBody(), size, inRow) },
  'add-cloud-of-colliders': { size: 400, prepare: (world, size) => () => addHeap(world.createBody(), size, inCloud()) },
  'add-colliders-while-disabled': {
    size: 800,
    prepare: (world, size) => () => addColliders(world.createBody({ enabled: false }), size, 1),
  },
  'remove-coincident-colliders': {
    size: 800,
    prepare: (world, size) => removeAll(addHeap(world.createBody(), size, atOnePoint)),
  },
  'remove-row-of-colliders': {
    size: 800,
    prepare: (world, size) => removeAll(addHeap(world.createBody(), size, inRow)),
  },
  'remove-from-cloud-of-colliders': {
    size: 400,
    units: () => 100,
    prepare: (world, size) =>
      removeAll(addHeap(world.createBody(), size, inCloud()).filter((_, i) => (i + 1) % (size / 100) === 0)),
  },
  'remove-first-collider': {
    size: 800,
    prepare(world, size) {
      const body = world.createBody();
      addColliders(body, size, 1);
      return () => {
        while (body.colliders.length > 0) body.colliders[0].remove();
      };
    },
  },
  'remove-colliders': { size: 800, prepare: (world, size) => removeAll(addColliders(world.createBody(), size, 1)) },
  'remove-overlapping-colliders': {
    size: 100,
    prepare: (world, size) => removeAll(addColliders(world.createBody(), size, 0.8)),
  },
  'remove-touching-colliders': {
    size: 800,
    prepare(world, size) {
      addFloor(world);
      const colliders = addColliders(world.createBody(), size, 1.5);
      world.step();
      return removeAll(colliders.reverse());
    },
  },
  'move-colliders': {
    size: 800,
    prepare(world, size) {
      const colliders = addColliders(world.createBody(), size, 2);
      return () => times(size, (i) => colliders[i].set({ position: onGrid(i, size, 2, 3) }));
    },
  },
  'remove-floor-tiles': {
    size: 800,
    prepare(world, size) {
      const tiles = addColliders(world.createBody({ type: 'static', position: [0, -1, 0] }), size, 3);
      addCubes(world, size);
      world.step();
      return removeAll(tiles.reverse());
    },
  },
  'remove-compound': {
    size: 800,
    prepare(world, size) {
      addFloor(world);
      const body = world.createBody();
      addColliders(body, size, 1.5);
      world.step();
      return removeAll([body]);
    },
  },
  'add-joints-to-a-body': { size: 400, prepare: addHub },
  'remove-joints-from-a-body': { size: 400, prepare: (world, size) => removeAll(addHub(world, size)()) },
  'remove-ignoring-bodies': {
    size: 1600,
    prepare(world, size) {
      const bodies = addCubes(world, size);
      for (let i = 1; i < size; i++) world.ignoreCollision(bodies[i - 1], bodies[i]);
      return removeAll(bodies);
    },
  },
  'remove-grabbed-bodies': {
    size: 400,
    prepare: (world, size) => removeAll(addCubes(world, size).map((body) => new Grab(world, { body }).body)),
  },
  'remove-vehicles': {
    size: 200,
    prepare: (world, size) =>
      removeAll(addCubes(world, size).map((chassis) => new RaycastVehicle(world, { chassis, wheels }).chassis)),
  },
  'remove-regions': {
    size: 400,
    prepare(world, size) {
      const bodies = addCubes(world, size, { type: 'static', shape: ball, isTrigger: true });
      for (const { colliders } of bodies) new Wind(world, { region: colliders[0], velocity: [1, 0, 0] });
      return removeAll(bodies);
    },
  },
  'make-and-remove-characters': {
    size: 500,
    prepare: (world, size) => () =>
      removeAll(times(size, (i) => new CharacterController(world, { position: onGrid(i, size) })))(),
  },
  'add-and-remove-listeners': {
    size: 1600,
    prepare: (world, size) => () => {
      for (const cancel of times(size, () => world.on('afterStep', () => {}))) cancel();
    },
  },
};
