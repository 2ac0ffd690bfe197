/**
 * How water resists a body: the drag on its wet surface (see fluid/drag.ts), scaled by the water's two rates.
 *
 * The inertial term is that of real water. The viscous term is far greater than real water's, so that floaters come to
 * rest in seconds. With ρ the density, k the rate and w the body's width, it is ρ·k·w for each m² and m/s. A box, a ball
 * or a log displaces its width times the area that it shows broadside, so it loses speed that way at just the rate k.
 * The faces of a slab take its thickness for w, which gives it the same rate: no greater one holds a sheet under.
 * So great a drag would trip a floater if it acted on its bottom alone, so it acts as high as it would if the hull were under.
 *
 * Some motions press on little area, or none, and would go on for minutes. Each has a *least drag*. That of skimming
 * goes by the wet area. Those of spin, of bobbing, which makes waves, and of a crawl go by the mass of water displaced.
 */

import { BodyRecord } from '../../dynamics/bodies/body-record';
import { ConstraintRecord } from '../../dynamics/constraint-record';
import type { Simulation } from '../../dynamics/simulation';
import { Quat } from '../../math/quat';
import { SymmetricMatrix } from '../../math/symmetric-matrix';
import { Vec3 } from '../../math/vec3';
import { edgeOf } from '../../memory/edges';
import { NONE } from '../../memory/record';
import { Drag } from '../fluid/drag';
import { getWorldInertia } from '../fluid/integrate';
import { ANGULAR, Load } from '../fluid/load';
import { findSkin, type Skin } from '../fluid/skin';

/** Metres. No body counts as wider than this. So a ship glides on, and a keel adds to a hull's drag whatever their sizes. */
const MAX_WIDTH = 1;

/** The `linearDrag` at which the drag coefficient is 1. */
const TRUE_RATE = 2;

/** m/s. A least drag grows with speed, and is twice its slow rate at this one. */
const DOUBLING_SPEED = 2;

/** m/s. Well below this, a body of any size and shape slows at the water's rates. Well above it, area alone counts. */
const CRAWL_SPEED = 0.06;

/** Friction along the wet surface, as a share of the pressure that the same speed would make against it. */
const SKIN_FRICTION = 0.002;

const turning = new Load();
const resisted = new SymmetricMatrix();
const least = new SymmetricMatrix();
const friction = new SymmetricMatrix();
const axes = new Quat();
const rotation = new Quat();
const vector = new Vec3();

export class Resistance {
  readonly drag = new Drag();
  // Set by the caller.
  /** kg/m³, and the two rates a second. */
  density = 0.5;
  linearRate = 0.5;
  angularRate = 0.5;
  /** m³ under water. */
  volume = 0.5;
  /** The part of that volume that makes waves as it bobs. */
  bobbingVolume = 0.5;
  /** Metres by which the drag may be raised toward the centre of mass. */
  sag = 0.5;
  /** From 1 for a body at rest to 0 for a fast one. */
  private crawl = 0.5;
  /** Metres. */
  private width = 0.5;

  /** Takes the dimensions of a body, whose `skin` is in the space that `turn` leads out of. */
  fit(simulation: Simulation, body: number, skin: Skin, turn: Quat): void {
    const { constraintEdges: edges } = simulation;
    let { width, thickness } = skin;
    // A keel on a joint is as much part of the boat as one that is a collider of its hull.
    for (let end = edges.first(body); end !== NONE; end = edges.next(end)) {
      const isActive = simulation.constraints.int(edgeOf(end), ConstraintRecord.isActive) !== 0;
      const other = isActive && simulation.isDynamic(edges.across(end)) && findSkin(simulation, edges.across(end));
      if (!other) continue;
      width = Math.max(width, other.width);
      thickness = Math.max(thickness, other.thickness);
    }
    this.width = width;
    this.drag.aspect = width / skin.length;
    const { thinness } = this.drag;
    thinness.rotate(turn, skin.thinAxis).scale(thinness, Math.min(width, MAX_WIDTH) / thickness);
  }

  /** Adds to `load` the drag on the elements that `drag` has been given. */
  addTo(load: Load, simulation: Simulation, body: number): void {
    const { drag, linearRate, angularRate } = this;
    const { velocity, spin } = drag.elements;
    const { bodies } = simulation;
    drag.viscous = this.density * Math.min(this.width, MAX_WIDTH);
    drag.inertial = this.density / (2 * TRUE_RATE);
    if (this.sag > 0) drag.elements.raise(this.sag);
    const { force, slope } = drag.sum();
    for (let i = 0; i < 6; i++) load.force[i] += linearRate * force[i];
    for (let i = 0; i < 36; i++) load.slope[i] += linearRate * drag.steepness * slope[i];

    // The torque that no way of moving along would relieve resists turning alone, and goes by the other rate. The rest
    // comes from where the drag acts, so a rudder steers at any `angularDrag`.
    turning.copy(drag.load).eliminate(3);
    turning.getBlock(ANGULAR, resisted);
    load.push(vector.load(turning.force, ANGULAR).scale(vector, angularRate - linearRate), ANGULAR);
    load.addBlock(ANGULAR, friction.scale(resisted, (angularRate - linearRate) * drag.steepness));
    bodies.rotation(body, BodyRecord.rotation, rotation);
    axes.multiply(rotation, bodies.rotation(body, BodyRecord.principalAxes, axes));
    const speed = velocity.length() + spin.length() * bodies.float(body, BodyRecord.reach);
    this.crawl = 1 / (1 + (speed * speed) / (CRAWL_SPEED * CRAWL_SPEED));
    this.addLeastSpinDrag(load, simulation, body);
    this.addLeastDrag(load);
  }

  private addLeastSpinDrag(load: Load, simulation: Simulation, body: number): void {
    const { bodies } = simulation;
    const { spin } = this.drag.elements;
    const displaced = this.density * this.volume * Math.max(Math.min(MAX_WIDTH / this.width, 1), this.crawl);
    const haste = 1 + (spin.length() * bodies.float(body, BodyRecord.reach)) / DOUBLING_SPEED;
    getWorldInertia(simulation, body, least);
    least.scale(least, (haste * displaced) / bodies.double(body, BodyRecord.mass));
    findLack(least, resisted, axes, friction).scale(friction, this.angularRate);
    load.push(friction.transform(spin, vector).negate(vector), ANGULAR);
    load.addBlock(ANGULAR, friction);
  }

  private addLeastDrag(load: Load): void {
    const { velocity } = this.drag.elements;
    const layer = SKIN_FRICTION * (Math.min(this.width, MAX_WIDTH) + velocity.length() / TRUE_RATE);
    const mass = this.density * Math.max(this.volume * this.crawl, layer * this.drag.area);
    findLack(least.set(mass, mass, mass), this.drag.load.getBlock(0, resisted), axes, friction);
    const haste = 1 + Math.abs(velocity.y) / DOUBLING_SPEED;
    const bobbing = Math.max(this.density * this.bobbingVolume * haste - resisted.yy - friction.yy, 0);
    friction.yy += bobbing;
    friction.scale(friction, this.linearRate);
    load.push(friction.transform(velocity, vector).negate(vector));
    friction.yy += (this.linearRate * bobbing * (haste - 1)) / haste;
    load.addBlock(0, friction);
  }
}

/** What must be added to `present` to bring it up to `wanted` along each of three axes. */
function findLack(
  wanted: SymmetricMatrix,
  present: SymmetricMatrix,
  axes: Quat,
  out: SymmetricMatrix,
): SymmetricMatrix {
  out.scale(present, -1).add(out, wanted).rotate(rotation.conjugate(axes), out);
  return out.rotate(axes, out.set(Math.max(out.xx, 0), Math.max(out.yy, 0), Math.max(out.zz, 0)));
}
