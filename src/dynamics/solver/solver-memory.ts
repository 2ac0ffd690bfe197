/** The solver's working copies. They are filled for each step and mean nothing afterwards. */

import { MAX_POINTS } from '../../collision/narrowphase/manifold';
import { List } from '../../memory/list';
import {
  defineRecord,
  float,
  floats,
  LANES,
  link,
  links,
  quaternion,
  symmetricMatrix,
  vector,
} from '../../memory/record';
import { type Allocator, Region } from '../../memory/region';
import { Table } from '../../memory/table';
import type { JointHolds } from '../continuous/hold';
import type { ImpactJoints } from '../impacts/joint-link';
import type { AddedMasses } from './added-mass';
import { BodyBundle } from './body-bundle';
import type { ConstraintKind } from './constraint-kind';
import type { Group } from './groups';

/** What every kernel of a step may read. There is one, in slot 0. */
export const StepRecord = defineRecord('step', {
  gravity: vector,
  /** Seconds. */
  dt: float,
  /** The step from which the springs take their stiffness: `dt`, or `fixedStep` if that is longer. */
  nominalStep: float,
  /** How many times softer that makes them than `fixedStep` would, up to 4. */
  softening: float,

  // Of the group in hand.
  firstBody: link,
  firstLane: link,
  firstJointLane: link,
  substep: float,
  inverseSubstep: float,
  /** Its substep over the world's own. */
  substepShare: float,
  /** The square of the substeps a second for which its springs are made, and those substeps in a step. */
  squaredRate: float,
  stiffness: float,
  /** 1 if bodies repeat the last substep's reaction by themselves, and 0 if constraints warm start on every substep. */
  repeatsReaction: float,
  /** The bias rate and the mass scale of contacts between dynamic bodies, and of the rest. See softness.ts. */
  dynamicSoftness: floats(2),
  staticSoftness: floats(2),

  bounceThreshold: float,
  /** Below 0 in a world where nothing sleeps. */
  sleepThreshold: float,
  contactOffset: float,
});

/** Motion 0 never moves: every static body reads it. What is written to a body that cannot be pushed lands here. */
export const TRASH_MOTION = 1;

/** The motion of the first body. */
export const FIRST_MOTION = 2;

/** What constraints read and write on every pass: one cache line a body. */
export const MotionRecord = defineRecord('motion', {
  linear: vector,
  angular: vector,
  /** How far the centre of mass has moved in this step. */
  shift: vector,
  /** The angular velocity, summed over this step so far. */
  turn: vector,
});

/** The rest of what constraints need of a body, in the same slot as its motion. All in world axes. */
export const ResponseRecord = defineRecord('response', {
  inverseMass: vector,
  /** As at the start of the step. */
  inverseInertia: symmetricMatrix,
  isDynamic: float,
  maxDepenetrationVelocity: float,
  /** From gravity and forces. */
  acceleration: vector,
  /** The rotation made in this step so far. */
  rotation: quaternion,
});

/** The passes of a substep at the world's own rate. */
export enum CoarsePass {
  WarmStart,
  Solve,
  Relax,
}

/** What couple-levels.kernel.ts keeps for four bodies. */
export const CouplingBundle = defineRecord('couplingBundle', {
  /** The velocities before a coarse pass. */
  linear: floats(3),
  angular: floats(3),
  /** What gravity and forces alone add in a substep. */
  ownLinearGain: floats(3),
  ownAngularGain: floats(3),
});

/** What the contact solver keeps for four manifolds. contact-frame.ts explains the terms. */
export const ContactBundle = defineRecord('contactBundle', {
  /** Read in the first lane only: all four have as many. */
  pointCount: link,
  /** Where A's motion is read, and where it is written. */
  motionA: links(2),
  motionB: link,
  isDynamicA: float,
  normal: floats(3),
  tangent1: floats(3),
  tangent2: floats(3),
  /** From each centre of mass to the centre of the patch. */
  anchorA: floats(3),
  anchorB: floats(3),
  /** anchor × normal */
  armA: floats(3),
  armB: floats(3),
  inverseMassA: floats(3),
  inverseMassB: floats(3),
  inverseInertiaA: symmetricMatrix,
  inverseInertiaB: symmetricMatrix,
  biasRate: float,
  massScale: float,
  /** The most negative bias allowed. */
  leastBias: float,

  friction: float,
  surfaceSpeeds: floats(2),
  /** What each substep adds to them. */
  surfaceGains: floats(2),
  /** m/s: how much faster a turning wall comes on along the normal than its anchor says, and what a substep adds to that. */
  wallSpeed: float,
  wallGain: float,
  /** How the three normal impulses change each sliding speed and the twisting speed. */
  slideResponse1: floats(3),
  slideResponse2: floats(3),
  twistResponse: floats(3),
  /** How a twisting impulse changes the two sliding speeds. */
  slideFromTwist: floats(2),
  slideMass: float,
  twistMass: float,
  slideImpulse: floats(2),
  twistImpulse: float,
  totalSlideImpulse: floats(2),
  rollingLever: float,
  rollingMass: float,
  rollingImpulse: floats(3),
});

/** One point of each of four manifolds. A contact bundle is followed by `MAX_POINTS` of these. */
export const PointBundle = defineRecord('pointBundle', {
  /** The point's levers about the two tangents. */
  levers: floats(2),
  /** How a unit impulse here changes the three normal speeds. */
  response: floats(3),
  mass: float,
  /** Of the current substep. */
  impulse: float,
  separation: float,
  startSeparation: float,
  /** From the centre of the patch. */
  distance: float,
  totalImpulse: float,
  /** The speed of parting before the step; then, for the bounce, the speed wanted. */
  speed: float,
});

/** Manifolds of one point, of two, and of more are bundled apart. */
export const POINT_CLASS_COUNT = 3;
export const pointClassOf = (pointCount: number): number => Math.min(pointCount, POINT_CLASS_COUNT) - 1;

/** The words that each lane of a contact bundle takes, with its points. */
export const CONTACT_LANE_WORDS = ContactBundle.size + MAX_POINTS * PointBundle.size;

export class SolverMemory {
  readonly step: Table;
  /** The awake bodies, group after group. The one at index i has motion `FIRST_MOTION + i`. */
  readonly bodies: List;
  /** Their manifolds, four to a bundle, with `NONE` in the empty lanes. */
  readonly contactLanes: List;
  /** Sorted by `order`. Each is added when its first constraint is made. */
  readonly kinds: ConstraintKind[] = [];
  /** Set by the joints. */
  impactJoints: ImpactJoints | null = null;
  jointHolds: JointHolds | null = null;
  /** Set by the rows: their records, and their slots group after group. See rows/row-solver.ts. */
  rows: { readonly table: Table; readonly dealt: List; foreseeAgain(group: Group): boolean } | null = null;
  /** Set by the first to add any. */
  addedMasses: AddedMasses | null = null;
  readonly motions: Table;
  readonly responses: Table;
  readonly bodyBundles: Region;
  readonly couplingBundles: Region;
  readonly contactBundles: Region;

  constructor(allocator: Allocator) {
    this.step = new Table(allocator, StepRecord, 'scratch');
    this.bodies = new List(allocator, 'groupBodies', 'scratch');
    this.contactLanes = new List(allocator, 'contactLanes', 'scratch');
    this.motions = new Table(allocator, MotionRecord, 'scratch');
    this.responses = new Table(allocator, ResponseRecord, 'scratch');
    this.bodyBundles = new Region(allocator, 'bodyBundle', BodyBundle.size, 'scratch');
    this.couplingBundles = new Region(allocator, 'couplingBundle', CouplingBundle.size, 'scratch');
    this.contactBundles = new Region(allocator, 'contactBundle', CONTACT_LANE_WORDS, 'scratch');
    this.responses.setFloat(0, ResponseRecord.rotation + 3, 1);
  }

  addKind(kind: ConstraintKind): void {
    this.kinds.push(kind);
    this.kinds.sort((a, b) => a.order - b.order);
  }

  /** Makes room for the bodies and manifolds that are listed. */
  reserve(areCoupled: boolean): void {
    const lanes = this.bodies.count + LANES;
    this.motions.reserve(FIRST_MOTION + lanes);
    this.responses.reserve(FIRST_MOTION + lanes);
    this.bodyBundles.reserve(lanes);
    if (areCoupled) this.couplingBundles.reserve(lanes);
    this.contactBundles.reserve(this.contactLanes.count);
  }
}
