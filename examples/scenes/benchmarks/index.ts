import type { Benchmark } from './blueprint';
import { chains } from './chains';
import { drum } from './drum';
import { jointGrid } from './joint-grid';
import { churn, compounds, cylinders, heap, hulls, sleepers, small } from './pits';
import { pyramid, pyramids } from './pyramid';
import { ragdollPiles } from './ragdoll-piles';
import { meshCasts, meshRays, rayBatch, rays } from './rays';
import { characters, convexMesh, denseMesh, terrain } from './terrain';

export const benchmarks: Benchmark[] = [
  pyramid,
  heap,
  hulls,
  drum,
  terrain,
  chains,
  sleepers,
  rays,
  rayBatch,
  characters,
  small,
  denseMesh,
  meshRays,
  meshCasts,
  convexMesh,
  cylinders,
  churn,
  ragdollPiles,
  compounds,
  jointGrid,
  pyramids,
];
