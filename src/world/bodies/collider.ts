import { readShape } from '../../collision/shapes/read-shape';
import type { Shape } from '../../collision/shapes/shape';
import { ColliderRecord } from '../../dynamics/bodies/collider-record';
import { destroyCollider } from '../../dynamics/bodies/colliders';
import { getColliderPose, getLocalPose } from '../../dynamics/bodies/poses';
import { reshapeBody } from '../../dynamics/bodies/reshape';
import { OverlapFlag, OverlapRecord } from '../../dynamics/overlap-record';
import { PhysicsError, refuse } from '../../input/error';
import type { LayerSet } from '../../input/layers';
import {
  type Rotation,
  type RotationOut,
  type Vector,
  type VectorOut,
  writeRotation,
  writeVector,
} from '../../input/vectors';
import { Pose } from '../../math/pose';
import { edgeOf } from '../../memory/edges';
import { NONE } from '../../memory/record';
import type { WorldContext } from '../context';
import { checkMadeByEngine, Entity } from '../entity';
import { COLLIDER_EVENTS, type ColliderEvents } from '../events/event-types';
import { checkIdKept } from '../ids';
import { byId } from '../registry';
import { defineProperties } from '../settings';
import { defineSignposts } from '../signposts';
import type { Body } from './body';
import { COLLIDER_SETTINGS, type ColliderOptions, checkDynamic, readColliderChanges } from './collider-options';
import { editCollider } from './edit-collider';
import { getMaterial, type Material, type MaterialOptions, readMaterial } from './material';

const pose = new Pose();

/** A shape on a body, with its material and its layer. Make one with `createBody` or `body.addCollider`. */
export class Collider extends Entity<ColliderEvents> {
  /** The body that it belongs to. It stays readable after removal. */
  readonly body: Body;
  /** Whether it collides, triggers, weighs and can be found. */
  declare enabled: boolean;
  /** From 0 to 31. */
  declare layer: number;
  /** A trigger reports what is inside it, blocks nothing and weighs nothing. */
  declare isTrigger: boolean;
  /** If false, it displaces water and catches wind, but touches nothing and weighs nothing. */
  declare isSolid: boolean;
  /** Whether rays, casts and overlap tests can find it. */
  declare isQueryable: boolean;
  /** Whether its contacts are shown to `world.modifyContacts` listeners. */
  declare modifiableContacts: boolean;
  /** Layers that it meets whatever the layer matrix says. It reads back as a bit mask. */
  declare includeLayers: LayerSet;
  /** Layers that it does not meet, whatever the matrix says. It reads back as a bit mask. */
  declare excludeLayers: LayerSet;
  /** Where two colliders' overrides disagree, the higher priority wins. */
  declare layerPriority: number;

  static {
    defineProperties(Collider.prototype, COLLIDER_SETTINGS, ({ context }) => context.simulation.colliders);
    defineSignposts(Collider.prototype, ['position', 'rotation', 'material', 'layer', 'isTrigger']);
  }

  /** @internal Makes the handle of a record that already exists. Its body's handle must exist. */
  static wrap(context: WorldContext, slot: number): Collider {
    return new Collider(context, slot);
  }

  private constructor(context: WorldContext, slot: number) {
    checkMadeByEngine(context, 'body.addCollider(options)');
    super(context, context.colliders, slot, context.simulation.colliders.int(slot, ColliderRecord.id));
    this.body = context.bodies.at(context.simulation.bodyOf(slot));
    context.colliderLists.get(this.body)?.add(this);
  }

  /** Its geometry. */
  get shape(): Shape {
    return this.context.simulation.shapes[this.liveSlot()];
  }

  set shape(shape: Shape) {
    this.set({ shape: readShape(shape, 'shape') });
  }

  /** Its friction and bounce, frozen. What is assigned is merged in, as by `set`. */
  get material(): Material {
    return getMaterial(this.context.simulation.colliders, this.liveSlot());
  }

  set material(material: MaterialOptions | null) {
    // To `set`, undefined would mean no change.
    if (material === undefined) readMaterial(material, 'material');
    this.set({ material });
  }

  /** Changes any of the options that it was made with. */
  set(options: Partial<ColliderOptions>): void {
    const { simulation } = this.context;
    const changes = readColliderChanges(options);
    const slot = this.editSlot();
    checkIdKept(this.id, changes.id);
    if (
      (changes.shape ?? changes.position ?? changes.rotation) &&
      this.body.mover &&
      simulation.firstCollider(this.body.slot) === slot
    ) {
      const message = `Collider ${this.id} is the capsule of a character, which decides its shape and place.`;
      throw new PhysicsError('unsupported', `${message} Change body.mover instead.`);
    }
    if (simulation.isDynamic(this.body.slot)) checkDynamic([this], this.body.density, changes);
    if ('userData' in changes) this.userData = changes.userData;
    editCollider(simulation, slot, changes);
  }

  /** Where its shape's origin is in the world. */
  getPosition<T extends VectorOut = Vector>(out?: T): T {
    return writeVector(getColliderPose(this.context.simulation, this.liveSlot(), pose).position, out);
  }

  /** How its shape is turned in the world. */
  getRotation<T extends RotationOut = Rotation>(out?: T): T {
    return writeRotation(getColliderPose(this.context.simulation, this.liveSlot(), pose).rotation, out);
  }

  /** Where its shape's origin is in its body's space. */
  getLocalPosition<T extends VectorOut = Vector>(out?: T): T {
    return writeVector(getLocalPose(this.context.simulation, this.liveSlot(), pose).position, out);
  }

  /** How its shape is turned in its body's space. */
  getLocalRotation<T extends RotationOut = Rotation>(out?: T): T {
    return writeRotation(getLocalPose(this.context.simulation, this.liveSlot(), pose).rotation, out);
  }

  /** For a trigger, the colliders that the last step found inside it; for any other, the triggers that it is in. By id. */
  getOverlaps(out: Collider[] = []): Collider[] {
    const slot = this.liveSlot();
    if (!Array.isArray(out)) refuse('out', out, 'an array');
    const { overlaps, overlapEdges } = this.context.simulation;
    out.length = 0;
    for (let end = overlapEdges.first(slot); end !== NONE; end = overlapEdges.next(end)) {
      if (overlaps.hasBits(edgeOf(end), OverlapRecord.flags, OverlapFlag.Unreported)) continue;
      out.push(this.context.colliders.at(overlapEdges.across(end)));
    }
    return out.sort(byId);
  }

  /** @internal */
  get noun(): string {
    return 'collider';
  }

  /** @internal */
  get eventNames() {
    return COLLIDER_EVENTS;
  }

  /** @internal */
  destroy(slot: number): void {
    this.context.colliderLists.get(this.body)?.remove(this);
    destroyCollider(this.context.simulation, slot);
    reshapeBody(this.context.simulation, this.body.slot, NONE, this.id);
  }
}
