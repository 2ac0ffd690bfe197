import { type Body, box, World } from 'ballast-physics';
import { sin, type Vector, X_AXIS } from '../geometry';
import { addBlock, addFloor, COLORS, PAINTS } from '../kit';
import type { Scene } from '../scene';

/** Metres: the side of the cubes on the plate and in the column, and of the one that is gripped. */
const SIDE = 0.3;
const GRIPPED = 0.6;
const CUBE = box({ size: [SIDE, SIDE, SIDE] });
const PLATE_AT: Vector = [-5, 0.075, 0];
const COLUMN_X = 1;
const GRIPPER_X = 5;
/** Metres: the thickness of a pad, and how high the gripper lifts. */
const PAD = 0.2;
const LIFT = 2;
/** Newtons, on each pad. */
const GRIP = 600;

const millimetres = (metres: number) => `${Math.max(0, 1000 * metres).toFixed(1)} mm`;

const addCube = (world: World, position: Vector, paint: number): Body =>
  world.createBody({ shape: CUBE, position, userData: { color: PAINTS[paint % PAINTS.length] } });

/** Returns the cubes. The plate weighs no more than one of them. */
function addLoadedPlate(world: World, rows: number): Body[] {
  const pitch = 1.15 * SIDE;
  const width = (rows + 1) * pitch;
  addBlock(world, [width, 2 * PLATE_AT[1], width], PLATE_AT, COLORS.slate, { type: 'dynamic' });
  const across = (cell: number) => (cell - (rows - 1) / 2) * pitch;
  return Array.from({ length: rows * rows }, (_, i) => {
    const [row, column] = [Math.floor(i / rows), i % rows];
    return addCube(world, [PLATE_AT[0] + across(column), 2 * PLATE_AT[1] + SIDE / 2, across(row)], row + column);
  });
}

/** Returns the two pads. The arm rises and falls, and only friction holds the cube between them. */
function addGripper(world: World): Body[] {
  const [height, armHeight] = [GRIPPED / 2 + 0.1, GRIPPED + 0.3];
  addBlock(world, [0.4, 0.1, 0.4], [GRIPPER_X, 0.05, 0], COLORS.stone);
  addBlock(world, [GRIPPED, GRIPPED, GRIPPED], [GRIPPER_X, height, 0], COLORS.red, { type: 'dynamic' });
  const arm = addBlock(world, [2, 0.2, 0.4], [GRIPPER_X, armHeight, 0], COLORS.iron, { type: 'kinematic' });
  world.on('beforeStep', () => arm.setLinearVelocity([0, (LIFT / 2) * sin(world.time), 0]));
  return [-1, 1].map((side) => {
    const position: Vector = [GRIPPER_X + (side * (GRIPPED + PAD)) / 2, height + 0.1, 0];
    const body = addBlock(world, [PAD, GRIPPED, 0.4], position, COLORS.yellow, { type: 'dynamic', mass: 4 });
    const motor = { speed: -0.2 * side, maxForce: GRIP };
    world.createJoint({ type: 'slider', body, connectedBody: arm, axis: X_AXIS, motor });
    return body;
  });
}

export const loads: Scene = {
  name: 'loads',
  group: 'Bodies',
  description: 'A plate of 1 kg bears hundreds of cubes, a column stands, and a gripper holds without crushing.',
  create({ scale = 1, kernels } = {}) {
    const world = new World({ kernels });
    addFloor(world);
    const load = addLoadedPlate(world, Math.min(24, Math.max(2, Math.round(20 * Math.sqrt(scale)))));
    const count = Math.max(2, Math.round(25 * Math.sqrt(scale)));
    const column = Array.from({ length: count }, (_, i) => addCube(world, [COLUMN_X, (i + 0.5) * SIDE, 0], i));
    const pads = addGripper(world);

    const hop = () => Math.max(...load.map((cube) => cube.getPosition()[1])) - 2 * PLATE_AT[1] - SIDE / 2;
    const sink = () => (count - 0.5) * SIDE - column[count - 1].getPosition()[1];
    const squeeze = () => GRIPPED + PAD - (pads[1].getPosition()[0] - pads[0].getPosition()[0]);
    return {
      world,
      camera: { position: [1, 6.5, 15], target: [-1, 2.8, 0] },
      labels: [
        { text: `${load.length} kg on 1 kg`, position: [PLATE_AT[0], 1.6, 0] },
        { text: `${count} cubes`, position: [COLUMN_X, count * SIDE + 0.5, 0] },
        { text: `${GRIP} N on 1 kg`, position: [GRIPPER_X, LIFT + 1.6, 0] },
      ],
      sanity: () => `hop ${millimetres(hop())}, sink ${millimetres(sink())}, squeeze ${millimetres(squeeze())}`,
    };
  },
};
