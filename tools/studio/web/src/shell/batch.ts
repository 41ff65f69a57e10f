import {
  AdditiveBlending,
  type BufferGeometry,
  Color,
  DoubleSide,
  DynamicDrawUsage,
  Group,
  InstancedBufferAttribute,
  InstancedMesh,
  type Material,
  type Matrix4,
  MeshBasicMaterial,
  Object3D,
  type Vector3,
} from "three";

export const SOLID = new MeshBasicMaterial({ vertexColors: true });
/** Adds to what is behind it, so that black is clear. */
export const LIGHT = new MeshBasicMaterial({
  vertexColors: true,
  blending: AdditiveBlending,
  transparent: true,
  depthWrite: false,
  side: DoubleSide,
  forceSinglePass: true,
});

const pose = new Object3D();
const tint = new Color();

/** Copies of one shape in a single draw. Each frame clears it and adds them afresh. */
export class Batch extends Group {
  private mesh: InstancedMesh;

  constructor(geometry: BufferGeometry, material: Material) {
    super();
    this.mesh = this.allocate(geometry, material, 64);
  }

  reset(): void {
    this.mesh.count = 0;
  }

  /** Upright, turned about its own axis. */
  stand(at: Vector3, colour: Color, brightness = 1, width = 1, height = width, turn = 0): void {
    pose.position.copy(at);
    pose.rotation.set(0, turn, 0);
    pose.scale.set(width, height, width);
    this.push(colour, brightness);
  }

  /** For a shape of unit size, stretched from one point to another. */
  span(from: Vector3, to: Vector3, colour: Color, brightness: number, thickness: number): void {
    pose.position.lerpVectors(from, to, 0.5);
    pose.lookAt(to);
    pose.scale.set(thickness, thickness, from.distanceTo(to));
    this.push(colour, brightness);
  }

  private push(colour: Color, brightness: number): void {
    pose.updateMatrix();
    this.place(pose.matrix, colour, brightness);
  }

  private allocate(geometry: BufferGeometry, material: Material | Material[], capacity: number): InstancedMesh {
    const mesh = new InstancedMesh(geometry, material, capacity);
    mesh.instanceMatrix.setUsage(DynamicDrawUsage);
    mesh.instanceColor = new InstancedBufferAttribute(new Float32Array(3 * capacity), 3).setUsage(DynamicDrawUsage);
    [mesh.count, mesh.frustumCulled] = [0, false];
    this.add(mesh);
    return mesh;
  }

  place(matrix: Matrix4, colour: Color, brightness = 1): void {
    const full = this.mesh;
    if (full.count === full.instanceMatrix.count) {
      this.mesh = this.allocate(full.geometry, full.material, 2 * full.count);
      this.mesh.instanceMatrix.set(full.instanceMatrix.array);
      this.mesh.instanceColor?.set(full.instanceColor?.array ?? []);
      this.mesh.count = full.count;
      full.removeFromParent().dispose();
    }
    const { mesh } = this;
    mesh.setMatrixAt(mesh.count, matrix);
    mesh.setColorAt(mesh.count++, tint.copy(colour).multiplyScalar(brightness));
    mesh.instanceMatrix.needsUpdate = true;
    if (mesh.instanceColor) mesh.instanceColor.needsUpdate = true;
  }
}
