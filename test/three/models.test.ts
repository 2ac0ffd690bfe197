import { loadWorld, saveWorld, World } from 'ballast-physics';
import { collidersFromObject, createBodyFromObject } from 'ballast-physics/three';
import {
  Bone,
  BoxGeometry,
  BufferAttribute,
  DoubleSide,
  Group,
  InstancedMesh,
  LOD,
  Matrix4,
  Mesh,
  MeshBasicMaterial,
  PlaneGeometry,
  Raycaster,
  Skeleton,
  SkinnedMesh,
  Vector3,
} from 'three';
import { Line2 } from 'three/addons/lines/Line2.js';
import { LineGeometry } from 'three/addons/lines/LineGeometry.js';
import { Wireframe } from 'three/addons/lines/Wireframe.js';
import { GLTFLoader } from 'three/addons/loaders/GLTFLoader.js';
import { OBJLoader } from 'three/addons/loaders/OBJLoader.js';
import { Lensflare } from 'three/addons/objects/Lensflare.js';
import { describe, expect, test } from 'vitest';

const volumesOf = (object, options = {}) =>
  collidersFromObject(object, { fit: 'hull', ...options }).map(({ shape }) => Number(shape.volume.toFixed(5)));

const cornersOf = (geometry) => [...geometry.toNonIndexed().attributes.position.array];
const CUBE = cornersOf(new BoxGeometry());
const FACES = [0, 1, 2, 3, 4, 5].map((face) => CUBE.slice(18 * face, 18 * face + 18));
const shifted = (x) => cornersOf(new BoxGeometry().translate(x, 0, 0));

/** Loads a binary glTF. Each mesh is `{ name, primitives }`, and each primitive a list of corners. */
async function loadGltf(nodes, meshes, instanceShifts?) {
  const numbers = [];
  const accessors = [];
  const addAccessor = (values) => {
    const [min, max] = [Math.min, Math.max].map((pick) =>
      [0, 1, 2].map((axis) => pick(...values.filter((_, i) => i % 3 === axis))),
    );
    const byteOffset = 4 * numbers.length;
    numbers.push(...values);
    const count = values.length / 3;
    return accessors.push({ bufferView: 0, byteOffset, componentType: 5126, type: 'VEC3', count, min, max }) - 1;
  };
  const extensions = instanceShifts && {
    EXT_mesh_gpu_instancing: { attributes: { TRANSLATION: addAccessor(instanceShifts) } },
  };
  const children = nodes.flatMap((node) => node.children ?? []);
  const document = {
    asset: { version: '2.0' },
    scenes: [{ nodes: [...nodes.keys()].filter((node) => !children.includes(node)) }],
    nodes: nodes.map((node) => ({ ...node, extensions })),
    meshes: meshes.map(({ name, primitives }) => ({
      name,
      primitives: primitives.map((corners) => ({ attributes: { POSITION: addAccessor(corners) } })),
    })),
    accessors,
    bufferViews: [{ buffer: 0, byteLength: 4 * numbers.length }],
    buffers: [{ byteLength: 4 * numbers.length }],
  };
  const text = JSON.stringify(document);
  const json = new TextEncoder().encode(text.padEnd(4 * Math.ceil(text.length / 4)));
  const length = 28 + json.length + 4 * numbers.length;
  const header = new Uint32Array([0x46546c67, 2, length, json.length, 0x4e4f534a]);
  const binary = [new Uint32Array([4 * numbers.length, 0x4e4942]), new Float32Array(numbers)];
  return (await new GLTFLoader().parseAsync(await new Blob([header, json, ...binary]).arrayBuffer(), '')).scenes[0];
}

describe('a glTF mesh of several materials is one solid', () => {
  const primitives = [FACES.slice(0, 2).flat(), FACES.slice(2, 5).flat(), FACES[5]];
  const names = [undefined, 'crate', 'Cube.001', 'wall_1', 'mesh'];

  test('whatever it and its node are called, and when cloned', async () => {
    for (const node of names) {
      for (const name of names) {
        const scene = await loadGltf([{ name: node, mesh: 0 }], [{ name, primitives }]);
        for (const fit of ['hull', 'box']) expect(volumesOf(scene.clone(), { fit }), `${node}, ${name}`).toEqual([1]);
      }
    }
  });

  test('and weighs what it would with one material', async () => {
    const scene = await loadGltf([{ mesh: 0 }], [{ primitives }]);
    const body = createBodyFromObject(new World(), scene, { density: 500 });
    expect(body.mass).toBeCloseTo(500, 2);
    expect(body.colliders[0].userData).toBe(scene.children[0]);
  });

  test('apart from the nodes under it, and from other uses of it', async () => {
    const nodes = [{ name: 'crate', mesh: 0, children: [1] }, { name: 'crate', mesh: 1 }, { mesh: 0 }];
    const scene = await loadGltf(nodes, [{ name: 'crate', primitives }, { primitives: [shifted(3)] }]);
    expect(volumesOf(scene)).toEqual([1, 1, 1]);
  });

  test('for each of its instances', async () => {
    const scene = await loadGltf([{ mesh: 0 }], [{ primitives }], [0, 0, 0, 5, 0, 0]);
    const colliders = collidersFromObject(scene, { fit: 'hull' });
    expect(volumesOf(scene)).toEqual([1, 1]);
    expect(colliders.map(({ position }) => position[0])).toEqual([0, 5]);
    expect(colliders[0].shape).toBe(colliders[1].shape);
  });

  test('as a trigger too, though as a surface it tells its materials apart', async () => {
    const scene = await loadGltf([{ mesh: 0 }], [{ primitives }]);
    expect(collidersFromObject(scene, { isTrigger: true })).toHaveLength(1);
    expect(collidersFromObject(scene).map(({ userData }) => userData.id)).toEqual(
      scene.children[0].children.map(({ id }) => id),
    );
  });
});

test('separate meshes stay separate, however their names are counted', async () => {
  const meshes = [0, 3, 6].map((x) => ({ primitives: [shifted(x)] }));
  for (const name of [undefined, 'part']) {
    const nodes = [{ name: 'table', children: [1, 2] }, ...[1, 2].map((mesh) => ({ name, mesh })), { name, mesh: 0 }];
    expect(volumesOf(await loadGltf(nodes, meshes))).toEqual([1, 1, 1]);
  }
  const tetrahedron = 'v 0 0 0\nv 6 0 0\nv 0 1 0\nv 0 0 1\nf -4 -2 -3\nf -4 -3 -1\nf -4 -1 -2\nf -3 -2 -1\n';
  expect(volumesOf(new OBJLoader().parse(`o leg\n${tetrahedron}o leg_1\n${tetrahedron}`))).toEqual([1, 1]);
  const legs = [1, 2].map((i) =>
    Object.assign(new Mesh(new BoxGeometry().translate(3 * i, 0, 0)), { name: `leg_${i}` }),
  );
  expect(volumesOf(new Group().add(...legs))).toEqual([1, 1]);
});

test('a flat mesh among solid ones is a plate, and one with no area is left out', () => {
  const label = new Mesh(new PlaneGeometry(2, 1).rotateX(1).rotateY(2));
  const stray = new Mesh(new PlaneGeometry(2, 0).rotateZ(1));
  const model = new Group().add(stray, label, new Mesh(new BoxGeometry()));
  expect(volumesOf(model)).toEqual([0.002, 1]);
  expect(volumesOf(label)).toEqual([0.002]);
  expect(collidersFromObject(model)).toHaveLength(2);
  expect(() => collidersFromObject(stray)).toThrow(/mesh to the Mesh.*area/);
});

test('only the finest level of detail is solid, and lines and flares are not', () => {
  const lod = new LOD();
  for (const side of [3, 1, 2]) lod.addLevel(new Group().add(new Mesh(new BoxGeometry(side, 1, 1))), 10 * side);
  const line = new LineGeometry().setPositions([0, 0, 0, 1, 1, 1]);
  lod.add(new Mesh(new BoxGeometry(5, 1, 1)), new Line2(line), new Wireframe(line), new Lensflare());
  expect(volumesOf(lod)).toEqual([1, 5]);
});

test('a group with no material is a hole, and the other triangles keep their numbers', () => {
  const [front, both] = [new MeshBasicMaterial(), new MeshBasicMaterial({ side: DoubleSide })];
  const crate = new Mesh(new BoxGeometry(), [null, front, undefined, both, front]);
  const world = new World();
  createBodyFromObject(world, crate, { type: 'static' });
  crate.material = Array(6).fill(front);
  const found = crate.geometry.groups.map(({ start }) => {
    const normal = new Vector3().fromBufferAttribute(
      crate.geometry.attributes.normal,
      crate.geometry.index.getX(start),
    );
    const ray = [new Vector3(0.1, 0.2, 0.3).add(normal), normal.negate()];
    const hit = world.raycast(...ray);
    if (!hit || hit.distance > 1) return hit ? 'far side' : 'nothing';
    return hit.triangleIndex === new Raycaster(...ray).intersectObject(crate)[0].faceIndex;
  });
  expect(found).toEqual(['nothing', true, 'far side', true, true, 'nothing']);
});

test('each instance has its own morphs', () => {
  const geometry = new BoxGeometry();
  geometry.morphAttributes.position = [new BoxGeometry(3, 1, 1).attributes.position];
  const instances = new InstancedMesh(geometry, undefined, 3);
  const pose = new Mesh(geometry);
  [0.5, 0, 1].forEach((influence, i) => {
    pose.morphTargetInfluences[0] = influence;
    instances.setMorphAt(i, pose);
  });
  expect(volumesOf(instances)).toEqual([2, 1, 3]);
});

test('meshes whose sizes differ only along their thinnest axis do not share a shape', () => {
  const geometry = new BoxGeometry();
  const sheets = [0.001, 0.002].map((y) => {
    const sheet = new Mesh(geometry);
    sheet.scale.set(1000, y, 1);
    return sheet;
  });
  expect(volumesOf(new Group().add(...sheets), { fit: 'box' })).toEqual([1, 2]);
});

test('a skin goes with bones that lie beside it, before any frame is drawn', () => {
  const geometry = new BoxGeometry();
  geometry.setAttribute('skinIndex', new BufferAttribute(new Uint16Array(96), 4));
  geometry.setAttribute('skinWeight', new BufferAttribute(new Float32Array(96).fill(0.25), 4));
  const [skin, bone] = [new SkinnedMesh(geometry), new Bone()];
  expect(() => collidersFromObject(skin)).toThrow(/no skeleton/);
  const rig = new Group().add(skin, bone);
  skin.bind(new Skeleton([bone]));
  rig.matrixAutoUpdate = false;
  rig.matrix.makeTranslation(10, 0, 0);
  bone.position.y = 2;
  const body = createBodyFromObject(new World(), skin, { fit: 'box' });
  expect(body.colliders[0].getPosition()).toEqual([10, 2, 0]);
});

test("reading a model does not hide a parent's move from the renderer", () => {
  const [crate, sibling] = [new Mesh(new BoxGeometry()), new Group()];
  const parent = new Group().add(crate, sibling);
  parent.matrixAutoUpdate = sibling.matrixAutoUpdate = false;
  parent.matrix.makeTranslation(10, 0, 0);
  parent.matrixWorldNeedsUpdate = true;
  collidersFromObject(crate);
  parent.updateMatrixWorld();
  expect(sibling.matrixWorld).toEqual(new Matrix4().makeTranslation(10, 0, 0));
});

test('a geometry whose arrays were freed is refused by name', () => {
  const crate = Object.assign(new Mesh(new BoxGeometry()), { name: 'crate' });
  crate.geometry.attributes.position.array = null;
  expect(() => collidersFromObject(crate)).toThrow(/'crate' is only on the graphics card/);
});

test('a mesh that holds its body can be cloned', () => {
  const world = new World();
  const crate = new Mesh(new BoxGeometry());
  const body = createBodyFromObject(world, crate);
  crate.userData = { body, world, collider: body.colliders[0] };
  expect(crate.clone().userData).toEqual({
    body: { kind: 'body', id: body.id },
    world: { kind: 'world' },
    collider: { kind: 'collider', id: body.colliders[0].id },
  });
});

test('a save leaves out the meshes that bodies were made from, unless it is asked for them', () => {
  const world = new World();
  const crate = new Mesh(new BoxGeometry());
  const bodies = [{}, { userData: { owner: 'Ann' } }].map((options) => createBodyFromObject(world, crate, options));
  const loaded = loadWorld(saveWorld(world));
  expect(loaded.bodies.map(({ userData }) => userData)).toEqual([undefined, { owner: 'Ann' }]);
  expect(loaded.colliders.map(({ userData }) => userData)).toEqual([undefined, undefined]);
  const named = loadWorld(saveWorld(world, { userData: ({ userData }) => userData.uuid }));
  expect(named.getById(bodies[0].id).userData).toBe(crate.uuid);
});
