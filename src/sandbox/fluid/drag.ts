/**
 * The force of a fluid on a moving body, as a pressure on each element of its outer surface (a panel method).
 *
 * An element of area A that moves at u through the fluid, and at uₙ along its normal, is pushed back along that normal by
 *
 *     c·uₙ,    c = ½·A·(viscous + inertial·G·|u|).
 *
 * The half is because the front of a body is pressed and its back is sucked. No element can do work on the body, and one
 * that meets the flow at an angle pushes across it too: that is the lift of a sail, a keel or a rudder.
 *
 * G is one number for the body: the one that makes the second term's drag, along the flow, inertial·|u|² times the area of
 * the faces' shadow. A cube or a ball then has just that drag, and no lift. A thin plate at an angle α has the force
 * inertial·|u|²·A along its normal, as a stalled plate does. G is limited, so at small angles that falls in proportion to α.
 *
 * With J an element's Jacobian, the forces add up to −Σ c·uₙ·J, and fall by D = Σ c·J·Jᵀ for each unit of velocity.
 */

import type { ConvexShape } from '../../collision/shapes/shape';
import type { Pose } from '../../math/pose';
import { Vec3 } from '../../math/vec3';
import { radiusOf } from './cover';
import { Element, Elements } from './elements';
import { HalfSpace } from './half-space';
import { Load } from './load';
import { findRule, type Panel, Rule } from './panel';
import { RoundSurface } from './round-surface';
import type { Facing } from './skin';

/** The most that G can be: a plate's force coefficient for each radian of attack, up to its stall at 14°. */
const LIFT_SLOPE = 4;

const local = new HalfSpace();
const flow = new Vec3();
const wetRule = new Float64Array(Rule.Size);

export class Drag {
  readonly elements = new Elements();
  /** Set by the caller: in kg/(m²·s), and in kg/m³, which is half the density for a drag coefficient of 1. */
  viscous = 0.5;
  inertial = 0.5;
  /** A thin body's viscous term is divided by the size of this vector's part along each normal, where that is over 1. */
  readonly thinness = new Vec3();
  /** What `sum` finds: the force, and D. */
  readonly load = new Load();
  /** The slope of the force against speed, as a multiple of D: 1 for viscous drag and 2 for inertial. */
  steepness = 0.5;
  /** m² of surface in the fluid. */
  area = 0.5;
  private readonly round = new RoundSurface(this.elements);
  private clipped = new Float64Array(0);

  /** Adds the elements of a collider that are in the fluid. `pose` and `fluid` are from the centre of mass. */
  addCollider(shape: ConvexShape, { panels, covers }: Facing, pose: Pose, fluid: HalfSpace): void {
    const { elements } = this;
    const depth = local.toLocal(fluid, pose).offset - local.normal.dot(shape.centroid);
    if (depth <= -radiusOf(shape)) return;
    elements.place(pose, shape.centroid);
    if (!shape.polytope) this.round.add(shape, covers, local, flow.unrotate(pose.rotation, elements.passing));
    const isWhole = depth >= radiusOf(shape);
    for (let i = 0; i < panels.length; i++) {
      this.addPanel(panels[i], isWhole ? panels[i].rule : this.clipPanel(panels[i], local));
    }
  }

  /** Sums the elements into `load`, and forgets them. */
  sum(): Load {
    const { numbers, end } = this.elements;
    const { viscous, thinness } = this;
    const { force, slope } = this.load.clear();
    // The power of the first term, and but for its coefficient, that of the second and what it should be.
    let viscousPower = 0;
    let inertialPower = 0;
    let shadowPower = 0;
    this.area = 0;
    for (let at = 0; at < end; at += Element.Size) {
      const speed = numbers[at + Element.Speed];
      const normalSpeed = Math.abs(numbers[at + Element.NormalSpeed]);
      const flux = numbers[at + Element.Area] * normalSpeed;
      const thin = Math.abs(numbers[at] * thinness.x + numbers[at + 1] * thinness.y + numbers[at + 2] * thinness.z);
      numbers[at + Element.Viscous] = viscous / Math.max(thin, 1);
      viscousPower += flux * normalSpeed * numbers[at + Element.Viscous];
      inertialPower += flux * normalSpeed * speed;
      this.area += numbers[at + Element.Area];
      shadowPower += flux * speed * speed;
    }
    const inertial = this.inertial * (inertialPower > 0 ? Math.min(shadowPower / inertialPower, LIFT_SLOPE) : 1);
    const power = viscousPower + inertial * inertialPower;
    this.steepness = power > 0 ? 1 + (inertial * inertialPower) / power : 1;

    for (let at = 0; at < end; at += Element.Size) {
      const c =
        (numbers[at + Element.Area] * (numbers[at + Element.Viscous] + inertial * numbers[at + Element.Speed])) / 2;
      for (let i = 0; i < 6; i++) {
        const part = c * numbers[at + i];
        force[i] -= part * numbers[at + Element.NormalSpeed];
        for (let j = i; j < 6; j++) slope[6 * i + j] += part * numbers[at + j];
      }
    }
    for (let i = 1; i < 6; i++) for (let j = 0; j < i; j++) slope[6 * i + j] = slope[6 * j + i];
    this.elements.end = 0;
    return this.load;
  }

  private clipPanel(panel: Panel, fluid: HalfSpace): Float64Array {
    const { corners } = panel;
    if (this.clipped.length < corners.length + 3) this.clipped = new Float64Array(corners.length + 3);
    findRule(panel, this.clipped, fluid.clip(corners, this.clipped), wetRule);
    return wetRule;
  }

  private addPanel({ normal, exposure }: Panel, rule: Float64Array): void {
    const { elements } = this;
    elements.area = (exposure * rule[Rule.Area]) / 4;
    if (elements.area === 0) return;
    elements.normal.copy(normal);
    for (let i = 0; i < 4; i++) {
      const arm = Rule.Arms + 3 * (i >> 1);
      const side = 2 * (i & 1) - 1;
      elements.point.x = rule[Rule.Center] + side * rule[arm];
      elements.point.y = rule[Rule.Center + 1] + side * rule[arm + 1];
      elements.point.z = rule[Rule.Center + 2] + side * rule[arm + 2];
      elements.add();
    }
  }
}
