import { markAsOwn, PhysicsError, refuse } from '../input/error';
import { hostRefusal } from '../memory/memory';
import { Snapshot } from '../memory/snapshot';
import { Stage, type WorldContext } from './context';
import { checkMadeByEngine } from './entity';

/** A copy of all that a world held at one moment. Make one with `world.checkpoint`; it needs no freeing. */
export class Checkpoint {
  /** The world's `stepCount` at that moment. */
  readonly stepCount: number = 0;
  private readonly snapshot = new Snapshot();
  private isWhole = false;

  static {
    markAsOwn(Checkpoint);
  }

  private constructor(private readonly context: WorldContext) {
    checkMadeByEngine(context, 'world.checkpoint()');
  }

  /** @internal As for handles, the tag keeps reactive frameworks from wrapping it. */
  get [Symbol.toStringTag](): string {
    return 'checkpoint';
  }

  /** @internal An empty one, to `capture` into. */
  static create(context: WorldContext): Checkpoint {
    return new Checkpoint(context);
  }

  /** @internal */
  static read(context: WorldContext, value: unknown, name: string): Checkpoint {
    if (!(value instanceof Checkpoint)) return refuse(name, value, 'what world.checkpoint() returned');
    if (value.context === context) return value;
    throw new PhysicsError('wrong-world', `${name} is a checkpoint of another world. To copy a world, use saveWorld.`);
  }

  /** @internal */
  capture(): this {
    const { simulation, stage } = this.context;
    if (stage === Stage.Simulating) {
      throw new PhysicsError('locked', "A checkpoint cannot be taken in the middle of a step. Take it in 'afterStep'.");
    }
    this.isWhole = false;
    try {
      this.snapshot.capture(simulation.memory);
    } catch (cause) {
      throw hostRefusal(cause, 'Keep fewer checkpoints.');
    }
    this.isWhole = true;
    (this as { stepCount: number }).stepCount = simulation.stepCount;
    return this;
  }

  /** @internal */
  restore(): void {
    const { simulation } = this.context;
    const { systems } = simulation;
    if (!this.isWhole)
      throw new PhysicsError('invalid-argument', 'checkpoint was lost when memory ran out as it was reused.');
    if (this.snapshot.restore(simulation.memory)) this.context.forgetHandles();
    simulation.forgetCaches();
    for (let i = 0; i < systems.length; i++) systems[i].afterRestore?.();
  }
}
