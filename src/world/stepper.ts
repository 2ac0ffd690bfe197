/** Time: one step from its first listener to its last, and the fixed steps that fit into a frame. */

import { BodyRecord } from '../dynamics/bodies/body-record';
import { gatherFrameForce, gatherFrameForces, scheduleTargets } from '../dynamics/bodies/pending-input';
import { Isolation } from '../dynamics/isolation';
import { PHASES, type Phase, type StepHost, simulate } from '../dynamics/step';
import { callSystems } from '../dynamics/system';
import { WorldRecord } from '../dynamics/world-record';
import { PhysicsError } from '../input/error';
import { countScratchUsers, releaseScratch } from '../math/scratch';
import { NONE } from '../memory/record';
import type { Body } from './bodies/body';
import { checkUninterrupted } from './callbacks';
import { Stage, type WorldContext } from './context';
import { ContactModifier } from './events/contact-modifier';
import { EventDelivery } from './events/delivery';
import { UnheardEvents } from './events/unheard';

/** Seconds. A shorter step is too short for single precision to divide by, and does nothing. */
export const MIN_STEP = 1e-7;

/** A step that falls short of fitting into a frame by less than this share of itself fits: the rest is rounding. */
const FIT_TOLERANCE = 1e-6;

/** Working space is given up once a world's bodies and contacts have fallen by this factor. The second number is added to both counts. */
const SHRINKAGE = 4;
const SMALL_WORLD = 250;

export class Stepper implements StepHost {
  readonly modifier: ContactModifier;
  isProfiling = false;
  /** Milliseconds in the last step, in the order of `PHASES`. */
  readonly times = new Float64Array(PHASES.length);
  private readonly delivery: EventDelivery;
  /** Seconds of past frames that no step has covered yet. */
  carried = 0;
  readonly unheard: UnheardEvents;
  private lapStart = 0;
  private largestSize = 0;
  private isolation: Isolation | null = null;
  /** While a step runs for some bodies only: those, and its seconds. */
  private partial: { bodies: readonly Body[]; dt: number } | null = null;

  constructor(private readonly context: WorldContext) {
    this.modifier = new ContactModifier(context);
    this.delivery = new EventDelivery(context);
    this.unheard = new UnheardEvents(context.simulation);
  }

  step(dt: number, only?: readonly Body[], hasEvents = true): void {
    const { context } = this;
    const { simulation } = context;
    this.checkReady('step');
    if (!only) {
      context.alpha = 1;
      context.ahead = 0;
    }
    if (dt < MIN_STEP) return;
    if (only) {
      for (const { slot } of only) {
        const pending = simulation.bodies.int(slot, BodyRecord.pendingInput);
        if (pending !== NONE) gatherFrameForce(simulation.pendingInputs, pending, dt, true);
      }
      this.partial = { bodies: only, dt };
    } else {
      simulation.movedBodies.clear();
      gatherFrameForces(simulation, dt, true);
    }
    context.isSilent = !hasEvents;
    this.run(dt);
    context.rethrow();
  }

  /** If the running step is for some bodies only, isolates those that are still there. */
  isolate(): void {
    const { partial } = this;
    if (!partial) return;
    this.isolation ??= new Isolation(this.context.simulation);
    this.isolation.begin(
      partial.bodies.flatMap(({ isRemoved, slot }) => (isRemoved ? [] : [slot])),
      partial.dt,
    );
  }

  advance(seconds: number): number {
    const { context, carried } = this;
    const { simulation } = context;
    this.checkReady('advance');
    const dt = simulation.world.double(0, WorldRecord.fixedStep);
    const frameSeconds = Math.min(seconds, simulation.world.double(0, WorldRecord.maxFrameTime));
    const total = carried + frameSeconds;
    const count = Math.floor(total / dt + FIT_TOLERANCE);
    const left = Math.max(0, total - count * dt);

    for (const system of simulation.systems) system.beginFrame?.(frameSeconds, carried);
    scheduleTargets(simulation, count * dt, total);
    if (count > 0) simulation.movedBodies.clear();
    let uncovered = frameSeconds;
    for (let i = 0; i < count; i++) {
      // The part of this frame that falls within the step.
      const share = Math.min(uncovered, Math.max(0, (i + 1) * dt - carried - (frameSeconds - uncovered)));
      uncovered -= share;
      gatherFrameForces(simulation, share, false);
      this.run(dt);
    }
    gatherFrameForces(simulation, uncovered > FIT_TOLERANCE * dt ? uncovered : 0, true);

    this.carried = context.ahead = left;
    context.alpha = left / dt;
    context.frame++;
    context.rethrow();
    return count;
  }

  modifyContacts(): void {
    this.modifier.run();
  }

  modifyHit(manifold: number): void {
    this.modifier.runOnHit(manifold);
  }

  lap(phase: Phase): void {
    if (!this.isProfiling) return;
    const now = performance.now();
    this.times[PHASES.indexOf(phase)] += now - this.lapStart;
    this.lapStart = now;
  }

  private checkReady(call: string): void {
    this.context.checkIdle(call);
    checkUninterrupted('No world can be stepped');
    callSystems(this.context.simulation.systems, 'checkReady');
  }

  private noteSize(): void {
    const { bodies, contacts } = this.context.simulation;
    const size = SMALL_WORLD + bodies.liveCount + contacts.liveCount;
    const hasShrunk = SHRINKAGE * size < this.largestSize;
    if (hasShrunk) releaseScratch();
    if (hasShrunk || size > this.largestSize) this.largestSize = size;
  }

  private reportLimit(): void {
    const { simulation } = this.context;
    const { passedLimit, memory, maxContacts } = simulation;
    const fault =
      passedLimit === 'memory'
        ? memory.explainRefusal().message
        : `A world can hold ${maxContacts} contacts. Remove bodies, or keep them apart with layers.`;
    simulation.passedLimit = null;
    this.context.holdError(new PhysicsError('limit', `${fault} The step was taken, but with some pairs left out.`));
  }

  private run(dt: number): void {
    const { context } = this;
    const { world, simulation } = context;
    this.lap('events');
    if (this.isProfiling) this.times.fill(0);
    countScratchUsers(1);
    try {
      context.stage = Stage.Listeners;
      world.emit('beforeStep', dt);
      this.lap('events');
      context.stage = Stage.Simulating;
      simulation.memory.forgetRefusal();
      this.isolate();
      simulate(simulation, dt, this);
      if (!context.isSilent) this.delivery.prepare();
      simulation.isolation?.end();
      if (simulation.passedLimit) this.reportLimit();
      context.stage = Stage.Listeners;
      if (context.isSilent) this.unheard.settle();
      else {
        this.unheard.forgetRestore();
        this.delivery.deliver();
      }
      callSystems(simulation.systems, 'deliverEvents');
      world.emit('afterStep', dt);
      this.lap('events');
    } finally {
      simulation.isolation?.end();
      this.partial = null;
      context.isSilent = false;
      context.stage = Stage.Idle;
      countScratchUsers(-1);
    }
    this.noteSize();
  }
}
