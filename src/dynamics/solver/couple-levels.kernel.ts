/**
 * Lets a constraint that is solved at the world's rate push a body that takes finer substeps.
 *
 * Such a constraint gives one impulse for a whole coarse substep. To the fine body that must be a steady force, or it
 * would be kicked and caught by turns. So its velocity is noted before each coarse pass, and whatever the pass changed is
 * shared out among the gains that its own substeps add.
 */

import { add, mul, sub } from '../../kernel/arithmetic';
import { Integer } from '../../kernel/integers';
import { kernel, when } from '../../kernel/tracer';
import { bodyKernel, forEachBody } from './body-views';
import { CoarsePass } from './solver-memory';

export const noteVelocities = bodyKernel('noteVelocities', ({ motion, coupling }) => {
  coupling.linear = motion.linear;
  coupling.angular = motion.angular;
});

export const spreadImpulses = kernel('spreadImpulses', (end, pass) =>
  forEachBody(end, ({ motion, bundle, coupling, step }) => {
    const linear = sub(motion.linear, coupling.linear);
    const angular = sub(motion.angular, coupling.angular);
    // A warm start is the whole of the impulse, and takes the place of what was there.
    when(Integer.equal(pass, CoarsePass.WarmStart), () => {
      bundle.linearGain = coupling.ownLinearGain;
      bundle.angularGain = coupling.ownAngularGain;
    });
    bundle.linearGain = add(bundle.linearGain, mul(linear, step.substepShare));
    bundle.angularGain = add(bundle.angularGain, mul(angular, step.substepShare));
    // The relax pass comes after the fine substeps, so its change is kept too. It is not theirs to repeat.
    when(Integer.equal(pass, CoarsePass.Relax), () => {
      bundle.freeLinear = add(bundle.freeLinear, linear);
      bundle.freeAngular = add(bundle.freeAngular, angular);
      coupling.linear = motion.linear;
      coupling.angular = motion.angular;
    });
    motion.linear = coupling.linear;
    motion.angular = coupling.angular;
  }),
);

export const noteGains = bodyKernel('noteGains', ({ bundle, coupling }) => {
  coupling.ownLinearGain = bundle.linearGain;
  coupling.ownAngularGain = bundle.angularGain;
});
