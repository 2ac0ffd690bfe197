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
 * A rod is no wing: the fluid slips round it, and only the flow across it makes pressure (the cross-flow principle). So a slender
 * collider leaves the flow along its length out of |u|. With a plate's lift, a rope would flutter like a flag. The drag that
 * it loses so may be given back as friction along its length: see `axial`.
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

/** Width over length. Below this, the share of the flow along a body that makes pressure falls with the square. */
const SLENDER_ASPECT = 0.25;

const local = new HalfSpace();
const flow = new Vec3();
const wetRule = new Float64Array(Rule.Size);

export class Drag {
  readonly elements = new Elements();
  /** Set by the caller: in kg/(m²·s), and in kg/m³, which is half the density for a drag coefficient of 1. */
  viscous = 0.5;
  inertial = 0.5;
  /** kg/m³. Where it equals `inertial`, a rod has the whole drag of its shadow. At 0, it has only that of the flow across it. */
  axial = 0;
  /** A thin body's viscous term is divided by the size of this vector's part along each normal, where that is over 1. */
  readonly thinness = new Vec3();
  /** The whole body's width over its length. A plank in the side of a hull is no rod. */
  aspect = 0.5;
  /** What `sum` finds: the force, and D. */
  readonly load = new Load();
  /** The slope of the force against speed, as a multiple of D: 1 for viscous drag and 2 for inertial. */
  steepness = 0.5;
  /** m² of surface in the fluid. */
  area = 0.5;
  private readonly round = new RoundSurface(this.elements);
  private clipped = new Float64Array(0);

  /** Adds the elements of a collider that are in the fluid. `pose` and `fluid` are from the centre of mass. */
  addCollider(shape: ConvexShape, { panels, covers, size }: Facing, pose: Pose, fluid: HalfSpace): void {
    const { elements } = this;
    const depth = local.toLocal(fluid, pose).offset - local.normal.dot(shape.centroid);
    if (depth <= -radiusOf(shape)) return;
    elements.place(pose, shape.centroid);
    const stoutness = Math.max(this.aspect, size.width / size.length) / SLENDER_ASPECT;
    if (stoutness < 1) elements.setSlender(pose, size.longAxis, stoutness * stoutness);
    if (!shape.polytope) this.round.add(shape, covers, local, flow.unrotate(pose.rotation, elements.passing));
    const isWhole = depth >= radiusOf(shape);
    for (let i = 0; i < panels.length; i++) {
      this.addPanel(panels[i], isWhole ? panels[i].rule : this.clipPanel(panels[i], local));
    }
    if (this.axial > 0) elements.addAxial(shape.centroid, size.longAxis);
  }

  /** Sums the elements into `load`, and forgets them. */
  sum(): Load {
    const { numbers, end } = this.elements;
    const { viscous, thinness } = this;
    // The power of the first term, and but for its coefficient, that of the second and what it should be.
    let viscousPower = 0;
    let inertialPower = 0;
    let shadowPower = 0;
    let axialPower = 0;
    let area = 0;
    for (let at = 0; at < end; at += Element.Size) {
      const speed = numbers[at + Element.Speed];
      const normalSpeed = Math.abs(numbers[at + Element.NormalSpeed]);
      const flux = numbers[at + Element.Area] * normalSpeed;
      const thin = Math.abs(numbers[at] * thinness.x + numbers[at + 1] * thinness.y + numbers[at + 2] * thinness.z);
      numbers[at + Element.Viscous] = viscous / Math.max(thin, 1);
      viscousPower += flux * normalSpeed * numbers[at + Element.Viscous];
      inertialPower += flux * normalSpeed * speed;
      axialPower += numbers[at + Element.Entrained] * normalSpeed * normalSpeed;
      area += numbers[at + Element.Area];
      shadowPower += flux * speed * speed;
    }
    this.area = area;
    const inertial = this.inertial * (inertialPower > 0 ? Math.min(shadowPower / inertialPower, LIFT_SLOPE) : 1);
    const steepPower = inertial * inertialPower + this.axial * axialPower;
    this.steepness = steepPower > 0 ? 1 + steepPower / (viscousPower + steepPower) : 1;

    sumElements(this.elements, inertial, this.axial, this.load.clear());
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

/** The forces and D. It is written out, because loops over J were the dearest part of a floater's step. */
function sumElements({ numbers, end }: Elements, inertial: number, axial: number, { force, slope }: Load): void {
  for (let at = 0; at < end; at += Element.Size) {
    const pressure = numbers[at + Element.Viscous] + inertial * numbers[at + Element.Speed];
    const c = (numbers[at + Element.Area] * pressure + axial * numbers[at + Element.Entrained]) / 2;
    const j0 = numbers[at];
    const j1 = numbers[at + 1];
    const j2 = numbers[at + 2];
    const j3 = numbers[at + 3];
    const j4 = numbers[at + 4];
    const j5 = numbers[at + 5];
    const push = c * numbers[at + Element.NormalSpeed];
    force[0] -= push * j0;
    force[1] -= push * j1;
    force[2] -= push * j2;
    force[3] -= push * j3;
    force[4] -= push * j4;
    force[5] -= push * j5;
    slope[0] += c * j0 * j0;
    slope[1] += c * j0 * j1;
    slope[2] += c * j0 * j2;
    slope[3] += c * j0 * j3;
    slope[4] += c * j0 * j4;
    slope[5] += c * j0 * j5;
    slope[7] += c * j1 * j1;
    slope[8] += c * j1 * j2;
    slope[9] += c * j1 * j3;
    slope[10] += c * j1 * j4;
    slope[11] += c * j1 * j5;
    slope[14] += c * j2 * j2;
    slope[15] += c * j2 * j3;
    slope[16] += c * j2 * j4;
    slope[17] += c * j2 * j5;
    slope[21] += c * j3 * j3;
    slope[22] += c * j3 * j4;
    slope[23] += c * j3 * j5;
    slope[28] += c * j4 * j4;
    slope[29] += c * j4 * j5;
    slope[35] += c * j5 * j5;
  }
  for (let i = 1; i < 6; i++) for (let j = 0; j < i; j++) slope[6 * i + j] = slope[6 * j + i];
}
