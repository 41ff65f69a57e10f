import { MathUtils, OrthographicCamera, Plane, Raycaster, Vector2, Vector3 } from "three";
import type { Cell, Scene } from "../../../generated/rts";
import { spot } from "./shapes";

/** The angle at which a cube's three faces look alike. */
const ELEVATION = Math.atan(Math.SQRT1_2);
const FAR = 6000;
/** Half the height in view, in cells. */
const NEAREST = 2.5;
/** A larger map opens on the first base, not on the whole. */
const WIDEST_AT_FIRST = 30;

/** The isometric camera. Points on the screen are shares of its width and height, from the top left. */
export class Lens {
  readonly camera = new OrthographicCamera(-1, 1, 1, -1, -FAR, FAR);
  /** At first the seats' corners are at the left and the right. */
  turn = -Math.PI / 4;
  private readonly focus = new Vector3();
  private readonly corner = new Vector3();
  private whole = 1;
  private zoom = 1;

  frame({ width, height, structures }: Scene): void {
    this.corner.set(width - 1, 0, height - 1);
    this.whole = (width + height) * Math.SQRT1_2 * 0.53;
    this.zoom = Math.max(1, this.whole / WIDEST_AT_FIRST);
    const home = structures.find(({ side, kind }) => side === 0 && kind === "base");
    this.focus.copy(this.zoom > 1 && home ? spot(home.cell) : this.corner.clone().multiplyScalar(0.5));
  }

  aim(aspect: number): void {
    const { camera, turn, focus } = this;
    const half = Math.max(this.whole / aspect, this.whole * 0.66) / this.zoom;
    Object.assign(camera, { left: -half * aspect, right: half * aspect, top: half, bottom: -half });
    camera.position.setFromSphericalCoords(1, Math.PI / 2 - ELEVATION, turn).add(focus);
    camera.lookAt(focus);
    camera.updateProjectionMatrix();
    camera.updateMatrixWorld();
  }

  /** Keeps what is under a point where it is. */
  zoomAt(point: Vector2, factor: number): void {
    const zoom = MathUtils.clamp(this.zoom * factor, 0.7, Math.max(1, this.whole / NEAREST / 1.5));
    this.focus.lerp(this.under(point), 1 - this.zoom / zoom).clamp(new Vector3(), this.corner);
    this.zoom = zoom;
    this.aim(this.camera.right / this.camera.top);
  }

  drag(from: Vector2, to: Vector2): void {
    this.focus.add(this.under(from).sub(this.under(to))).clamp(new Vector3(), this.corner);
  }

  cellAt(point: Vector2, height = 0): Cell {
    const { x, z } = this.under(point, height);
    return { x: Math.round(x) || 0, y: Math.round(z) || 0 };
  }

  onScreen(point: Vector3): Vector2 {
    const { x, y } = point.clone().project(this.camera);
    return new Vector2((x + 1) / 2, (1 - y) / 2);
  }

  private under(point: Vector2, height = 0): Vector3 {
    const caster = new Raycaster();
    caster.setFromCamera(new Vector2(2 * point.x - 1, 1 - 2 * point.y), this.camera);
    caster.ray.recast(-FAR);
    return caster.ray.intersectPlane(new Plane(new Vector3(0, 1, 0), -height), new Vector3()) ?? new Vector3();
  }
}
