/**
 * The client, without its page. Its world holds only what the server says is near, under the server's ids.
 *
 * It *predicts* its own character and the platforms: it steps them ahead of the server, by just enough for each input to
 * arrive before its tick. A snapshot takes them back to the server's tick, and the inputs since then are *replayed*. Unless
 * something else has touched the character, that ends where it began. All else is *interpolated* between snapshots.
 */

import { Body, type CharacterController, CharacterMotor, World } from 'ballast-physics';
import { Quaternion, Vector3 } from 'three';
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
  TICK,
} from './shared';

/** Ticks by which an input should be early, so that it can be lost a few times, and by which that may be off. */
const SAFETY = 8;
const SLACK = 2;

/** Ticks by which the others are drawn behind the newest snapshot, so that there is a later one even if one is lost. */
const VIEW_DELAY = 2 * SNAPSHOT_PERIOD + 1;

/** Metres. A smaller change is rounding: `Math.sin` is not the same in every browser. */
const LEAST_CORRECTION = 1e-3;

/** The share of a correction that is still hidden after each tick. */
const EASING = 0.85;

interface Pose {
  tick: number;
  position: Vector3;
  rotation: Quaternion;
}

/** A thing that the client knows of, with its last few poses. */
export interface Known {
  readonly object: Body | CharacterController;
  readonly poses: Pose[];
}

const isPlatform = (object: unknown): object is Body => object instanceof Body && object.type === 'kinematic';

export class Client {
  readonly world = new World({ fixedStep: TICK });
  readonly known = new Map<number, Known>();
  /** Null until the first snapshot. */
  motor: CharacterMotor | null = null;
  /** How many snapshots have moved the character. */
  corrections = 0;
  private clock = 0;
  private latest: Snapshot | null = null;
  /** The server's tick at which the others are drawn. */
  private viewTick = 0;
  /** By tick, from the latest snapshot's on. */
  private readonly inputs = new Map<number, Input>();
  /** From where the character is to where it is drawn. */
  private readonly error = new Vector3();

  constructor(private readonly send: (message: InputMessage) => void) {}

  /** Call it every `TICK` seconds, with what the player is doing. */
  tick(input: Input): void {
    const { world, latest, inputs } = this;
    this.clock++;
    if (latest) {
      // It runs one step, or else none or several to keep its lead. Without news, it stops before the inputs overflow.
      const target = this.clock + latest.offset + SAFETY;
      const wanted = Math.abs(target - world.stepCount - 1) > SLACK ? target : world.stepCount + 1;
      while (world.stepCount < Math.min(wanted, latest.tick + INPUT_WINDOW)) {
        inputs.set(world.stepCount, input);
        this.step(true);
        for (const each of this.known.values()) if (this.isPredicted(each)) this.record(each, world.stepCount);
      }
      const lag = latest.tick - VIEW_DELAY - this.viewTick;
      this.viewTick += Math.abs(lag) > INPUT_WINDOW ? lag : 1 + 0.02 * lag;
      this.error.multiplyScalar(EASING);
    }
    const first = Math.max(latest?.needs ?? 0, latest?.tick ?? 0);
    const unconfirmed = Array.from({ length: world.stepCount - first }, (_, i) => inputs.get(first + i) ?? IDLE);
    this.send({ clock: this.clock, first, inputs: unconfirmed });
  }

  receive(snapshot: Snapshot): void {
    const { world, inputs } = this;
    if (this.latest && snapshot.tick <= this.latest.tick) return;
    if (!this.latest) this.viewTick = snapshot.tick - VIEW_DELAY;
    this.latest = snapshot;
    const now = world.stepCount;
    const predicted = this.motor?.mover.getPosition(new Vector3());

    this.adopt(snapshot);
    for (const tick of inputs.keys()) if (tick < snapshot.tick) inputs.delete(tick);
    while (world.stepCount < now) this.step(false);

    if (!predicted || !this.motor) return;
    const change = this.motor.mover.getPosition(new Vector3()).sub(predicted);
    if (change.length() > LEAST_CORRECTION) this.corrections++;
    for (const pose of this.known.get(snapshot.player)?.poses ?? []) pose.position.add(change);
    this.error.sub(change);
  }

  /** Where to draw a thing, `alpha` of a tick after the last call of `tick`. */
  getPose(known: Known, alpha: number, position: Vector3, rotation: Quaternion): void {
    const { poses, object } = known;
    const tick = (this.isPredicted(known) ? this.world.stepCount - 1 : this.viewTick) + alpha;
    const later = poses.find((pose) => pose.tick >= tick) ?? poses[poses.length - 1];
    const earlier = poses[poses.indexOf(later) - 1] ?? later;
    const share = Math.min(1, (tick - earlier.tick) / (later.tick - earlier.tick || 1));
    position.lerpVectors(earlier.position, later.position, share);
    rotation.slerpQuaternions(earlier.rotation, later.rotation, Math.max(0, share));
    if (object === this.motor?.mover) position.add(this.error);
  }

  /** Makes the world what the server's was, as far as the snapshot goes. */
  private adopt({ tick, things, player, motor }: Snapshot): void {
    const { world, known } = this;
    const near = new Set(things.map(({ id }) => id));
    for (const [id, { object }] of known) {
      if (near.has(id)) continue;
      object.remove();
      known.delete(id);
    }
    world.set({ stepCount: tick, time: tick * TICK });
    for (const { id, thing, state } of things) {
      const each = known.get(id) ?? { object: createThing(world, thing, id), poses: [] };
      known.set(id, each);
      if (id === player) this.motor ??= new CharacterMotor(each.object as CharacterController);
      each.object.setState(state);
      if (each.poses.length === 0 || !this.isPredicted(each)) this.record(each, tick);
    }
    this.motor?.setState(motor);
  }

  /** Steps the character and the platforms. Events, such as a jump's for its sound, are wanted only the first time. */
  private step(events: boolean): void {
    const { world, motor } = this;
    const tick = world.stepCount;
    const platforms = [...this.known.values()].map(({ object }) => object).filter(isPlatform);
    for (const platform of platforms) drivePlatform(platform, tick);
    if (motor) applyInput(motor, this.inputs.get(tick) ?? IDLE);
    world.step(TICK, { only: motor ? [motor.mover, ...platforms] : platforms, events });
    world.set({ stepCount: tick + 1, time: (tick + 1) * TICK });
  }

  private isPredicted({ object }: Known): boolean {
    return object === this.motor?.mover || isPlatform(object);
  }

  private record({ object, poses }: Known, tick: number): void {
    poses.push({ tick, position: object.getPosition(new Vector3()), rotation: object.getRotation(new Quaternion()) });
    if (poses.length > VIEW_DELAY + 1) poses.shift();
  }
}
