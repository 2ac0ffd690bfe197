import type { Quat } from '../math/quat';
import type { SymmetricMatrix } from '../math/symmetric-matrix';
import type { Vec3 } from '../math/vec3';
import { Occupancy } from './occupancy';
import { type Layout, NONE } from './record';
import { type Allocator, Region, type Role } from './region';

/**
 * Records of one layout, each in a numbered slot. Slot 0 is never handed out (see `NONE`), and a free slot is all
 * zeros. A table with one record only, such as a world's settings, keeps it in slot 0.
 *
 * The accessors take a slot and a field's offset, and are safe across growth. A hot loop may index the views itself.
 */
export class Table extends Region {
  readonly occupancy: Occupancy;
  /** Arrays of JavaScript objects, by slot, that are checkpointed with the records. */
  readonly companions: unknown[][] = [];
  /** Called before a record is freed. */
  onFree: ((slot: number) => void) | null = null;

  /** A table with a `leader` hands out no slots. Its records belong to the leader's, and have the same slots. */
  constructor(
    allocator: Allocator,
    readonly layout: Layout,
    role: Role,
    private readonly leader?: Table,
  ) {
    super(allocator, layout.declaration.name, layout.size, role);
    this.occupancy =
      leader?.occupancy ?? new Occupancy(allocator, `used ${this.name}`, role === 'state' ? 'index' : role);
    this.reset();
  }

  /** How many slots are handed out. */
  get liveCount(): number {
    return this.occupancy.size;
  }

  /** The next slot that is handed out, or `NONE`. A loop starts from `NONE`, and may free the slot that it is at. */
  after(slot: number): number {
    const next = this.occupancy.after(slot);
    return next < this.count ? next : NONE;
  }

  override get keptWords(): number {
    return (this.role === 'scratch' ? this.capacity : this.count) * this.stride;
  }

  override reset(): void {
    if (!this.leader) this.occupancy.reset();
    this.count = 0;
    this.extendTo(0);
  }

  /** An array in which to keep one object for each record: its handle, its shape, a callback. */
  addCompanion<T>(): (T | undefined)[] {
    const companion: (T | undefined)[] = [undefined];
    this.companions.push(companion);
    return companion;
  }

  /** Makes room for this many more records if the world can spare it, and returns whether it could. */
  hasRoom(count: number): boolean {
    return this.tryReserving(1 + this.liveCount + count);
  }

  /** As `hasRoom`, but it throws. */
  checkRoom(count: number): void {
    this.allocator.demand(this, 1 + this.liveCount + count);
  }

  /** Returns the slot of a zeroed record. */
  allocate(): number {
    const slot = this.occupancy.take();
    this.extendTo(slot);
    return slot;
  }

  /** Returns the slot of a copy of a record from `makeBlank`. */
  allocateFrom(blank: Int32Array): number {
    const slot = this.occupancy.take();
    if (slot >= this.count) this.resize(slot + 1);
    this.i32.set(blank, slot * this.stride);
    return slot;
  }

  /** Makes sure that the slots up to `slot` exist. New ones are zeroed. */
  extendTo(slot: number): void {
    const start = this.count;
    if (slot < start) return;
    this.resize(slot + 1);
    // For the usual single record, a loop is faster than a call to `fill`.
    for (let i = start; i <= slot; i++) this.zero(i);
  }

  free(slot: number): void {
    this.onFree?.(slot);
    this.erase(slot);
    this.occupancy.release(slot);
  }

  /** Zeroes a record, and lets its companions go. */
  erase(slot: number): void {
    this.zero(slot);
    for (const companion of this.companions) companion[slot] = undefined;
  }

  zero(slot: number): void {
    const { i32, stride } = this;
    for (let i = slot * stride, end = i + stride; i < end; i++) i32[i] = 0;
  }

  int(slot: number, field: number): number {
    return this.i32[slot * this.stride + field];
  }

  setInt(slot: number, field: number, value: number): void {
    this.i32[slot * this.stride + field] = value;
  }

  addInt(slot: number, field: number, change: number): void {
    this.i32[slot * this.stride + field] += change;
  }

  /** Whether any of `bits` is set. */
  hasBits(slot: number, field: number, bits: number): boolean {
    return (this.int(slot, field) & bits) !== 0;
  }

  setBits(slot: number, field: number, bits: number, isSet: boolean): void {
    const value = this.int(slot, field);
    this.setInt(slot, field, isSet ? value | bits : value & ~bits);
  }

  float(slot: number, field: number): number {
    return this.f32[slot * this.stride + field];
  }

  setFloat(slot: number, field: number, value: number): void {
    this.f32[slot * this.stride + field] = value;
  }

  double(slot: number, field: number): number {
    return this.f64[(slot * this.stride + field) >> 1];
  }

  setDouble(slot: number, field: number, value: number): void {
    this.f64[(slot * this.stride + field) >> 1] = value;
  }

  /** Reads three floats. */
  vector(slot: number, field: number, out: Vec3): Vec3 {
    const { f32 } = this;
    const at = slot * this.stride + field;
    return out.set(f32[at], f32[at + 1], f32[at + 2]);
  }

  setVector(slot: number, field: number, value: Vec3): void {
    const { f32 } = this;
    const at = slot * this.stride + field;
    f32[at] = value.x;
    f32[at + 1] = value.y;
    f32[at + 2] = value.z;
  }

  /** Reads three doubles. */
  position(slot: number, field: number, out: Vec3): Vec3 {
    return out.load(this.f64, (slot * this.stride + field) >> 1);
  }

  setPosition(slot: number, field: number, value: Vec3): void {
    value.store(this.f64, (slot * this.stride + field) >> 1);
  }

  /** Reads a unit quaternion of floats. One Newton step makes its length 1 to double precision. */
  rotation(slot: number, field: number, out: Quat): Quat {
    const { f32 } = this;
    const at = slot * this.stride + field;
    const x = f32[at];
    const y = f32[at + 1];
    const z = f32[at + 2];
    const w = f32[at + 3];
    const factor = 1.5 - 0.5 * (x * x + y * y + z * z + w * w);
    return out.set(x * factor, y * factor, z * factor, w * factor);
  }

  setRotation(slot: number, field: number, value: Quat): void {
    const { f32 } = this;
    const at = slot * this.stride + field;
    f32[at] = value.x;
    f32[at + 1] = value.y;
    f32[at + 2] = value.z;
    f32[at + 3] = value.w;
  }

  matrix(slot: number, field: number, out: SymmetricMatrix): SymmetricMatrix {
    const { f32 } = this;
    const at = slot * this.stride + field;
    return out.set(f32[at], f32[at + 1], f32[at + 2], f32[at + 3], f32[at + 4], f32[at + 5]);
  }

  setMatrix(slot: number, field: number, value: SymmetricMatrix): void {
    const { f32 } = this;
    const at = slot * this.stride + field;
    f32[at] = value.xx;
    f32[at + 1] = value.yy;
    f32[at + 2] = value.zz;
    f32[at + 3] = value.xy;
    f32[at + 4] = value.xz;
    f32[at + 5] = value.yz;
  }
}
