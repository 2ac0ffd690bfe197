/**
 * Finds the impulses of one instant, for links that are struck together and those that hold meanwhile.
 *
 * A row is one way in which a link can push. With u its speed of parting before the impact, it asks for a change
 *
 *     Δu ≥ −(1 + e)·u    if it closes and is struck: Newton's law of restitution
 *     Δu ≥ 0             if it closes and only holds
 *     Δu ≥ −2·u          if it is parting already
 *
 * and pushes with an impulse λ only where that takes one. Its work is λ·(u + Δu/2), which is at most 0 in each case,
 * for any mixture of bounciness. Friction, or a solution that is cut short, can still do work. So all the impulses are
 * scaled down together wherever the sum is above 0, and no impact adds energy.
 *
 * Sweeps of projected Gauss–Seidel find which rows push and which slip. Alone, they would take several times as many
 * sweeps as the ratio of the masses to stop a heavy ball on a light crate. So between sweeps, the rows that are within
 * their bounds are solved by conjugate gradients. This is known as subspace minimisation.
 */

import { IntList } from '../../math/int-list';
import { Vec3 } from '../../math/vec3';
import type { Simulation } from '../simulation';
import { MotionRecord, ResponseRecord } from '../solver/solver-memory';
import type { ImpactBody } from './impact-body';
import type { Link as ImpactLink } from './link';
import { BODY_SIZE, enlarged, Terms } from './terms';

/** Where each part of a row is. Its Jacobian comes first, and then what a unit of impulse does to the two bodies. */
enum Row {
  Force = 0,
  OnA = 3,
  OnB = 6,
  ResponseA = 9,
  ResponseB = 15,
  Speed = 21,
  Wanted,
  Low,
  High,
  InverseMass,
  Mass,
  Impulse,
  /** The change of impulse to be applied next. */
  Step,
  /** For conjugate gradients: the speed still wanted, and what the step does to it. */
  Residual,
  Effect,
  /** Its range among the terms. */
  FirstTerm,
  EndTerm,
  Size,
}

/** A direction along which impulses act less than this share as much as they would on their own has no effect. */
const LEAST_CURVATURE = 1e-9;

/** A length of step. V8 would box Infinity. */
const ENDLESS = 1e30;

const vector = new Vec3();

/** What the rows need of a link. */
type Link = Pick<ImpactLink, 'a' | 'b' | 'firstRow' | 'firstFriction' | 'endRow' | 'friction'>;

/** Where the rows read how bodies move and how they answer an impulse: `MotionRecord`s and `ResponseRecord`s. */
export interface Motions {
  solver: { motions: { f32: Float32Array }; responses: { f32: Float32Array } };
}

/** The row to be added next. Scale a pure torque by a length, so that every speed is in m/s. */
class Draft {
  /** What a unit of impulse does to B, and the opposite to A: a force, and a torque about each centre of mass. */
  readonly force = new Vec3();
  readonly onA = new Vec3();
  readonly onB = new Vec3();
  /** Added to the velocity of B against A. */
  readonly extraVelocity = new Vec3();
  /** Bounds on the impulse. Those of friction start at 0, and follow the load. */
  low = 0.5;
  high = 0.5;
  /** The share of a speed of closing that the row takes away, or for a row that also pulls, of any speed. */
  reversal = 0.5;
  /** The row is a motor's. Its speed is counted from what it is now, since keeping that up is the motor's work. */
  isDriven = false;
}

export class ImpactRows {
  readonly draft = new Draft();
  readonly terms = new Terms();
  /** Seconds into the step. */
  time = 0.5;
  /** m/s. The speed of the impact, and an error that is small enough to leave. */
  speed = 0.5;
  tolerance = 0.5;
  /** m/s. The most by which the last sweep corrected any row, or by which `measureError` found a link to be off. */
  error = 0.5;
  /** How many rows have been visited. Whoever keeps count resets it. */
  work = 0;
  count = 0;
  private data = new Float64Array(64 * Row.Size);
  private changes = new Float64Array(64 * BODY_SIZE);
  /** What the steps would add to `changes`. */
  private trial = new Float64Array(64 * BODY_SIZE);
  /** For each row within its bounds: where it is, and where its two bodies' changes are. */
  private readonly free = new IntList();

  /** Forgets all rows. */
  clear(): void {
    this.count = this.terms.count = 0;
    this.error = ENDLESS;
  }

  /** Starts a body off with no change of velocity. */
  addBody({ index }: ImpactBody): void {
    const at = BODY_SIZE * index;
    if (at >= this.changes.length) {
      this.changes = enlarged(this.changes, at);
      this.trial = enlarged(this.trial, at);
    }
    for (let i = at; i < at + BODY_SIZE; i++) this.changes[i] = this.trial[i] = 0;
  }

  /** Adds the draft as a row of the link. */
  add({ solver }: Motions, { a, b }: Link): void {
    const at = Row.Size * this.count++;
    if (at === this.data.length) this.data = enlarged(this.data, at);
    const { data, draft, terms } = this;
    const motions = solver.motions.f32;
    const responses = solver.responses.f32;
    const { x, y, z } = draft.force;
    data[at + Row.Force] = x;
    data[at + Row.Force + 1] = y;
    data[at + Row.Force + 2] = z;
    let { inverseMass } = terms;
    let actual = terms.speed + x * draft.extraVelocity.x + y * draft.extraVelocity.y + z * draft.extraVelocity.z;
    for (let side = 0; side < 2; side++) {
      const { motion } = side === 0 ? a : b;
      const { x: tx, y: ty, z: tz } = side === 0 ? draft.onA : draft.onB;
      const torque = at + (side === 0 ? Row.OnA : Row.OnB);
      const to = at + (side === 0 ? Row.ResponseA : Row.ResponseB);
      const m = motion * ResponseRecord.size + ResponseRecord.inverseMass;
      const i = motion * ResponseRecord.size + ResponseRecord.inverseInertia;
      const v = motion * MotionRecord.size + MotionRecord.linear;
      const w = motion * MotionRecord.size + MotionRecord.angular;
      data[torque] = tx;
      data[torque + 1] = ty;
      data[torque + 2] = tz;
      data[to] = responses[m] * x;
      data[to + 1] = responses[m + 1] * y;
      data[to + 2] = responses[m + 2] * z;
      data[to + 3] = responses[i] * tx + responses[i + 3] * ty + responses[i + 4] * tz;
      data[to + 4] = responses[i + 3] * tx + responses[i + 1] * ty + responses[i + 5] * tz;
      data[to + 5] = responses[i + 4] * tx + responses[i + 5] * ty + responses[i + 2] * tz;
      inverseMass += data[to] * x + data[to + 1] * y + data[to + 2] * z;
      inverseMass += data[to + 3] * tx + data[to + 4] * ty + data[to + 5] * tz;
      const linear = motions[v] * x + motions[v + 1] * y + motions[v + 2] * z;
      actual += (2 * side - 1) * (linear + motions[w] * tx + motions[w + 1] * ty + motions[w + 2] * tz);
    }
    data[at + Row.FirstTerm] = at === 0 ? 0 : data[at - Row.Size + Row.EndTerm];
    data[at + Row.EndTerm] = terms.count;
    terms.speed = terms.inverseMass = 0;
    const speed = draft.isDriven ? 0 : actual;
    data[at + Row.Speed] = speed;
    data[at + Row.Wanted] = -speed * (draft.low === 0 && draft.high > 0 && speed > 0 ? 2 : draft.reversal);
    data[at + Row.Low] = draft.low;
    data[at + Row.High] = draft.high;
    data[at + Row.InverseMass] = inverseMass;
    data[at + Row.Mass] = inverseMass > 0 ? 1 / inverseMass : 0;
    data[at + Row.Impulse] = data[at + Row.Step] = 0;
  }

  /** Has the row that was added last ask for this speed of parting, in place of what its draft said. */
  askForSpeed(speed: number): void {
    this.askForChange(speed - this.data[Row.Size * (this.count - 1) + Row.Speed]);
  }

  /** The same for a change in that speed. */
  askForChange(change: number): void {
    this.data[Row.Size * (this.count - 1) + Row.Wanted] = change;
  }

  /** Makes it as if no row had been measured or solved. */
  forgetError(): void {
    this.error = ENDLESS;
  }

  /** Improves the impulses of the first `count` links, one row after another, and sets `error`. */
  sweep(links: Link[], count: number): void {
    this.error = 0;
    for (let i = 0; i < count; i++) this.solveLink(links[i]);
  }

  /** Improves the impulses that are within their bounds, until they are right, one meets a bound, or `work` reaches `end`. */
  minimize(links: Link[], count: number, bodies: ImpactBody[], bodyCount: number, end: number): void {
    this.listFreeRows(links, count);
    const { data, trial, changes } = this;
    const { items: free, count: freeEnd } = this.free;
    let last = 0;
    for (let left = freeEnd / 3; left > 0 && this.work < end; left--) {
      this.work += freeEnd / 3;
      let size = 0;
      let error = 0;
      for (let i = 0; i < freeEnd; i += 3) {
        const residual = data[free[i] + Row.Residual];
        size += residual * residual * data[free[i] + Row.Mass];
        error = Math.max(error, Math.abs(residual));
      }
      if (!(error > this.tolerance / 2)) return;
      for (let i = 0; i < bodyCount; i++) {
        for (let k = 0, at = BODY_SIZE * bodies[i].index; k < BODY_SIZE; k++) trial[at + k] = 0;
      }
      const kept = last > 0 ? size / last : 0;
      last = size;
      for (let i = 0; i < freeEnd; i += 3) {
        const at = free[i];
        data[at + Row.Step] = data[at + Row.Residual] * data[at + Row.Mass] + kept * data[at + Row.Step];
        this.push(trial, at, free[i + 1], free[i + 2]);
      }
      let curvature = 0;
      let room = ENDLESS;
      for (let i = 0; i < freeEnd; i += 3) {
        const at = free[i];
        const step = data[at + Row.Step];
        this.measure(trial, at, free[i + 1], free[i + 2]);
        curvature += step * data[at + Row.Effect];
        if (step !== 0)
          room = Math.min(room, (data[at + (step < 0 ? Row.Low : Row.High)] - data[at + Row.Impulse]) / step);
      }
      // Rows that contradict each other have a direction in which the impulses move nothing.
      const best = curvature > LEAST_CURVATURE * size ? size / curvature : ENDLESS;
      const length = Math.min(best, room);
      if (length >= ENDLESS) return;
      for (let i = 0; i < freeEnd; i += 3) {
        data[free[i] + Row.Impulse] += length * data[free[i] + Row.Step];
        data[free[i] + Row.Residual] -= length * data[free[i] + Row.Effect];
      }
      for (let i = 0; i < bodyCount; i++) {
        for (let k = 0, at = BODY_SIZE * bodies[i].index; k < BODY_SIZE; k++) changes[at + k] += length * trial[at + k];
      }
      if (room <= best) return;
    }
  }

  /** Sets `error` to how far a link that has not been pushing is from what it asks for. */
  measureError(link: Link): void {
    const { data } = this;
    let most = 0;
    for (let at = Row.Size * link.firstRow; at < Row.Size * link.firstFriction; at += Row.Size) {
      this.aim(link, at);
      const impulse = Math.min(Math.max(data[at + Row.Step], data[at + Row.Low]), data[at + Row.High]);
      most = Math.max(most, Math.abs(impulse) * data[at + Row.InverseMass]);
      data[at + Row.Step] = 0;
    }
    this.error = most;
    this.work += link.firstFriction - link.firstRow;
  }

  /** Scales all the impulses down, if that is needed for their work to be at most 0. `unseen` is work that the rows' speeds leave out. */
  limitWork(links: Link[], count: number, bodies: ImpactBody[], bodyCount: number, unseen = 0): void {
    const { data, changes } = this;
    // At a scale of s, the work is s²·given − s·taken.
    let taken = -unseen;
    let given = 0;
    for (let i = 0; i < count; i++) {
      const link = links[i];
      for (let at = Row.Size * link.firstRow; at < Row.Size * link.endRow; at += Row.Size) {
        this.aim(link, at);
        taken -= data[at + Row.Impulse] * data[at + Row.Speed];
        given += (data[at + Row.Impulse] * data[at + Row.Effect]) / 2;
      }
    }
    if (given <= taken) return;
    const scale = taken > 0 ? taken / given : 0;
    for (let row = 0; row < this.count; row++) data[Row.Size * row + Row.Impulse] *= scale;
    for (let i = 0; i < bodyCount; i++) {
      for (let k = 0; k < BODY_SIZE; k++) changes[BODY_SIZE * bodies[i].index + k] *= scale;
    }
  }

  /** Whether the impulses change a body's speed by more than `factor` times that of the impact. */
  isThrown({ index }: ImpactBody, factor: number): boolean {
    return !(vector.load(this.changes, BODY_SIZE * index).length() <= factor * this.speed);
  }

  /** Changes a body's velocities, and shifts it to make up for the time before the impact. */
  applyTo({ solver }: Simulation, { index, motion }: ImpactBody): void {
    const { f32 } = solver.motions;
    const at = motion * MotionRecord.size;
    for (let i = 0; i < 3; i++) {
      const linear = this.changes[BODY_SIZE * index + i];
      const angular = this.changes[BODY_SIZE * index + 3 + i];
      f32[at + MotionRecord.linear + i] += linear;
      f32[at + MotionRecord.angular + i] += angular;
      f32[at + MotionRecord.shift + i] -= linear * this.time;
      f32[at + MotionRecord.turn + i] -= angular * this.time;
    }
  }

  getChange({ index }: ImpactBody, linear: Vec3, angular: Vec3): void {
    linear.load(this.changes, BODY_SIZE * index);
    angular.load(this.changes, BODY_SIZE * index + 3);
  }

  impulseOf(row: number): number {
    return this.data[Row.Size * row + Row.Impulse];
  }

  /** Adds up what some rows did to B: the impulse, and its moment about B's centre of mass. */
  sumImpulses(firstRow: number, endRow: number, push: Vec3, moment: Vec3): void {
    const { data } = this;
    push.set(0, 0, 0);
    moment.set(0, 0, 0);
    for (let at = Row.Size * firstRow; at < Row.Size * endRow; at += Row.Size) {
      push.addScaled(push, vector.load(data, at + Row.Force), data[at + Row.Impulse]);
      moment.addScaled(moment, vector.load(data, at + Row.OnB), data[at + Row.Impulse]);
    }
  }

  private solveLink(link: Link): void {
    const { data } = this;
    const slide = Row.Size * link.firstFriction;
    const end = Row.Size * link.endRow;
    let load = 0;
    for (let at = Row.Size * link.firstRow; at < end; at += Row.Size) {
      if (at === slide) {
        // Coulomb's law. Both directions share one mass, or the impulse would not be opposite to the slip.
        const next = at + Row.Size;
        this.aim(link, at);
        this.aim(link, next);
        const most = Math.max(data[at + Row.InverseMass], data[next + Row.InverseMass]);
        const share = most > 0 ? 1 / most : 0;
        const x = data[at + Row.Impulse] + data[at + Row.Residual] * share;
        const y = data[next + Row.Impulse] + data[next + Row.Residual] * share;
        const limit = link.friction * load;
        const size = Math.sqrt(x * x + y * y);
        const kept = size > limit ? limit / size : 1;
        // For conjugate gradients, a square within the circle's reach will do.
        const room = Math.max(limit - size, 0);
        data[at + Row.Low] = kept * x - room;
        data[at + Row.High] = kept * x + room;
        data[next + Row.Low] = kept * y - room;
        data[next + Row.High] = kept * y + room;
        data[at + Row.Step] = kept * x - data[at + Row.Impulse];
        data[next + Row.Step] = kept * y - data[next + Row.Impulse];
        this.takeStep(link, at);
        at = next;
      } else {
        this.aim(link, at);
        if (at > slide) {
          data[at + Row.High] = link.friction * load;
          data[at + Row.Low] = -link.friction * load;
        }
        const wanted = data[at + Row.Impulse] + data[at + Row.Step];
        const impulse = Math.min(Math.max(wanted, data[at + Row.Low]), data[at + Row.High]);
        data[at + Row.Step] = impulse - data[at + Row.Impulse];
        load += impulse;
      }
      this.takeStep(link, at);
    }
    this.work += link.endRow - link.firstRow;
  }

  private listFreeRows(links: Link[], count: number): void {
    const isStart = this.error === ENDLESS;
    const { data, free } = this;
    free.clear();
    for (let i = 0; i < count; i++) {
      const link = links[i];
      for (let row = link.firstRow; row < link.endRow; row++) {
        const at = Row.Size * row;
        const impulse = data[at + Row.Impulse];
        const isAtLow = impulse <= data[at + Row.Low];
        if ((isAtLow && !isStart) || !(impulse < data[at + Row.High] && data[at + Row.Mass] > 0)) continue;
        this.aim(link, at);
        if (isAtLow && data[at + Row.Residual] <= 0) continue;
        free.push(at);
        free.push(BODY_SIZE * link.a.index);
        free.push(BODY_SIZE * link.b.index);
      }
    }
  }

  /** Sets a row's residual, and its step to the impulse that would take that away. */
  private aim({ a, b }: Link, at: number): void {
    const { data } = this;
    this.measure(this.changes, at, BODY_SIZE * a.index, BODY_SIZE * b.index);
    data[at + Row.Residual] = data[at + Row.Wanted] - data[at + Row.Effect];
    data[at + Row.Step] = data[at + Row.Residual] * data[at + Row.Mass];
  }

  private takeStep({ a, b }: Link, at: number): void {
    const { data } = this;
    const step = data[at + Row.Step];
    if (step === 0) return;
    data[at + Row.Impulse] += step;
    this.error = Math.max(this.error, Math.abs(step * data[at + Row.InverseMass]));
    this.push(this.changes, at, BODY_SIZE * a.index, BODY_SIZE * b.index);
  }

  /** Sets a row's effect to the change in its speed that these changes of velocity make. */
  private measure(changes: Float64Array, at: number, atA: number, atB: number): void {
    const { data } = this;
    data[at + Row.Effect] =
      data[at + Row.Force] * (changes[atB] - changes[atA]) +
      data[at + Row.Force + 1] * (changes[atB + 1] - changes[atA + 1]) +
      data[at + Row.Force + 2] * (changes[atB + 2] - changes[atA + 2]) +
      (data[at + Row.OnB] * changes[atB + 3] - data[at + Row.OnA] * changes[atA + 3]) +
      (data[at + Row.OnB + 1] * changes[atB + 4] - data[at + Row.OnA + 1] * changes[atA + 4]) +
      (data[at + Row.OnB + 2] * changes[atB + 5] - data[at + Row.OnA + 2] * changes[atA + 5]);
    for (let term = data[at + Row.FirstTerm]; term < data[at + Row.EndTerm]; term++) {
      data[at + Row.Effect] += this.terms.measure(term, changes);
    }
  }

  /** Adds what a row's step does to these changes of velocity. */
  private push(changes: Float64Array, at: number, atA: number, atB: number): void {
    const { data } = this;
    const step = data[at + Row.Step];
    for (let i = 0; i < BODY_SIZE; i++) {
      changes[atA + i] -= step * data[at + Row.ResponseA + i];
      changes[atB + i] += step * data[at + Row.ResponseB + i];
    }
    for (let term = data[at + Row.FirstTerm]; term < data[at + Row.EndTerm]; term++)
      this.terms.push(term, changes, step);
  }
}
