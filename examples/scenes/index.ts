import { benchmarks } from './benchmarks';
import { asScene } from './benchmarks/as-scene';
import { breakable } from './bodies/breakable';
import { conveyor } from './bodies/conveyor';
import { cradle } from './bodies/cradle';
import { fastBodies } from './bodies/fast-bodies';
import { layers } from './bodies/layers';
import { loads } from './bodies/loads';
import { materials } from './bodies/materials';
import { rodsAndCubes } from './bodies/rods-and-cubes';
import { shapes } from './bodies/shapes';
import { trajectory } from './bodies/trajectory';
import { bridge } from './bridge';
import { clockwork } from './clockwork';
import { course } from './course';
import { crane } from './crane';
import { crates } from './crates';
import { gate } from './gate';
import { jumpPads } from './jump-pads';
import { laggyLink } from './network/laggy-link';
import { ragdolls } from './ragdolls';
import { robotArm } from './robot-arm';
import { car } from './sandbox/car';
import { explosions } from './sandbox/explosions';
import { hovercraft } from './sandbox/hovercraft';
import { sailing } from './sandbox/sailing';
import { water } from './sandbox/water';
import { wind } from './sandbox/wind';
import type { Scene } from './scene';
import { storm } from './storm/storm';
import { wreckingBall } from './wrecking-ball';

/** `ray-batch` looks just like `rays`, and the name `ragdolls` is taken. */
const benchmarkScenes = benchmarks
  .filter(({ name }) => name !== 'ray-batch')
  .map((benchmark) => asScene(benchmark.name === ragdolls.name ? { ...benchmark, name: 'ragdoll-piles' } : benchmark));

/** Every scene, for the playground and the tests. The first is the one that opens. */
export const scenes: Scene[] = [
  storm,
  crates,
  course,
  jumpPads,
  car,
  hovercraft,
  sailing,
  shapes,
  materials,
  loads,
  cradle,
  rodsAndCubes,
  breakable,
  trajectory,
  fastBodies,
  conveyor,
  layers,
  water,
  wind,
  explosions,
  gate,
  bridge,
  wreckingBall,
  clockwork,
  crane,
  ragdolls,
  robotArm,
  laggyLink,
  ...benchmarkScenes,
];
