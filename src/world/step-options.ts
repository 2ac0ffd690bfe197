import { refuse } from '../input/error';
import { readOptions } from '../input/options';
import { readBoolean } from '../input/scalars';
import type { Body } from './bodies/body';
import { readBodyOrMover } from './bodies/read-body';
import type { CharacterMover } from './character-mover';
import type { WorldContext } from './context';

/** What `world.step` takes, for replays. */
export interface StepOptions {
  /**
   * The bodies and characters to step, with their motors, vehicles and grabs. All others stand still, keep their state and
   * are solid. Such a step leaves `time`, `stepCount` and `alpha` as they are. Default: everything.
   */
  only?: readonly (Body | CharacterMover)[];
  /**
   * With `false`, no listener is called but a motor's 'beforeMove' and those of `modifyContacts`. The enters and exits
   * that do not cancel out come with the next step that has events. Default true.
   */
  events?: boolean;
}

/** A motor and a vehicle stand for their bodies too. */
function readChosen(context: WorldContext, value: unknown, name: string): Body {
  const { chassis, mover, noun } = (value ?? {}) as { chassis?: unknown; mover?: unknown; noun?: string };
  const owner = noun === 'vehicle' ? chassis : noun === 'motor' ? mover : value;
  return readBodyOrMover(context, owner, name, 'a body or a character');
}

export const readStepOptions = (context: WorldContext, options: unknown) =>
  readOptions(options, 'step', {
    only: (value, name) =>
      Array.isArray(value)
        ? Array.from(value, (each, i) => readChosen(context, each, `${name}[${i}]`))
        : refuse(name, value, 'an array of bodies and characters'),
    events: readBoolean,
  });
