import type { Rows } from '../../dynamics/rows/rows';
import type { Vec3 } from '../../math/vec3';
import type { Table } from '../../memory/table';

/** Substeps allow for the bends of a rail, and the shortness of a strand, that lie this many steps away. */
export const STEPS_AHEAD = 2;

/** The turning of either counts this many times over. What error it leaves in the energy adds up, swing after swing. */
export const BEND_WEIGHT = 2.5;

/** A kind of joint that is no choice of locks, and is solved as general rows. `RowOwner` explains the calls. */
export interface RowJointKind {
  readonly table: Table;
  /** rad/s: how fast the joint's rows or its wheels will turn in the coming step. */
  measureTurnRate(joint: number): number;
  /** Adds the joint's block of rows, with its slot as their tag, unless it has nothing to hold. */
  addRows(rows: Rows, joint: number): void;
  aimRows(rows: Rows, first: number, joint: number): void;
  foreseeRows(rows: Rows, first: number, joint: number): void;
  /** After the step: finds what the joint did to its body. `force` and `torque` start at zero. */
  readRows(rows: Rows, first: number, joint: number, force: Vec3, torque: Vec3): void;
  /** For a joint that has been switched on: drops what was left from when it last held. */
  restart(joint: number): void;
}
