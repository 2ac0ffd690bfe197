import { WorldRecord } from '../dynamics/world-record';
import { NONE } from '../memory/record';
import { weighAssemblies } from './assembly-masses';
import type { Joints } from './joints';

/**
 * Keeps the masses of springs that have a frequency up to date. They follow from the world's settings alone, so weighing
 * an assembly once too often changes nothing, and what is noted here need not roll back.
 */
export class SpringTuner {
  /** Until the first such spring, nothing is noted. */
  private isNeeded = false;
  /** The bodies whose assemblies have changed. */
  private readonly changed = new Set<number>();

  constructor(private readonly joints: Joints) {}

  /** The joint has been given a frequency. */
  adopt(joint: number): void {
    this.isNeeded = true;
    this.noteJoint(joint);
  }

  noteJoint(joint: number): void {
    this.noteBody(this.joints.bodyA(joint));
    this.noteBody(this.joints.bodyB(joint));
  }

  noteBody(body: number): void {
    if (!this.isNeeded || body === NONE) return;
    this.changed.add(body);
    this.joints.simulation.world.setInt(0, WorldRecord.hasUntunedSprings, 1);
  }

  /** Whether a checkpoint that has just been restored may hold a change that was still to be weighed. */
  get mayHaveMissed(): boolean {
    return this.joints.simulation.world.int(0, WorldRecord.hasUntunedSprings) !== 0;
  }

  /** The slots that were noted mean nothing after a restore. */
  forget(): void {
    this.changed.clear();
  }

  tune(): void {
    if (this.changed.size === 0) return;
    weighAssemblies(this.joints, this.changed);
    this.changed.clear();
    this.joints.simulation.world.setInt(0, WorldRecord.hasUntunedSprings, 0);
  }
}
