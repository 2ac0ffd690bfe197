import { decodeAscii, encodeAscii, packSections, Section, unpackSections } from '../../src/save/container';
import { writeJson, writeUserJson } from '../../src/save/json';
import { createEverything } from '../support/everything';

/** A file of a format version, and what the public API said of its world. */
export const fixtureOf = (version) => new URL(`fixtures/version-${version}.ballast`, import.meta.url);
export const readingsOf = (version) => new URL(`fixtures/version-${version}.json`, import.meta.url);

/** The scene that uses everything, caught between an edit and the next step, so that input is pending and events are owed. */
export function createBusyWorld(steps = 125) {
  const world = createEverything();
  for (const name of ['collisionExit', 'triggerExit']) world.on(name, () => {});
  for (let i = 0; i < steps; i++) world.step();
  const loose = world
    .getCollisions()
    .find(({ body }) => body.type === 'dynamic' && !body.mover && !body.isSleeping).body;
  loose.enabled = false;
  world.bodies.findLast((body) => body.type === 'dynamic' && !body.mover).addForce([0, 0.1, 0]);
  world.bodies.find((body) => body.type === 'kinematic').moveRotation([0, 0.3, 0, 1]);
  return world;
}

export const readDescription = (bytes) => JSON.parse(decodeAscii(unpackSections(bytes).get(Section.Description)));

/** A file with a true checksum, after `change` has been at its sections. */
export function editSections(bytes, change) {
  const sections = unpackSections(bytes.slice());
  change(sections);
  return packSections(sections);
}

export function withDescription(bytes, description) {
  const json = writeJson({ ...description, userData: writeUserJson(description.userData) ?? null });
  return editSections(bytes, (sections) => sections.set(Section.Description, encodeAscii(json)));
}

/** The file as a later release sees it: it has caches, but they are of no use. */
export const withForeignCaches = (bytes) => editSections(bytes, (sections) => sections.get(Section.Caches).fill(0));

const PROPERTIES = `type enabled userData isSleeping mass density linearDamping angularDamping gravityScale lockPosition
  lockRotation collisionDetection interpolation maxDepenetrationVelocity maxLinearVelocity maxAngularVelocity minSubsteps
  canSleep reportKinematicContacts buoyancy body connectedBody shape material layer isTrigger isSolid isQueryable
  modifiableContacts includeLayers excludeLayers layerPriority isBroken angle translation breakForce breakTorque
  enableCollision limits spring motor swingLimit twistLimits friction minDistance maxDistance stiffness damping
  restLength linearX linearY linearZ angularX angularY angularZ radius height yaw skinWidth stepOffset snapDistance
  slopeLimit pushForce layerMask strategy maxAcceleration floatHeight isGrounded groundCollider collisionFlags mover
  runSpeed jumpHeight airJumps strideLength isJumping isCrouching timeSinceGrounded level linearDrag region
  affectsCharacters gust seed carrier isHolding breakDistance chassis maxSpeed wheels grip suspensionLength time stepCount
  fixedStep substeps bounceThreshold contactOffset getGravity getPosition getRotation getLinearVelocity getAngularVelocity
  getCenterOfMass getInertia getOverlaps getAnchor getConnectedAnchor getAxis getForce getTorque getVelocity
  getDynamicVelocity getKinematicVelocity getInput getFlow getAcceleration getTarget`.split(/\s+/);

function simplify(value) {
  if (typeof value === 'number') return Number.isFinite(value) ? value : String(value);
  if (typeof value !== 'object' || value === null) return value;
  if (Array.isArray(value)) return value.map(simplify);
  if (value.world) return value.id;
  if (value.bounds) return { type: value.type, volume: value.volume };
  if (value.constructor !== Object) return read(value);
  return Object.fromEntries(Object.entries(value).map(([key, item]) => [key, simplify(item)]));
}

function read(object) {
  const readings = {};
  for (const key of PROPERTIES) {
    try {
      const value = typeof object[key] === 'function' ? object[key]() : object[key];
      if (value !== undefined) readings[key] = simplify(value);
    } catch (error) {
      // An option of another kind of joint.
      if (error.code !== 'unsupported') throw error;
    }
  }
  return readings;
}

/** What the public API says of a world and of each of its objects, by id, as JSON. */
export function takeReadings(world) {
  const lastId = world.colliders.at(-1).id + 100;
  const objects = Array.from({ length: lastId }, (_, id) => world.getById(id)).filter(Boolean);
  const entries = objects.map((object) => [object.id, { class: object.constructor.name, ...read(object) }]);
  return Object.fromEntries([['world', read(world)], ...entries]);
}

/** The readings that `actual` lacks, or has otherwise by more than rounding. It may have more. */
export function compareReadings(actual, expected, path = ''): string[] {
  if (typeof expected === 'object' && expected !== null && actual) {
    const isSameLength = !Array.isArray(expected) || expected.length === actual.length;
    if (isSameLength)
      return Object.keys(expected).flatMap((key) => compareReadings(actual[key], expected[key], `${path}.${key}`));
  }
  const isNear = typeof expected === 'number' && Math.abs(actual - expected) <= 1e-6 * (1 + Math.abs(expected));
  return isNear || actual === expected
    ? []
    : [`${path} is ${JSON.stringify(actual)}, and should be ${JSON.stringify(expected)}`];
}
