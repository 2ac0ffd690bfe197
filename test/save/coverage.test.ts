/** These fail when the simulation gains state that the save, or its specification, does not cover. */

import { readFileSync } from 'node:fs';
import { saveWorld } from 'ballast-physics';
import { expect, test } from 'vitest';
import { Table } from '../../src/memory/table';
import { listTables } from '../../src/save/caches/tables';
import { createBusyWorld, readDescription } from './support';

/**
 * The fields that only the caches hold exactly, so that a later release does without them. A new field is cached by
 * itself. If losing it does no lasting harm, list it here. If it is something that the user set, give it a property in
 * src/save/parts, name it as described in src/save/caches/tables.ts, and add it to docs/save-format.md.
 */
const CACHED = {
  world: 'hasLevels hasRelief hasStrayColors looksOwed restSpans',
  body: 'anchorCount angularFreedom center colors coreReach drive flags flywheelShare formerForce hasStayed inverseInertia inverseMass isDynamic jitterSpeed jointCount localCenter momentRoots partnerCount pastVelocities principalAxes reach recentMove relief rowForce sleepTime stiffness substeps travel watchedExtent watchedMove watchedPath watchedTime',
  history: 'center rotation',
  pending: 'targetPosition targetRotation',
  collider:
    'boxCenter boxHalfExtents boxRotation coreReach flags innerRadius reuseDistances rollingRadius rounding slack',
  proxy: 'high low moved trims',
  overlap: 'flags',
  constraint: 'burden color drive force formerGap gap looseness need solving straightening torque turnRate wrenches',
  joint: 'countsTurns isBusy lockForces nearTwist targetRotation',
  jointAxis: 'forces limitMotion mass target',
  gear: 'coordinates force isMeshed phase',
  pulley: 'allowedSpeed forces reelSpeed unreeled',
  path: 'forces impact parameter seen',
  mover:
    'bearerId borneLoad burden burdenMass burdenVelocity drift expectedCarry flags knownCenter knownVelocity legGive position recoil regained resistance sag sharedRows shoveArms shoveCount shoveForces shoveVelocities shovedIds stance startPosition startRotation stride turnForce turnRate walkable walking',
  moverView: 'jerk lag position previousLag previousPosition previousRotation rotation',
  motor: 'flags',
  water: 'high isRegionInPlay low',
  wind: 'high isRegionInPlay low',
  perch: 'countsAbove countsBelow floors gap origins up',
  grab: 'axes forces',
  wheel: 'forces',
  island: 'isLoose survey',
  contact: 'cache colliderIds flags offset reach rotationA rotationB tolerance',
  manifold:
    'allowance approach arrival axisHeight bounciness color dynamicFriction features flags frictionForce frictionImpulse loads name needs normal normalForces normalImpulses pointCount points pushOutShare relativeVelocity rollingLever rollingTorque rounding separation slack staticFriction stiffness surfaceVelocity thickness twistTorque',
};

/** Links are not saved. Loading must make each of these anew: in src/save/parts, or in src/save/caches/caches.ts. */
const LINKS = {
  world: 'hasUntunedSprings lastId',
  body: 'activePlace awakePlace firstCollider firstConstraint firstContact island isolatedType lastCollider mark motion nextInIsland pendingInput previousInIsland',
  history: 'movedPlace teleportedPlace',
  pending: 'body',
  collider: 'awakePlace body changedPlace firstOverlap next perch triggerPlace',
  proxy: 'owner',
  overlap: 'nextEnds nodes previousEnds',
  constraint: 'awakePlace nextEnds nodes previousEnds',
  joint: 'firstAxis',
  jointAxis: 'next',
  gear: 'joints',
  mover: 'body collider crusher ground',
  motor: 'mover',
  water: 'region',
  wind: 'region',
  grab: 'body carrier',
  vehicle: 'chassis firstWheel',
  wheel: 'ground next',
  perch: 'collider',
  island: 'firstBody mark',
  contact: 'awakePlace colliders firstManifold modifiablePlace nearPlace nextEnds nodes previousEnds',
  manifold: 'awakePlace contact next',
};

/** The indexes that loading rebuilds, and the queues whose events the description holds. */
const REBUILT_TABLES = ['event', 'member', 'member contact', 'release', 'tree', 'tree leaf', 'tree node'];

const world = createBusyWorld(30);
const { described, ...rest } = listTables();
const cached = [...described, ...Object.values(rest)];

const byTable = (pick) =>
  Object.fromEntries(
    cached.map((each) => [each.layout.declaration.name, pick(each).sort().join(' ')]).filter(([, names]) => names),
  );

test('every table is saved or rebuilt', () => {
  const tables = world.context.simulation.memory.regions.filter(
    (each) => each instanceof Table && each.role !== 'scratch',
  );
  const unsaved = tables.filter(({ layout }) => !cached.some((each) => each.layout === layout));
  expect(unsaved.map(({ name }) => name).sort()).toEqual(REBUILT_TABLES);
});

test('every field is described, or is known to be only a cache', () => {
  expect(byTable(({ fields }) => [...fields])).toEqual(CACHED);
});

test('every link is known to the loader', () => {
  const linksOf = ({
    layout: {
      declaration: { fields },
    },
  }) => Object.keys(fields).filter((key) => fields[key].kind === 'link');
  expect(byTable(linksOf)).toEqual(LINKS);
});

test('every key of the description is in the specification', () => {
  const specification = readFileSync(new URL('../../docs/save-format.md', import.meta.url), 'utf8');
  const keysOf = (value) =>
    typeof value !== 'object' || value === null
      ? []
      : Object.entries(value).flatMap(([key, item]) => [...(Array.isArray(value) ? [] : [key]), ...keysOf(item)]);
  const keys = new Set(keysOf({ ...readDescription(saveWorld(world)), userData: [] }));
  expect([...keys].filter((key) => !specification.includes(`\`${key}\``))).toEqual([]);
});
