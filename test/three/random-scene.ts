/** Random scene graphs, with everything that decides where three.js draws triangles. */

import {
  AttachedBindMode,
  BackSide,
  BatchedMesh,
  Bone,
  BoxGeometry,
  BufferAttribute,
  DetachedBindMode,
  DoubleSide,
  FrontSide,
  Group,
  IcosahedronGeometry,
  InstancedMesh,
  InterleavedBuffer,
  InterleavedBufferAttribute,
  Line,
  LOD,
  Mesh,
  MeshBasicMaterial,
  PlaneGeometry,
  Points,
  Skeleton,
  SkinnedMesh,
  Sprite,
  Vector3,
} from 'three';
import { SCALINGS, scramble } from './helpers';

const MATERIALS = [FrontSide, BackSide, DoubleSide].map((side) => new MeshBasicMaterial({ side }));

const chance = (random, odds) => random.next() < odds;
const upTo = (random, most) => Math.floor(random.between(0, most + 1));

function randomMatrix(random) {
  const object = scramble(new Group(), random, random.pick(SCALINGS));
  object.updateMatrix();
  return object.matrix;
}

/** Every coordinate is within ±1, as normalised attributes need. */
const plainGeometry = (random) =>
  random.pick([() => new BoxGeometry(2, 1, 1.5), () => new IcosahedronGeometry(), () => new PlaneGeometry(2, 2, 2)])();

const ENCODINGS = [
  (count) => new BufferAttribute(new Float32Array(3 * count), 3),
  (count) => new BufferAttribute(new Int8Array(3 * count), 3, true),
  (count) => new BufferAttribute(new Int16Array(3 * count), 3, true),
  (count) => new InterleavedBufferAttribute(new InterleavedBuffer(new Float32Array(8 * count).fill(9), 8), 3, 3),
  (count) => new InterleavedBufferAttribute(new InterleavedBuffer(new Int16Array(4 * count), 4), 3, 1, true),
];

function randomGeometry(random) {
  const geometry = plainGeometry(random);
  const { position } = geometry.attributes;
  const encoded = random.pick(ENCODINGS)(position.count);
  for (let i = 0; i < position.count; i++) encoded.setXYZ(i, position.getX(i), position.getY(i), position.getZ(i));
  geometry.setAttribute('position', encoded);

  const triangles = (geometry.index ?? position).count / 3;
  const range = () => [3 * upTo(random, triangles / 2), random.pick([3 * upTo(random, triangles), Infinity])];
  if (chance(random, 0.3)) geometry.setDrawRange(...range());
  if (chance(random, 0.6)) geometry.clearGroups();
  for (let i = upTo(random, 2); i > 0; i--) geometry.addGroup(...range(), upTo(random, 5));
  if (chance(random, 0.3)) {
    geometry.morphTargetsRelative = chance(random, 0.5);
    const shifted = (x) => (geometry.morphTargetsRelative ? 0 : x) + random.between(-0.5, 0.5);
    geometry.morphAttributes.position = [0, 1].map(() => new BufferAttribute(position.array.map(shifted), 3));
  }
  return geometry;
}

const randomMaterial = (random) =>
  chance(random, 0.6) ? random.pick(MATERIALS) : Array.from({ length: 6 }, () => random.pick(MATERIALS));

function morph(mesh, random) {
  mesh.morphTargetInfluences &&= mesh.morphTargetInfluences.map(() => random.next());
  return mesh;
}

const plainMesh = ({ random, geometries }) => morph(new Mesh(random.pick(geometries), randomMaterial(random)), random);

function instances({ random, geometries }) {
  const mesh = new InstancedMesh(random.pick(geometries), randomMaterial(random), 4);
  for (let i = 0; i < 4; i++) mesh.setMatrixAt(i, randomMatrix(random));
  mesh.count = upTo(random, 4);
  return mesh;
}

function batch({ random }) {
  const mesh = new BatchedMesh(6, 400, 800, random.pick(MATERIALS));
  const sources = [new BoxGeometry(2, 1, 1), new PlaneGeometry(2, 2), new BoxGeometry(1, 1, 3)];
  const isIndexed = chance(random, 0.5);
  const geometries = sources.map((geometry) =>
    mesh.addGeometry(isIndexed ? geometry : geometry.toNonIndexed(), 50, 60),
  );
  for (let i = 0; i < 5; i++) mesh.setMatrixAt(mesh.addInstance(geometries[i % 3]), randomMatrix(random));
  mesh.setVisibleAt(upTo(random, 4), chance(random, 0.5));
  if (chance(random, 0.7)) mesh.deleteInstance(random.pick([0, 2, 3]));
  if (chance(random, 0.3)) mesh.deleteGeometry(geometries[1]);
  return mesh;
}

/** The coarse level is further off than any ray starts. */
function levels(kit) {
  const lod = new LOD().addLevel(plainMesh(kit), 1e6).addLevel(plainMesh(kit), 0);
  for (const level of lod.children) scramble(level, kit.random, 'uneven');
  return lod;
}

/** Its bones go anywhere in the scene, and move after they are bound. */
function skin({ random, nodes }) {
  const geometry = randomGeometry(random);
  const perVertex = (make) => Array.from({ length: geometry.attributes.position.count }, make).flat();
  const weights = () => random.pick([0, 0.25, 1].map((share) => [share, 1 - share, 0, 0]));
  geometry.setAttribute('skinIndex', new BufferAttribute(new Uint16Array(perVertex(() => [0, 1, 0, 0])), 4));
  geometry.setAttribute('skinWeight', new BufferAttribute(new Float32Array(perVertex(weights)), 4));
  const mesh = morph(new SkinnedMesh(geometry, randomMaterial(random)), random);
  const bones = [new Bone(), new Bone()];
  mesh.bindMode = random.pick([AttachedBindMode, DetachedBindMode]);
  mesh.bind(new Skeleton(bones));
  random.pick([mesh, ...nodes]).add(bones[0].add(bones[1]));
  for (const bone of bones) scramble(bone, random, 'none');
  return mesh;
}

const notSolid = ({ random }) =>
  random.pick([() => new Line(new BoxGeometry()), () => new Points(new BoxGeometry()), () => new Sprite()])();

const KINDS = [plainMesh, plainMesh, instances, batch, levels, skin, notSolid, () => new Group()];

function place(object, random) {
  scramble(object, random, random.pick(SCALINGS));
  object.visible = chance(random, 0.9);
  if ('pivot' in object && chance(random, 0.2)) object.pivot = new Vector3(...random.vector(1));
  if (chance(random, 0.25)) {
    object.matrixAutoUpdate = false;
    object.matrix.multiplyMatrices(randomMatrix(random), randomMatrix(random));
  }
  return object;
}

/** A model within a larger scene. No world matrix has been computed since anything was placed. */
export function randomScene(random) {
  const nodes = [0, 1, 2].map(() => place(new Group(), random));
  const [scene, parent, model] = nodes;
  scene.add(parent.add(model));
  const kit = { random, nodes, geometries: [randomGeometry(random), randomGeometry(random)] };
  model.add(place(new Mesh(new BoxGeometry()), random));
  for (let i = 0; i < 6; i++) {
    const object = place(random.pick(KINDS)(kit), random);
    random.pick(nodes.slice(2)).add(object);
    nodes.push(object);
  }
  return { scene, model };
}
