/** Connects a game to WebSockets. A client that breaks the protocol is dropped, and the others play on. */

import { WebSocketServer } from 'ws';
import { type Game, isInputMessage } from './game';

const MAX_PLAYERS = 32;

/** Bytes: the most that a client may send at once, and the most that may wait to be sent to it. */
const MAX_MESSAGE = 8192;
const MAX_BACKLOG = 1 << 20;

/** Milliseconds for which a client may be silent. */
const PATIENCE = 60_000;

/** Close codes, from RFC 6455 and its registry. */
const POLICY_VIOLATION = 1008;
const TRY_AGAIN_LATER = 1013;

function parse(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return null;
  }
}

/** Only this machine can connect, unless `host` says otherwise. */
export function listen(game: Game, port: number, host = '127.0.0.1'): WebSocketServer {
  return new WebSocketServer({ host, port, maxPayload: MAX_MESSAGE }).on('connection', (socket) => {
    // A bad frame has closed the socket already. With no listener, its error would end the process.
    socket.on('error', () => {});
    if (game.players.size >= MAX_PLAYERS) return socket.close(TRY_AGAIN_LATER, 'The game is full.');

    const player = game.join((snapshot) => {
      if (socket.bufferedAmount < MAX_BACKLOG) socket.send(JSON.stringify(snapshot));
    });
    const silence = setTimeout(() => socket.terminate(), PATIENCE);
    socket.on('message', (data, isBinary) => {
      const message = isBinary ? null : parse(String(data));
      if (!isInputMessage(message)) return socket.close(POLICY_VIOLATION, 'That is no input message.');
      silence.refresh();
      game.receive(player, message);
    });
    socket.on('close', () => {
      clearTimeout(silence);
      game.leave(player);
    });
  });
}
