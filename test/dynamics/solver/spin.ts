/** A body's momentum and energy, from what users can read of it. */

const dot = (a, b) => a[0] * b[0] + a[1] * b[1] + a[2] * b[2];

export function spinMomentum(body) {
  const inertia = body.getInertia();
  const spin = body.getLocalVector(body.getAngularVelocity());
  return body.getWorldVector([0, 3, 6].map((row) => dot(inertia.slice(row, row + 3), spin)));
}

export function kineticEnergy(body) {
  const velocity = body.getLinearVelocity();
  return (body.mass * dot(velocity, velocity) + dot(spinMomentum(body), body.getAngularVelocity())) / 2;
}
