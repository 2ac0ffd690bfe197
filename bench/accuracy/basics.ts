/** Tests of stacks, chains, shots, seams, bounces and slides. Every body is kept awake. */

import {
  type BodyData,
  dynamicBody,
  floor,
  GRAVITY,
  MATERIAL,
  positionsOf,
  type ShapeData,
  STEP,
  staticBody,
} from '../../examples/scenes/benchmarks/blueprint';
import { hangChain, LINK_LENGTH, LINK_RADIUS } from '../../examples/scenes/benchmarks/chains';
import { jointGaps } from '../../examples/scenes/benchmarks/joint-errors';
import { pyramid } from '../../examples/scenes/benchmarks/pyramid';
import { gridMesh } from '../../examples/scenes/benchmarks/terrain';
import type { Vector } from '../../examples/scenes/geometry';
import { Random } from '../../examples/scenes/random';
import type { Engine } from '../engines/engine';
import { ballOf, FRICTIONLESS, finalPosition, moving, percent, record, type Trial, track } from './trial';

const CUBE: ShapeData = { type: 'box', size: [1, 1, 1] };

/** The last of `levels` before the first at which `holds` fails. */
function highest(levels: number[], holds: (level: number) => boolean): string {
  const failed = levels.findIndex((level) => !holds(level));
  if (failed === 0) return `under ${levels[0]}`;
  return `${levels.at(failed < 0 ? -1 : failed - 1)}`;
}

function column(engine: Engine): string {
  return highest([5, 10, 15, 20, 30, 40, 50], (count) => {
    const random = new Random(count);
    const jitter = () => random.between(-0.01, 0.01);
    const boxes = Array.from({ length: count }, (_, i) => dynamicBody(CUBE, [jitter(), i + 0.5, jitter()]));
    return finalPosition(engine, { bodies: [floor(200), ...boxes] }, 20)[1] > count - 1.5;
  });
}

function pyramidTop(engine: Engine): string {
  const plan = pyramid.plan(1, new Random(1));
  const [x, y, z] = finalPosition(engine, plan, 10);
  const sink = plan.bodies[plan.bodies.length - 1].position[1] - y;
  return sink < 1 ? `${(100 * sink).toFixed(1)} / ${(100 * Math.hypot(x, z)).toFixed(1)}` : 'falls';
}

function heavyOnLight(engine: Engine): string {
  return highest([10, 100, 1000, 10_000], (ratio) => {
    const boxes = [1, ratio].map((density, i) => dynamicBody({ ...CUBE, density }, [0, i + 0.5, 0]));
    return finalPosition(engine, { bodies: [floor(20), ...boxes] }, 5)[1] > 1.5 - 0.02;
  });
}

function loadedChain(engine: Engine): string {
  const ballVolume = (radius: number) => (4 / 3) * Math.PI * radius ** 3;
  const linkVolume = Math.PI * LINK_RADIUS ** 2 * (LINK_LENGTH - 2 * LINK_RADIUS) + ballVolume(LINK_RADIUS);
  const link: ShapeData = { type: 'capsule', radius: LINK_RADIUS, height: LINK_LENGTH, density: 1 / linkVolume };
  const weight = ballOf(LINK_LENGTH / 2, 100);
  const links = Array<ShapeData>(20).fill(link);
  const stretches = (angle: number) => {
    const beam = staticBody({ type: 'sphere', radius: 0.05 });
    const joints = hangChain(beam, beam.position, [...links, weight], angle, 'ball');
    const blueprint = { bodies: [beam, ...joints.map(({ body }) => body)], joints };
    return record(engine, blueprint, 10).map(
      (poses) => jointGaps(blueprint, poses).reduce((sum, gap) => sum + gap) / (links.length * LINK_LENGTH),
    );
  };
  const show = (stretch: number) => (stretch < 1 ? percent(stretch) : 'breaks up');
  return `${show(stretches(0).at(-1) as number)} / ${show(Math.max(...stretches(Math.PI / 2)))}`;
}

function shots(engine: Engine): string {
  const random = new Random(1);
  const shapes: ShapeData[] = [
    { type: 'sphere', radius: 0.05 },
    { type: 'box', size: [0.1, 0.1, 0.1] },
  ];
  const bullets = Array.from({ length: 200 }, (_, i) => {
    const position: Vector = [random.between(-10, -5), Math.floor(i / 20) - 5, (i % 20) - 10];
    return { ...moving(shapes[i % 2], position, [random.between(50, 300), 0, 0]), rotation: random.rotation() };
  });
  const wall = staticBody({ type: 'box', size: [0.05, 400, 400] });
  const poses = record(engine, { bodies: [wall, ...bullets] }, 0.5).at(-1) as Float32Array;
  return `${positionsOf(poses).filter(([x]) => x > 0).length}`;
}

/** Slides a frictionless box and then a ball at 5 m/s from x = -14 to x = 10, and returns the worse of each figure. */
function glide(engine: Engine, scenery: BodyData[]): { bump: number; loss: number } {
  const speed = 5;
  /** Steps in which the body settles to its resting depth, which is no bump. */
  const settling = 30;
  const shapes: ShapeData[] = [
    { type: 'box', size: [0.5, 0.5, 0.5] },
    { type: 'sphere', radius: 0.25 },
  ];
  let [bump, loss] = [0, 0];
  for (const shape of shapes) {
    const bodies = [...scenery, moving(shape, [-14, 0.25, 0.1], [speed, 0, 0])];
    const path = track(engine, { bodies, material: FRICTIONLESS }, 24 / speed);
    const speedAt = (step: number, axis: number) => (path[step][axis] - path[step - 1][axis]) / STEP;
    for (let step = settling; step < path.length; step++) {
      // A body that has been thrown off the side is falling, not bumping.
      if (path[step][1] > 0) bump = Math.max(bump, Math.abs(speedAt(step, 1)));
    }
    loss = Math.max(loss, 1 - speedAt(path.length - 1, 0) / speed);
  }
  return { bump, loss: Math.min(loss, 1) };
}

function flatMesh(engine: Engine): string {
  return glide(engine, [staticBody(gridMesh(60, 40, 0.5, () => 0))]).bump.toFixed(3);
}

function tiles(engine: Engine): string {
  const tile: ShapeData = { type: 'box', size: [1, 1, 20] };
  const runUp = staticBody({ type: 'box', size: [6, 1, 20] }, [-13, -0.5, 0]);
  const row = Array.from({ length: 22 }, (_, i) => staticBody(tile, [i - 9.5, -0.5, 0]));
  const { bump, loss } = glide(engine, [runUp, ...row]);
  return `${bump.toFixed(3)} / ${percent(loss)}`;
}

function rebound(engine: Engine): string {
  const material = { ...MATERIAL, bounciness: 0.8 };
  const radius = 0.25;
  const errors = Array.from({ length: 19 }, (_, i) => {
    const drop = 1 + i / 2;
    const fallTime = Math.sqrt((2 * drop) / -GRAVITY);
    const bodies = [floor(20), dynamicBody({ type: 'sphere', radius }, [0, drop + radius, 0])];
    const afterLanding = track(engine, { bodies, material }, 2.2 * fallTime).slice(Math.ceil(fallTime / STEP));
    const apex = Math.max(...afterLanding.map(([, y]) => y - radius));
    return Math.abs(apex / (material.bounciness ** 2 * drop) - 1);
  });
  return percent(Math.max(...errors));
}

function slide(engine: Engine): string {
  const speed = 10;
  const slab: ShapeData = { type: 'box', size: [1, 0.2, 1] };
  const expected = speed ** 2 / (2 * MATERIAL.friction * -GRAVITY);
  const errors = Array.from({ length: 7 }, (_, i) => {
    const heading = (i * Math.PI) / 12;
    const slider = moving(slab, [0, 0.1, 0], [speed * Math.cos(heading), 0, speed * Math.sin(heading)]);
    const [x, , z] = finalPosition(engine, { bodies: [floor(40), slider] }, 4);
    return Math.abs(Math.hypot(x, z) / expected - 1);
  });
  return percent(Math.max(...errors));
}

export const basicTrials: Record<string, Trial> = {
  column: {
    description: 'Tallest column of unit boxes, with 1 cm of jitter, standing after 20 s; 50 is the most tried',
    target: '50',
    run: column,
  },
  pyramid: {
    description: "The 990-box pyramid's top box after 10 s: sink / drift, cm",
    target: '2 / 2',
    run: pyramidTop,
  },
  heavy: {
    description: 'A heavy box on a 1 kg box: the largest mass ratio with under 2 cm of sink',
    target: '1000',
    run: heavyOnLight,
  },
  chain: {
    description: '20 links of 1 kg holding 100 kg: stretch when hanging / peak when swung from level, %',
    target: '0.5 / 3',
    run: loadedChain,
  },
  shots: {
    description: 'How many of 200 shots, 10 cm across at 50–300 m/s, pass through a 5 cm wall',
    target: '0',
    run: shots,
  },
  mesh: {
    description: 'A frictionless box or ball at 5 m/s over a flat mesh: largest vertical speed, m/s',
    target: '0.02',
    run: flatMesh,
  },
  tiles: {
    description: 'The same over flush box tiles: vertical speed, m/s / speed lost, %',
    target: '0.02 / 1',
    run: tiles,
  },
  bounce: {
    description: 'Bounciness 0.8, dropped from 1–10 m: worst error in rebound height, %',
    target: '2',
    run: rebound,
  },
  slide: {
    description: 'Sliding distance from 10 m/s against v²/2μg, at seven headings: worst error, %',
    target: '0.5',
    run: slide,
  },
};
