/**
 * The mass that a spring moves, from which its frequency gives its stiffness: k = m·ω².
 *
 * A shoulder swings the whole arm, and not just the upper arm. So the bodies on each side of a joint are lumped into one
 * rigid body (as in Featherstone's composite-rigid-body algorithm). A side that reaches scenery is immovable. A joint in
 * a loop has no two sides, and takes its own two bodies with whatever hangs from them.
 *
 * The bodies are taken in the pose at which every joint is at zero. A stiffness that followed the present pose would
 * change under a stretched spring, and could feed it energy.
 */

import { BodyRecord } from '../dynamics/bodies/body-record';
import { ConstraintRecord } from '../dynamics/constraint-record';
import { Pose } from '../math/pose';
import { Quat } from '../math/quat';
import { SymmetricMatrix } from '../math/symmetric-matrix';
import { Vec3 } from '../math/vec3';
import { edgeOf } from '../memory/edges';
import { NONE } from '../memory/record';
import { isTuned, listAxes } from './axes';
import { AxisRecord, Coordinate, JointKind, JointRecord } from './joint-record';
import type { Joints } from './joints';

/** Bodies taken as one. The inertia is about the centre of mass. */
interface Lump {
  mass: number;
  center: Vec3;
  inertia: SymmetricMatrix;
}

/** A body in a tree that spans its assembly. All scenery together is one node, and is the root if there is any. */
interface Node {
  body: number;
  pose: Pose;
  depth: number;
  parent?: Node;
  /** To the parent. */
  joint: number;
  isInLoop: boolean;
  /** The body with all its descendants, and with only those that hang from it by joints in no loop. */
  branch: Lump;
  laden: Lump;
}

/** The two together or, with a `sign` of −1, `a` without its part `b`. */
function combine(a: Lump, b: Lump, sign = 1): Lump {
  const mass = a.mass + sign * b.mass;
  const offset = new Vec3().sub(b.center, a.center);
  const share = mass > 0 ? (sign * b.mass) / mass : 0;
  const inertia = new SymmetricMatrix().scale(b.inertia, sign);
  inertia.add(inertia, a.inertia).addPointMass(a.mass * share, offset);
  return { mass, center: offset.addScaled(a.center, offset, share), inertia };
}

function weighBody({ simulation: { bodies } }: Joints, body: number, pose: Pose): Lump {
  const inertia = bodies.matrix(body, BodyRecord.inverseInertia, new SymmetricMatrix());
  const center = bodies.position(body, BodyRecord.localCenter, new Vec3());
  return {
    mass: bodies.double(body, BodyRecord.mass),
    center: pose.toWorld(center, center),
    inertia: inertia.rotate(pose.rotation, inertia.invert(inertia)),
  };
}

/** The joint's frame on one of its bodies, in that body's space. */
function readFrame(joints: Joints, joint: number, body: number): Pose {
  const isB = body === joints.bodyB(joint);
  const frame = new Pose();
  joints.table.position(joint, isB ? JointRecord.anchorB : JointRecord.anchorA, frame.position);
  joints.table.rotation(joint, isB ? JointRecord.frameB : JointRecord.frameA, frame.rotation);
  return frame;
}

/** Where the joint's frame on a node is. Each joint to scenery is put at the origin, where doubles are finest. */
function placeFrame(joints: Joints, joint: number, { body, pose }: Node): Pose {
  if (body === NONE) return new Pose();
  const frame = readFrame(joints, joint, body);
  pose.toWorld(frame.position, frame.position);
  frame.rotation.multiply(pose.rotation, frame.rotation);
  return frame;
}

/** The pose of a body that rests on this joint to its parent. */
function placeBody(joints: Joints, joint: number, body: number, parent: Node): Pose {
  const pose = placeFrame(joints, joint, parent);
  const { position, rotation } = readFrame(joints, joint, body);
  pose.rotation.multiply(pose.rotation, rotation.conjugate(rotation));
  pose.position.sub(pose.position, position.rotate(pose.rotation, position));
  return pose;
}

function seenFrom(frame: Pose, { mass, center, inertia }: Lump): Lump {
  const turned = new SymmetricMatrix().rotate(new Quat().conjugate(frame.rotation), inertia);
  return { mass, center: frame.toLocal(center, new Vec3()), inertia: turned };
}

/**
 * Twice the kinetic energy that a unit of speed along a coordinate gives one side of a joint. If the other side can
 * move, it recoils, and that takes away the energy which the two would have as one body with the same momentum.
 */
function massAlong(coordinate: Coordinate, side: Lump, other?: Lump): number {
  if (coordinate === Coordinate.Distance)
    return other ? (side.mass * other.mass) / (side.mass + other.mass) : side.mass;
  const unit = (first: number) =>
    new Vec3(+(coordinate === first), +(coordinate === first + 1), +(coordinate === first + 2));
  const spin = unit(Coordinate.Twist);
  const velocity = unit(Coordinate.X);
  velocity.add(velocity, new Vec3().cross(spin, side.center));
  const angularMomentum = side.inertia.transform(spin, new Vec3());
  const alone = side.mass * velocity.lengthSquared() + spin.dot(angularMomentum);
  if (!other) return alone;
  const { mass, center, inertia } = combine(side, other);
  const momentum = velocity.scale(velocity, side.mass);
  angularMomentum.add(angularMomentum, center.cross(center.sub(side.center, center), momentum));
  const turning = inertia.invert(inertia).transform(angularMomentum, spin).dot(angularMomentum);
  return alone - momentum.lengthSquared() / mass - turning;
}

/** The joints that hold a body, directly or through other dynamic bodies, in the order of id. Those are added to `seen`. */
function listAssembly(joints: Joints, start: number, seen: Set<number>): number[] {
  const { simulation, table } = joints;
  const { constraints, constraintEdges } = simulation;
  const found = new Set<number>();
  const members = [start];
  for (const body of members) {
    if (seen.has(body) || !simulation.isDynamic(body)) continue;
    seen.add(body);
    for (let end = constraintEdges.first(body); end !== NONE; end = constraintEdges.next(end)) {
      const joint = edgeOf(end);
      if (!constraints.int(joint, ConstraintRecord.isActive)) continue;
      if (table.int(joint, JointRecord.kind) > JointKind.Configurable) continue;
      found.add(joint);
      members.push(constraintEdges.across(end));
    }
  }
  return [...found].sort((a, b) => table.int(a, JointRecord.id) - table.int(b, JointRecord.id));
}

/** The nodes at a joint's two ends are kept under these bodies. */
const endsOf = (joints: Joints, joint: number): number[] =>
  [joints.bodyB(joint), joints.bodyA(joint)].map((body) => (joints.simulation.isDynamic(body) ? body : NONE));

/** Searches an assembly breadth first. Parents come before their children in the result. */
function spanAssembly(joints: Joints, assembly: number[]): Map<number, Node> {
  const jointsOf = new Map<number, number[]>();
  for (const joint of assembly) {
    for (const body of endsOf(joints, joint)) (jointsOf.get(body) ?? jointsOf.set(body, []).get(body))?.push(joint);
  }
  const nodes = new Map<number, Node>();
  const add = (body: number, joint: number, parent?: Node) => {
    const pose = parent ? placeBody(joints, joint, body, parent) : new Pose();
    const lump = weighBody(joints, body, pose);
    const depth = parent ? parent.depth + 1 : 0;
    nodes.set(body, { body, pose, depth, parent, joint, isInLoop: false, branch: lump, laden: lump });
  };
  add(jointsOf.has(NONE) ? NONE : joints.bodyB(assembly[0]), NONE);
  for (const node of nodes.values()) {
    for (const joint of jointsOf.get(node.body) ?? []) {
      const [b, a] = endsOf(joints, joint);
      const body = b === node.body ? a : b;
      const other = nodes.get(body);
      if (!other) add(body, joint, node);
      else if (joint !== node.joint) markLoop(node, other);
    }
  }
  return nodes;
}

/** A joint that the tree leaves out makes a loop with the tree's path between its ends. */
function markLoop(a: Node, b: Node): void {
  for (let [deeper, other] = [a, b]; deeper !== other; deeper = deeper.parent as Node) {
    if (deeper.depth < other.depth) [deeper, other] = [other, deeper];
    deeper.isInLoop = true;
  }
}

/** Returns the function that gives the mass along a coordinate of any of the assembly's joints. */
function weighAssembly(joints: Joints, assembly: number[]): (joint: number, coordinate: Coordinate) => number {
  const nodes = spanAssembly(joints, assembly);
  const [root, ...rest] = nodes.values();
  for (const { parent = root, branch, isInLoop } of rest.reverse()) {
    parent.branch = combine(parent.branch, branch);
    if (!isInLoop) parent.laden = combine(parent.laden, branch);
  }
  return (joint, coordinate) => {
    const ends = endsOf(joints, joint).map((body) => nodes.get(body) as Node);
    const child = ends.find((node) => node.joint === joint && !node.isInLoop);
    const [side, other] = ends
      .filter((node) => node.body !== NONE && (!child || node === child || root.body !== NONE))
      .map((node) => {
        const lump = !child ? node.laden : node === child ? node.branch : combine(root.branch, child.branch, -1);
        return seenFrom(placeFrame(joints, joint, node), lump);
      });
    return Math.max(massAlong(coordinate, side, other), 0);
  };
}

/** What gears add to a hinge or a slider: the mass of each joint that turns with it, by the square of how far that moves. */
function weighTrain(joints: Joints, joint: number): number {
  let mass = 0;
  for (const [other, ratio] of joints.rowJoints?.gears.listTrain(joint) ?? []) {
    const body = endsOf(joints, other).find((each) => each !== NONE);
    if (other === joint || body === undefined) continue;
    const coordinate = joints.table.int(other, JointRecord.kind) === JointKind.Hinge ? Coordinate.Twist : Coordinate.X;
    mass += ratio * ratio * weighAssembly(joints, listAssembly(joints, body, new Set()))(other, coordinate);
  }
  return mass;
}

/** Gives each axis that has a frequency its mass, in the assemblies of these bodies and in any that are geared to those. */
export function weighAssemblies(joints: Joints, bodies: Iterable<number>): void {
  const seen = new Set<number>();
  const reached = new Set(bodies);
  const gears = joints.rowJoints?.gears;
  for (const body of reached) {
    const assembly = listAssembly(joints, body, seen);
    for (const end of gears?.listGearedTo([body, ...assembly.flatMap((joint) => endsOf(joints, joint))]) ?? [])
      reached.add(end);
    let massOf: ReturnType<typeof weighAssembly> | undefined;
    for (const joint of assembly) {
      for (const axis of listAxes(joints, joint).filter((each) => isTuned(joints, each))) {
        massOf ??= weighAssembly(joints, assembly);
        const mass = massOf(joint, joints.axes.float(axis, AxisRecord.coordinate)) + weighTrain(joints, joint);
        joints.axes.setFloat(axis, AxisRecord.mass, mass);
      }
    }
  }
}
