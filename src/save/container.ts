/** The outside of a save: a header that guards it, and named sections. docs/save-format.md is the specification. */

import { isBuffer } from '../input/arrays';
import { PhysicsError, refuse } from '../input/error';

const FORMAT_VERSION = 2;

const MAGIC = 'BALLAST\0';

/** Byte offsets in the header. The checksum covers all that follows it. */
enum Header {
  Version = 8,
  Length = 12,
  Checksum = 16,
  End = 20,
}

/** A section starts with a name of four letters and its length in bytes. */
const NAME_BYTES = 4;
const SECTION_HEAD_BYTES = 8;

/** Characters. A call takes only so many arguments. */
const DECODED_AT_ONCE = 4096;

export enum Section {
  Description = 'WRLD',
  Arrays = 'ARRS',
  Caches = 'CACH',
}

export const DAMAGED = 'The saved world is damaged:';

/** By name. */
export type Sections = Map<string, Uint8Array>;

export function refuseSave(fault: string): never {
  throw new PhysicsError('invalid-argument', `${DAMAGED} ${fault}`);
}

export function encodeAscii(text: string): Uint8Array {
  const bytes = new Uint8Array(text.length);
  for (let i = 0; i < text.length; i++) bytes[i] = text.charCodeAt(i);
  return bytes;
}

export function decodeAscii(bytes: Uint8Array): string {
  let text = '';
  for (let at = 0; at < bytes.length; at += DECODED_AT_ONCE) {
    text += String.fromCharCode.apply(null, bytes.subarray(at, at + DECODED_AT_ONCE) as unknown as number[]);
  }
  return text;
}

let remainders: Int32Array | undefined;

/** CRC-32, as zip and PNG have it. */
export function checksum(bytes: Uint8Array): number {
  remainders ??= new Int32Array(256).map((_, byte) => {
    let remainder = byte;
    for (let bit = 0; bit < 8; bit++) remainder = (remainder >>> 1) ^ (remainder & 1 ? 0xedb88320 : 0);
    return remainder;
  });
  const table = remainders;
  let sum = -1;
  for (let i = 0; i < bytes.length; i++) sum = table[(sum ^ bytes[i]) & 0xff] ^ (sum >>> 8);
  return ~sum >>> 0;
}

export function packSections(sections: Sections): Uint8Array {
  let length: number = Header.End;
  for (const content of sections.values()) length += SECTION_HEAD_BYTES + content.length;
  const bytes = new Uint8Array(length);
  const view = new DataView(bytes.buffer);
  let at: number = Header.End;
  for (const [name, content] of sections) {
    bytes.set(encodeAscii(name), at);
    view.setUint32(at + NAME_BYTES, content.length, true);
    bytes.set(content, at + SECTION_HEAD_BYTES);
    at += SECTION_HEAD_BYTES + content.length;
  }
  bytes.set(encodeAscii(MAGIC));
  view.setUint32(Header.Version, FORMAT_VERSION, true);
  view.setUint32(Header.Length, length, true);
  view.setUint32(Header.Checksum, checksum(bytes.subarray(Header.End)), true);
  return bytes;
}

function checkHeader(bytes: Uint8Array, view: DataView): void {
  if (!MAGIC.startsWith(decodeAscii(bytes.subarray(0, MAGIC.length)))) {
    throw new PhysicsError('invalid-argument', 'bytes is not a saved world. Pass what saveWorld returned, as binary.');
  }
  if (bytes.length < Header.End) refuseSave(`it is truncated, to ${bytes.length} bytes.`);
  const version = view.getUint32(Header.Version, true);
  if (version > FORMAT_VERSION) {
    const message = `The saved world has format version ${version}, which is newer than this release's ${FORMAT_VERSION}.`;
    throw new PhysicsError('unsupported', `${message} Update ballast-physics.`);
  }
  if (version === 0) refuseSave('its format version is 0.');
  const length = view.getUint32(Header.Length, true);
  if (bytes.length < length) refuseSave(`it is truncated, to ${bytes.length} of its ${length} bytes.`);
  if (bytes.length > length) refuseSave(`it has ${bytes.length} bytes, and should have ${length}.`);
  if (view.getUint32(Header.Checksum, true) !== checksum(bytes.subarray(Header.End))) {
    refuseSave('its checksum shows that it is corrupted.');
  }
}

function readBytes(value: unknown): Uint8Array {
  if (ArrayBuffer.isView(value)) return new Uint8Array(value.buffer, value.byteOffset, value.byteLength);
  if (isBuffer(value)) return new Uint8Array(value);
  return refuse('bytes', value, 'the Uint8Array that saveWorld returned, or its ArrayBuffer');
}

/** The sections are views of `value`. */
export function unpackSections(value: unknown): Sections {
  const bytes = readBytes(value);
  const view = new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
  checkHeader(bytes, view);
  const sections: Sections = new Map();
  for (let at: number = Header.End; at < bytes.length; ) {
    const start = at + SECTION_HEAD_BYTES;
    const end = start <= bytes.length ? start + view.getUint32(at + NAME_BYTES, true) : Infinity;
    const name = decodeAscii(bytes.subarray(at, at + NAME_BYTES));
    if (end > bytes.length || sections.has(name)) refuseSave(`the section at byte ${at} is too long, or comes twice.`);
    sections.set(name, bytes.subarray(start, end));
    at = end;
  }
  return sections;
}
