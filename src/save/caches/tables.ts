/**
 * Which words of which records go into the caches. Links never do: loading makes them anew. Nor do the fields that the
 * description gives exactly, which are named here. Every other field does, so a new one is saved without being listed.
 */

import { MotorRecord } from '../../character/motor/motor-record';
import { MotorSystem } from '../../character/motor/motor-system';
import { MAX_SHOVES, MoverFlag, MoverRecord, MoverViewRecord } from '../../character/movers/mover-record';
import { MoverSystem } from '../../character/system';
import { ProxyRecord } from '../../collision/broadphase/proxy';
import { MAX_POINTS } from '../../collision/narrowphase/manifold';
import { BodyFlag, BodyRecord, HistoryRecord } from '../../dynamics/bodies/body-record';
import { ColliderFlag, ColliderRecord } from '../../dynamics/bodies/collider-record';
import { isInPlay } from '../../dynamics/bodies/colliders';
import { PendingRecord } from '../../dynamics/bodies/pending-record';
import { ConstraintRecord } from '../../dynamics/constraint-record';
import { ContactRecord, ManifoldRecord } from '../../dynamics/contacts/contact-record';
import { IgnoredRecord } from '../../dynamics/contacts/ignored-record';
import { IslandRecord } from '../../dynamics/islands/island-record';
import { PerchRecord } from '../../dynamics/lifting/perch-record';
import { OverlapFlag, OverlapRecord } from '../../dynamics/overlap-record';
import { NO_COLOR, OVERFLOW_COLOR } from '../../dynamics/solver/colors';
import { MAX_SUBSTEPS } from '../../dynamics/tolerances';
import { WorldRecord } from '../../dynamics/world-record';
import { listAxes } from '../../joints/axes';
import { AxisRecord, JointRecord } from '../../joints/joint-record';
import { GearRecord, PathRecord, PulleyRecord } from '../../joints/row-joints/records';
import type { RowJoints } from '../../joints/row-joints/row-joints';
import { type Layout, NONE } from '../../memory/record';
import type { Table } from '../../memory/table';
import { GrabRecord } from '../../sandbox/grab/grab-record';
import { GrabSystem } from '../../sandbox/grab/grab-system';
import type { SandboxSystem } from '../../sandbox/handles';
import { VehicleRecord, WheelRecord } from '../../sandbox/vehicle/vehicle-record';
import { VehicleSystem } from '../../sandbox/vehicle/vehicle-system';
import { WaterRecord } from '../../sandbox/water/water-record';
import { WaterSystem } from '../../sandbox/water/water-system';
import { WindRecord } from '../../sandbox/wind/wind-record';
import { WindSystem } from '../../sandbox/wind/wind-system';
import { MATERIAL_SETTINGS } from '../../world/bodies/material';
import type { WorldContext } from '../../world/context';
import type { Entity } from '../../world/entity';
import { JointSystem } from '../../world/joints/joint-system';
import { WORLD_PROPERTIES } from '../description';
import { listByIds } from '../pairs';
import { BODY_PROPERTIES, COLLIDER_PROPERTIES, MOTION_PROPERTIES } from '../parts/bodies';
import { MOTOR_PROPERTIES, MOVER_PROPERTIES } from '../parts/characters';
import {
  GRAB_PROPERTIES,
  listWheels,
  VEHICLE_PROPERTIES,
  WATER_PROPERTIES,
  WHEEL_PROPERTIES,
  WIND_PROPERTIES,
} from '../parts/sandbox';

/** Whether a cached word may replace the one that loading the description left. Any that could derail a step has one. */
type Rule = (word: number, built: number) => boolean;

export interface CachedTable {
  layout: Layout;
  /** The names of the cached fields. */
  fields: string[];
  /** Their words, and the rule for each if it has one. */
  offsets: number[];
  rules: (Rule | undefined)[];
}

/** A table whose records the description has made already. */
interface DescribedTable extends CachedTable {
  /** The records, in an order that is the same in the loaded world. Nothing if the world lacks the table. */
  find(context: WorldContext): [Table, number[]] | undefined;
}

/** `described` has lists of the fields to leave out, and sets of properties that are named as their fields are. */
function cacheOf(layout: Layout, described: (string[] | object)[], rules: Record<string, Rule> = {}): CachedTable {
  const known = described.flatMap((each) => (Array.isArray(each) ? each : Object.keys(each)));
  const { fields, offsets } = layout.declaration;
  const cached = Object.keys(fields).filter((key) => fields[key].kind !== 'link' && !known.includes(key));
  const words = cached.flatMap((key) => {
    const length = fields[key].count * (fields[key].kind === 'double' ? 2 : 1);
    return Array.from({ length }, (_, i) => ({ offset: offsets[key] + i, rule: rules[key] }));
  });
  return { layout, fields: cached, offsets: words.map(({ offset }) => offset), rules: words.map(({ rule }) => rule) };
}

const within =
  (low: number, high: number): Rule =>
  (word) =>
    word >= low && word <= high;
const differsOnlyIn =
  (bits: number): Rule =>
  (word, built) =>
    ((word ^ built) & ~bits) === 0;

/** The bits of 10²⁰ as a float: beyond any length in a world, and far below what could overflow. */
const HUGE_FLOAT = 0x60ad78ec;
const isLength: Rule = (word) => (word & 0x7fffffff) < HUGE_FLOAT;

/** Bounds are refitted from these, and the broadphase cannot take infinite ones. */
const BOUNDS_RULES = {
  boxCenter: isLength,
  boxRotation: isLength,
  boxHalfExtents: isLength,
  rounding: isLength,
  slack: isLength,
  coreReach: isLength,
};

const isColor = within(NO_COLOR, OVERFLOW_COLOR);

/** A count of substeps is rounded up to a multiple of the world's own. */
const isLevel = within(0, 2 * MAX_SUBSTEPS);

const slotsOf = (objects: readonly { slot: number }[]) => objects.map(({ slot }) => slot);

const listAllAxes = ({ joints, registry }: JointSystem) => registry.all.flatMap(({ slot }) => listAxes(joints, slot));

type SystemClass<S> = new (context: WorldContext) => S;

/** Finds a table of a system, which the world may not have. */
const inSystem =
  <S extends JointSystem | MoverSystem | MotorSystem | SandboxSystem<Entity>>(
    System: SystemClass<S>,
    tableOf: (system: S) => Table,
    list = (system: S) => slotsOf(system.registry.all),
  ): DescribedTable['find'] =>
  (context) => {
    const system = context.findSystem(System);
    return system && [tableOf(system), list(system)];
  };

const inRowJoints =
  (type: string, kindOf: (rowJoints: RowJoints) => { table: Table }): DescribedTable['find'] =>
  (context) => {
    const rowJoints = context.findSystem(JointSystem)?.joints.rowJoints;
    if (rowJoints)
      return [kindOf(rowJoints).table, slotsOf(context.world.joints.filter((joint) => joint.type === type))];
  };

const own = ({ table }: { table: Table }) => table;

/** They are listed when first needed, so that a program which never saves does no work for them. */
export function listTables() {
  const described: DescribedTable[] = [
    {
      ...cacheOf(WorldRecord, [WORLD_PROPERTIES, ['stepCount', 'lastId', 'separatedLayers']]),
      find: ({ simulation }) => [simulation.world, [0]],
    },
    {
      ...cacheOf(BodyRecord, [BODY_PROPERTIES, MOTION_PROPERTIES, ['id', 'ownInertia', 'locks', 'detection']], {
        flags: differsOnlyIn(BodyFlag.IsIgnoring | BodyFlag.Unfitted),
        reach: isLength,
        coreReach: isLength,
        substeps: isLevel,
        stiffness: isLevel,
      }),
      find: ({ simulation, bodies }) => [simulation.bodies, slotsOf(bodies.all)],
    },
    { ...cacheOf(HistoryRecord, []), find: ({ simulation, bodies }) => [simulation.history, slotsOf(bodies.all)] },
    {
      ...cacheOf(PendingRecord, [
        ['bodyId', 'flags', 'timeLeft', 'frameForce', 'frameTorque', 'impulse', 'angularImpulse'],
      ]),
      find: ({ simulation: { pendingInputs, bodies }, world }) => [
        pendingInputs,
        world.bodies.map(({ slot }) => bodies.int(slot, BodyRecord.pendingInput)).filter((slot) => slot !== NONE),
      ],
    },
    {
      ...cacheOf(
        ColliderRecord,
        [COLLIDER_PROPERTIES, MATERIAL_SETTINGS, ['id', 'localPosition', 'localRotation', 'rank']],
        {
          ...BOUNDS_RULES,
          flags: differsOnlyIn(ColliderFlag.IsIgnoring | ColliderFlag.AtCenter),
        },
      ),
      find: ({ simulation, colliders }) => [simulation.colliders, slotsOf(colliders.all)],
    },
    {
      ...cacheOf(ProxyRecord, [['id', 'tree']], { low: isLength, high: isLength, moved: within(0, 1) }),
      find: ({ simulation, colliders }) => [
        simulation.broadphase.proxies,
        slotsOf(colliders.all).filter((slot) => isInPlay(simulation, slot)),
      ],
    },
    {
      ...cacheOf(IgnoredRecord, [['ids']]),
      find: ({ simulation: { ignored } }) => [ignored, listByIds(ignored, IgnoredRecord.ids)],
    },
    {
      ...cacheOf(OverlapRecord, [['colliderIds']], { flags: differsOnlyIn(OverlapFlag.Passed | OverlapFlag.Crossed) }),
      find: ({ simulation: { overlaps } }) => [overlaps, listByIds(overlaps, OverlapRecord.colliderIds)],
    },
    {
      ...cacheOf(ConstraintRecord, [['id', 'isActive', 'isEnabled', 'allowsCollision', 'isSlack']], {
        color: (word, built) => isColor(word, built) && (word === NO_COLOR) === (built === NO_COLOR),
      }),
      find: inSystem(JointSystem, ({ registry }) => registry.table),
    },
    {
      ...cacheOf(JointRecord, [
        ['id', 'kind', 'form', 'axisCount', 'locks', 'isBroken', 'breakForce', 'breakTorque', 'force', 'torque'],
        ['anchorA', 'anchorB', 'frameA', 'frameB', 'axis', 'secondaryAxis', 'targetSpin', 'hasBallExtras'],
      ]),
      find: inSystem(JointSystem, ({ joints }) => joints.table),
    },
    {
      ...cacheOf(AxisRecord, [
        ['jointId', 'coordinate', 'parts', 'min', 'max', 'stiffness', 'damping', 'speed', 'maxForce'],
        ['friction', 'frequency', 'dampingRatio', 'targetSpeed', 'springCap', 'bounciness', 'maxAboutZ', 'hasExtras'],
        ['limitStiffness', 'limitDamping', 'limitFrequency', 'limitDampingRatio'],
      ]),
      find: inSystem(JointSystem, ({ joints }) => joints.axes, listAllAxes),
    },
    {
      ...cacheOf(GearRecord, [['id', 'jointIds', 'ratio']]),
      find: inRowJoints('gear', ({ gears }) => gears),
    },
    {
      ...cacheOf(PulleyRecord, [['id', 'ratio', 'length', 'pivot', 'connectedPivot']]),
      find: inRowJoints('pulley', ({ pulleys }) => pulleys),
    },
    {
      ...cacheOf(PathRecord, [
        ['id', 'flags', 'min', 'max', 'bounciness', 'stiffness', 'damping', 'frequency', 'dampingRatio'],
        ['speed', 'maxForce', 'friction'],
      ]),
      find: inRowJoints('path', ({ paths }) => paths),
    },
    {
      ...cacheOf(
        MoverRecord,
        [
          Object.keys(MOVER_PROPERTIES).filter((key) => key !== 'position'),
          ['id', 'kind', 'bodyId', 'colliderId', 'groundId', 'crusherId', 'wanted', 'steered'],
          ['strategy', 'maxAcceleration', 'floatHeight'],
        ],
        {
          flags: differsOnlyIn(~(MoverFlag.Grounded | MoverFlag.HasFilter)),
          shoveCount: (word) => word >= 0 && word <= MAX_SHOVES,
        },
      ),
      find: inSystem(MoverSystem, own),
    },
    { ...cacheOf(MoverViewRecord, []), find: inSystem(MoverSystem, ({ views }) => views) },
    {
      ...cacheOf(MotorRecord, [MOTOR_PROPERTIES, ['id', 'moverId', 'move', 'facing', 'minStride', 'maxStride']]),
      find: inSystem(MotorSystem, own),
    },
    { ...cacheOf(WaterRecord, [WATER_PROPERTIES, ['id', 'regionId']]), find: inSystem(WaterSystem, own) },
    {
      ...cacheOf(WindRecord, [WIND_PROPERTIES, ['id', 'regionId', 'gustStrength', 'gustFrequency']]),
      find: inSystem(WindSystem, own),
    },
    {
      ...cacheOf(GrabRecord, [GRAB_PROPERTIES, ['id', 'bodyId', 'carrierId', 'ownsIgnore', 'hasAnchor']]),
      find: inSystem(GrabSystem as SystemClass<SandboxSystem<Entity>>, own),
    },
    {
      ...cacheOf(VehicleRecord, [VEHICLE_PROPERTIES, ['id', 'chassisId', 'throttle', 'steer', 'brake', 'handbrake']]),
      find: inSystem(VehicleSystem, own),
    },
    {
      ...cacheOf(WheelRecord, [WHEEL_PROPERTIES, ['vehicleId', 'index', 'groundId']]),
      find: inSystem(
        VehicleSystem,
        ({ wheels }) => wheels,
        (system) => system.registry.all.flatMap(({ slot }) => listWheels(system, slot)),
      ),
    },
  ];
  return {
    described,
    // The records of these four are made by the caches alone.
    islands: cacheOf(IslandRecord, [['bodyCount']]),
    perches: cacheOf(PerchRecord, [['colliderId']]),
    contacts: cacheOf(ContactRecord, []),
    manifolds: cacheOf(ManifoldRecord, [], { color: isColor, pointCount: within(1, MAX_POINTS) }),
  };
}

export type CachedTables = ReturnType<typeof listTables>;
