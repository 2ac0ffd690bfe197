/** The multiplayer example over real sockets on loopback. Time is counted in ticks, so that no test waits for a clock. */

import { once } from 'node:events';
import { WebSocket } from 'ws';
import { Client } from '../../examples/programs/multiplayer/client';
import { Game } from '../../examples/programs/multiplayer/game';
import { IDLE, TICK } from '../../examples/programs/multiplayer/shared';
import { listen } from '../../examples/programs/multiplayer/sockets';
import { Random } from '../../examples/scenes/random';

/** One direction of a bad network. It drops messages, and holds the others for so long that some overtake. */
class DelayLine {
  private waiting = [];
  private now = 0;

  constructor(
    private readonly conditions,
    private readonly random,
  ) {}

  put(text) {
    const { roundTrip, jitter, loss } = this.conditions;
    if (this.random.next() >= loss)
      this.waiting.push({ text, due: this.now + roundTrip / 2 + jitter * this.random.next() });
  }

  /** Lets a tick pass, and returns what has arrived. */
  take() {
    this.now += TICK;
    const arrived = this.waiting.filter(({ due }) => due <= this.now).sort((a, b) => a.due - b.due);
    this.waiting = this.waiting.filter(({ due }) => due > this.now);
    return arrived.map(({ text }) => text);
  }
}

export async function startSession() {
  const game = new Game();
  const server = listen(game, 0);
  await once(server, 'listening');
  const peers = [];

  async function connect() {
    const socket = new WebSocket(`ws://127.0.0.1:${server.address().port}`);
    await once(socket, 'open');
    return socket;
  }

  /** `conditions` are in seconds, and may be changed at any time. So may the peer's `steer`, which gives its input. */
  async function join(conditions = { roundTrip: 0.15, jitter: 0.02, loss: 0.1 }) {
    const socket = await connect();
    const random = new Random(peers.length + 1);
    const [up, down] = [0, 1].map(() => new DelayLine(conditions, random));
    socket.on('message', (data) => down.put(String(data)));
    const client = new Client((message) => up.put(JSON.stringify(message)));
    const peer = { socket, up, down, client, conditions, player: [...game.players].at(-1), steer: () => IDLE };
    peers.push(peer);
    return peer;
  }

  async function run(seconds, afterTick?) {
    for (let i = 0; i < Math.round(seconds / TICK); i++) {
      for (const { socket, up, down, client, steer } of peers) {
        for (const text of down.take()) client.receive(JSON.parse(text));
        client.tick(steer());
        for (const text of up.take()) socket.send(text);
        // A socket keeps its order, so by the pong each side has all that the other had sent.
        socket.ping();
        await once(socket, 'pong');
      }
      game.tick();
      afterTick?.();
    }
  }

  function close() {
    for (const socket of server.clients) socket.terminate();
    server.close();
  }

  return { game, server, connect, join, run, close };
}
