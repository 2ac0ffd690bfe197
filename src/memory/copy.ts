import type { Region } from './region';

/** A region's items as they once were. Their count must stay the same until they are put back. */
export class Copy {
  private words = new Int32Array(0);

  constructor(private readonly region: Region) {}

  take(): void {
    const head = this.region.getHead();
    if (head.length > this.words.length) this.words = new Int32Array(2 * head.length);
    this.words.set(head);
  }

  putBack(): void {
    const { i32, count, stride } = this.region;
    i32.set(this.words.subarray(0, count * stride));
  }
}
