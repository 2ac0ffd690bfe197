import { box, capsule, cone, convexHull, cylinder, Water, Wind, World } from 'ballast-physics';
import { clamp, cos, length2, sin, turn, type Vector, X_AXIS, Y_AXIS } from '../geometry';
import { COLORS, part, remember, WOODS } from '../kit';
import { takeInput } from '../player';
import type { PlayerInput, Scene } from '../scene';
import { surfaceOf, wave } from '../waves';

const WAVES = [wave(0.05, 9, 0, -1), wave(0.025, 4.7, 0.6, -0.8)];
/** Metres. The wind blows toward −Z, down a lane this far to each side of the middle. */
const COURSE = { start: -28, finish: 28, lane: 10 };
/** Radians: off the wind when beating, the rudder's full throw, and the boom's least and greatest swing. */
const ANGLES = { closeHauled: 0.9, rudder: 0.7, hauled: 0.42, eased: 1.45 };

/** Half the beam at the deck and at the bottom, and the bottom's height, at each place from stern to bow. */
const STATIONS = [
  { z: -2.5, deck: 0.6, bottom: 0.4, y: 0.02 },
  { z: -1.2, deck: 0.95, bottom: 0.65, y: -0.14 },
  { z: 0.4, deck: 0.95, bottom: 0.6, y: -0.16 },
  { z: 1.7, deck: 0.55, bottom: 0.22, y: -0.08 },
  { z: 2.8, deck: 0.03, bottom: 0.02, y: 0.3 },
];
const HULL = convexHull({
  points: STATIONS.flatMap(({ z, deck, bottom, y }) => [-1, 1].flatMap((x) => [x * deck, 0.45, z, x * bottom, y, z])),
});
const DECK = convexHull({
  points: STATIONS.flatMap(({ z, deck }) => [-1, 1].flatMap((x) => [x * deck, 0.45, z, 0.9 * x * deck, 0.5, 0.96 * z])),
});

/** A thin sheet, whose corners are given as y and z. */
const sheetOf = (...corners: [number, number][]) =>
  convexHull({ points: corners.flatMap(([y, z]) => [-0.01, y, z, 0.01, y, z]) });

const MAST_Z = 1.1;
const RUDDER_Z = -2.55;

/** Three bodies: a ballasted hull with a fin keel, a sail that swings on its mast, and a rudder. The bow is at +Z. */
function addYacht(world: World, [x, y, z]: Vector, heading: number) {
  const rotation = turn(Y_AXIS, heading);
  const hull = world.createBody({
    position: [x, y, z],
    rotation,
    mass: 700,
    centerOfMass: [0, -0.9, -0.1],
    colliders: [
      part(HULL, [0, 0, 0], 0xc4453a),
      part(DECK, [0, 0, 0], 0xe8d5ad),
      part(box({ size: [0.02, 2.2, 1.9] }), [0, -1.2, 0.25], COLORS.iron),
      part(cylinder({ radius: 0.04, height: 6.2 }), [0, 3.55, MAST_Z], COLORS.white),
    ],
  });
  const sail = world.createBody({
    position: hull.getWorldPoint([0, 1, MAST_Z]),
    rotation,
    mass: 12,
    colliders: [
      { ...part(capsule({ radius: 0.04, height: 3.2 }), [0, 0, -1.6], WOODS[1]), rotation: turn(X_AXIS, Math.PI / 2) },
      { ...part(sheetOf([0.05, -0.05], [5.5, -0.05], [4.4, -1.5], [0.05, -3.1]), [0, 0, 0], 0xfffdf5), isSolid: false },
    ],
  });
  const rudder = world.createBody({
    position: hull.getWorldPoint([0, 0, RUDDER_Z]),
    rotation,
    mass: 15,
    colliders: [
      part(box({ size: [0.02, 2, 0.7] }), [0, -0.35, -0.35], WOODS[1]),
      part(box({ size: [0.05, 0.05, 1.1] }), [0, 0.65, 0.45], WOODS[0]),
    ],
  });
  const hinge = { type: 'hinge', connectedBody: hull, axis: Y_AXIS } as const;
  const gooseneck = world.createJoint({ ...hinge, body: sail });
  const helm = world.createJoint({ ...hinge, body: rudder, spring: { stiffness: 4000, damping: 400 } });
  return { hull, sail, rudder, gooseneck, helm };
}

export const sailing: Scene = {
  name: 'sailing',
  group: 'Play',
  description:
    'A yacht beats upwind on the forces of its sail, keel and rudder alone. Steer, and hold back to spill the wind.',
  create({ kernels } = {}) {
    const world = new World({ kernels });
    // A hull that is made to slip through the water has far less drag than a crate.
    new Water(world, { surface: surfaceOf(WAVES), linearDrag: 0.17, angularDrag: 0.1 });
    const wind = new Wind(world, { velocity: [0, 0, -9], gust: { strength: 0.15 } });
    const { hull, sail, rudder, gooseneck, helm } = addYacht(world, [0, 0, COURSE.start], ANGLES.closeHauled);
    const restart = remember([hull, sail, rudder]);

    /** The cosine of the angle from the bow to where the wind comes from, and the sine, which is positive toward +X. */
    function getHeading() {
      const [x, , z] = hull.getWorldVector([0, 0, 1]);
      return { upwind: z / length2(x, z), across: x / length2(x, z) };
    }

    function obey({ steer, throttle, actionPressed }: PlayerInput) {
      if (actionPressed) restart();
      helm.set({ spring: { target: ANGLES.rudder * steer } });
      // The sheet only limits the boom's swing. It is let out as the boat turns away from the wind.
      const trim = (cos(ANGLES.closeHauled) - getHeading().upwind) / 1.4;
      const swing = ANGLES.hauled + (ANGLES.eased - ANGLES.hauled) * clamp(Math.max(trim, -throttle), 0, 1);
      const { angle } = gooseneck;
      const reach = Math.max(swing, Math.abs(angle) - world.fixedStep);
      gooseneck.set({ limits: { min: -reach, max: reach } });
    }

    /** Holds the tack that the boat is on, and goes about at the edge of the lane. */
    function beat(input: PlayerInput) {
      const [x, , z] = hull.getPosition();
      const { upwind, across } = getHeading();
      const tack = Math.abs(x) > COURSE.lane ? -Math.sign(x) : Math.sign(across);
      const error = across * cos(ANGLES.closeHauled) - upwind * tack * sin(ANGLES.closeHauled);
      input.steer = clamp(3 * error + hull.getAngularVelocity()[1], -1, 1);
      input.actionPressed = z > COURSE.finish;
    }
    const takeControl = takeInput(world, obey, beat);

    const marks = [COURSE.start, -14, 0, 14, COURSE.finish].flatMap((z) => [-1, 1].map((side) => [15 * side, z]));
    const surface = surfaceOf(WAVES);
    return {
      world,
      camera: { position: [-7, 4.5, COURSE.start - 12], target: [0, 2.4, COURSE.start] },
      player: { vehicle: hull, action: 'restart', takeControl },
      sea: WAVES,
      weather: { wind },
      settings: [
        {
          name: 'wind',
          min: 0,
          max: 14,
          get: () => -wind.getVelocity()[2],
          set: (speed: number) => wind.set({ velocity: [0, 0, -speed] }),
        },
      ],
      props: [
        {
          shape: cone({ radius: 0.45, height: 1.2 }),
          color: COLORS.yellow,
          count: marks.length,
          place: (i) => ({
            position: [marks[i][0], 0.45 + surface(marks[i][0], marks[i][1], world.time), marks[i][1]],
          }),
        },
      ],
      sanity() {
        const [x, , z] = hull.getLinearVelocity();
        const gained = hull.getPosition()[2] - COURSE.start;
        return `${length2(x, z).toFixed(1)} m/s, ${gained.toFixed(0)} m to windward`;
      },
    };
  },
};
