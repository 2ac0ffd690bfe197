import { describe, expect, it } from 'vitest';
import { Separation } from '../../../src/collision/distance/separation';
import { signedDistance } from '../../../src/collision/distance/signed-distance';
import { Clearances } from '../../../src/collision/narrowphase/clearance';
import { collide } from '../../../src/collision/narrowphase/collide';
import { ContactPatches } from '../../../src/collision/narrowphase/manifold';
import { Quat } from '../../../src/math/quat';
import { Vec3 } from '../../../src/math/vec3';
import { triangleMesh } from '../../../src/world/surfaces';
import { poseAt, RandomGeometry } from '../../support/geometry-oracle';
import { allTriangles, gridAsMesh, randomGrid } from '../../support/shape-samples';
import { ORIGIN } from './contacts';

const ALLOWED_DEPTH = 0.004;

describe.each(['sphere', 'capsule', 'box', 'convexHull', 'cylinder', 'cone'])('a %s near rough ground', (type) => {
  it('is never proved clear of a triangle that its move cuts', () => {
    const random = new RandomGeometry(type.length);
    const ground = triangleMesh(gridAsMesh(randomGrid(random, { columns: 7, rows: 7, roughness: 0.25 })));
    const triangles = allTriangles(ground);
    const found = new Separation();
    const distanceOf = (shape, pose) =>
      Math.min(...triangles.map((each) => (signedDistance(each, shape, pose, 0.5, found) ? found.distance : 0.5)));
    const outcomes = { clear: 0, cutting: 0 };

    for (let trial = 0; trial < 12; trial++) {
      const shape = random.convex(type, 0.3, 1);
      const start = poseAt(random.vector(), random.rotation());
      start.position.y = 3;
      for (let gap = 1; gap > 0.01; start.position.y -= gap) gap = distanceOf(shape, start);
      const out = new ContactPatches();
      const clearances = Object.assign(new Clearances(ALLOWED_DEPTH), { range: 0.12 });
      clearances.reach = shape.centroid.length() + shape.coreRadius;
      const record = clearances.open(start);
      out.clearances = clearances;
      collide(ground, ORIGIN, shape, start, out);

      for (let move = 0; move < 20; move++) {
        const turn = new Quat().setAxisAngle(random.direction(), random.between(0, 0.1));
        const end = poseAt(new Vec3().add(start.position, random.vector(0.06)), turn.multiply(turn, start.rotation));
        // A plane may stand for triangles that are up to 1 mm ahead of it.
        const isCutting = distanceOf(shape, end) < -ALLOWED_DEPTH - 0.001;
        const isClear = clearances.isClear(record, shape, end);
        expect(isClear && isCutting).toBe(false);
        outcomes.clear += +isClear;
        outcomes.cutting += +isCutting;
      }
    }
    expect(outcomes.clear).toBeGreaterThan(40);
    expect(outcomes.cutting).toBeGreaterThan(40);
  });
});
