import type { Isolation } from '../../dynamics/isolation';
import { type System, SystemOrder } from '../../dynamics/system';
import { JointRecord } from '../../joints/joint-record';
import { Joints } from '../../joints/joints';
import { IntList } from '../../math/int-list';
import { Vec3 } from '../../math/vec3';
import { edgeOf } from '../../memory/edges';
import { NONE } from '../../memory/record';
import type { WorldContext } from '../context';
import type { Registry } from '../registry';
import type { Joint, JointBreak } from './joint';

const slots = IntList.scratch();
const load = new Vec3();

/** Ties a world's joints to their handles, their bodies' lives and the step. */
export class JointSystem implements System {
  readonly order = SystemOrder.Joints;
  readonly joints: Joints;
  readonly registry: Registry<Joint>;
  /** Those of this step, until they are delivered. */
  private readonly breaks: JointBreak[] = [];
  /** The joints that `isolate` has made unbreakable, each with the force and the torque that break it. */
  private readonly strengths: number[][] = [];

  constructor(private readonly context: WorldContext) {
    this.joints = new Joints(context.simulation);
    // A joint has its constraint's slot, and it is that table which hands slots out.
    this.registry = context.addRegistry(context.simulation.constraints);
  }

  reviseAssembly(body: number): void {
    this.joints.tuner.noteBody(body);
  }

  afterRestore(): void {
    const { tuner } = this.joints;
    tuner.forget();
    if (tuner.mayHaveMissed) for (const { slot } of this.registry.all) tuner.noteJoint(slot);
  }

  /** A joint to a body that is held still bears loads that it otherwise would not, and must not break under them. */
  isolate(isolation: Isolation, isOn: boolean): void {
    const { table, tuner, simulation } = this.joints;
    const { constraintEdges: edges } = simulation;
    const setStrength = (joint: number, force: number, torque: number) => {
      table.setDouble(joint, JointRecord.breakForce, force);
      table.setDouble(joint, JointRecord.breakTorque, torque);
    };
    for (const [joint, force, torque] of this.strengths.splice(0)) setStrength(joint, force, torque);
    if (!isOn) return;
    tuner.tune();
    for (const body of isolation.bodies) {
      for (let end = edges.first(body); end !== NONE; end = edges.next(end)) {
        const joint = edgeOf(end);
        if (!isolation.holds(edges.across(end))) continue;
        this.strengths.push([
          joint,
          table.double(joint, JointRecord.breakForce),
          table.double(joint, JointRecord.breakTorque),
        ]);
        setStrength(joint, Infinity, Infinity);
      }
    }
  }

  beforeSolve(dt: number): void {
    // Springs are tuned to the true masses.
    if (!this.context.simulation.isolation) this.joints.tuner.tune();
    this.joints.rowJoints?.measureTurnRates(dt);
  }

  afterSolve(): void {
    const { table } = this.joints;
    this.joints.review(slots);
    for (let i = 0; i < slots.count; i++) {
      const slot = slots.items[i];
      const force = table.vector(slot, JointRecord.force, load).length();
      const torque = table.vector(slot, JointRecord.torque, load).length();
      this.breaks.push({ joint: this.registry.at(slot), force, torque });
    }
  }

  deliverEvents(): void {
    if (this.breaks.length === 0) return;
    for (const event of this.breaks.splice(0)) {
      const { joint } = event;
      joint.emit('jointBreak', event);
      joint.body.emit('jointBreak', event);
      joint.connectedBody?.emit('jointBreak', event);
      this.context.world.emit('jointBreak', event);
    }
  }

  dispose(): void {
    this.joints.dispose();
  }

  retypeBody(body: number): void {
    this.joints.rowJoints?.gears.chooseEndsNear(body);
  }

  removeBody(body: number): void {
    const { joints } = this;
    for (let joint = joints.anyOf(body); joint !== NONE; joint = joints.anyOf(body)) joints.destroy(joint);
  }
}
