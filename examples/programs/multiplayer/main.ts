/** The page: keys in, meshes out. In its address, `?port=` names the server's port and `?delay=150` adds that round trip in ms. */

import * as THREE from 'three';
import { Client, type Known } from './client';
import { DEFAULT_PORT, type Thing, TICK } from './shared';

const query = new URLSearchParams(location.search);
const delay = Number(query.get('delay')) / 2;
const later = (act: () => void) => (delay > 0 ? setTimeout(act, delay) : act());

const socket = new WebSocket(`ws://${location.hostname}:${Number(query.get('port') ?? DEFAULT_PORT)}`);
const client = new Client((message) => {
  later(() => socket.readyState === WebSocket.OPEN && socket.send(JSON.stringify(message)));
});
socket.addEventListener('message', ({ data }) => later(() => client.receive(JSON.parse(data))));

const keys = new Set<string>();
addEventListener('keydown', ({ code }) => keys.add(code));
addEventListener('keyup', ({ code }) => keys.delete(code));
addEventListener('blur', () => keys.clear());
const axis = (less: string, more: string) => +keys.has(more) - +keys.has(less);

const renderer = new THREE.WebGLRenderer({ antialias: true });
document.body.append(renderer.domElement);
const camera = new THREE.PerspectiveCamera(50);
const scene = new THREE.Scene();
scene.background = new THREE.Color(0xdde8f0);
const sun = new THREE.DirectionalLight(0xffffff, 2);
sun.position.set(1, 3, 2);
const grid = new THREE.GridHelper(120, 60, 0x7d9378, 0x7d9378).translateY(0.01);
scene.add(sun, grid, new THREE.HemisphereLight(0xffffff, 0x444444));

function resize() {
  renderer.setSize(innerWidth, innerHeight);
  camera.aspect = innerWidth / innerHeight;
  camera.updateProjectionMatrix();
}
addEventListener('resize', resize);
resize();

function createMesh({ type, size: [x, y, z], color }: Thing) {
  const geometry =
    type === 'player' ? new THREE.CapsuleGeometry(x / 2, y - x).translate(0, y / 2, 0) : new THREE.BoxGeometry(x, y, z);
  return new THREE.Mesh(geometry, new THREE.MeshStandardMaterial({ color }));
}

const meshes = new Map<Known, ReturnType<typeof createMesh>>();

function draw(alpha: number) {
  for (const [known, mesh] of meshes) {
    if (!known.object.isRemoved) continue;
    mesh.removeFromParent().geometry.dispose();
    mesh.material.dispose();
    meshes.delete(known);
  }
  for (const known of client.known.values()) {
    const mesh = meshes.get(known) ?? createMesh(known.object.userData);
    if (!mesh.parent) scene.add(mesh);
    meshes.set(known, mesh);
    client.getPose(known, alpha, mesh.position, mesh.quaternion);
    if (known.object !== client.motor?.mover) continue;
    camera.position.set(0, 10, 15).add(mesh.position);
    camera.lookAt(mesh.position);
  }
  renderer.render(scene, camera);
}

const caption = document.querySelector('output') as HTMLOutputElement;
let due: number | undefined;
renderer.setAnimationLoop((now) => {
  for (due = Math.max(due ?? now, now - 250); due <= now; due += 1000 * TICK) {
    client.tick([axis('KeyA', 'KeyD'), axis('KeyW', 'KeyS'), keys.has('Space')]);
  }
  draw(1 - (due - now) / (1000 * TICK));
  const [x, , z] = client.motor?.mover.getPosition().map(Math.round) ?? [];
  if (socket.readyState === WebSocket.CLOSED) caption.value = 'No server. Start it, and load the page again.';
  else if (x === undefined) caption.value = 'Joining…';
  else
    caption.value = `WASD and space. At ${x}, ${z}. ${client.known.size} things near, ${client.corrections} corrections.`;
});
