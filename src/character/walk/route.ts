import { Vec3 } from '../../math/vec3';

/** Where the feet have been in a move: at its start, at each wall that turned them, and at the end of each stride. */
export class Route {
  readonly points: Vec3[] = [];
  /** To take back part of a move, put this back to what it was. */
  count = 0;
  isKept = false;

  add(feet: Vec3): void {
    if (!this.isKept) return;
    if (this.count === this.points.length) this.points.push(new Vec3());
    this.points[this.count++].copy(feet);
  }
}
