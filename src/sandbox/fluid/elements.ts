import type { Pose } from '../../math/pose';
import { Vec3 } from '../../math/vec3';

/** The numbers of one element. */
export enum Element {
  /** J: its normal n, then r × n, where r leads to it from the centre of mass. A push along n has this force and torque. */
  Jacobian = 0,
  /** m² */
  Area = 6,
  /** m/s through the fluid: in all, and along its normal. */
  Speed = 7,
  NormalSpeed = 8,
  /** m³/s of fluid that it takes along with it. Only the element of `addAxial` has any, and that has no area. */
  Entrained = 9,
  /** For `Drag` to fill. */
  Viscous = 10,
  Size = 11,
}

/** Small pieces of one body's surface, with how each moves through a fluid. Vectors are in the world's axes. */
export class Elements {
  numbers = new Float64Array(64 * Element.Size);
  end = 0;

  // Set by the caller, for the collider in hand.
  /** Of the body's centre of mass, less the fluid's. */
  readonly velocity = new Vec3();
  readonly spin = new Vec3();
  /** How much faster the fluid rises for each metre along x and z, as on the side of a wave. */
  readonly shear = new Vec3();
  /** Every area is multiplied by this. */
  share = 0.5;

  /** Of the collider's centroid through the fluid. */
  readonly passing = new Vec3();

  /** The element for `add`, in the collider's space. */
  readonly point = new Vec3();
  readonly normal = new Vec3();
  area = 0.5;

  /** The square of the collider's speed along its length that makes no pressure, and that times the flux on each element. */
  private axialSquared = 0.5;
  private axialPower = 0.5;
  private readonly origin = new Vec3();
  private readonly axisX = new Vec3();
  private readonly axisY = new Vec3();
  private readonly axisZ = new Vec3();

  /** Starts on a collider whose `pose` is from the centre of mass. `centroid` is in its own space. */
  place(pose: Pose, centroid: Vec3): void {
    const { axisX, axisY, passing } = this;
    this.origin.copy(pose.position);
    axisX.rotate(pose.rotation, axisX.set(1, 0, 0));
    axisY.rotate(pose.rotation, axisY.set(0, 1, 0));
    this.axisZ.cross(axisX, axisY);
    passing.cross(this.spin, pose.toWorld(centroid, passing)).add(passing, this.velocity);
    this.axialSquared = this.axialPower = 0;
  }

  /** Call it before `add` for a slender collider. Only `share` of the flow along `axis`, in its own space, then presses on it. */
  setSlender(pose: Pose, axis: Vec3, share: number): void {
    const speed = this.normal.rotate(pose.rotation, axis).dot(this.passing);
    this.axialSquared = (1 - share * share) * speed * speed;
  }

  /** Call it afterwards. It adds an element that faces along the axis, and has the drag that the others have been spared. */
  addAxial(centroid: Vec3, axis: Vec3): void {
    const { axialPower, end } = this;
    if (axialPower === 0) return;
    this.point.copy(centroid);
    this.normal.copy(axis);
    this.area = 0;
    this.add();
    const { numbers, passing } = this;
    const speed = passing.x * numbers[end] + passing.y * numbers[end + 1] + passing.z * numbers[end + 2];
    numbers[end + Element.Entrained] = axialPower / (speed * speed);
  }

  /** It is spelt out in plain numbers, because V8 boxes those of any call that it declines to inline. */
  add(): void {
    if (this.end === this.numbers.length) this.grow();
    const { numbers, end, point, normal, origin, axisX, axisY, axisZ, velocity, spin, shear, passing } = this;
    const nx = axisX.x * normal.x + axisY.x * normal.y + axisZ.x * normal.z;
    const ny = axisX.y * normal.x + axisY.y * normal.y + axisZ.y * normal.z;
    const nz = axisX.z * normal.x + axisY.z * normal.y + axisZ.z * normal.z;
    const rx = origin.x + axisX.x * point.x + axisY.x * point.y + axisZ.x * point.z;
    const ry = origin.y + axisX.y * point.x + axisY.y * point.y + axisZ.y * point.z;
    const rz = origin.z + axisX.z * point.x + axisY.z * point.y + axisZ.z * point.z;
    const mx = ry * nz - rz * ny;
    const my = rz * nx - rx * nz;
    const mz = rx * ny - ry * nx;
    const vy = velocity.y - shear.x * rx - shear.z * rz;
    const normalSpeed = velocity.x * nx + vy * ny + velocity.z * nz + spin.x * mx + spin.y * my + spin.z * mz;
    // Along the surface, only the collider's passing counts. Its spin about its own centre brings it no more fluid.
    const facing = passing.x * nx + passing.y * ny + passing.z * nz;
    const sliding = Math.max(
      passing.x * passing.x + passing.y * passing.y + passing.z * passing.z - facing * facing,
      0,
    );
    const axial = Math.min(sliding, this.axialSquared);
    const area = this.area * this.share;
    this.axialPower += area * Math.abs(normalSpeed) * axial;
    numbers[end] = nx;
    numbers[end + 1] = ny;
    numbers[end + 2] = nz;
    numbers[end + 3] = mx;
    numbers[end + 4] = my;
    numbers[end + 5] = mz;
    numbers[end + Element.Area] = area;
    numbers[end + Element.Speed] = Math.sqrt(sliding - axial + normalSpeed * normalSpeed);
    numbers[end + Element.NormalSpeed] = normalSpeed;
    numbers[end + Element.Entrained] = 0;
    this.end += Element.Size;
  }

  /** Moves them all up, by no more than `most` metres, until their drag on level motion acts as high as the centre of mass. */
  raise(most: number): void {
    const { numbers, end, spin } = this;
    let area = 0;
    let moment = 0;
    for (let at = 0; at < end; at += Element.Size) {
      const nx = numbers[at];
      const nz = numbers[at + 2];
      area += numbers[at + Element.Area] * (nx * nx + nz * nz);
      moment += numbers[at + Element.Area] * (numbers[at + 3] * nz - numbers[at + 5] * nx);
    }
    if (!(moment < 0)) return;
    const height = Math.min(-moment / area, most);
    for (let at = 0; at < end; at += Element.Size) {
      numbers[at + 3] += height * numbers[at + 2];
      numbers[at + 5] -= height * numbers[at];
      numbers[at + Element.NormalSpeed] += height * (spin.x * numbers[at + 2] - spin.z * numbers[at]);
    }
  }

  private grow(): void {
    const larger = new Float64Array(2 * this.numbers.length);
    larger.set(this.numbers);
    this.numbers = larger;
  }
}
