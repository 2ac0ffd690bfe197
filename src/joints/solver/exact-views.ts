/** How the kernels of the exact solve see four joints. */

import { add, mul } from '../../kernel/arithmetic';
import { type Address, type Int, region, variables, type Wide } from '../../kernel/tracer';
import { bundled, element } from '../../kernel/views';
import { LANES } from '../../memory/record';
import { EXACT_LANE_WORDS, ExactAxisBundle, ExactJointBundle } from './joint-memory';
import { type Axis, type Bundle, forEachBundle } from './rows';

const keptAt = (at: Address, index: Int) =>
  bundled(ExactAxisBundle, element(at, index, LANES * ExactAxisBundle.size), LANES * ExactJointBundle.size);

export interface ExactAxis {
  axis: Axis;
  kept: ReturnType<typeof keptAt>;
  direction: Wide[];
}

function viewsOf(bundle: Bundle) {
  const at = element(region('exactJointBundle'), bundle.lane, EXACT_LANE_WORDS);
  const { joint, rowCount } = bundle;
  const forEachAxis = (trace: (views: ExactAxis) => void) =>
    bundle.forEachAxis((axis, index) =>
      trace({ axis, kept: keptAt(at, index), direction: axis.direction.slice(0, rowCount) }),
    );

  /** The impulses that the rows have in all. */
  function sumImpulses(): Wide[] {
    const sum = variables({ impulses: joint.lockImpulses.slice(0, rowCount) });
    forEachAxis(({ axis, direction }) => {
      sum.impulses = add(sum.impulses, mul(direction, add(...axis.impulses)));
    });
    return sum.impulses;
  }
  const exact = bundled(ExactJointBundle, at);
  return { bundle, joint, exact, rowCount, arms: [joint.armA, joint.armB], forEachAxis, sumImpulses };
}

export type ExactViews = ReturnType<typeof viewsOf>;

export const forEachExact = (first: Int, end: Int, trace: (views: ExactViews) => void) =>
  forEachBundle(end, (bundle) => trace(viewsOf(bundle)), undefined, undefined, first);
