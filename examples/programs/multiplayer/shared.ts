/** What the server and the client agree on: the messages, and how each thing in the game is made and moved. */

import { type Body, box, CharacterController, type CharacterMotor, type Vector, type World } from 'ballast-physics';

/** Seconds. A tick is one step of the server's world, and is numbered by its `stepCount`. */
export const TICK = 1 / 60;

/** Ticks between two snapshots. */
export const SNAPSHOT_PERIOD = 3;

/** How many ticks' inputs a message holds at most, and how far ahead of the server they may be. */
export const INPUT_WINDOW = 60;

export const DEFAULT_PORT = 8787;

/** What a player does in one tick: where to run, and whether the jump button is down. */
export type Input = [x: number, z: number, jump: boolean];

export const IDLE: Input = [0, 0, false];

/** A box, or else a player. */
export interface Thing {
  type: 'static' | 'kinematic' | 'dynamic' | 'player';
  size: Vector;
  position: Vector;
  color: number;
  /** Of a platform: metres that it swings to either side of `position`, and rad/s about the vertical. */
  swing?: Vector;
  spin?: number;
}

export interface InputMessage {
  /** The client's own count of ticks. */
  clock: number;
  /** The tick of the first input. Each is sent until the server has it, so a lost message does no harm. */
  first: number;
  inputs: Input[];
}

/** All that is near one player. It depends on no earlier snapshot, so any may be lost. */
export interface Snapshot {
  /** The tick that is about to be stepped. */
  tick: number;
  /** What to add to the client's clock to get the tick at which a message that it sends will arrive. */
  offset: number;
  /** The server needs no inputs from before this tick. */
  needs: number;
  player: number;
  motor: number[];
  things: { id: number; thing: Thing; state: number[] }[];
}

/** The server leaves the id to its world, and the client passes the server's. */
export function createThing(world: World, thing: Thing, id?: number): Body | CharacterController {
  const { type, size, position } = thing;
  if (type === 'player') return new CharacterController(world, { id, position, userData: thing });
  return world.createBody({ id, type, shape: box({ size }), position, mass: 15, userData: thing });
}

/** Before a step: sends a platform to where it is due after this tick. The client can do that as well as the server. */
export function drivePlatform(platform: Body, tick: number): void {
  const { position, swing = [0, 0, 0], spin = 0 }: Thing = platform.userData;
  const time = (tick + 1) * TICK;
  platform.movePosition(position.map((part, axis) => part + swing[axis] * Math.sin(0.8 * time)));
  platform.moveRotation([0, Math.sin((spin * time) / 2), 0, Math.cos((spin * time) / 2)]);
}

export function applyInput(motor: CharacterMotor, [x, z, jump]: Input): void {
  motor.setInput({ move: [x, 0, z], jump });
}
