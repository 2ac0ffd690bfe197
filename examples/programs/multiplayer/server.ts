/** The server's program. PORT and HOST in the environment say where it listens. */

import type { AddressInfo } from 'node:net';
import { Game } from './game';
import { DEFAULT_PORT, TICK } from './shared';
import { listen } from './sockets';

const game = new Game();
const server = listen(game, Number(process.env.PORT ?? DEFAULT_PORT), process.env.HOST);
server.on('listening', () => {
  const { address, port } = server.address() as AddressInfo;
  console.log(`Listening on ws://${address}:${port}`);
});

// Timers fire late and unevenly, so each runs the ticks that are due. After a long stall, the lost time is dropped.
let due = performance.now();
setInterval(() => {
  const now = performance.now();
  for (due = Math.max(due, now - 250); due <= now; due += 1000 * TICK) game.tick();
}, 4);
