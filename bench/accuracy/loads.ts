/** Tests of bodies that bear a load. They may sleep, as by default, unless the test is of how they move while awake. */

import {
  type BodyData,
  dynamicBody,
  floor,
  type JointData,
  positionsOf,
  STEP,
  staticBody,
} from '../../examples/scenes/benchmarks/blueprint';
import { stackPyramid } from '../../examples/scenes/benchmarks/pyramid';
import { ORIGIN, type Vector, X_AXIS } from '../../examples/scenes/geometry';
import { Random } from '../../examples/scenes/random';
import type { Engine } from '../engines/engine';
import {
  advance,
  boxOf,
  cubeOf,
  cylinderOf,
  finalPosition,
  lastPosition,
  millimetres,
  record,
  simulate,
  type Trial,
} from './trial';

const CUBE = cubeOf(1);

const stackCubes = (count: number): BodyData[] =>
  Array.from({ length: count }, (_, i) => dynamicBody(CUBE, [0, i + 0.5, 0]));

/** The middles of `columns` × `rows` cells, `pitch` metres apart, at the height `y`. */
const grid = (columns: number, rows: number, pitch: number, y: number): Vector[] =>
  Array.from({ length: columns * rows }, (_, i) => [
    ((i % columns) - (columns - 1) / 2) * pitch,
    y,
    (Math.floor(i / columns) - (rows - 1) / 2) * pitch,
  ]);

/** How far the last body sank, unless it came off the unit cube that it stood on. */
function sinkOfTop(engine: Engine, bodies: BodyData[], joints?: JointData[]): string {
  const [x, y, z] = finalPosition(engine, { bodies, joints, canSleep: true }, 10);
  const start = bodies[bodies.length - 1].position;
  return Math.hypot(x - start[0], z - start[2]) < 1 ? millimetres(start[1] - y) : 'falls';
}

function loadedPlate(engine: Engine, columns: number, rows: number): string {
  const [pitch, height] = [0.35, 0.3];
  const cube = cubeOf(0.3);
  const plate = dynamicBody(boxOf([columns * pitch, 0.15, rows * pitch]), [0, 0.075, 0]);
  const cubes = grid(columns, rows, pitch, height).map((place) => dynamicBody(cube, place));
  return simulate(engine, { bodies: [floor(200), plate, ...cubes], canSleep: true }, (simulation) => {
    const peaks = advance(simulation, 10).map((poses) => Math.max(...positionsOf(poses).map(([, y]) => y)));
    return `${millimetres(Math.max(...peaks) - height)}, ${simulation.countAsleep() > cubes.length ? 'asleep' : 'awake'}`;
  });
}

function columns(engine: Engine): string {
  const ground = floor(200);
  const loose = [20, 29, 30].map((count) => sinkOfTop(engine, [ground, ...stackCubes(count)]));
  const tall = stackCubes(50);
  const weld: JointData = {
    type: 'fixed',
    body: tall[0],
    connectedBody: ground,
    anchor: [0, -0.5, 0],
    connectedAnchor: [0, 0.5, 0],
    axis: X_AXIS,
  };
  return [...loose, sinkOfTop(engine, [ground, ...tall], [weld])].join(' / ');
}

function tallPyramid(engine: Engine): string {
  const rows = 70;
  return simulate(engine, { bodies: [floor(400), ...stackPyramid(rows)] }, (simulation) => {
    let sink = 0;
    for (let second = 1; second <= 60; second++) {
      const [x, y, z] = lastPosition(advance(simulation, 1).at(-1) as Float32Array);
      sink = rows - 0.5 - y;
      if (sink > 2 || Math.hypot(x, z) > 2) return `falls in ${second} s`;
    }
    return `stands; sinks ${(100 * sink).toFixed(1)} cm`;
  });
}

function coins(engine: Engine): string {
  const [radius, thickness] = [0.15, 0.02];
  const coin = cylinderOf(radius, thickness);
  const stack = Array.from({ length: 12 }, (_, i) => dynamicBody(coin, [0, (i + 0.5) * thickness, 0]));
  const places = positionsOf(
    record(engine, { bodies: [floor(20), ...stack], canSleep: true }, 10).at(-1) as Float32Array,
  );
  if (places.some(([x, , z]) => Math.hypot(x, z) > radius)) return 'falls';
  const overlaps = places.map(([, y], i) => (i === 0 ? thickness / 2 : places[i - 1][1] + thickness) - y);
  return millimetres(Math.max(...overlaps));
}

function weightOnPile(engine: Engine): string {
  const cubes = grid(33, 33, 1, 0.5).map((place) => dynamicBody(CUBE, place));
  return sinkOfTop(engine, [floor(100), ...cubes, dynamicBody(cubeOf(1, 1000), [0, 1.5, 0])]);
}

/** By how much the pads come closer than the cube is wide. */
function grip(engine: Engine, maxForce: number): string {
  const [side, thickness] = [0.04, 0.02];
  const frame = staticBody({ type: 'sphere', radius: 0.01 }, [0, 0.2, 0]);
  const joints = [-1, 1].map((sign): JointData => {
    const x = (sign * (side + thickness)) / 2;
    const body = dynamicBody(boxOf([thickness, 0.06, 0.06], 0.2), [x, 0, 0]);
    const motor = { speed: -0.1 * sign, maxForce };
    return {
      type: 'slider',
      body,
      connectedBody: frame,
      anchor: ORIGIN,
      connectedAnchor: [x, -0.2, 0],
      axis: X_AXIS,
      motor,
    };
  });
  const bodies = [frame, ...joints.map(({ body }) => body), dynamicBody(cubeOf(side, 0.045), ORIGIN)];
  const [left, right, held] = positionsOf(record(engine, { bodies, joints, canSleep: true }, 3).at(-1) as Float32Array);
  return Math.hypot(...held) < side ? millimetres(side + thickness - (right[0] - left[0])) : 'drops it';
}

/** How far the top of the column rises above where it comes to rest. */
function unload(engine: Engine): string {
  const bodies = [floor(20), ...stackCubes(5), dynamicBody(cubeOf(1, 100), [0, 5.5, 0])];
  return simulate(engine, { bodies }, (simulation) => {
    advance(simulation, 3);
    simulation.removeLast();
    const path = advance(simulation, 3).map((poses) => positionsOf(poses)[4]);
    const [x, y, z] = path[path.length - 1];
    return Math.hypot(x, z) < 1 ? millimetres(Math.max(...path.map((point) => point[1])) - y) : 'falls';
  });
}

function unevenSteps(engine: Engine): string {
  const random = new Random(1);
  return simulate(engine, { bodies: [floor(100), ...stackCubes(10)] }, (simulation) => {
    const path = Array.from({ length: 600 }, () => {
      simulation.frame(random.between(STEP / 2, 2 * STEP));
      return lastPosition(simulation.readings.poses);
    });
    const heights = path.slice(path.length / 2).map(([, y]) => y);
    return Math.min(...heights) > 8.5 ? millimetres(Math.max(...heights) - Math.min(...heights)) : 'falls';
  });
}

export const loadTrials: Record<string, Trial> = {
  plate: {
    description: '12 / 400 cubes lie on one loose plate, all of 1 kg: highest hop, mm, and state after 10 s',
    target: '5, asleep',
    run: (engine) => `${loadedPlate(engine, 4, 3)} / ${loadedPlate(engine, 20, 20)}`,
  },
  columns: {
    description: 'Columns of 20 / 29 / 30 unit cubes / 50 with the lowest welded down: sink, mm',
    target: '1 a cube',
    run: columns,
  },
  'tall-pyramid': { description: 'A pyramid of 70 rows, kept awake for 60 s', target: 'stands', run: tallPyramid },
  coins: { description: 'Twelve stacked cylinders, each 2 cm thick: deepest overlap, mm', target: '0.5', run: coins },
  pile: { description: '1,000 kg on one of 33 × 33 touching cubes of 1 kg: sink, mm', target: '20', run: weightOnPile },
  gripper: {
    description: 'Two pads on sliders grip a 45 g cube of 4 cm with 12 / 60 N: squeeze, mm',
    target: '2',
    run: (engine) => `${grip(engine, 12)} / ${grip(engine, 60)}`,
  },
  unload: { description: '100 kg is removed from a column of five 1 kg cubes: hop, mm', target: '1', run: unload },
  'uneven-steps': {
    description: 'A column of ten, with steps at random between 1/120 and 1/30 s: bob, mm',
    target: '1',
    run: unevenSteps,
  },
};
