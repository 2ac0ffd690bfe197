/**
 * Keeps enters and exits in pairs across steps that have no events. What listeners have heard then lags behind the world, so
 * the queue keeps the difference: for each pair, the one enter or exit that is left when the others have cancelled out. The
 * next step with events delivers it. Sleeping and waking are paired in the same way.
 *
 * A restore changes what touches, but not what was heard. If steps without events follow, that difference counts too.
 */

import { ContactFlag, ContactRecord } from '../../dynamics/contacts/contact-record';
import { EventKind, EventRecord } from '../../dynamics/event-queue';
import { OverlapFlag, OverlapRecord } from '../../dynamics/overlap-record';
import type { Simulation } from '../../dynamics/simulation';
import { NONE } from '../../memory/record';

type Handle = { id: number } | undefined;

/** `count` is 1 for a beginning, such as an enter, and -1 for the end of one. */
type Visit = (beginning: EventKind, count: number, first: object | undefined, second?: object) => void;

const BEGINNINGS: Partial<Record<EventKind, EventKind>> = {
  [EventKind.CollisionEnter]: EventKind.CollisionEnter,
  [EventKind.CollisionExit]: EventKind.CollisionEnter,
  [EventKind.TriggerEnter]: EventKind.TriggerEnter,
  [EventKind.TriggerExit]: EventKind.TriggerEnter,
  [EventKind.TriggerPassed]: EventKind.TriggerEnter,
  [EventKind.Sleep]: EventKind.Sleep,
  [EventKind.Wake]: EventKind.Sleep,
};

const ENDS: Partial<Record<EventKind, EventKind>> = {
  [EventKind.CollisionEnter]: EventKind.CollisionExit,
  [EventKind.TriggerEnter]: EventKind.TriggerExit,
  [EventKind.Sleep]: EventKind.Wake,
};

function visitQueue({ events }: Simulation, visit: Visit): void {
  for (let event = 1; event < events.table.count; event++) {
    const kind: EventKind = events.table.int(event, EventRecord.kind);
    const beginning = BEGINNINGS[kind];
    if (beginning) visit(beginning, beginning === kind ? 1 : -1, events.first[event], events.second[event]);
  }
}

/** Visits what listeners know of, if the queue holds all that they do not: what has begun, less the queue. */
function visitHeard(simulation: Simulation, wanted: number, visit: Visit): void {
  const { contacts, overlaps, overlapEdges, activeBodies, colliderHandles: handles } = simulation;
  const wants = (kind: EventKind) => (wanted & (1 << kind)) !== 0;
  for (let each = contacts.after(NONE); each !== NONE && wants(EventKind.CollisionEnter); each = contacts.after(each)) {
    if (!contacts.hasBits(each, ContactRecord.flags, ContactFlag.Touching)) continue;
    const a = contacts.int(each, ContactRecord.colliders);
    visit(EventKind.CollisionEnter, 1, handles[a], handles[contacts.int(each, ContactRecord.colliders + 1)]);
  }
  for (let each = overlaps.after(NONE); each !== NONE && wants(EventKind.TriggerEnter); each = overlaps.after(each)) {
    if (overlaps.hasBits(each, OverlapRecord.flags, OverlapFlag.Unreported)) continue;
    visit(EventKind.TriggerEnter, 1, handles[overlapEdges.nodeA(each)], handles[overlapEdges.nodeB(each)]);
  }
  for (let i = 0; i < activeBodies.count && wants(EventKind.Sleep); i++) {
    const body = activeBodies.i32[i];
    if (simulation.isDynamic(body) && !simulation.isAwake(body))
      visit(EventKind.Sleep, 1, simulation.bodyHandles[body]);
  }
  visitQueue(simulation, (kind, count, first, second) => wants(kind) && visit(kind, -count, first, second));
}

export class UnheardEvents {
  /** What had been heard before the first restore since the last step, as the arguments of one visit after another. */
  private readonly heard: unknown[] = [];
  private heardCount = 0;
  /** The kinds that were listened to then, or 0 if there has been no restore. */
  private wanted = 0;

  private readonly remember: Visit = (kind, count, first, second) => {
    const { heard } = this;
    heard[this.heardCount++] = kind;
    heard[this.heardCount++] = count;
    heard[this.heardCount++] = first;
    heard[this.heardCount++] = second;
  };

  constructor(private readonly simulation: Simulation) {}

  beforeRestore(): void {
    if (this.wanted !== 0) return;
    this.wanted = this.simulation.events.wanted;
    if (this.wanted !== 0) visitHeard(this.simulation, this.wanted, this.remember);
  }

  /** A replay with events goes on from what had been heard at the checkpoint. */
  forgetRestore(): void {
    if (this.wanted === 0) return;
    this.heard.fill(undefined, 0, this.heardCount);
    this.wanted = this.heardCount = 0;
  }

  /** After a step without events: leaves in the queue only what listeners are owed. */
  settle(): void {
    const { simulation, heard } = this;
    const { events } = simulation;
    if (events.table.count === 1 && this.wanted === 0) return;
    const debts = new Map<string, { kind: EventKind; count: number; first: Handle; second: Handle }[]>();
    const tally: Visit = (kind, count, a, b) => {
      const [first, second] = [a, b] as Handle[];
      const key = `${kind} ${[first?.id, second?.id].sort()}`;
      // A removed object's id may have been given to another.
      const namesakes = debts.get(key) ?? [];
      const debt = namesakes.find((each) => [each.first, each.second].every((one) => one === first || one === second));
      if (debt) debt.count += count;
      else debts.set(key, [...namesakes, { kind, count, first, second }]);
    };
    for (let i = 0; i < this.heardCount; i += 4) {
      tally(heard[i] as EventKind, -(heard[i + 1] as number), heard[i + 2] as object, heard[i + 3] as object);
    }
    visitHeard(simulation, this.wanted & events.wanted, tally);
    visitQueue(simulation, tally);
    this.forgetRestore();
    events.clear();
    for (const { kind, count, first, second } of [...debts.values()].flat()) {
      if (count !== 0) events.add(count > 0 ? kind : (ENDS[kind] as EventKind), first, second);
    }
  }
}
