/**
 * Rapier, with multibody joints: it keeps a tree of bodies in reduced coordinates, so their joints cannot open. A joint that
 * would close a loop is an ordinary one. In its JavaScript bindings a multibody joint takes no limits, motor or spring, and
 * starts at rest with its bodies' axes in line. A scene that needs more, or has no joints, is left out.
 */

import type { Blueprint, JointData } from '../../examples/scenes/benchmarks/blueprint';
import type { Engine } from './engine';
import { load as loadRapier } from './rapier';

const isPlain = ({ limits, motor, spring, body, connectedBody }: JointData) =>
  !(limits || motor || spring) &&
  [body, connectedBody].every((each) => !(each.rotation || each.linearVelocity || each.angularVelocity));

const suits = ({ joints = [] }: Blueprint) => joints.length > 0 && joints.every(isPlain);

export async function load(): Promise<Engine> {
  const build = await loadRapier(true);
  return (blueprint) => (suits(blueprint) ? build(blueprint) : null);
}
