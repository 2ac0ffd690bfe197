import { type DebugLines, type DebugOptions, getDebugLines, type World } from 'ballast-physics';
import { BufferAttribute, BufferGeometry, DynamicDrawUsage, LineBasicMaterial, LineSegments, Vector3 } from 'three';

/**
 * Draws a world's debug lines. Add it to the scene, and call `update` once a frame.
 *
 *     const view = new DebugView(world, { contacts: true });
 *     scene.add(view);
 */
export class DebugView extends LineSegments<BufferGeometry, LineBasicMaterial> {
  /** The world to draw. It may be changed at any time. */
  world: World;
  /** What to draw. It may be changed at any time. The view's own `position` serves as the `origin`, and `focus` defaults to the camera. */
  options: Omit<DebugOptions, 'origin'>;
  private lines?: DebugLines;
  /** Where the camera was that last drew it. */
  private eye?: Vector3;

  /** The lines show through everything. Set `material.depthTest` to hide those that lie behind things. */
  constructor(world: World, options: Omit<DebugOptions, 'origin'> = {}) {
    super(new BufferGeometry(), new LineBasicMaterial({ vertexColors: true, depthTest: false, depthWrite: false }));
    this.world = world;
    this.options = options;
    this.frustumCulled = false;
    this.renderOrder = Number.MAX_SAFE_INTEGER;
    // Transparent things are drawn last.
    Object.assign(this.material, { transparent: true, toneMapped: false, fog: false });
    // The lines' colours are in sRGB, and three.js takes those of vertices to be linear.
    this.material.onBeforeCompile = (shader) => {
      shader.vertexShader = shader.vertexShader.replace(
        '#include <color_vertex>',
        '$&\nvColor.rgb = pow(vColor.rgb, vec3(2.2));',
      );
    };
    this.onBeforeRender = (_renderer, _scene, camera) => {
      this.eye = (this.eye ?? new Vector3()).setFromMatrixPosition(camera.matrixWorld);
      this.parent?.worldToLocal(this.eye);
    };
    this.update();
  }

  /** Reads the world again. It costs nothing while the view is not `visible`. */
  update(): void {
    if (!this.visible) return;
    const { focus = this.eye } = this.options;
    this.lines = getDebugLines(this.world, { ...this.options, focus, origin: this.position }, this.lines);
    const { positions, colors, count } = this.lines;
    if (this.geometry.attributes.position?.array.buffer !== positions.buffer) {
      // A graphics buffer cannot grow, and only disposing of its geometry frees it.
      this.geometry.dispose();
      this.geometry = new BufferGeometry()
        .setAttribute('position', attributeOver(positions))
        .setAttribute('color', attributeOver(colors));
    }
    for (const attribute of Object.values(this.geometry.attributes) as BufferAttribute[]) {
      attribute.clearUpdateRanges();
      attribute.addUpdateRange(0, positions.length);
      attribute.needsUpdate = true;
    }
    this.geometry.setDrawRange(0, 2 * count);
  }

  /** Another view of the same world. */
  override clone(recursive?: boolean): this {
    return new (this.constructor as new (world: World) => this)(this.world).copy(this, recursive);
  }

  /** Takes on the world, the options and the look of `source`. Each view keeps its own geometry and material. */
  override copy(source: this, recursive?: boolean): this {
    const { geometry, material } = this;
    super.copy(source, recursive);
    this.geometry = geometry;
    this.material = material.copy(source.material);
    this.world = source.world;
    this.options = { ...source.options };
    this.update();
    return this;
  }

  /** Picking passes through it. */
  override raycast(): void {}

  /** Takes it out of the scene, and frees what it holds on the graphics card. */
  override dispose(): void {
    // Older releases of three.js have no Object3D.dispose.
    super.dispose?.();
    this.removeFromParent();
    this.geometry.dispose();
    this.material.dispose();
  }
}

const attributeOver = ({ buffer }: Float32Array) =>
  new BufferAttribute(new Float32Array(buffer), 3).setUsage(DynamicDrawUsage);
