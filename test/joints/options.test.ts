import { Joint, World } from 'ballast-physics';
import { expect, test } from 'vitest';
import { about, expectNear, expectRefusal, run } from '../support/worlds';
import { withGate, withLimb, X, Y, Z } from './rigs';

test('a joint is an object of its world', () => {
  const { world, body, joint } = withGate({ userData: 'gate' });
  expect(joint).toBeInstanceOf(Joint);
  expect([joint.type, joint.connectedBody, joint.userData]).toEqual(['hinge', null, 'gate']);
  expect(joint.body === body && joint.world === world && world.getById(joint.id) === joint).toBe(true);
  expect([joint.enabled, joint.enableCollision, joint.breakForce]).toEqual([true, false, Infinity]);
  expect([joint.getAnchor(), joint.getConnectedAnchor(), joint.getAxis()]).toEqual([[-0.7, 0, 0], [-0.7, 0, 0], Y]);
  body.remove();
  joint.remove();
  expect([joint.isRemoved, joint.userData, world.getById(joint.id)]).toEqual([true, 'gate', null]);
  expectRefusal(world, () => joint.angle, /joint with id \d+ has been removed/, 'removed');
});

test('groups merge, read back exactly and frozen, and go with null', () => {
  const { joint } = withGate({ spring: { stiffness: 15.1 }, limits: { max: 0.1 } });
  joint.set({ spring: { damping: 0.3, target: undefined }, motor: { speed: 0.7 } });
  expect(joint.spring).toEqual({ stiffness: 15.1, damping: 0.3, target: 0 });
  expect(joint.limits).toEqual({ min: -Infinity, max: 0.1 });
  expect(joint.motor).toEqual({ speed: 0.7, maxTorque: Infinity });
  expect(Object.isFrozen(joint.spring)).toBe(true);
  joint.set({ spring: null, limits: joint.limits });
  expect([joint.spring, joint.limits.max]).toEqual([null, 0.1]);
});

test("a ball joint's and a configurable joint's options read back", () => {
  const socket = withLimb({ type: 'ball', swingLimit: 0.3, friction: 0.1, spring: { stiffness: 2 } }).joint;
  socket.spring = { target: { x: 0, y: 2, z: 0, w: 0 } };
  expect([socket.swingLimit, socket.twistLimits, socket.friction]).toEqual([0.3, null, 0.1]);
  expect(socket.spring).toEqual({ stiffness: 2, damping: 0, target: [0, 1, 0, 0] });

  const { joint } = withLimb({ type: 'configurable', linearX: 'free', angularY: { limits: { min: -1, max: 1 } } });
  joint.set({ angularY: { limits: { max: 2 }, motor: { maxTorque: 3 } } });
  expect([joint.linearX, joint.linearY]).toEqual(['free', 'locked']);
  expect(joint.angularY).toEqual({ limits: { min: -1, max: 2 }, spring: null, motor: { speed: 0, maxTorque: 3 } });
  joint.angularY = 'locked';
  joint.angularY = { spring: { damping: 1 } };
  expect(joint.angularY.limits).toBe(null);
});

test('the rarer fields of a group read back while they are in use', () => {
  const limits = { min: 0, max: 1, bounciness: 0.3, spring: { stiffness: 5, damping: 1 } };
  const { joint } = withGate({ limits, spring: { stiffness: 9, damping: 1, targetSpeed: 2, maxTorque: 7 } });
  joint.set({ limits: { spring: { damping: 2 } }, spring: { frequency: 3, targetSpeed: 0 } });
  expect(joint.limits).toEqual({ ...limits, spring: { stiffness: 5, damping: 2 } });
  const tuned = { stiffness: 0, damping: 0, frequency: 3, dampingRatio: 0, target: 0, maxTorque: 7 };
  expect(joint.spring).toEqual(tuned);
  joint.set({ spring: { stiffness: 4, maxTorque: Infinity }, limits: { spring: null, bounciness: 0 } });
  expect([joint.spring, joint.limits]).toEqual([
    { stiffness: 4, damping: 0, target: 0 },
    { min: 0, max: 1 },
  ]);
  joint.spring = tuned;
  expect(joint.spring).toEqual(tuned);

  const socket = withLimb({ type: 'ball', swingLimit: [0.3, 0], spring: { targetSpeed: [1, 2, 3] } }).joint;
  expect([socket.swingLimit, socket.spring.targetSpeed, socket.spring.target]).toEqual([
    [0.3, 0],
    [1, 2, 3],
    [0, 0, 0, 1],
  ]);
  const coil = withLimb({ type: 'spring', frequency: 2 }).joint;
  expect([coil.stiffness, coil.frequency]).toEqual([0, 2]);
  coil.stiffness = 5;
  expect([coil.stiffness, coil.frequency]).toEqual([5, 0]);
});

test('a change wakes the body, unless it is to userData', () => {
  const { world, body, joint } = withGate();
  run(world, 1);
  joint.set({ userData: 1 });
  expect(body.isSleeping).toBe(true);
  joint.set({ spring: { stiffness: 100, damping: 50, target: 1 } });
  run(world, 4);
  expectNear(joint.angle, 1, 0.005);
});

test('anchors and the axis can be moved', () => {
  const { world, body, joint } = withLimb({ type: 'hinge', axis: X });
  joint.set({ connectedAnchor: [0, 0.5, 0] });
  run(world, 1);
  expectNear(body.getPosition(), [0, 0.25, 0], 0.001);
  joint.set({ anchor: [0, 0, 0], connectedAnchor: null, axis: Z, spring: { stiffness: 5, damping: 1, target: 1 } });
  run(world, 3);
  expectNear([...body.getPosition(), ...body.getRotation()], [0, 0.25, 0, ...about(Z, 1)], 0.003);
});

test.each([
  [{ type: 'hing' }, /type must be one of 'hinge'/],
  [{ body: undefined }, /body must be a body/],
  [{ limit: {} }, /no option 'limit'. Did you mean 'limits'/],
  [{ swingLimit: 1 }, /hinge joint has no option 'swingLimit'/],
  [{ axis: [0, 0, 0] }, /axis must be a direction/],
  [{ anchor: [0, Number.NaN, 0] }, /anchor must be three finite numbers/],
  [{ breakForce: -1 }, /breakForce must be 0 or more/],
  [{ limits: { min: 1, max: 0 } }, /limits.min must be no more than limits.max/],
  [{ limits: { min: Infinity } }, /limits.min must be a finite number/],
  [{ spring: { stiffness: -1 } }, /spring.stiffness must be 0 or more/],
  [{ motor: { maxForce: 1 } }, /motor has no option 'maxForce'/],
  [{ spring: { stiffness: 1, frequency: 2 } }, /spring takes stiffness and damping, or else frequency/],
  [{ type: 'spring', dampingRatio: 1 }, /spring joint takes stiffness and damping, or else frequency/],
  [{ spring: { maxForce: 1 } }, /spring has no option 'maxForce'/],
  [{ type: 'ball', spring: { targetSpeed: 1 } }, /spring.targetSpeed must be three/],
  [{ limits: { bounciness: 2 } }, /limits.bounciness must be a number from 0 to 1/],
  [{ limits: { spring: { target: 1 } } }, /limits.spring has no option 'target'/],
  [{ friction: -1 }, /friction must be 0 or more/],
  [{ restRotation: [0, 0, 0, 0] }, /restRotation must be/],
  [{ type: 'ball', swingLimit: [1] }, /swingLimit must be an angle, or a list of two/],
  [{ type: 'ball', swingLimit: [1, 45] }, /swingLimit\[1\] .* If you meant degrees/],
  [{ motor: 3 }, /motor options must be an object/],
  [{ type: 'ball', swingLimit: 45 }, /swingLimit .* If you meant degrees/],
  [{ type: 'ball', twistLimits: { min: -30 } }, /twistLimits.min .* If you meant degrees/],
  [{ type: 'distance', minDistance: 2, maxDistance: 1 }, /minDistance must be no more than maxDistance/],
  [{ type: 'configurable', linearX: 'limited' }, /linearX must be 'locked', 'free', or an object/],
  [{ type: 'configurable', angularZ: { limits: { max: 90 } } }, /angularZ.limits.max .* degrees/],
])('%j is refused', (options, message) => {
  const { world, body } = withGate();
  expectRefusal(world, () => world.createJoint({ type: 'hinge', body, ...options }), message);
  expect(world.joints.length).toBe(1);
});

test('wrong bodies and wrong changes are refused', () => {
  const { world, body, joint } = withGate({ limits: { min: 0, max: 1 } });
  const join = (connectedBody) => () => world.createJoint({ type: 'fixed', body, connectedBody });
  const removed = world.createBody();
  removed.remove();
  expectRefusal(world, join(body), /connectedBody is body itself/);
  expectRefusal(world, join(removed), /has been removed/, 'removed');
  expectRefusal(world, join(new World().createBody()), /another world/, 'wrong-world');
  expectRefusal(world, () => joint.set({ spring: { stiffness: 1 }, limits: { min: 2 } }), /limits.min/);
  expectRefusal(world, () => joint.set({ type: 'ball' }), /type cannot be changed/, 'unsupported');
  expectRefusal(world, () => joint.restLength, /hinge joint has no restLength/, 'unsupported');
});
