/** The vehicles' part in a step: wake what must move, find the ground under each wheel, and hand over to `Drive`. */

import { BodyFlag, BodyRecord } from '../../dynamics/bodies/body-record';
import { wakeBody } from '../../dynamics/islands/wake';
import { LinkIndex } from '../../dynamics/link-index';
import { PLACES } from '../../dynamics/promise-room';
import { addRowOwner } from '../../dynamics/rows/row-solver';
import type { RowOwner, Rows } from '../../dynamics/rows/rows';
import { SystemOrder } from '../../dynamics/system';
import { IntList } from '../../math/int-list';
import { NONE } from '../../memory/record';
import { Table } from '../../memory/table';
import type { WorldContext } from '../../world/context';
import type { Entity } from '../../world/entity';
import { SandboxSystem } from '../handles';
import { Drive, unloadWheel } from './drive';
import { Axles, nextWheel } from './steering';
import { VehicleRecord, WheelRecord, WheelRow } from './vehicle-record';
import { isMoving, WheelRays } from './wheel-rays';

export class VehicleSystem extends SandboxSystem<Entity> implements RowOwner {
  readonly order = SystemOrder.Vehicles;
  readonly wheels = new Table(this.simulation.memory, WheelRecord, 'state');
  readonly byChassis = new LinkIndex(this.simulation, this.table, [VehicleRecord.chassis]);
  private readonly byGround = new LinkIndex(this.simulation, this.wheels, [WheelRecord.ground]);
  private readonly axles = new Axles(this.wheels);
  private readonly rays = new WheelRays(this.simulation, this.wheels, this.byGround);
  private readonly drive = new Drive(this.simulation, this.table, this.wheels, this.axles);
  private readonly toWake = new IntList();
  /** The vehicles that have been handed to the solver in this step. */
  private readonly driven = new IntList();

  constructor(context: WorldContext) {
    super(context, VehicleRecord);
    this.simulation.memory.budget.promise(this.wheels, PLACES);
    addRowOwner(this.simulation, this, this.wheels, WheelRow.Count);
  }

  firstWheel(vehicle: number): number {
    return this.table.int(vehicle, VehicleRecord.firstWheel);
  }

  /** Gives a new vehicle its wheels, zeroed. */
  addWheels(vehicle: number, count: number): void {
    const { table, wheels } = this;
    wheels.checkRoom(count);
    for (let index = count - 1; index >= 0; index--) {
      const wheel = wheels.allocate();
      wheels.setInt(wheel, WheelRecord.vehicleId, table.int(vehicle, VehicleRecord.id));
      wheels.setInt(wheel, WheelRecord.index, index);
      wheels.setInt(wheel, WheelRecord.next, this.firstWheel(vehicle));
      table.setInt(vehicle, VehicleRecord.firstWheel, wheel);
    }
  }

  /** After a change to a vehicle's settings or its input. */
  refresh(vehicle: number): void {
    const { table, wheels, axles } = this;
    const first = this.firstWheel(vehicle);
    axles.survey(first);
    axles.steer(
      first,
      -table.double(vehicle, VehicleRecord.steer) * table.double(vehicle, VehicleRecord.maxSteerAngle),
    );
    wakeBody(this.simulation, table.int(vehicle, VehicleRecord.chassis));
    if (this.isEnabled(vehicle)) return;
    for (let wheel = first; wheel !== NONE; wheel = nextWheel(wheels, wheel)) this.liftWheel(wheel);
  }

  destroy(vehicle: number): void {
    wakeBody(this.simulation, this.table.int(vehicle, VehicleRecord.chassis));
    for (let wheel = this.firstWheel(vehicle); wheel !== NONE; ) {
      const next = nextWheel(this.wheels, wheel);
      this.liftWheel(wheel);
      this.wheels.free(wheel);
      wheel = next;
    }
    this.table.free(vehicle);
  }

  /** A vehicle is in no island with its ground, so while either moves it keeps the other awake. */
  beforeSimulation(): void {
    const { simulation, toWake } = this;
    const { all } = this.registry;
    // Waking a body makes it count as moving, so none is woken until all have been looked at.
    for (let i = 0; i < all.length; i++) if (this.isWorking(all[i].slot)) this.findSleepers(all[i].slot);
    while (toWake.count > 0) wakeBody(simulation, toWake.pop());
  }

  addRows(rows: Rows): void {
    const { table, wheels, rays } = this;
    this.driven.clear();
    const { all } = this.registry;
    for (let i = 0; i < all.length; i++) {
      const { slot } = all[i];
      const chassis = table.int(slot, VehicleRecord.chassis);
      if (!this.isWorking(slot) || !this.simulation.isAwake(chassis)) continue;
      rays.aim(chassis, table.int(slot, VehicleRecord.layerMask));
      for (let wheel = this.firstWheel(slot); wheel !== NONE; wheel = nextWheel(wheels, wheel)) rays.update(wheel);
      this.axles.survey(this.firstWheel(slot));
      this.drive.addRows(rows, slot);
      this.driven.push(slot);
    }
  }

  readRows(rows: Rows, first: number, wheel: number): void {
    this.drive.readRows(rows, first, wheel);
  }

  afterSolve(dt: number): void {
    const { items, count } = this.driven;
    for (let i = 0; i < count; i++) {
      this.axles.survey(this.firstWheel(items[i]));
      this.drive.turnWheels(items[i], dt);
    }
  }

  removeBody(body: number): void {
    for (const vehicle of this.byChassis.find(body)) this.destroy(vehicle);
  }

  removeCollider(collider: number): void {
    for (const wheel of this.byGround.find(collider)) {
      const { slot } = this.registry.find(this.wheels.int(wheel, WheelRecord.vehicleId)) as Entity;
      this.liftWheel(wheel);
      wakeBody(this.simulation, this.table.int(slot, VehicleRecord.chassis));
    }
  }

  private isWorking(vehicle: number): boolean {
    const chassis = this.table.int(vehicle, VehicleRecord.chassis);
    const { simulation } = this;
    return this.isEnabled(vehicle) && simulation.isDynamic(chassis) && simulation.hasFlag(chassis, BodyFlag.Enabled);
  }

  private liftWheel(wheel: number): void {
    const { wheels, simulation } = this;
    wakeBody(simulation, simulation.bodyOf(wheels.int(wheel, WheelRecord.ground)));
    wheels.setInt(wheel, WheelRecord.ground, NONE);
    wheels.setInt(wheel, WheelRecord.groundId, 0);
    unloadWheel(wheels, wheel);
  }

  private findSleepers(vehicle: number): void {
    const { table, wheels, rays, simulation, toWake } = this;
    const chassis = table.int(vehicle, VehicleRecord.chassis);
    const isAwake = simulation.isAwake(chassis);
    const isUnderWay = isAwake && simulation.bodies.float(chassis, BodyRecord.sleepTime) === 0;
    if (table.double(vehicle, VehicleRecord.throttle) !== 0) toWake.push(chassis);
    if (!isAwake) rays.aim(chassis, table.int(vehicle, VehicleRecord.layerMask));
    for (let wheel = this.firstWheel(vehicle); wheel !== NONE; wheel = nextWheel(wheels, wheel)) {
      const ground = wheels.int(wheel, WheelRecord.ground);
      const isStirred = isAwake ? ground !== NONE && isMoving(simulation, ground) : rays.hasChanged(wheel);
      if (isStirred) toWake.push(chassis);
      const body = simulation.bodyOf(ground);
      // Both restart their wait together, so that they fall asleep together.
      if (simulation.isDynamic(body) && (isUnderWay || isStirred)) {
        toWake.push(body);
        toWake.push(chassis);
      } else if (isAwake && simulation.isDynamic(body) && simulation.isAwake(body)) this.shareWait(chassis, body);
    }
  }

  /** Gives two bodies the shorter of their waits for sleep. */
  private shareWait(a: number, b: number): void {
    const { bodies } = this.simulation;
    const wait = Math.min(bodies.float(a, BodyRecord.sleepTime), bodies.float(b, BodyRecord.sleepTime));
    bodies.setFloat(a, BodyRecord.sleepTime, wait);
    bodies.setFloat(b, BodyRecord.sleepTime, wait);
  }
}
