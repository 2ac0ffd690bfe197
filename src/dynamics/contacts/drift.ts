import { conjugate, difference, multiplyQuats, narrow, sub, swing } from '../../kernel/arithmetic';
import type { Slots } from '../../kernel/tracer';
import { gathered } from '../../kernel/views';
import { BodyRecord } from '../bodies/body-record';
import { ContactRecord } from './contact-record';

/** Traces how the bodies of four contacts have moved since the narrowphase last saw them. All in world axes. */
export function measureDrift(contacts: Slots) {
  const contact = gathered(ContactRecord, contacts);
  const [a, b] = contact.nodes.map((slots) => gathered(BodyRecord, slots));
  const turnA = multiplyQuats(a.rotation, conjugate(contact.rotationA));
  const turnB = multiplyQuats(b.rotation, conjugate(contact.rotationB));
  const offset = sub(b.center, a.center);
  const before = contact.offset;
  /** How far B would have moved against A's centre, had it only been carried round by A's turn. */
  const lean = swing(turnA, narrow(before));
  /** How far B's centre has moved, as seen from A. Only small numbers are rounded, however far off A's centre is. */
  const shift = sub(difference(offset, before), lean);
  return { contact, a, b, turnA, turnB, offset: narrow(offset), lean, shift };
}
