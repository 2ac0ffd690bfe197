import { expect, test } from 'vitest';
import { Random } from '../../examples/scenes/random';
import { findPrincipalAxes } from '../../src/math/principal-axes';
import { Quat } from '../../src/math/quat';
import { SymmetricMatrix } from '../../src/math/symmetric-matrix';
import { Vec3 } from '../../src/math/vec3';

test('the principal axes and moments give back the tensor, with the odd moment first and the middle one second', () => {
  const random = new Random(1);
  const [axes, moments] = [new Quat(), new Vec3()];
  for (let i = 0; i < 500; i++) {
    const [a, b, c] = [0, 1, 2].map(() => random.pick([1e-6, 1, 1, random.between(0.1, 2)]));
    const rotation = i % 4 ? new Quat(...random.rotation()) : new Quat();
    const tensor = new SymmetricMatrix().rotate(rotation, new SymmetricMatrix().set(a, b, c));
    findPrincipalAxes(tensor, axes, moments);
    const { x, y, z } = moments;
    const rebuilt = new SymmetricMatrix().rotate(axes, new SymmetricMatrix().set(x, y, z));
    for (const key of ['xx', 'yy', 'zz', 'xy', 'xz', 'yz']) expect(rebuilt[key]).toBeCloseTo(tensor[key], 12);
    expect((x - y) * (y - z)).toBeGreaterThanOrEqual(0);
    expect(Math.abs(1 / x - 1 / y)).toBeGreaterThanOrEqual(Math.abs(1 / y - 1 / z) - 1e-6);
  }
});
