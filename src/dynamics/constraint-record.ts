import { edgeFields } from '../memory/edges';
import { defineRecord, float, floats, int, link } from '../memory/record';

export enum Solving {
  Iterated,
  /** By mechanisms/, together with its bodies' contacts. */
  Exact,
  /** The same, but for the contacts between one link and another. They would tie too much together. */
  ExactInCrowd,
}

/** What islands, colours and filters need to know of a joint. It is an edge between two bodies; either may be slot 0. */
export const ConstraintRecord = defineRecord('constraint', {
  ...edgeFields,
  id: int,
  /** 1 while the solver has it: it is switched on, both its bodies are enabled, and one is dynamic. */
  isActive: int,
  isEnabled: int,
  /** 1 if the two bodies may still collide with each other. */
  allowsCollision: int,
  /** 1 for a rope or a spring, whose bodies can move apart without harm to it. */
  isSlack: int,
  color: int,
  awakePlace: link,
  /** Newtons and N·m: how hard it was loaded in the last step. */
  force: float,
  torque: float,
  /** rad/s²: how hard that torque would turn each body, or the joint's share of it. */
  wrenches: floats(2),
  /** λ·K·λ for that force and torque. A joint whose spring has the frequency ω stores this over 2ω², in joules. */
  burden: float,
  /** (rad/s)²: the squared frequency at which that force pulls the arms into line. See joints/solver/overload.ts. */
  straightening: float,
  /** Metres by which its locks were left open. */
  gap: float,
  /** Newtons with which its own springs and motors push. A torque counts at the lesser radius of its bodies. */
  drive: float,
  /** rad/s at which its rows turn, if it can follow only so much of a turn in a substep. */
  turnRate: float,
  /** The substeps that its load asks for. See stiffness/allowances.ts. */
  need: float,
  /** See `Solving`. */
  solving: int,
  /** Metres that it gave, or would have, at the last look; and the worst of late. See joints/solver/looseness.ts. */
  formerGap: float,
  looseness: float,
});
