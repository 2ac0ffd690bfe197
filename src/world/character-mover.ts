// biome-ignore lint/style/noRestrictedImports: only the type, so a program without characters still carries none.
import type { CharacterMover } from '../character/mover';
import type { Vec3 } from '../math/vec3';
import type { ForceMode } from './bodies/pushes';

export type { CharacterMover };

/** The link from a body to the character that it belongs to. */
export interface BodyOwner {
  readonly mover: CharacterMover;
  /** Is offered each push on the body, in world axes. Returns true if it took the push, so the body should not. */
  takeForce(force: Vec3, mode: ForceMode): boolean;
  /** The dynamic body that bears the recoil of what it does, such as a raft underfoot, or `NONE`. */
  findBase(): number;
}
