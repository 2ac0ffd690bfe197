/** A door on a sprung hinge. A thrown ball swings it open, and a cannonball tears it off. */

import { box, sphere, World } from 'ballast-physics';

const world = new World();
const door = world.createBody({ shape: box({ size: [1, 2, 0.1] }), mass: 20, position: [0.5, 1, 0] });
const hinge = world.createJoint({
  type: 'hinge',
  body: door,
  anchor: [-0.5, 0, 0],
  axis: [0, 1, 0],
  limits: { min: -Math.PI / 2, max: Math.PI / 2 },
  spring: { stiffness: 30, damping: 15, target: 0 },
  breakForce: 20_000,
});
world.on('jointBreak', () => console.log('the hinge broke'));

function shoot(mass: number, speed: number) {
  const shape = sphere({ radius: 0.15 });
  const ball = world.createBody({ shape, mass, position: [0.6, 1, 0.5], linearVelocity: [0, 0, -speed] });
  let widest = 0;
  for (let i = 0; i < 300 && !hinge.isBroken; i++) {
    world.step();
    widest = Math.max(widest, Math.abs(hinge.angle));
  }
  ball.remove();
  return widest;
}

console.log(`a ball opens it by ${shoot(2, 8).toFixed(2)} rad`);
shoot(100, 60);
if (!hinge.isBroken) throw new Error('The hinge held.');
