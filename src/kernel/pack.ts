/**
 * Cuts a module into the lists that `unpack.ts` describes. Runs at build time only.
 *
 * It spots operands by the bytes before them, without parsing. A wrong guess costs a little size and nothing else.
 */

import binaryen from 'binaryen';
import { type Access, LOCALS, placeInQueue } from './local-queue';
import type { LocalInfo } from './local-types';
import { PAGE_BYTES, type PackedModule } from './unpack';

const LOCAL_GET = 0x20;
const LOCAL_TEE = 0x22;
/** A phrase that ends by naming an integer local has this added to its last byte. Those have lists of their own. */
const INTEGER_MARK = 3;
const SIMD_PREFIX = 0xfd;
/** The opcodes, after the prefix, of a constant and of a shuffle. Each has 16 bytes more, and is a phrase by itself. */
const LONG_OPCODES = [0x0c, 0x0d];
const LONG_BYTES = 18;
/** A phrase that no operand follows ends with this byte, which is not part of the module. */
const NO_OPERAND = 0;
const INTEGER_ACCESSES = [0x28, 0x36];
/** The byte before the offset of a load or a store: 4-byte alignment. */
const ALIGNMENT = 2;

/** Words. An offset that is this far on from the last is stored as its place here. */
const OFFSET_STEPS = [0, 2, 4];

/** A number is any leading digits, then one final digit. The two kinds share the printable characters from "#" on, but for "\". */
const FIRST_DIGIT = 35;
const BACKSLASH = 92;
const FINAL_DIGITS = 84;
const LEADING_DIGITS = 7;

/** The joiner moves this many bytes at a time, and so may write that many more than it must. */
const CHUNK = 16;

/** The joiner's page holds two queues of locals, then a word for each phrase. A queue starts with a chunk for such spills. */
const LIVE_COUNT = CHUNK;
const QUEUE = LIVE_COUNT + 4;
const QUEUE_BYTES = QUEUE + LOCALS;
const PHRASE_TABLE = 2 * QUEUE_BYTES;
const MAX_PHRASES = (PAGE_BYTES - PHRASE_TABLE) / 4 - 1;

const advance = (cursor: string, step = 1) =>
  `(local.set ${cursor} (i32.add (local.get ${cursor}) (i32.const ${step})))`;

const nextByte = (cursor: string) => `(i32.load8_u (local.get ${cursor})) ${advance(cursor)}`;

const put = (value: string, cursor = '$out') => `(i32.store8 (local.get ${cursor}) ${value}) ${advance(cursor)}`;

/** Leaves the next number of a list in $n. */
const readNumber = (list: string) => `
  (local.set $n (i32.const 0))
  (loop $digits
    ${nextByte(list)} (local.tee $byte) (i32.gt_u (local.get $byte) (i32.const ${BACKSLASH})) (i32.sub)
    (i32.const ${FIRST_DIGIT + FINAL_DIGITS}) (local.set $byte (i32.sub))
    (if (i32.ge_s (local.get $byte) (i32.const 0)) (then
      (local.set $n (i32.add (i32.mul (local.get $n) (i32.const ${LEADING_DIGITS})) (i32.add (local.get $byte) (i32.const 1))))
      (br $digits))))
  (local.set $n (i32.add (i32.mul (i32.add (local.get $n) (i32.const 1)) (i32.const ${FINAL_DIGITS})) (local.get $byte)))`;

const liveCount = `(i32.load offset=${LIVE_COUNT} (local.get $queue))`;
const inQueue = (place: string) => `(i32.add (local.get $queue) (local.get ${place}))`;

/** Frees all the locals, and lines them up from the one whose index is the low byte of $n. Leaves 0 in $n. */
const restartQueue = `
  (local.set $byte (local.get $n))
  (i32.store offset=${LIVE_COUNT} (local.get $queue) (local.tee $n (i32.const 0)))
  (loop $locals
    (i32.store8 offset=${QUEUE} ${inQueue('$n')} (i32.add (local.get $byte) (local.get $n)))
    (br_if $locals (local.tee $n (i32.and (i32.add (local.get $n) (i32.const 1)) (i32.const ${LOCALS - 1})))))`;

/** Moves the part of the queue between two places by one. */
const slide = (to: number, from: number, first: string, last: string) => `
  (memory.copy ${[to, from].map((step) => `(i32.add ${inQueue(first)} (i32.const ${QUEUE + step}))`).join(' ')}
    (i32.sub (local.get ${last}) (local.get ${first})))`;

const readPlace = (get: number, reads: string, writes: string) => `
  (if (i32.eq (local.get $byte) (i32.const ${get}))
    (then ${readNumber(reads)})
    (else ${readNumber(writes)}
      (if (i32.ge_u (local.get $n) (i32.const ${LOCALS})) (then ${restartQueue}))
      (local.set $n (i32.shl (i32.and (i32.add (local.get $n) ${liveCount}) (i32.const ${LOCALS - 1})) (i32.const 1)))))`;

const phraseStart = '(i32.add (local.get $end) (i32.shl (local.get $n) (i32.const 2)))';

/** Phrases start at address 0. Each of their bytes is two letters from "a" to "p", and a space ends each phrase. */
const JOINER = `(module (import "world" "memory" (memory 1))
  (func (export "join")
    (param $order i32) (param $reads i32) (param $writes i32) (param $integerReads i32) (param $integerWrites i32)
    (param $offsets i32) (param $out i32) (param $end i32)
    (local $at i32) (local $to i32) (local $stop i32) (local $n i32) (local $byte i32) (local $queue i32) (local $offset i32)

    (local.set $queue (local.get $end))
    ${restartQueue}
    (local.set $queue (i32.add (local.get $end) (i32.const ${QUEUE_BYTES})))
    ${restartQueue}
    (loop $phrases ;; Turns the letters into bytes where they lie, and notes where each phrase ends.
      (loop $letters
        ${nextByte('$at')} (i32.const 97) (i32.sub) (i32.const 4) (i32.shl)
        ${nextByte('$at')} (i32.const 97) (i32.sub) (local.set $byte (i32.or))
        ${put('(local.get $byte)', '$to')}
        (br_if $letters (i32.ne (i32.load8_u (local.get $at)) (i32.const 32))))
      ${advance('$at')} ${advance('$n')}
      (i32.store offset=${PHRASE_TABLE} ${phraseStart} (local.get $to))
      (br_if $phrases (i32.lt_u (local.get $at) (local.get $order))))

    (loop $pieces
      ${readNumber('$order')}
      (local.set $at (i32.load offset=${PHRASE_TABLE} ${phraseStart}))
      (local.set $stop (i32.load offset=${PHRASE_TABLE + 4} ${phraseStart}))
      (loop $phrase
        (v128.store (local.get $out) (v128.load (local.get $at)))
        ${advance('$at', CHUNK)} ${advance('$out', CHUNK)}
        (br_if $phrase (i32.lt_u (local.get $at) (local.get $stop))))
      (local.set $out (i32.sub (local.get $out) (i32.sub (local.get $at) (local.get $stop))))
      (local.set $byte (i32.load8_u (i32.sub (local.get $stop) (i32.const 1))))
      (if (i32.eq (local.get $byte) (i32.const ${NO_OPERAND})) (then
        ${advance('$out', -1)}
        (br_if $pieces (i32.lt_u (local.get $out) (local.get $end)))
        (return)))

      (if (i32.eq (local.get $byte) (i32.const ${ALIGNMENT}))
        (then ;; An offset, stored in words and written in LEB128: seven bits a byte, and the eighth if more follow.
          ${readNumber('$offsets')}
          (local.set $offset (select
            (i32.add (local.get $offset) (i32.shl (local.get $n) (i32.const 1)))
            (i32.sub (local.get $n) (i32.const ${OFFSET_STEPS.length}))
            (i32.lt_u (local.get $n) (i32.const ${OFFSET_STEPS.length}))))
          (local.set $n (i32.shl (local.get $offset) (i32.const 2)))
          (if (i32.gt_u (local.get $n) (i32.const 0x7f)) (then
            ${put('(i32.or (local.get $n) (i32.const 0x80))')}
            (local.set $n (i32.shr_u (local.get $n) (i32.const 7)))))
          ${put('(local.get $n)')})
        (else ;; A local, stored by its place in a queue. See local-queue.ts.
          (if (i32.le_u (local.get $byte) (i32.const ${LOCAL_TEE}))
            (then
              (local.set $queue (local.get $end))
              ${readPlace(LOCAL_GET, '$reads', '$writes')})
            (else
              (local.set $queue (i32.add (local.get $end) (i32.const ${QUEUE_BYTES})))
              (i32.store8 (i32.sub (local.get $out) (i32.const 1)) (i32.sub (local.get $byte) (i32.const ${INTEGER_MARK})))
              ${readPlace(LOCAL_GET + INTEGER_MARK, '$integerReads', '$integerWrites')}))
          ;; Now $n is twice its place, and 1 more if its value is not read again.
          (local.set $at (i32.shr_u (local.get $n) (i32.const 1)))
          (local.set $byte (i32.load8_u offset=${QUEUE} ${inQueue('$at')}))
          (local.set $stop (i32.sub ${liveCount} (i32.lt_u (local.get $at) ${liveCount})))
          (local.set $n (i32.and (local.get $n) (i32.const 1)))
          (local.set $to (i32.mul (local.get $stop) (local.get $n)))
          (i32.store offset=${LIVE_COUNT} (local.get $queue) (i32.add (local.get $stop) (i32.eqz (local.get $n))))
          (if (i32.gt_u (local.get $at) (local.get $to))
            (then ${slide(1, 0, '$to', '$at')})
            (else ${slide(0, 1, '$at', '$to')}))
          (i32.store8 offset=${QUEUE} ${inQueue('$to')} (local.get $byte))
          ${put('(local.get $byte)')}))
      (br_if $pieces (i32.lt_u (local.get $out) (local.get $end))))))`;

function assemble(text: string): number[] {
  const module = binaryen.parseText(text);
  const bytes = [...module.emitBinary()];
  module.dispose();
  return bytes;
}

const lettersOf = (byte: number) => String.fromCharCode(97 + (byte >> 4), 97 + (byte & 15));

function textOf(numbers: number[]): string {
  const digit = (value: number) => String.fromCharCode(FIRST_DIGIT + value + +(FIRST_DIGIT + value >= BACKSLASH));
  const leading = (value: number): string =>
    value === 0
      ? ''
      : leading(Math.floor((value - 1) / LEADING_DIGITS)) + digit(FINAL_DIGITS + ((value - 1) % LEADING_DIGITS));
  return numbers.map((value) => leading(Math.floor(value / FINAL_DIGITS)) + digit(value % FINAL_DIGITS)).join('');
}

/** The offset that starts at `at`, if it is whole words and takes two bytes at most. */
function offsetAt(bytes: Uint8Array, at: number): number | undefined {
  if (bytes[at] % 4 !== 0) return undefined;
  if (bytes[at] <= 0x7f) return bytes[at];
  return bytes[at + 1] > 0 && bytes[at + 1] <= 0x7f ? (bytes[at] & 0x7f) | (bytes[at + 1] << 7) : undefined;
}

/** `describe` tells of the local whose index starts at a byte. Any answer gives the same bytes back. */
export function pack(bytes: Uint8Array, describe: (at: number) => LocalInfo): PackedModule {
  const pieces: string[] = [];
  const offsets: number[] = [];
  const accesses: Access[][] = [[], []];
  let piece = '';
  let lastOffset = 0;
  for (let at = 0; at < bytes.length; ) {
    if (bytes[at] === SIMD_PREFIX && LONG_OPCODES.includes(bytes[at + 1])) {
      if (piece) pieces.push(piece + lettersOf(NO_OPERAND));
      pieces.push([...bytes.subarray(at, at + LONG_BYTES), NO_OPERAND].map(lettersOf).join(''));
      piece = '';
      at += LONG_BYTES;
      continue;
    }
    const isAccess =
      bytes[at] === ALIGNMENT && (bytes[at - 2] === SIMD_PREFIX || INTEGER_ACCESSES.includes(bytes[at - 1]));
    const last = bytes[at++];
    const isLocal = at < bytes.length && last >= LOCAL_GET && last <= LOCAL_TEE;
    const kind = +(isLocal && describe(at).isInteger);
    piece += lettersOf(last + INTEGER_MARK * kind);
    const offset = isAccess ? offsetAt(bytes, at) : undefined;
    if (offset !== undefined) {
      const step = OFFSET_STEPS.indexOf(offset / 4 - lastOffset);
      offsets.push(step >= 0 ? step : offset / 4 + OFFSET_STEPS.length);
      lastOffset = offset / 4;
      at += offset > 0x7f ? 2 : 1;
    } else if (isLocal)
      accesses[kind].push({ owner: describe(at).owner, local: bytes[at++], isRead: last === LOCAL_GET });
    else continue;
    pieces.push(piece);
    piece = '';
  }
  if (piece) pieces.push(piece + lettersOf(NO_OPERAND));

  const counts = new Map<string, number>();
  for (const each of pieces) counts.set(each, (counts.get(each) ?? 0) + 1);
  const ranked = [...counts].sort(([a, m], [b, n]) => n - m || (a < b ? -1 : 1)).map(([phrase]) => phrase);
  // Among those whose places take equally many digits, like phrases are put together.
  const [short, middling] = [FINAL_DIGITS, FINAL_DIGITS * (1 + LEADING_DIGITS)];
  const phrases = [
    ...ranked.slice(0, short),
    ...ranked.slice(short, middling).sort(),
    ...ranked.slice(middling).sort(),
  ];
  const places = new Map(phrases.map((phrase, place) => [phrase, place]));
  if (phrases.length > MAX_PHRASES) throw new Error('The module has too many distinct phrases to pack');
  const order = pieces.map((each) => places.get(each) as number);
  return {
    byteLength: bytes.length,
    lists: [`${phrases.join(' ')} `, ...[order, ...accesses.flatMap(placeInQueue), offsets].map(textOf)],
    joiner: assemble(JOINER),
  };
}
