/**
 * One impact: the patches that are struck at one instant and share bodies, with whatever holds those bodies meanwhile.
 *
 * A bouncy patch that is not struck is left out, so that it closes, and is struck in the next round. Joints hold, and so do
 * patches that have no bounce or that lead to the scenery: a ball rebounds from a crate as from the ground under it.
 * A link that holds is only taken in once the impact is seen to disturb it, so the work stays where the impact goes.
 */

import { Vec3 } from '../../math/vec3';
import { BodyRecord } from '../bodies/body-record';
import type { Simulation } from '../simulation';
import { ResponseRecord } from '../solver/solver-memory';
import { FAULT_SPEED } from '../tolerances';
import type { ImpactBody } from './impact-body';
import type { ImpactGraph } from './impact-graph';
import type { Link } from './link';
import { Patch, settings } from './patch';
import { ImpactRows } from './rows';
import { isStacked } from './stacks';
import { ELASTIC_ERROR, GOOD_SWEEP, JAMMED_SHARE, MAX_SWEEPS, MAX_THROW } from './tolerances';

/** As `ELASTIC_ERROR`, for a dead impact, which the solver finishes. Either is shared among the bodies. */
const DEAD_ERROR = 0.1;

/** The sweeps that each link adds to `MAX_SWEEPS`. */
const SWEEPS_PER_LINK = 4;

/** The share of the speed of impact by which a link that holds must be disturbed to be taken in. */
const DISTURBED_SHARE = 1e-3;

/** No more links that hold are taken in once there are this many. The solver deals with what gets past them. */
const MAX_LINKS = 128;

/** The same for patches that are not part of a stack. In a heap, an impact spreads to ever more bodies, and matters ever less. */
const MAX_HEAP_LINKS = 6;

/** Radians. A shift is straight where a joint's anchor goes round an arc, so one that turns a body further would open its joints. */
const MAX_JOINTED_SHIFT = 0.25;

const linear = new Vec3();
const angular = new Vec3();

export class Cluster {
  readonly rows = new ImpactRows();
  /** The dynamic bodies, and the links that push. */
  readonly bodies: ImpactBody[] = [];
  bodyCount = 0;
  private readonly links: Link[] = [];
  private linkCount = 0;
  /** How many of the links were taken in to hold, and not because they were struck. */
  private holdingCount = 0;
  /** Links that would hold, but have not been disturbed. */
  private readonly waiting: Link[] = [];
  private waitingCount = 0;
  /** How many of the bodies have had their links looked at. */
  private searched = 0;
  private id = 0;

  constructor(private readonly graph: ImpactGraph) {}

  reset(): void {
    this.id = this.rows.work = 0;
  }

  /** Finds the impulses, in about `share` visits to rows for each patch that is struck, and applies them. Returns false if there are none. */
  strike(simulation: Simulation, first: Patch, round: number, share: number): boolean {
    const { rows, links, bodies } = this;
    this.id++;
    this.bodyCount = this.linkCount = this.holdingCount = this.waitingCount = this.searched = 0;
    rows.clear();
    rows.time = first.time;
    first.cluster = this.id;
    first.isStruck = true;
    if (!first.findTouching(simulation, rows, first)) return false;
    this.addRows(simulation, first);
    this.takeIn(first);
    this.search(simulation, first, round);

    const allowance = share * this.linkCount;
    const end = rows.work + allowance;
    rows.speed = first.speed;
    const loss = 1 - first.restitution;
    const tolerance = (ELASTIC_ERROR + DEAD_ERROR * loss * loss) * first.speed;
    // A sweep favours the points that it comes to first. This treats them alike, so a box that lands flat leaves flat.
    rows.tolerance = tolerance;
    if (this.linkCount > 1 || first.firstFriction > 1)
      rows.minimize(links, this.linkCount, bodies, this.bodyCount, end);
    let error = FAULT_SPEED;
    for (let sweep = 1; ; sweep++) {
      rows.tolerance = tolerance / Math.max(1, this.bodyCount - 1);
      rows.sweep(links, this.linkCount);
      const isSlow = rows.error > GOOD_SWEEP * error;
      error = rows.error;
      if (rows.work >= end || sweep >= MAX_SWEEPS + SWEEPS_PER_LINK * this.linkCount) break;
      if (2 * (end - rows.work) > allowance && this.grow(simulation, first, round)) sweep = 0;
      else if (error <= rows.tolerance) break;
      else if (isSlow) rows.minimize(links, this.linkCount, bodies, this.bodyCount, end);
    }
    let isJammed = !(error <= JAMMED_SHARE * first.speed);
    for (let i = 0; i < this.bodyCount; i++) isJammed ||= rows.isThrown(bodies[i], MAX_THROW);
    if (isJammed) return false;

    const foreseenTime = rows.time;
    this.limitShifts();
    rows.limitWork(links, this.linkCount, bodies, this.bodyCount, this.getUnseenWork(simulation, foreseenTime));
    for (let i = 0; i < this.linkCount; i++) links[i].keepImpulses(simulation, rows);
    for (let i = 0; i < this.bodyCount; i++) {
      rows.applyTo(simulation, bodies[i]);
      bodies[i].time = bodies[i].struckRound > 0 ? Math.max(bodies[i].time, rows.time) : rows.time;
      bodies[i].struckRound = bodies[i].busyRound = round;
    }
    return true;
  }

  /** Brings the impact nearer to the start of the step, if a jointed body would otherwise be turned too far by its shift. */
  private limitShifts(): void {
    const { rows, bodies } = this;
    for (let i = 0; i < this.bodyCount; i++) {
      rows.getChange(bodies[i], linear, angular);
      const turn = angular.length() * Math.abs(rows.time);
      if (bodies[i].isJointed && turn > MAX_JOINTED_SHIFT) rows.time *= MAX_JOINTED_SHIFT / turn;
    }
  }

  /**
   * Joules. The struck rows guess from the last step's forces how their bodies will have sped up by `foreseenTime`. What the
   * impulses really cost is the work of gravity and forces along the shifts, whatever bears the bodies. This is the difference.
   */
  private getUnseenWork({ bodies, solver }: Simulation, foreseenTime: number): number {
    const { rows } = this;
    let real = 0;
    for (let i = 0; i < this.bodyCount; i++) {
      const { slot, motion } = this.bodies[i];
      rows.getChange(this.bodies[i], linear, angular);
      solver.responses.vector(motion, ResponseRecord.acceleration, angular);
      real += bodies.double(slot, BodyRecord.mass) * linear.dot(angular);
    }
    let guessed = 0;
    for (let i = 0; i < this.linkCount; i++) {
      const link = this.links[i];
      if (!(link instanceof Patch && link.isStruck)) continue;
      rows.sumImpulses(link.firstRow, link.endRow, linear, angular);
      guessed += linear.dot(angular.sub(link.b.acceleration, link.a.acceleration));
    }
    return real * (rows.time + settings.lag) - guessed * (foreseenTime + settings.lag);
  }

  private addRows(simulation: Simulation, link: Link): void {
    const { rows } = this;
    if (link.a.cluster !== this.id) rows.addBody(link.a);
    if (link.b.cluster !== this.id) rows.addBody(link.b);
    for (let i = 0; i < link.otherCount; i++) if (link.others[i].cluster !== this.id) rows.addBody(link.others[i]);
    link.firstRow = rows.count;
    link.addRows(simulation, rows);
    link.endRow = rows.count;
  }

  private takeIn(link: Link): void {
    this.links[this.linkCount++] = link;
    for (let side = 0; side < 2 + link.otherCount; side++) {
      const body = side === 0 ? link.a : side === 1 ? link.b : link.others[side - 2];
      if (!body.isDynamic || body.cluster === this.id) continue;
      body.cluster = this.id;
      this.bodies[this.bodyCount++] = body;
    }
  }

  /** Looks at the links of the bodies that are new to the cluster. */
  private search(simulation: Simulation, first: Patch, round: number): void {
    const { graph, rows } = this;
    for (; this.searched < this.bodyCount; this.searched++) {
      const body = this.bodies[this.searched];
      graph.listLinks(simulation, body);
      rows.work += body.endLink - body.firstLink;
      for (let i = body.firstLink; i < body.endLink; i++) {
        const link = graph.links[i];
        if (link.cluster === this.id) continue;
        link.cluster = this.id;
        let isStruck = false;
        if (link instanceof Patch) {
          isStruck = link.dueRound === round && link.a.struckRound !== round && link.b.struckRound !== round;
          if (!isStruck && link.isBouncy && !isStacked(simulation, this.graph, link)) continue;
          link.isStruck = isStruck;
          if (!link.findTouching(simulation, rows, first)) continue;
        }
        this.addRows(simulation, link);
        if (isStruck) this.takeIn(link);
        else this.waiting[this.waitingCount++] = link;
      }
    }
  }

  /** Takes in the links that the impulses so far disturb. Returns whether there were any. */
  private grow(simulation: Simulation, first: Patch, round: number): boolean {
    const { rows, waiting, waitingCount, linkCount } = this;
    if (this.holdingCount >= MAX_LINKS) return false;
    this.waitingCount = 0;
    for (let i = 0; i < waitingCount; i++) {
      rows.measureError(waiting[i]);
      const link = waiting[i];
      if (rows.error <= DISTURBED_SHARE * first.speed) waiting[this.waitingCount++] = link;
      else if (this.linkCount < MAX_HEAP_LINKS || !(link instanceof Patch) || isStacked(simulation, this.graph, link))
        this.takeIn(link);
    }
    if (this.linkCount === linkCount) return false;
    this.holdingCount += this.linkCount - linkCount;
    this.search(simulation, first, round);
    return true;
  }
}
