/** Recognises binary data by its tag, which unlike `instanceof` also knows that of another realm: a frame, or a test runner's sandbox. */

/** Whether `value` is a typed array of one of these kinds. */
export function isTypedArray(value: unknown, kinds: readonly { name: string }[]): value is Float64Array {
  if (!ArrayBuffer.isView(value)) return false;
  for (let i = 0; i < kinds.length; i++) if ((value as Float64Array)[Symbol.toStringTag] === kinds[i].name) return true;
  return false;
}

export const FLOATS = [Float32Array, Float64Array];
export const DOUBLES = [Float64Array];

/** Whether `value` is an `ArrayBuffer` or a `SharedArrayBuffer`. */
export const isBuffer = (value: unknown): value is ArrayBufferLike =>
  /^\[object (Shared)?ArrayBuffer\]$/.test(Object.prototype.toString.call(value));
