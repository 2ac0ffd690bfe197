import { box } from 'ballast-physics';
import { expect, test } from 'vitest';
import { Random } from '../../examples/scenes/random';
import { kineticEnergyOf } from '../support/energy';
import { G, heightOf, run, withFloor } from '../support/worlds';

/** Metres, for rods 0.9 m long: from stout to far past the least inertia that a jointed body is solved with. */
const WIDTHS = [0.2, 0.1, 0.05, 0.02, 0.01];

const rod = (width) => box({ size: [0.9, width, width] });

test.each(WIDTHS)('two joined rods %s m wide gain no energy when they are thrown on the ground', (width) => {
  for (let seed = 0; seed < 12; seed++) {
    const random = new Random(seed);
    const { world } = withFloor({ canSleep: false });
    const linearVelocity = random.vector(4);
    const rods = [-0.5, 0.5].map((x) =>
      world.createBody({
        shape: rod(width),
        position: [x, 1, 0],
        linearVelocity,
        angularVelocity: random.vector(10),
        angularDamping: 0,
      }),
    );
    world.createJoint({ type: 'ball', body: rods[1], connectedBody: rods[0], anchor: [-0.5, 0, 0] });
    const energy = () => rods.reduce((sum, body) => sum + kineticEnergyOf(body) + body.mass * G * heightOf(body), 0);
    const allowance = 0.02 * energy();
    let lowest = energy();
    run(world, 2, () => {
      expect(energy() - lowest, `seed ${seed}`).toBeLessThan(allowance);
      lowest = Math.min(lowest, energy());
    });
    world.dispose();
  }
});
