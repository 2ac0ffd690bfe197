/** Seeded *knots*: a few bodies, some with locked axes, under joints of every kind that contradict each other. */

import { box } from 'ballast-physics';
import { Random } from '../../examples/scenes/random';
import { run, speedOf, weightless } from './worlds';

const TYPES = ['fixed', 'ball', 'hinge', 'slider', 'distance', 'pulley', 'path'];

/** The top speed of any body in two seconds. One that faults counts as infinite. */
export function playKnot(seed: number) {
  const random = new Random(seed);
  const world = weightless();
  world.setLayerCollision(0, 0, false);
  const locks = () => [0, 1, 2].map(() => random.next() < 0.1);
  const bodies = [0, 1, 2].map(() =>
    world.createBody({
      shape: box({ size: [0, 1, 2].map(() => random.between(0.3, 1)) }),
      mass: 10 ** random.between(0, 2),
      position: random.vector(2),
      rotation: random.rotation(),
      lockPosition: locks(),
      lockRotation: locks(),
    }),
  );
  const optionsOf = {
    distance: () => ({ minDistance: 1, maxDistance: random.between(1, 3), connectedAnchor: random.vector(1) }),
    pulley: () => ({ pivot: random.vector(3), connectedPivot: random.vector(3), length: random.between(1, 6) }),
    path: () => ({ points: [-3, 0, 3].map((x) => [x, ...random.vector(2).slice(1)]) }),
  };
  const count = random.pick([2, 3, 6]);
  for (let i = 0; i < count; i++) {
    const type = random.pick(TYPES);
    const body = bodies[i % 3];
    const connectedBody = random.pick([null, ...bodies.filter((other) => other !== body)]);
    const options = optionsOf[type]?.() ?? { connectedAnchor: random.vector(1), axis: random.direction() };
    world.createJoint({ type, body, connectedBody, anchor: random.vector(1), ...options });
  }
  let top = 0;
  run(world, 2, () => {
    top = Math.max(top, ...bodies.map((body) => (body.enabled ? speedOf(body) : Infinity)));
  });
  const name = world.joints.map((joint) => `${joint.type} ${joint.body.id}-${joint.connectedBody?.id ?? 0}`).join(', ');
  world.dispose();
  return { top, name };
}
