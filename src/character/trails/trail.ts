import { Vec3 } from '../../math/vec3';

/** The cosine above which a leg goes on the way that the last one went. Over 100 m it strays by under a millimetre. */
const STRAIGHT = 1 - 1e-11;

const last = new Vec3();
const shift = new Vec3();

/** The path that a character's feet took through the world: straight legs between corners, walked at a steady speed. */
export class Trail {
  /** The id of its mover. */
  owner = 0;
  /** How many corners it has, both ends included. */
  count = 0;
  readonly corners: Vec3[] = [];
  /** After `finish`: the share of the whole time, from 0 to 1, at which each corner was reached. */
  readonly times: number[] = [];

  get end(): Vec3 {
    return this.corners[this.count - 1];
  }

  start(owner: number, feet: Vec3): void {
    this.owner = owner;
    this.count = 0;
    this.push().copy(feet);
  }

  private push(): Vec3 {
    if (this.count === this.corners.length) this.corners.push(new Vec3());
    return this.corners[this.count++];
  }

  addLeg(leg: Vec3): void {
    if (leg.isZero()) return;
    const { end } = this;
    if (this.count > 1) last.sub(end, this.corners[this.count - 2]);
    const isStraightOn = this.count > 1 && last.dot(leg) > STRAIGHT * last.length() * leg.length();
    (isStraightOn ? end : this.push()).add(end, leg);
  }

  /** Times the corners, and has the trail end at `feet`. What the legs do not account for is spread evenly over the time. */
  finish(feet: Vec3): void {
    const { corners, times } = this;
    shift.sub(feet, this.end);
    if (this.count === 1) this.push().copy(corners[0]);
    times[0] = 0;
    for (let i = 1; i < this.count; i++) times[i] = times[i - 1] + corners[i].distance(corners[i - 1]);
    const length = times[this.count - 1];
    for (let i = 1; i < this.count; i++) {
      times[i] = length > 0 ? times[i] / length : 1;
      corners[i].addScaled(corners[i], shift, times[i]);
    }
  }

  /** Where the feet were at a time within the leg that ends at a corner. */
  getPoint(corner: number, time: number, out: Vec3): Vec3 {
    const { corners, times } = this;
    const span = times[corner] - times[corner - 1];
    return out.lerp(corners[corner - 1], corners[corner], span > 0 ? (time - times[corner - 1]) / span : 1);
  }
}
