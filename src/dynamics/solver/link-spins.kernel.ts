/**
 * The solver holds a slender link's spin in its start frame, for its contacts' sake (see start-frame.ts).
 * Joints follow the body's true axes, so the spin is taken out of that frame for each of their passes, and then put back.
 */

import { select } from '../../kernel/arithmetic';
import { integer } from '../../kernel/integers';
import { kernel, variables, whenAny } from '../../kernel/tracer';
import { bodyKernel, forEachBody } from './body-views';
import { isSlenderLink, StartFrame, startSpin, trueSpin } from './start-frame';

/** Returns 1 if there is any. */
export const findSlenderLinks = kernel('findSlenderLinks', (end) => {
  const found = variables({ any: integer(0) });
  forEachBody(end, ({ bundle }) =>
    whenAny(isSlenderLink(bundle), () => {
      found.any = integer(1);
    }),
  );
  return found.any;
});

const conversion = (name: string, convert: typeof trueSpin) =>
  bodyKernel(name, ({ motion, response, bundle }) => {
    const isLink = isSlenderLink(bundle);
    whenAny(isLink, () => {
      const { angular } = motion;
      motion.angular = select(isLink, convert(new StartFrame(bundle), angular, response.rotation), angular);
    });
  });

export const leaveStartFrames = conversion('leaveStartFrames', trueSpin);
export const enterStartFrames = conversion('enterStartFrames', startSpin);
