import { cylinder, World } from 'ballast-physics';
import { expect, test } from 'vitest';
import { about, expectNear, G, heightOf, run } from '../support/worlds';
import { DEGREE, Z } from './rigs';

test.each([
  [0.3, 0.2, 35],
  [0.3, 0.2, 100],
  [0.3, 0.5, 150],
  [0.1, 0.1, 230],
  [0.5, 0.1, 230],
])('a wheel of radius %s m, %s m from a ball joint, precesses level at %s rad/s', (radius, arm, spin) => {
  const world = new World();
  const rate = (G * arm) / ((radius ** 2 / 2) * spin);
  const body = world.createBody({
    shape: cylinder({ radius, height: radius / 6 }),
    position: [arm, 0, 0],
    rotation: about(Z, -Math.PI / 2),
    linearVelocity: [0, 0, -rate * arm],
    angularVelocity: [spin, rate, 0],
    angularDamping: 0,
    maxAngularVelocity: 1000,
  });
  world.createJoint({ type: 'ball', body, anchor: [0, -arm, 0] });
  const measureTilt = () => {
    let sum = 0;
    run(world, 1, () => (sum += Math.asin(heightOf(body) / arm) / 60));
    return sum;
  };
  const first = measureTilt();
  const [x, , z] = body.getPosition();
  expectNear(Math.atan2(-z, x), rate, 0.03 * rate);
  run(world, 2);
  expect(Math.abs(measureTilt() - first) / 3).toBeLessThan(0.3 * DEGREE);
});
