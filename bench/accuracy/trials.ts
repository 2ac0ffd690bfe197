import { basicTrials } from './basics';
import { fastTrials } from './fast';
import { impactTrials } from './impacts';
import { jointTrials } from './joints';
import { loadTrials } from './loads';
import { overlapTrials } from './overlaps';
import { sleepTrials } from './sleep';
import { spinTrials } from './spin';

/** The accuracy tests by group, in the order of the table. */
export const groups = {
  basics: basicTrials,
  loads: loadTrials,
  impacts: impactTrials,
  fast: fastTrials,
  spinning: spinTrials,
  joints: jointTrials,
  sleep: sleepTrials,
  overlaps: overlapTrials,
};

export const trials = Object.fromEntries(Object.values(groups).flatMap((group) => Object.entries(group)));
