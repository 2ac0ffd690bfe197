import { defineRecord, floats, int, link } from '../../memory/record';

/** The parts of an island's `survey`. */
export enum Survey {
  /** What its count of bodies makes of its contacts' allowances. */
  Leniency,
  /** Metres by which it stands free: from the highest body that scenery braces to the highest of all. */
  Height,
  /** Kilograms: the heaviest of its bodies that have joints. */
  JoinedMass,
  /** Newtons: the most that its weights, forces, springs and motors could put on any one constraint. */
  MostForce,
  /** What its count of assemblies makes of its joints' allowances. */
  JointLeniency,
  /** Kilograms. */
  HeaviestMass,
  /** m²/s²: the square of the speed of its fastest body. */
  SquaredSpeed,
}

/** Bodies that sleep and wake together. A kinematic body has an island to itself, and a static one has none. */
export const IslandRecord = defineRecord('island', {
  firstBody: link,
  bodyCount: int,
  /** 1 if a link was lost since the island was last known to be connected. */
  isLoose: int,
  /** As when last looked at. See `Survey`. */
  survey: floats(7),
  /** Scratch for the sleep stage. */
  mark: link,
});
