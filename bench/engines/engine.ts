import type { Blueprint, BodyData, Readings } from '../../examples/scenes/benchmarks/blueprint';
import type { Vector } from '../../examples/scenes/geometry';

/** A blueprint, built in one engine with that engine's default solver settings, on one thread. */
export interface Simulation {
  readings: Readings;
  /**
   * Makes the casts, moves the characters, replaces bodies, steps, and reads every awake pose into `readings`. This is
   * what is timed. The step lasts `seconds`, or by default `STEP`.
   */
  frame(seconds?: number): void;
  /** Removes the last of the bodies whose poses are read. */
  removeLast(): void;
  /** Kilograms. */
  massOf(body: BodyData): number;
  /** m/s and rad/s, in the world's axes. */
  velocitiesOf(body: BodyData): [linear: Vector, angular: Vector];
  countAsleep(): number;
  /** Switches profiling on, and returns a function that gives the last step's milliseconds by phase. */
  profile?(): () => Record<string, number>;
  dispose(): void;
}

/** Returns null where the engine lacks a feature that the blueprint needs. */
export type Engine = (blueprint: Blueprint) => Simulation | null;

/** Returns the function that does one step of a blueprint's churn. `replace` takes an index among the `count` awake bodies. */
export function createChurn(
  { churn }: Blueprint,
  count: number,
  replace: (index: number, body: BodyData) => void,
): () => void {
  let made = 0;
  return () => {
    for (let i = 0; churn && i < churn.count; i++, made++)
      replace(made % count, churn.spares[made % churn.spares.length]);
  };
}

/** The indices of the two bodies of each joint, for engines in which a joint does not switch collision off itself. */
export function jointedNeighbours({ bodies, joints = [] }: Blueprint): [number, number][] {
  return joints.map((joint) => [bodies.indexOf(joint.body), bodies.indexOf(joint.connectedBody)]);
}

/** A unit vector at right angles to the unit vector `axis`. */
export function perpendicular([x, y, z]: Vector): Vector {
  const length = Math.hypot(y, z);
  return length > Math.abs(x) ? [0, -z / length, y / length] : [-y / Math.hypot(x, y), x / Math.hypot(x, y), 0];
}
