import type { Simulation } from '../../dynamics/simulation';
import { Bounds } from '../../math/bounds';
import { Vec3 } from '../../math/vec3';
import { NONE } from '../../memory/record';
import { Contact, ContactList } from './contact';
import { Planes } from './planes';
import { Route } from './route';
import { type Classifier, type ContactJudge, Surroundings } from './surroundings';
import { HEIGHT_TOLERANCE } from './tolerances';

/** Which parts of a character touched something in a move. They are bits: test one with `&`. */
export enum CollisionFlags {
  None = 0,
  /** A wall, or ground too steep to walk on. */
  Sides = 1,
  /** A ceiling. */
  Above = 2,
  /** Ground that supports the character. */
  Below = 4,
}

/** A normal that points down by more than this, 30° from level, is a ceiling's. */
export const CEILING = -0.5;

/** Sliding off something on the way down, or pushing out of something round, may lengthen a stride by this factor. */
export const MAX_STRETCH = 1.01;

/** The share of the radius by which the outskirts are made wider, to serve the rest of the move too. */
const OUTSKIRTS_SPARE = 0.25;

const needed = new Bounds();

/**
 * One character while it is being moved: its settings, where it is in the walking frame, and what it has touched. It
 * is only data, and only scratch: the functions of this folder act on it, and nothing in it outlasts a move.
 */
export class Walker extends Surroundings {
  /** The least upward part of a walkable normal, and the rise of such a slope in a level metre. */
  declare walkable: number;
  declare steepestRise: number;
  declare stepOffset: number;
  declare snapDistance: number;
  maxSlides = 0;
  /** Whether to move and then push out of overlaps, rather than to sweep. */
  pushesOut = false;
  /** Whether the solver, and not the walk, settles what happens between the character and the bodies in its way. */
  isDynamic = false;
  canPush = true;
  /** Whether the move is itself what takes it out of the way of the bodies that have run into it. */
  isYielding = false;

  /** Whether it has only just been put where it is. */
  isArriving = false;

  readonly feet = new Vec3();
  /** Where the feet were once they were clear of overlaps and on the ground, before the move itself. */
  readonly outset = new Vec3();
  setOutGrounded = false;
  isGrounded = false;
  readonly ground = new Contact();
  /** Metres. How far below the feet `findGround` and `descend` look. */
  declare depth: number;
  /** Metres. The level length of the part of the move that is being made. */
  declare stride: number;
  /** The height from which ledges are measured: that of the last thing stood on. */
  declare base: number;

  /** The wider surroundings that ledges are probed in. On open ground they are never gathered. */
  readonly outskirts: Surroundings;
  /** What last stopped the hull. */
  readonly hit = new Contact();
  /** For a cast whose hit is of no interest. */
  readonly spare = new Contact();
  readonly route = new Route();
  readonly planes = new Planes();
  readonly touched = new ContactList();
  /** The part of `touched` that was in the way. */
  readonly blockers = new ContactList();
  flags = CollisionFlags.None;
  /** Metres. The change of height that came in jerks, at steps and edges, and not along a slope. */
  declare jerk: number;

  /** Whether something that moves was found inside the hull. */
  isPressed = false;
  /** The collider that is squeezing the character against something, and the way it pushes. */
  crusher = NONE;
  readonly crushNormal = new Vec3();

  constructor(simulation: Simulation, classifier: Classifier, judge: ContactJudge) {
    super(simulation, classifier, judge);
    this.outskirts = new Surroundings(simulation, classifier, judge, this.frame, this.hull);
    this.walkable = this.steepestRise = this.stepOffset = this.snapDistance = 0.5;
    this.depth = this.stride = this.base = this.jerk = 0.5;
  }

  /** Starts afresh, with the feet at the frame's origin. */
  begin(): void {
    this.feet.set(0, 0, 0);
    this.region.clear();
    this.outskirts.region.clear();
    this.touched.count = this.blockers.count = this.route.count = 0;
    this.flags = CollisionFlags.None;
    this.jerk = 0;
    this.isYielding = this.isArriving = this.isPressed = false;
  }

  /** Call `cover` afterwards. */
  setPassesCharacters(passes: boolean): void {
    this.passesCharacters = this.outskirts.passesCharacters = passes;
    this.region.clear();
    this.outskirts.region.clear();
  }

  /** Makes sure that all is gathered which a motion as long as this one can touch, whichever way it slides. */
  cover(motion: Vec3): void {
    const { feet, hull } = this;
    const length = Math.sqrt(motion.x * motion.x + motion.y * motion.y + motion.z * motion.z);
    const across = MAX_STRETCH * length + hull.radius + 2 * hull.skin + HEIGHT_TOLERANCE;
    const rise = length * Math.max(1, this.steepestRise) + Math.max(this.stepOffset, this.snapDistance) + hull.radius;
    needed.min.x = feet.x - across;
    needed.min.y = feet.y - rise;
    needed.min.z = feet.z - across;
    needed.max.x = feet.x + across;
    needed.max.y = feet.y + hull.coreTop + rise + 2 * hull.skin;
    needed.max.z = feet.z + across;
    this.gather(needed);
  }

  /** Gathers the outskirts of a contact: all that its probes can reach, and the hull if it stood there. */
  lookAround({ point }: Contact): void {
    const { hull } = this;
    const across = 2 * hull.radius;
    const rise = 2 * Math.max(this.stepOffset, this.snapDistance) + hull.radius * Math.max(1, this.steepestRise);
    needed.min.x = point.x - across;
    needed.min.y = point.y - rise;
    needed.min.z = point.z - across;
    needed.max.x = point.x + across;
    needed.max.y = point.y + hull.coreTop + rise;
    needed.max.z = point.z + across;
    if (!this.outskirts.region.contains(needed)) this.outskirts.gather(needed.inflate(OUTSKIRTS_SPARE * hull.radius));
  }

  /** Notes a surface that was in the way. */
  block(contact: Contact): void {
    this.flags |= contact.normal.y < CEILING ? CollisionFlags.Above : CollisionFlags.Sides;
    contact.surface.copy(contact.normal);
    this.touched.add(contact);
    this.blockers.add(contact);
  }
}
