/**
 * Why a call was refused.
 *
 * - `invalid-argument`: a value has the wrong type or is out of range.
 * - `unknown-option`: an options object has a key that means nothing there.
 * - `removed`: the object was removed, or its world disposed of.
 * - `wrong-world`: the object belongs to another world.
 * - `locked`: the world cannot be edited or stepped from inside this callback.
 * - `unsupported`: the call does not apply to this kind of object, or cannot run on this host.
 * - `limit`: a stated size limit would be passed.
 */
export type PhysicsErrorCode =
  'invalid-argument' | 'unknown-option' | 'removed' | 'wrong-world' | 'locked' | 'unsupported' | 'limit';

/** Thrown for bad input, before anything has changed. The message names the argument, its value and the remedy. */
export class PhysicsError extends Error {
  override readonly name = 'PhysicsError';
  /** The kind of mistake, for programs to test. */
  readonly code: PhysicsErrorCode;

  constructor(code: PhysicsErrorCode, message: string) {
    super(message);
    this.code = code;
  }
}

/** How many items of a list or an object an error message shows. */
const ITEMS_SHOWN = 6;

/** A short rendering of any value, for an error message. */
export function describe(value: unknown, depth = 0): string {
  if (typeof value === 'string') return `'${value}'`;
  if (typeof value === 'bigint') return `${value}n`;
  if (typeof value === 'function') return 'a function';
  if (typeof value !== 'object' || value === null) return String(value);
  const list = (items: string[], total: number) => [...items, ...(total > ITEMS_SHOWN ? ['…'] : [])].join(', ');
  if (Array.isArray(value) || (ArrayBuffer.isView(value) && 'length' in value)) {
    if (depth > 1) return '[…]';
    const array = value as unknown[];
    const items = Array.from(array.slice(0, ITEMS_SHOWN), (item) => describe(item, depth + 1));
    return `[${list(items, array.length)}]`;
  }
  // A world, or an object of one.
  if ('noun' in value && Symbol.toStringTag in value) return `a ${value.noun}`;
  if (depth > 1) return '{…}';
  const entries = Object.entries(value);
  const items = entries.slice(0, ITEMS_SHOWN).map(([key, item]) => `${key}: ${describe(item, depth + 1)}`);
  return items.length > 0 ? `{ ${list(items, entries.length)} }` : '{}';
}

/** The key under which an object holds the `PhysicsError` class of the copy of this package that made it. */
const MAKER = Symbol.for('ballast-physics');

/** Marks a class whose objects users pass back in, so that another copy of the package can say why it refuses them. */
export function markAsOwn({ prototype }: { prototype: object }): void {
  Object.defineProperty(prototype, MAKER, { value: PhysicsError });
}

/** Throws "`name` must be `expected`, but it is `value`", followed by the remedy if there is one. */
export function refuse(name: string, value: unknown, expected: string, remedy = ''): never {
  const isForeign = (Object(value)[MAKER] ?? PhysicsError) !== PhysicsError;
  const fault = isForeign
    ? 'from another copy of ballast-physics. Install one version, and load it only by import or only by require.'
    : `${describe(value)}. ${remedy}`;
  const message = `${name} must be ${expected}, but it is ${fault}`;
  throw new PhysicsError('invalid-argument', message.trimEnd());
}
