import {
  box,
  CharacterController,
  CharacterMotor,
  FloatingCharacter,
  RigidbodyCharacter,
  World,
} from 'ballast-physics';
import { describe, expect, test } from 'vitest';
import { addFloor, cube, expectNear, run, validate } from '../support/worlds';

const addDeck = (world, options?) =>
  world.createBody({
    type: 'kinematic',
    shape: box({ size: [4, 1, 4] }),
    position: [0, -0.5, 0],
    linearVelocity: [2, 0, 0],
    ...options,
  });

describe.each([CharacterController, RigidbodyCharacter, FloatingCharacter])('$name', (Mover) => {
  /** A character that has stood for a while on what `addGround` makes, which has the first two ids. */
  function stand(addGround) {
    const world = new World();
    const ground = addGround(world);
    const motor = new CharacterMotor(new Mover(world));
    run(world, 0.5);
    return { world, ground, motor };
  }

  function copyInto(world, { motor }) {
    const copy = new CharacterMotor(new Mover(world, { position: [0, 9, 0] }));
    copy.mover.setState(motor.mover.getState());
    copy.setState(motor.getState());
    return copy;
  }

  test.each([
    ['a far body that spins', (world) => addDeck(world, { position: [40, 0, 0], angularVelocity: [0, 3, 0] })],
    [
      'a wall that slides past it',
      (world) => addDeck(world, { shape: box({ size: [9, 9, 1] }), position: [0, 0, 0.825] }),
    ],
    ['a trigger around it', (world) => addDeck(world, { isTrigger: true })],
    ['a disabled body', (world) => addDeck(world, { enabled: false })],
    ['nothing', (world) => world.createBody({ shape: cube() }).remove()],
  ])("stays put in a standing jump, where its state's ground is %s", (_, addImpostor) => {
    const server = stand(addFloor);
    const world = new World();
    addImpostor(world);
    const floor = addFloor(world);
    const motor = copyInto(world, server);
    expect(motor.mover.groundBody).toBe(floor);
    motor.setInput({ jump: true });
    world.step();
    expect(motor.isJumping).toBe(true);
    run(world, 1.2);
    validate(world);
    expectNear(motor.mover.getPosition(), [0, 0, 0], 2e-3);
  });

  test('falls where there is no ground at all', () => {
    const world = new World();
    const motor = copyInto(world, stand(addFloor));
    expect(motor.mover.isGrounded).toBe(false);
    run(world, 0.5);
    expect(motor.mover.getPosition()[1]).toBeLessThan(-1);
  });

  test('jumps from a moving deck as on the server, though the deck has other ids and gets its state last', () => {
    const server = stand(addDeck);
    const world = new World();
    const deck = addDeck(world, { id: 77, position: [50, 0, 0] });
    const motor = copyInto(world, server);
    deck.setState(server.ground.getState());
    for (const each of [server.motor, motor]) {
      each.setInput({ jump: true });
      run(each.world, 1.2);
    }
    expect(motor.mover.getPosition()[0]).toBeGreaterThan(3);
    expectNear(motor.mover.getPosition(), server.motor.mover.getPosition(), 1e-5);
  });
});
