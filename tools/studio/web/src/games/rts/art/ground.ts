import { Color, DataTexture, Group, Mesh, MeshBasicMaterial, PlaneGeometry, ShaderMaterial, Vector2 } from "three";
import type { Scene } from "../../../generated/rts";
import { Batch, SOLID } from "../../../shell/batch";
import { figuresOf, givesPower, isOnMap } from "../board";
import { KEEL, neon, ROCK, spot } from "./shapes";

const STONE = new Color(0.46, 0.42, 0.62);

const VERTEX = `
varying vec2 place;
uniform vec2 size;
void main() {
  place = vec2(uv.x, 1.0 - uv.y) * size;
  gl_Position = projectionMatrix * modelViewMatrix * vec4(position, 1.0);
}`;

/** A texel is a cell: red and green are the two sides' power, and blue is the tile's own shade. */
const FRAGMENT = `
varying vec2 place;
uniform vec2 size;
uniform sampler2D cells;
uniform vec3 first, second;
void main() {
  vec3 cell = texture2D(cells, place / size).rgb;
  vec2 inset = 0.5 - abs(fract(place) - 0.5);
  float seam = 1.0 - smoothstep(0.0, 0.055, min(inset.x, inset.y));
  vec3 power = (first * cell.r + second * cell.g) / max(1.0, cell.r + cell.g);
  vec3 tile = vec3(0.075, 0.08, 0.15) + cell.b * 0.035 + power * 0.15;
  gl_FragColor = vec4(tile + seam * (vec3(0.07, 0.075, 0.13) + power * 0.24), 1.0);
}`;

/** The same for a cell every time, from 0 to 1. */
export function grain(x: number, y: number): number {
  return Math.abs(Math.sin(x * 127.1 + y * 311.7) * 43758.5) % 1;
}

/** The slab, its rocks, and the cells that each side powers. */
export class Ground extends Group {
  private readonly cells: Uint8Array;
  private readonly texture: DataTexture;
  private powered: number[] = [];
  private feeders = "";

  constructor({ width, height, rocks }: Scene) {
    super();
    this.cells = Uint8Array.from({ length: 4 * width * height }, (_, index) =>
      index % 4 === 2 ? 255 * grain(index, 1) : 0,
    );
    this.texture = new DataTexture(this.cells, width, height);
    const uniforms = {
      size: { value: new Vector2(width, height) },
      cells: { value: this.texture },
      first: { value: neon(0) },
      second: { value: neon(1) },
    };
    const top = new Mesh(
      new PlaneGeometry(width, height).rotateX(-Math.PI / 2),
      new ShaderMaterial({ uniforms, vertexShader: VERTEX, fragmentShader: FRAGMENT }),
    );
    const keel = new Mesh(KEEL, new MeshBasicMaterial({ vertexColors: true, color: new Color(0.3, 0.29, 0.5) }));
    keel.scale.set(width + 0.3, 1, height + 0.3);
    // After the top, which then hides most of it before it is shaded.
    keel.renderOrder = 1;
    for (const part of [top, keel]) part.position.set((width - 1) / 2, 0, (height - 1) / 2);
    const stones = new Batch(ROCK, SOLID);
    for (const rock of rocks) {
      const luck = grain(rock.x, rock.y);
      stones.stand(spot(rock), STONE, 0.8 + 0.3 * luck, 1, 0.6 + 0.7 * grain(rock.y, rock.x), 7 * luck);
    }
    this.add(top, keel, stones);
  }

  show(scene: Scene): void {
    const feeders = scene.structures.filter(givesPower);
    const key = feeders.map(({ id, kind }) => `${id}:${figuresOf(scene, kind).radius}`).join();
    if (key === this.feeders) return;
    this.feeders = key;
    for (const index of this.powered) this.cells[index] = 0;
    this.powered = [];
    for (const { cell, kind, side } of feeders) {
      const { radius } = figuresOf(scene, kind);
      for (let y = cell.y - radius; y <= cell.y + radius; y++) {
        for (let x = cell.x - radius; x <= cell.x + radius; x++) {
          if (isOnMap(scene, { x, y })) this.powered.push(4 * (y * scene.width + x) + side);
        }
      }
    }
    for (const index of this.powered) this.cells[index] = 255;
    this.texture.needsUpdate = true;
  }
}
