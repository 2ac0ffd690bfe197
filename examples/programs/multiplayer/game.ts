/** The server's game, which has the last word. It knows nothing of sockets or timers. */

import { type Body, type CharacterController, CharacterMotor, sphere, type Vector, World } from 'ballast-physics';
import {
  applyInput,
  createThing,
  drivePlatform,
  IDLE,
  INPUT_WINDOW,
  type Input,
  type InputMessage,
  SNAPSHOT_PERIOD,
  type Snapshot,
  type Thing,
  TICK,
} from './shared';

/** A player is told only of what is within this. */
const SIGHT = sphere({ radius: 14 });

const PLATFORM = { type: 'kinematic', size: [4, 0.4, 4], color: 0x4f86c6 } satisfies Partial<Thing>;

const LEVEL: Thing[] = [
  { type: 'static', size: [120, 1, 120], position: [0, -0.5, 0], color: 0x8fa58a },
  { ...PLATFORM, position: [-7, 0.3, -5], swing: [0, 0, 3] },
  { ...PLATFORM, position: [0, 1.3, -7], swing: [0, 1.1, 0] },
  { ...PLATFORM, position: [7, 0.3, -5], spin: 0.9 },
];
for (let i = 0; i < 96; i++) {
  const position: Vector = [6 * (i >> 3) - 33, 0.4 + 0.8 * (i & 1), 8 * ((i >> 1) & 3) + 6];
  LEVEL.push({ type: 'dynamic', size: [0.8, 0.8, 0.8], position, color: 0xd9914a });
}

export interface Player {
  readonly motor: CharacterMotor;
  readonly send: (snapshot: Snapshot) => void;
  /** By tick. */
  readonly inputs: Map<number, Input>;
  /** The tick after the last input that has arrived. */
  needs: number;
  /** As in a snapshot, or `null` until the client has spoken. */
  offset: number | null;
}

const isTick = (value: unknown) => Number.isInteger(value) && Math.abs(value as number) < 2 ** 31;
const isShare = (value: unknown) => typeof value === 'number' && Math.abs(value) <= 1;
const isInput = (value: unknown) =>
  Array.isArray(value) && isShare(value[0]) && isShare(value[1]) && typeof value[2] === 'boolean';

/** A client may send anything at all. */
export function isInputMessage(value: unknown): value is InputMessage {
  const { clock, first, inputs } = (value ?? {}) as Partial<InputMessage>;
  return (
    isTick(clock) && isTick(first) && Array.isArray(inputs) && inputs.length <= INPUT_WINDOW && inputs.every(isInput)
  );
}

export class Game {
  readonly world = new World({ fixedStep: TICK });
  readonly players = new Set<Player>();
  private readonly platforms: Body[];
  private joinCount = 0;

  constructor() {
    for (const thing of LEVEL) createThing(this.world, thing);
    this.platforms = this.world.bodies.filter((body) => body.type === 'kinematic');
  }

  join(send: Player['send']): Player {
    const place = this.joinCount++ % 5;
    const color = [0xd1495b, 0xedae49, 0x00798c, 0x7b4b94, 0x30343f][place];
    const thing: Thing = { type: 'player', size: [0.6, 1.8, 0.6], position: [1.5 * place, 0, 0], color };
    const motor = new CharacterMotor(createThing(this.world, thing) as CharacterController);
    const player = { motor, send, inputs: new Map(), needs: 0, offset: null };
    this.players.add(player);
    return player;
  }

  leave(player: Player): void {
    player.motor.mover.remove();
    this.players.delete(player);
  }

  /** A tick takes one input, so sending more of them makes nobody faster. */
  receive(player: Player, { clock, first, inputs }: InputMessage): void {
    const now = this.world.stepCount;
    const { needs } = player;
    player.offset = now - clock;
    for (const [i, [x, z, jump]] of inputs.entries()) {
      // The newest of the inputs that are late is better than none, so that a stuttering client can still play.
      const tick = Math.max(first + i, now);
      if (tick >= now + INPUT_WINDOW || (first + i < now && needs > now)) continue;
      player.inputs.set(tick, [x, z, jump]);
      player.needs = Math.max(player.needs, tick + 1);
    }
  }

  tick(): void {
    const { world, players } = this;
    const tick = world.stepCount;
    for (const platform of this.platforms) drivePlatform(platform, tick);
    for (const { motor, inputs, needs } of players) {
      // If an input is late, the last one holds for half a second.
      const input = inputs.get(tick) ?? (tick - needs > 0.5 / TICK ? IDLE : null);
      if (input) applyInput(motor, input);
      inputs.delete(tick);
      if (motor.mover.getPosition()[1] < -20) motor.mover.teleport(motor.mover.userData.position);
    }
    world.step();
    if (world.stepCount % SNAPSHOT_PERIOD === 0) for (const player of players) this.report(player);
  }

  private report({ motor, send, needs, offset }: Player): void {
    if (offset === null) return;
    const { world } = this;
    const things = world.overlap(SIGHT, motor.mover.getPosition()).map(({ body }) => {
      const object = body.mover ?? body;
      return { id: object.id, thing: object.userData, state: object.getState() };
    });
    send({ tick: world.stepCount, offset, needs, player: motor.mover.id, motor: motor.getState(), things });
  }
}
