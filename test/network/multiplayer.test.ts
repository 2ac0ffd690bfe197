import { once } from 'node:events';
import { Quaternion, Vector3 } from 'three';
import { afterEach, beforeEach, expect, test } from 'vitest';
import { IDLE } from '../../examples/programs/multiplayer/shared';
import { startSession } from './link';

let session = null;
beforeEach(async () => {
  session = await startSession();
});
afterEach(() => session.close());

const placeOf = (object) => object.getPosition(new Vector3());

/** The input that runs toward a place, and slows down near it. */
function toward(mover, place, jump = false) {
  const way = place.clone().sub(placeOf(mover)).setY(0).clampLength(0, 1).multiplyScalar(0.999);
  return [way.x, way.z, jump];
}

test.each([
  ['sliding', 0],
  ['rising', 1],
  ['turning', 2],
])(
  'at 150 ms with loss, a player who jumps onto a %s platform, rides it and jumps off is never corrected',
  async (_, index) => {
    const { game, join, run } = session;
    const platform = game.world.bodies.filter((body) => body.type === 'kinematic')[index];
    const peer = await join();
    const { client, player } = peer;
    await run(0.5);
    const { mover } = client.motor;
    const jumps = [0, 0];
    for (const [i, motor] of [client.motor, player.motor].entries()) motor.on('jumped', () => jumps[i]++);
    const deck = () => placeOf(client.world.getById(platform.id));
    let ticksAboard = 0;
    const play = (seconds, steer) => {
      peer.steer = steer;
      return run(seconds, () => (ticksAboard += +(player.motor.mover.groundBody === platform)));
    };
    const isAboard = () => mover.groundBody?.id === platform.id;
    const presses = () => client.world.stepCount % 40 < 25;

    // It waits beside the lift until that is low.
    await play(index === 1 ? 4.5 : 0, () => toward(mover, new Vector3(0, 0, -4)));
    await play(3, () => toward(mover, deck().add(new Vector3(1, 0, 0)), !isAboard() && presses()));
    await play(2, () => IDLE);
    await play(1.5, () => toward(mover, deck(), presses()));
    await play(2.5, () => toward(mover, new Vector3(), presses()));
    await play(1.5, () => IDLE);

    expect(ticksAboard).toBeGreaterThan(150);
    expect(player.motor.mover.groundBody.type).toBe('static');
    expect(client.corrections).toBe(0);
    expect(placeOf(mover).distanceTo(placeOf(player.motor.mover))).toBeLessThan(1e-9);
    // Each jump was replayed several times, and heard once.
    expect(jumps[1]).toBeGreaterThan(4);
    expect(jumps[0]).toBe(jumps[1]);
    const lead = client.world.stepCount - game.world.stepCount;
    expect(lead).toBeGreaterThan(4);
    expect(lead).toBeLessThan(20);
  },
);

test('a player who is knocked, runs into crates or is cut off is corrected, and then agrees with the server again', async () => {
  const { join, run } = session;
  const peer = await join();
  const { client, player, conditions } = peer;
  await run(0.5);
  const disturbances = [
    async () => player.motor.addForce([400, 300, 0], 'impulse'),
    async () => {
      player.motor.mover.teleport([3, 0, 4]);
      peer.steer = () => [0, 1, false];
      await run(1.2);
      peer.steer = () => [1, 0, false];
      await run(0.4);
    },
    async () => {
      peer.steer = () => [0, -1, false];
      conditions.loss = 1;
      await run(2);
      conditions.loss = 0.1;
    },
  ];
  for (const disturb of disturbances) {
    const before = client.corrections;
    await disturb();
    peer.steer = () => IDLE;
    await run(2);
    const settled = client.corrections;
    await run(0.5);
    expect(settled).toBeGreaterThan(before);
    expect(client.corrections).toBe(settled);
    const drawn = new Vector3();
    client.getPose(client.known.get(player.motor.mover.id), 1, drawn, new Quaternion());
    expect(drawn.distanceTo(placeOf(player.motor.mover))).toBeLessThan(1e-3);
  }
});

test('a player whose inputs all come too late still moves', async () => {
  const { join, run } = session;
  const peer = await join();
  await run(0.5);
  // The client never learns that its messages now take longer.
  Object.assign(peer.up, { conditions: { roundTrip: 1, jitter: 0, loss: 0 } });
  const { client, player } = peer;
  const receive = client.receive.bind(client);
  const { offset } = player;
  client.receive = (snapshot) => receive({ ...snapshot, offset });
  peer.steer = () => [-1, 0, false];
  await run(1.5);
  expect(placeOf(player.motor.mover).x).toBeLessThan(-3);
});

test('a client knows only what is near, and draws another player moving evenly', async () => {
  const { game, join, run } = session;
  const [watcher, runner] = [await join(), await join()];
  const { known, world } = watcher.client;
  const { id } = runner.player.motor.mover;
  await run(0.5);
  const seenAtFirst = [...runner.client.known.keys()];
  expect(world.bodies.length).toBeLessThan(game.world.bodies.length / 4);

  runner.steer = () => [1, 0, false];
  await run(0.8);
  const places = [];
  await run(1, () => {
    places.push(new Vector3());
    watcher.client.getPose(known.get(id), 0, places.at(-1), new Quaternion());
  });
  const speeds = places.slice(1).map((place, i) => 60 * (place.x - places[i].x));
  for (const speed of speeds) expect(Math.abs(speed / runner.player.motor.runSpeed - 1)).toBeLessThan(0.15);

  await run(2.5);
  expect(world.getById(id)).toBe(null);
  expect([...runner.client.known.keys()].some((each) => !seenAtFirst.includes(each))).toBe(true);
  expect(watcher.client.corrections + runner.client.corrections).toBe(0);
});

test('the server listens on loopback, drops a client that sends nonsense, and lets the others play on', async () => {
  const { game, server, connect, join, run } = session;
  expect(server.address().address).toBe('127.0.0.1');
  const peer = await join();
  const message = (inputs, first = 0) => JSON.stringify({ clock: 0, first, inputs });
  const nonsense = [
    '',
    '{',
    'null',
    '7',
    Buffer.from(message([])),
    '{"clock":1e999,"first":0,"inputs":[]}',
    message([], 0.5),
    message({ length: 1 }),
    message([null]),
    message([[5, 0, false]]),
    message([['0', 0, false]]),
    message([[0, 0, 1]]),
    message(Array(61).fill(IDLE)),
    'x'.repeat(10_000),
  ];
  for (const text of nonsense) {
    const socket = await connect();
    const left = once([...server.clients].at(-1), 'close').catch(() => {});
    socket.send(text);
    const [[code]] = await Promise.all([once(socket, 'close'), left]);
    expect(code).toBe(text.length > 8192 ? 1009 : 1008);
  }
  // Inputs for the far future are not kept.
  peer.socket.send(message([IDLE], 1e9));
  peer.steer = () => [-1, 0, false];
  await run(1.5);
  expect(game.players.size).toBe(1);
  expect(peer.player.inputs.has(1e9)).toBe(false);
  expect(placeOf(peer.player.motor.mover).x).toBeLessThan(-3);
});
