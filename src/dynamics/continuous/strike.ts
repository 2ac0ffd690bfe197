/**
 * Resolves one hit, at the moment when it happens. The same holds are solved twice:
 *
 * 1. For the velocities: Newton's restitution and Coulomb's friction, which can only take energy away. The change of
 *    velocity is added to each path for the rest of the step.
 * 2. For the paths alone: the least change with which no point closes more than its gap, and each joint ends as the solver
 *    left it. A path is straight where the body's way is curved, so the first does not see to that.
 *
 * A hold is taken in only once the impact is seen to disturb it, so the work stays where the impact goes.
 */

import { Vec3 } from '../../math/vec3';
import { BodyRecord } from '../bodies/body-record';
import { ImpactRows } from '../impacts/rows';
import { ELASTIC_ERROR, GOOD_SWEEP, JAMMED_SHARE, MAX_SWEEPS, MAX_THROW } from '../impacts/tolerances';
import { wakeBody } from '../islands/wake';
import type { Simulation } from '../simulation';
import type { StepHost } from '../step';
import { FAULT_SPEED, SLOP } from '../tolerances';
import type { HitFinder } from './find-hits';
import type { Hit } from './hits';
import type { Hold } from './hold';
import { Holds } from './holds';
import type { Path } from './path';
import { Rewound } from './rewound';
import { getTurningSpeed } from './spin';
import { getAllowedDepth } from './tolerances';
import { Touch } from './touch';

/** As `ELASTIC_ERROR`, for a dead impact, which the next step finishes, and in m/s at most. */
const DEAD_ERROR = { share: 0.01, most: 0.05 };

/** The error that may be left in a path, as a share of the depth that the pair is allowed, and in metres at most. */
const PATH_ERROR = { share: 0.25, most: 2 * SLOP };

/** The sweeps that each hold adds to `MAX_SWEEPS`. */
const SWEEPS_PER_HOLD = 2;

/** Visits to rows that one solve may make. */
const MAX_WORK = 20_000;

/** No more holds are taken in once there are this many. The next step deals with what gets past them. */
const MAX_HOLDS = 128;

/** Steps of Newton's method in which the paths' ends close the joints. */
const MAX_CORRECTIONS = 8;

/** The method has failed once its error is this many times what it began with. */
const DIVERGED = 2;

const linear = new Vec3();
const angular = new Vec3();

export class Strike {
  readonly rows = new ImpactRows();
  readonly rewound = new Rewound();
  private readonly holds: Holds;
  /** The holds that push, and the dynamic bodies of those. */
  private readonly active: Hold[] = [];
  private activeCount = 0;
  private readonly bodies: Path[] = [];
  private bodyCount = 0;
  /** How many of the bodies have had their holds found, and how many of the holds have their rows. */
  private searched = 0;
  private rowed = 0;
  private isMoving = false;
  private mayBounce = true;

  constructor(private readonly finder: HitFinder) {
    this.holds = new Holds(finder, this.rewound, this.rows);
  }

  /** A joint's hold belongs to its world, which could not be collected while it was listed here. */
  forgetHolds(): void {
    this.active.fill(null as never);
    this.holds.items.fill(null as never);
  }

  /** Leaves the paths that it changed waiting to be swept. Returns false if they could not be kept apart. */
  resolve(simulation: Simulation, hit: Hit, host: StepHost): boolean {
    const { rewound, holds } = this;
    rewound.start();
    this.activeCount = this.bodyCount = this.searched = 0;
    let isResolved = true;
    if (holds.start(simulation, hit, host)) {
      for (let i = 0; i < holds.count; i++) this.takeIn(holds.items[i]);
      const tolerance = Math.min(PATH_ERROR.share * getAllowedDepth(simulation, hit.a, hit.b), PATH_ERROR.most);
      this.changeVelocities(simulation, host);
      isResolved = this.changePaths(simulation, tolerance, host);
    }
    let wall: Path | null = null;
    for (let i = 0; i < rewound.count; i++) if (!rewound.paths[i].isDynamic) wall ??= rewound.paths[i];
    for (let i = 0; i < rewound.count; i++) {
      if (rewound.paths[i].cluster === rewound.id) rewound.paths[i].commit(simulation, wall);
      else rewound.paths[i].restore(simulation);
    }
    for (let i = 0; i < this.bodyCount; i++) {
      if (!simulation.isAwake(this.bodies[i].slot)) wakeBody(simulation, this.bodies[i].slot);
      simulation.bodies.setFloat(this.bodies[i].slot, BodyRecord.sleepTime, 0);
      this.finder.addWaiting(simulation, this.bodies[i]);
    }
    return isResolved;
  }

  private changeVelocities(simulation: Simulation, host: StepHost): void {
    const { rows, active } = this;
    let speed = 0;
    let loss = 1;
    for (let i = 0; i < this.activeCount; i++) {
      speed = Math.max(speed, (active[i] as Touch).speed);
      loss = Math.min(loss, 1 - (active[i] as Touch).restitution);
    }
    if (!(speed > 0 && speed < FAULT_SPEED)) return;
    this.isMoving = false;
    rows.speed = speed;
    rows.tolerance = ELASTIC_ERROR * speed + Math.min(DEAD_ERROR.share * speed, DEAD_ERROR.most) * loss * loss;
    this.mayBounce = true;
    // A joint that breaks stops nothing, so the impact is solved again without it.
    for (let hasSnapped = true; hasSnapped; ) {
      if (!this.solve(simulation, host)) {
        // A body that just fits between two walls has no room to bounce, but it can stop.
        this.mayBounce = false;
        if (!this.solve(simulation, host)) return;
      }
      rows.limitWork(active, this.activeCount, this.bodies, this.bodyCount);
      hasSnapped = false;
      for (let i = 0; i < this.activeCount; i++)
        if (!active[i].isBroken && active[i].snap?.(simulation, rows)) hasSnapped = true;
    }
    for (let i = 0; i < this.activeCount; i++) if (!active[i].isBroken) active[i].keepImpulses(simulation, rows);
    for (let i = 0; i < this.bodyCount; i++) this.rewound.applyImpulses(simulation, this.bodies[i], rows);
  }

  private changePaths(simulation: Simulation, tolerance: number, host: StepHost): boolean {
    const { rows, holds } = this;
    this.isMoving = true;
    rows.tolerance = tolerance;
    let firstError = 0;
    for (let correction = 0; correction < MAX_CORRECTIONS; correction++) {
      this.startRows(simulation, host);
      let error = 0;
      let isJointed = false;
      for (let i = 0; i < holds.count; i++) {
        rows.measureError(holds.items[i]);
        error = Math.max(error, rows.error);
      }
      if (error <= tolerance) break;
      firstError ||= error;
      if (error > DIVERGED * firstError) return false;
      rows.speed = Math.max(error, 4 * tolerance);
      if (!this.converge(simulation, host)) return false;
      for (let i = 0; i < this.bodyCount; i++) {
        this.rewound.applyMoves(simulation, this.bodies[i], rows);
        isJointed ||= this.bodies[i].isJointed;
      }
      if (!isJointed) break;
    }
    return true;
  }

  private solve(simulation: Simulation, host: StepHost): boolean {
    this.startRows(simulation, host);
    return this.converge(simulation, host);
  }

  private startRows(simulation: Simulation, host: StepHost): void {
    const { rows, rewound } = this;
    rows.clear();
    this.rowed = 0;
    for (let i = 0; i < rewound.count; i++) rows.addBody(rewound.paths[i]);
    this.search(simulation, host);
  }

  /** Finds the impulses of the rows. Returns false if they are jammed. */
  private converge(simulation: Simulation, host: StepHost): boolean {
    const { rows, active, bodies } = this;
    rows.work = 0;
    rows.forgetError();
    // A sweep favours the points that it comes to first. This treats them alike, so a box that lands flat leaves flat.
    if (this.activeCount > 1 || active[0].firstFriction > 1)
      rows.minimize(active, this.activeCount, bodies, this.bodyCount, MAX_WORK);
    let error = FAULT_SPEED;
    for (let sweep = 1; ; sweep++) {
      rows.sweep(active, this.activeCount);
      const isSlow = rows.error > GOOD_SWEEP * error;
      error = rows.error;
      if (rows.work >= MAX_WORK || sweep >= MAX_SWEEPS + SWEEPS_PER_HOLD * this.activeCount) break;
      if (2 * rows.work < MAX_WORK && this.grow(simulation, host)) sweep = 0;
      else if (error <= rows.tolerance) break;
      else if (isSlow) rows.minimize(active, this.activeCount, bodies, this.bodyCount, MAX_WORK);
    }
    for (let i = 0; i < this.bodyCount; i++) {
      rows.getChange(bodies[i], linear, angular);
      const turning = getTurningSpeed(simulation, bodies[i].slot, angular);
      if (!(linear.length() + turning <= MAX_THROW * rows.speed)) return false;
    }
    return error <= JAMMED_SHARE * rows.speed;
  }

  /** Takes in the holds that the impulses so far disturb. Returns whether there were any. */
  private grow(simulation: Simulation, host: StepHost): boolean {
    const { rows, holds, activeCount } = this;
    for (let i = 0; i < holds.count && this.activeCount < MAX_HOLDS; i++) {
      const hold = holds.items[i];
      if (hold.isActive) continue;
      rows.measureError(hold);
      if (rows.error > rows.tolerance) this.takeIn(hold);
    }
    this.search(simulation, host);
    return this.activeCount > activeCount;
  }

  private takeIn(hold: Hold): void {
    hold.isActive = true;
    this.active[this.activeCount++] = hold;
    for (let side = 0; side < 2 + hold.otherCount; side++) {
      const path = side === 0 ? hold.a : side === 1 ? hold.b : hold.others[side - 2];
      if (!path.isDynamic || path.cluster === this.rewound.id) continue;
      path.cluster = this.rewound.id;
      this.bodies[this.bodyCount++] = path;
    }
  }

  /** Finds the holds of the bodies that are new to the impact, and gives rows to all that lack them. */
  private search(simulation: Simulation, host: StepHost): void {
    const { rows, holds, rewound } = this;
    for (; this.searched < this.bodyCount; this.searched++) {
      holds.search(simulation, this.bodies[this.searched], host);
      this.bodies[this.searched].searchedBy = rewound.id;
    }
    for (; this.rowed < holds.count; this.rowed++) {
      const hold = holds.items[this.rowed];
      if (!this.mayBounce && hold instanceof Touch) hold.restitution = 0;
      hold.firstRow = rows.count;
      if (hold.isBroken) hold.firstFriction = rows.count;
      else if (this.isMoving) hold.addMoveRows(simulation, rows, rewound.moves);
      else hold.addVelocityRows(simulation, rows, rewound.velocities);
      hold.endRow = rows.count;
    }
  }
}
