import {
  BufferGeometry,
  DataTexture,
  DoubleSide,
  Float32BufferAttribute,
  Group,
  LinearFilter,
  Matrix4,
  Mesh,
  PlaneGeometry,
  ShaderMaterial,
  Vector3,
  Vector4,
} from "three";
import type { Scenery, Surface } from "../../../generated/deathmatch";
import { finishOf, paintPatterns } from "./textures";

const ATLAS_WIDTH = 1024;
/** Faces are drawn in blocks of this size, nearest first, which spares a software renderer most hidden pixels. */
const BLOCK = 640;
export const FLASHES = 4;

const VERTEX = `
attribute vec4 mapping, finish;
attribute vec2 pattern;
uniform float time;
varying vec4 vMapping, vFinish;
varying vec4 vPlace;
void main() {
  vMapping = mapping + vec4(0., 0., time * .05, time * .03) * pattern.y;
  vFinish = finish;
  vPlace = vec4(position + modelMatrix[3].xyz, pattern.x);
  gl_Position = projectionMatrix * viewMatrix * vec4(vPlace.xyz, 1.);
}`;

const FRAGMENT = `
uniform sampler2D lights;
uniform highp sampler2DArray patterns;
uniform vec4 flashAt[${FLASHES}];
uniform vec3 flashColour[${FLASHES}];
uniform float ceiling;
varying vec4 vMapping, vFinish;
varying vec4 vPlace;
void main() {
  #ifdef CUT
    if (vPlace.z > ceiling) discard;
  #endif
  vec3 light = mix(texture(lights, vMapping.xy).rgb * 2.1, vec3(1.12), vFinish.a);
  #ifdef RICH
    for (int i = 0; i < ${FLASHES}; i++) light += flashColour[i] * max(0., 1. - distance(vPlace.xyz, flashAt[i].xyz) / flashAt[i].w);
  #endif
  #ifdef CUT
    light *= mix(.45, 1.15, smoothstep(-420., -100., vPlace.z - ceiling));
  #endif
  gl_FragColor = vec4(texture(patterns, vec3(vMapping.zw, vPlace.w)).r * vFinish.rgb * light, OPACITY);
}`;

const SKY_VERTEX = `
uniform mat4 unproject;
varying vec3 vWay;
void main() {
  vWay = (unproject * vec4(position.xy, 1., 1.)).xyz;
  gl_Position = vec4(position.xy, .99999, 1.);
}`;

const SKY_FRAGMENT = `
uniform highp sampler2DArray patterns;
uniform float time;
varying vec3 vWay;
void main() {
  vec3 way = normalize(vWay);
  float cloud = texture(patterns, vec3(way.xy / (abs(way.z) + .25) * .22 + time * .004, 0.)).r;
  vec3 air = mix(vec3(1., .6, .36), vec3(.16, .22, .5), smoothstep(-.1, .85, way.z));
  gl_FragColor = vec4(mix(air, vec3(1., .78, .7), smoothstep(.5, 1.1, cloud) * .6), 1.);
}`;

/** Packs every face's grid of light into one texture, in shelves. Returns it, and each face's corner in it. */
function packLight(surfaces: Surface[]): [DataTexture, Map<Surface, [number, number]>] {
  const rowsOf = ({ light, columns }: Surface): number => light.length / 6 / columns;
  const corners = new Map<Surface, [number, number]>();
  let [x, y, bottom] = [0, 0, 1];
  for (const surface of surfaces.toSorted((a, b) => rowsOf(b) - rowsOf(a))) {
    if (x + surface.columns > ATLAS_WIDTH) [x, y] = [0, bottom];
    corners.set(surface, [x, y]);
    [x, bottom] = [x + surface.columns, Math.max(bottom, y + rowsOf(surface))];
  }
  const texels = new DataView(new ArrayBuffer(4 * ATLAS_WIDTH * bottom));
  for (const [{ light, columns }, [left, top]] of corners)
    for (let at = 0; at < light.length / 6; at++) {
      const texel = (top + Math.floor(at / columns)) * ATLAS_WIDTH + left + (at % columns);
      texels.setUint32(4 * texel, Number.parseInt(light.slice(6 * at, 6 * at + 6), 16) * 256 + 255);
    }
  const texture = new DataTexture(new Uint8Array(texels.buffer), ATLAS_WIDTH, bottom);
  return [Object.assign(texture, { magFilter: LinearFilter, minFilter: LinearFilter, needsUpdate: true }), corners];
}

/** The walls, floors, liquids, movers and sky. */
export class LevelArt extends Group {
  readonly flashAt = Array.from({ length: FLASHES }, () => new Vector4(0, 0, 0, 1));
  readonly flashColour = Array.from({ length: FLASHES }, () => new Vector3());
  readonly time = { value: 0 };
  readonly unproject = { value: new Matrix4() };
  private readonly ceiling = { value: 0 };
  private readonly whole: ShaderMaterial;
  private readonly cut: ShaderMaterial;
  private readonly walls: Mesh[] = [];
  private readonly movers: Mesh[];
  /** What is seen only from inside. */
  private readonly wrapping = new Group();

  constructor({ surfaces, movers }: Scenery, highDetail: boolean) {
    super();
    const [[lights, corners], patterns] = [
      packLight([surfaces, ...movers].flat()),
      { value: paintPatterns(highDetail) },
    ];
    const { time, ceiling, unproject } = this;
    const flashes = { flashAt: { value: this.flashAt }, flashColour: { value: this.flashColour } };
    const material = (defines: object, more: object = {}): ShaderMaterial =>
      new ShaderMaterial({
        vertexShader: VERTEX,
        fragmentShader: FRAGMENT,
        uniforms: { lights: { value: lights }, patterns, time, ceiling, ...flashes },
        defines: { OPACITY: "1.", RICH: highDetail, ...defines },
        ...more,
      });
    [this.whole, this.cut] = [material({}), material({ CUT: true })];
    const water = material({ OPACITY: ".55" }, { transparent: true, depthWrite: false, side: DoubleSide });

    const blocks = new Map<string, Surface[]>();
    for (const surface of surfaces) {
      const block = surface.corners[0]?.slice(0, 2).map((value) => Math.floor(value / BLOCK));
      const key = finishOf(surface.texture).isClear ? "water" : surface.outer ? "outer" : String(block);
      blocks
        .set(key, blocks.get(key) ?? [])
        .get(key)
        ?.push(surface);
    }
    for (const [key, faces] of blocks) {
      const mesh = new Mesh(weave(faces, corners, lights.image.height), key === "water" ? water : this.whole);
      (key === "outer" ? this.wrapping : this).add(mesh);
      if (key === "water" || key === "outer") continue;
      this.walls.push(mesh);
    }

    this.movers = movers.map((faces) => new Mesh(weave(faces, corners, lights.image.height), this.whole));
    for (const mover of this.movers) this.add(mover);
    this.walls.push(...this.movers);

    const shaders = { vertexShader: SKY_VERTEX, fragmentShader: SKY_FRAGMENT };
    const sky = new Mesh(
      new PlaneGeometry(2, 2),
      new ShaderMaterial({ ...shaders, uniforms: { patterns, time, unproject } }),
    );
    this.add(this.wrapping.add(Object.assign(sky, { frustumCulled: false, renderOrder: 1 })));
  }

  /** Puts each door, lift and button so far from where the map draws it. */
  shift(offsets: [number, number, number][]): void {
    for (const [at, offset] of offsets.entries()) this.movers[at]?.position.set(...offset);
  }

  /** Takes away all that is above a height, to be seen from overhead; null puts it back. */
  cutAt(height: number | null): void {
    this.ceiling.value = height ?? 0;
    this.wrapping.visible = height === null;
    for (const wall of this.walls) wall.material = height === null ? this.whole : this.cut;
  }
}

function weave(faces: Surface[], corners: Map<Surface, [number, number]>, atlasHeight: number): BufferGeometry {
  const [position, mapping, finish, pattern, index]: [number[], number[], number[], number[], number[]] = [
    [],
    [],
    [],
    [],
    [],
  ];
  for (const face of faces) {
    const [look, [left, top], first] = [finishOf(face.texture), corners.get(face) ?? [0, 0], position.length / 3];
    const [east, north, up] = face.normal.map(Math.abs) as [number, number, number];
    const scale = look.flows ? 256 : 128;
    face.corners.forEach(([x, y, z, column, row], at) => {
      const [u, v] = up > 0.6 ? [x, y] : [east > north ? y : x, -z];
      position.push(x, y, z);
      mapping.push((left + column + 0.5) / ATLAS_WIDTH, (top + row + 0.5) / atlasHeight, u / scale, v / scale);
      finish.push(look.tint.r, look.tint.g, look.tint.b, look.glow);
      pattern.push(look.pattern, Number(look.flows));
      if (at >= 2) index.push(first, first + at - 1, first + at);
    });
  }
  return new BufferGeometry()
    .setIndex(index)
    .setAttribute("position", new Float32BufferAttribute(position, 3))
    .setAttribute("mapping", new Float32BufferAttribute(mapping, 4))
    .setAttribute("finish", new Float32BufferAttribute(finish, 4))
    .setAttribute("pattern", new Float32BufferAttribute(pattern, 2));
}
