import {
  CharacterController,
  CharacterMotor,
  FloatingCharacter,
  Grab,
  loadWorld,
  RaycastVehicle,
  RigidbodyCharacter,
  saveWorld,
  Water,
  Wind,
  World,
} from 'ballast-physics';
import { expect, test } from 'vitest';
import { Random } from '../../examples/scenes/random';
import { addFloor, ball, cube, expectRefusal, run, tally, validate, withFloor } from '../support/worlds';

/** By id: how to make each object of a scene. `get` makes what it needs first. */
const SCENE = new Map<number, unknown>([
  [1, (world, id) => addFloor(world, { id })],
  [2, (world, id) => new CharacterController(world, { id, position: [-3, 0, 0] })],
  [3, (world, id) => new RigidbodyCharacter(world, { id, position: [-3, 0, 2] })],
  [4, (world, id) => new FloatingCharacter(world, { id, position: [-3, 0, -2] })],
  ...[5, 6, 7].map((id) => [id, (_, id, get) => new CharacterMotor(get(id - 3), { id })]),
  [8, (world, id) => new Water(world, { id, level: 0.3 })],
  [9, (world, id) => new Wind(world, { id, velocity: [3, 0, 0], gust: { strength: 1 } })],
  [10, (world, id, get) => new Grab(world, { id, body: get(27) })],
  [11, (world, id) => world.createBody({ id, shape: cube(), mass: 300, position: [0, 1, 8] })],
  [12, (world, id, get) => new RaycastVehicle(world, { id, chassis: get(11), wheels: WHEELS })],
  [13, (world, id) => world.createBody({ id, type: 'kinematic', position: [-0.8, 3, 0], colliders: PARTS })],
  [16, (world, id, _, shuffle) => world.createBody({ id, position: [0.2, 9, 0], colliders: shuffle(NAMED_PARTS) })],
  [14, (_, id, get) => get(13).addCollider({ id, shape: cube(0.4), position: [0, 0.3, 0] })],
  [15, (_, id, get) => get(13).addCollider({ id, shape: cube(0.4), position: [0, 0.3, 0.2] })],
  ...Array.from({ length: 8 }, (_, i) => [
    20 + i,
    (world, id) => world.createBody({ id, shape: cube(), density: 2000, position: [0.1 * i, 0.5 + i, 0] }),
  ]),
  ...Array.from({ length: 6 }, (_, i) => [
    [30 + i, (world, id) => world.createBody({ id, shape: ball(0.2), position: [5.5 + 0.5 * i, 4, 0] })],
    [
      40 + i,
      (world, id, get) =>
        world.createJoint({
          id,
          type: 'ball',
          body: get(30 + i),
          connectedBody: i ? get(29 + i) : null,
          anchor: [-0.25, 0, 0],
        }),
    ],
  ]).flat(),
]);
const WHEELS = [-1, 1].flatMap((x) => [-1, 1].map((z) => ({ position: [0.6 * x, -0.4, z] })));
const PARTS = [{ shape: ball(0.3) }, { shape: cube(0.5), position: [0.3, 0, 0] }];
const NAMED_PARTS = [0, 1, 2].map((i) => ({ id: 60 + i, shape: cube(0.4), position: [0.3 * i, 0.1 * i * i, 0] }));

function build(seed?) {
  const world = new World();
  const random = new Random(seed ?? 0);
  const shuffle = (items) =>
    items
      .map((item, i) => [seed === undefined ? i : random.next(), item])
      .sort(([a], [b]) => a - b)
      .map(([, item]) => item);
  const get = (id) => world.getById(id) ?? SCENE.get(id)(world, id, get, shuffle);
  for (const id of shuffle([...SCENE.keys()].sort((a, b) => a - b))) expect(get(id).id).toBe(id);
  for (const id of [5, 6, 7]) get(id).setInput({ move: [1, 0, 0], jump: true });
  get(12).setInput({ throttle: 1 });
  return world;
}

test('worlds with the same objects and ids, made in any order, step to the same bits, also from a save or a checkpoint', () => {
  const first = build();
  run(first, 0.5);
  for (let seed = 1; seed <= 4; seed++) {
    const made = build(seed);
    const checkpoint = made.checkpoint();
    if (seed === 2) {
      made.step();
      made.restore(checkpoint);
    }
    const world = seed === 3 ? loadWorld(saveWorld(made)) : made;
    run(world, 0.5);
    validate(world);
    expect(world.hash(), `seed ${seed}`).toBe(first.hash());
    expect(world.colliders.map(({ id }) => id)).toEqual(first.colliders.map(({ id }) => id));
  }
});

test('a client that gives every id shares the hash of a server that gave none, and has removed objects', () => {
  const server = new World();
  server.createBody({ shape: ball() }).remove();
  const floor = addFloor(server);
  const crate = server.createBody({ shape: cube(), position: [1.5, 2, 0] });
  const mover = new RigidbodyCharacter(server);
  const client = new World();
  const copy = ({ id, type, colliders: [collider] }, position) =>
    client.createBody({ id, type, position, colliders: [{ id: collider.id, shape: collider.shape }] });
  new RigidbodyCharacter(client, { id: mover.id, bodyId: mover.bodyId, colliderId: mover.colliderId });
  for (const body of [crate, floor]) copy(body, body.getPosition());
  for (const world of [server, client]) run(world, 1);
  expect(client.hash()).toBe(server.hash());
});

test('the ids that a world picks itself never take one that is chosen later, nor one that is in use', () => {
  const world = new World();
  world.createBody({ id: 4711, shape: cube() });
  const own = [world.createBody({ shape: ball() }), new CharacterController(world)];
  for (let id = 4708; id < 4720; id++)
    if (id !== 4711) world.createBody({ id, colliders: Array(40).fill({ shape: ball() }) });
  for (const id of [own[1].id + 1, own[1].id + 3, 2 ** 31 - 1]) world.createBody({ id, shape: ball() });
  world.createBody({ colliders: [{ shape: ball() }, { shape: ball(), id: own[1].id + 2 }] });
  for (const each of [world, loadWorld(saveWorld(world))]) {
    const body = each.getById(4711);
    const added = body.addCollider({ shape: ball() });
    expect(body.colliders.at(-1)).toBe(added);
    each.createBody({ shape: ball() });
    const objects = [...each.bodies, ...each.colliders, ...each.movers];
    expect(objects.every((object) => each.getById(object.id) === object)).toBe(true);
    expect(each.bodies.map(({ id }) => id)).toEqual(each.bodies.map(({ id }) => id).sort((a, b) => a - b));
  }
});

test('an id that is taken, given twice, changed or no id at all is refused', () => {
  const world = build();
  const body = world.getById(20);
  const makers = [
    (id) => world.createBody({ id }),
    (id) => world.createBody({ colliders: [{ id, shape: ball() }] }),
    (id) => body.addCollider({ id, shape: ball() }),
    (id) => body.set({ colliders: [{ id, shape: ball() }] }),
    (id) => world.createJoint({ id, type: 'fixed', body }),
    (id) => new CharacterController(world, { id }),
    (id) => new CharacterController(world, { bodyId: id }),
    (id) => new CharacterMotor(spare, { id }),
    (id) => new Water(world, { id }),
    (id) => new Wind(world, { id }),
    (id) => new Grab(world, { id, body }),
    (id) => new RaycastVehicle(world, { id, chassis: body, wheels: WHEELS }),
  ];
  const spare = new CharacterController(world);
  for (const make of makers) {
    expectRefusal(world, () => make(40), /id 40 is taken by a joint/, 'invalid-argument');
    for (const id of [0, -1, 1.5, 2 ** 31, '7', null]) expectRefusal(world, () => make(id), /whole number/);
  }
  expectRefusal(world, () => world.createBody({ id: 99, colliders: [{ id: 99, shape: ball() }] }), /given twice/);
  expectRefusal(world, () => spare.body.addCollider({ id: 99, shape: ball() }), /capsule/);
  for (const id of SCENE.keys()) {
    expectRefusal(world, () => world.getById(id).set({ id: 99 }), /cannot be changed/, 'unsupported');
    world.getById(id).set({ id });
  }
});

test("a removed object's id can be used again at once: the old one exits and the new one enters, also in a saved copy", () => {
  const { world } = withFloor();
  const make = (userData) => world.createBody({ id: 50, shape: cube(), position: [0, 0.5, 0], userData });
  const old = make('old');
  tally(world, 'collisionEnter');
  run(world, 0.1);
  const checkpoint = world.checkpoint();
  old.remove();
  const fresh = make('new');
  for (const each of [loadWorld(saveWorld(world)), world]) {
    const heard = [];
    for (const name of ['collisionEnter', 'collisionExit'])
      each.on(name, ({ body }) => heard.push(`${name} ${body.userData}`));
    each.step();
    expect(heard).toEqual(['collisionExit old', 'collisionEnter new']);
  }
  world.restore(checkpoint);
  expect([world.getById(50) === old, fresh.isRemoved]).toEqual([true, true]);
});

test('a gear with a lower id than its joints is saved', () => {
  const world = new World();
  const hinge = (id) =>
    world.createJoint({
      id,
      type: 'hinge',
      body: world.createBody({ id: id + 1, shape: ball(), position: [id, 0, 0] }),
    });
  world.createJoint({ id: 1, type: 'gear', joint: hinge(5), connectedJoint: hinge(3), ratio: 2 });
  expect(loadWorld(saveWorld(world)).hash()).toBe(world.hash());
});

test('a collider with a lower id goes before one that already touches things, which can still be removed', () => {
  const { world } = withFloor();
  const body = world.createBody({ position: [0, 0.5, 0], colliders: [{ id: 20, shape: cube() }] });
  run(world, 0.1);
  body.addCollider({ id: 10, shape: ball(0.2) });
  expect(body.colliders.map(({ id }) => id)).toEqual([10, 20]);
  body.colliders[1].remove();
  validate(world);
});
