import { Group, Mesh, MeshBasicMaterial, PlaneGeometry, Sprite, SpriteMaterial, type Texture, Vector3 } from "three";
import type { Cue, CueKind, Scene } from "../../generated/brawler";
import type { Actor } from "./figures/actor";
import { COSTUMES } from "./figures/costumes";
import { disc, INK, letter, painting, polygon, scatter, star } from "./paint";

/** A scene carries each cue for this long. */
const CUE_TICKS = 30;
/** An enemy's wind-up of at least this many ticks is flagged. */
const WARNED_STARTUP = 14;
const [YELLOW, ORANGE, WHITE, BLUE, GREEN, RED] = ["#ffdf3a", "#ff8a2b", "#ffffff", "#7fd8ff", "#7dffa0", "#ff4b3e"];

const BURST = painting(128, 128, (brush) => {
  polygon(brush, ORANGE, star(64, 64, 9, 64, 30));
  polygon(brush, YELLOW, star(64, 64, 9, 50, 24));
  polygon(brush, WHITE, star(64, 64, 9, 30, 15));
});
const STAR = painting(64, 64, (brush) => {
  polygon(brush, INK, star(32, 34, 5, 32, 17));
  polygon(brush, WHITE, star(32, 34, 5, 24, 11));
});
const DOT = painting(64, 64, (brush) => disc(brush, WHITE, 32, 32, 30));
const RING = painting(256, 256, (brush) => {
  disc(brush, WHITE, 128, 128, 126);
  brush.globalCompositeOperation = "destination-out";
  disc(brush, "#000e", 128, 128, 108);
});
const FLAT_SQUARE = new PlaneGeometry(2, 2).rotateX(-Math.PI / 2);

const WORDS: Partial<Record<CueKind, [string, string[]]>> = {
  knockDown: [YELLOW, ["KA-POW!", "WHAM!", "BLAM!", "THWACK!", "BOFF!"]],
  blocked: [BLUE, ["CLONK", "NOPE"]],
  dodged: [BLUE, ["WHIFF"]],
  taunt: [WHITE, ["HAR HAR!", "NYAH!", "CHICKEN!", "TOO SLOW!"]],
  astonished: [WHITE, ["?!", "EEP!", "HUH?!"]],
  call: [RED, ["GET HIM!"]],
  woke: [YELLOW, ["HI-YAAA!"]],
  powerFull: [BLUE, ["LET GO!"]],
  bottleThrown: [GREEN, ["CATCH!"]],
  cry: [BLUE, ["JOHNNY!"]],
  lifted: [RED, ["HANDS OFF!"]],
  dropped: [GREEN, ["HMPH!"]],
};

/** Reuses its objects: each frame takes as many as it needs, and the rest are hidden. */
class Pool<T extends Sprite | Mesh> extends Group {
  private readonly items: T[] = [];
  private taken = 0;

  constructor(private readonly make: () => T) {
    super();
  }

  reset(): void {
    for (const item of this.items) item.visible = false;
    this.taken = 0;
  }

  take(): T {
    const item = this.items[this.taken] ?? this.make();
    if (!item.parent) this.add(item);
    this.items[this.taken++] = Object.assign(item, { visible: true, renderOrder: this.taken });
    return item;
  }
}

/** Shadows, sparks and comic words. All are worked out from the tick, so they pause and rewind with the game. */
export class Effects extends Group {
  private readonly sprites = new Pool(() => new Sprite(new SpriteMaterial({ depthTest: false })));
  private readonly decals = new Pool<Mesh<PlaneGeometry, MeshBasicMaterial>>(
    () => new Mesh(FLAT_SQUARE, new MeshBasicMaterial({ transparent: true, depthWrite: false })),
  );
  private readonly lettered = new Map<string, Texture>();

  constructor() {
    super();
    this.sprites.renderOrder = 1;
    this.add(this.decals, this.sprites);
  }

  show(scene: Scene, tick: number, actors: Map<number, Actor>, selected: number | null): void {
    this.sprites.reset();
    this.decals.reset();
    for (const actor of actors.values()) this.attend(actor, scene, tick, actor.figure.id === selected);
    if (scene.bottle) {
      const at = new Vector3(...scene.bottle.position);
      this.decal(DOT, INK, at, 0.2, 0.3);
      if (scene.bottle.landed) this.decal(RING, GREEN, at, 0.5 + 0.08 * Math.sin(tick / 6), 0.9);
    }
    for (const cue of scene.cues) this.mark(cue, (tick - cue.tick) / CUE_TICKS, actors);
  }

  /** What goes with a figure for as long as it is in some state. */
  private attend(actor: Actor, scene: Scene, tick: number, isSelected: boolean): void {
    const { pose, poseTicks, strike, look } = actor.figure;
    const [feet, head] = [actor.position, actor.headPosition];
    this.decal(DOT, INK, feet, (0.5 * COSTUMES[look].size) / (1 + feet.y * 0.3), 0.3);
    if (isSelected) this.decal(RING, "#4fc3ff", feet, 0.72, 1);
    if (strike && look !== "hero" && poseTicks < strike.startup && strike.startup >= WARNED_STARTUP) {
      const isHeavy = strike.startup > 22;
      this.word("!", isHeavy ? RED : YELLOW, offset(head, 0, 0.62), isHeavy ? 0.75 : 0.55, 1);
      if (strike.animation === "quake")
        this.decal(RING, RED, feet, strike.reach, 0.3 + (0.6 * poseTicks) / strike.startup);
    }
    for (let index = 0; index < 4; index++) {
      const [angle, flow, side] = [tick / 9 + (index * Math.PI) / 2, (tick / 26 + index / 4) % 1, index % 2 ? 1 : -1];
      if (pose === "outCold" || pose === "down")
        this.sprite(STAR, YELLOW, offset(head, 0.4 * Math.cos(angle), 0.45 + 0.1 * Math.sin(angle)), 0.22, 1);
      if (pose === "cry")
        this.sprite(DOT, BLUE, offset(head, side * (0.15 + flow * 0.6), flow * (0.9 - 1.5 * flow)), 0.11, 1);
      if (pose === "power")
        this.sprite(
          STAR,
          BLUE,
          offset(feet, 0.6 * Math.cos(index * 2.2), flow * 2),
          0.15 + 0.25 * scene.power,
          1 - flow,
        );
    }
    if (pose === "power")
      this.decal(RING, scene.power < 1 ? BLUE : YELLOW, feet, 0.6 + scene.power * 0.6 + 0.05 * Math.sin(tick), 0.9);
  }

  /** What follows an event; `age` runs from 0 to 1. */
  private mark(cue: Cue, age: number, actors: Map<number, Actor>): void {
    const at = new Vector3(...cue.position);
    const luck = scatter(cue.tick + cue.who * 0.37);
    const fading = Math.min(1, (1 - age) * 4);
    const striker = actors.get(cue.by ?? -1)?.figure;
    if (cue.kind === "hit" || cue.kind === "knockDown" || cue.kind === "blocked") {
      const contact = offset(at, -0.25 * (striker?.facing ?? 0), cue.kind === "hit" && cue.amount === 0 ? 0.3 : 1.25);
      const size = cue.kind === "knockDown" ? 1.4 : 0.8;
      if (age < 0.25)
        this.sprite(BURST, cue.kind === "blocked" ? BLUE : WHITE, contact, size * (0.7 + age * 2), 1, luck * 6);
      if (age < 0.6)
        this.spray(STAR, cue.who === 0 ? RED : YELLOW, contact, size * (0.3 + age * 1.6), 0.22 * (1 - age), 1, luck);
    } else if ((cue.kind === "crash" || cue.kind === "land") && age < 0.7) {
      const size = cue.kind === "crash" ? 1 : 0.5;
      for (const side of [-1, -0.5, 0.5, 1])
        this.sprite(
          DOT,
          "#fbe8bd",
          offset(at, side * size * (0.4 + age), 0.1 + age * 0.25),
          size * (0.3 + age * 0.3),
          0.7 - age,
        );
    } else if (cue.kind === "shockWave") {
      const reach = actors.get(cue.who)?.figure.strike?.reach ?? 0;
      for (const lag of [0, 0.1, 0.2]) {
        if (age > lag)
          this.decal(
            RING,
            cue.who === 0 ? (lag === 0.1 ? WHITE : BLUE) : ORANGE,
            at,
            reach * Math.min(1, (age - lag) * 4),
            1 - age,
          );
      }
      this.spray(STAR, cue.who === 0 ? BLUE : ORANGE, offset(at, 0, 1), reach * Math.sqrt(age), 0.5, 1 - age, luck);
    } else if (cue.kind === "healed") this.word(`+${cue.amount}`, GREEN, offset(at, 0, 2.2 + age * 0.6), 0.7, fading);
    if (cue.kind === "demolished") this.word(`+${cue.points}`, WHITE, offset(at, 0, 1.3 + age * 0.5), 0.55, fading);

    const [colour, words] = WORDS[cue.kind] ?? [];
    const word = words?.[Math.floor(luck * words.length)];
    const size = (cue.kind === "knockDown" ? 0.8 : 0.5) * Math.min(1, 0.5 + age * 6);
    if (word && colour)
      this.word(
        word,
        colour,
        offset(at.setY(Math.min(at.y, 0.6)), 0, 2.35 + age * 0.2),
        size,
        fading,
        (luck - 0.5) * 0.4,
      );
  }

  private spray(
    map: Texture,
    colour: string,
    from: Vector3,
    radius: number,
    size: number,
    opacity: number,
    luck: number,
  ): void {
    for (let index = 0; index < 6; index++) {
      const angle = index + luck * 6;
      this.sprite(
        map,
        colour,
        offset(from, radius * Math.cos(angle), radius * 0.7 * Math.sin(angle)),
        size,
        opacity,
        angle,
      );
    }
  }

  private word(text: string, colour: string, at: Vector3, height: number, opacity: number, tilt = 0): void {
    const width = 32 + 44 * text.length;
    const map =
      this.lettered.get(text) ??
      painting(width, 80, (brush) =>
        letter(brush, text, width / 2, 42, { size: 56, colour: WHITE, width: width - 26, outline: INK }),
      );
    this.lettered.set(text, map);
    this.sprite(map, colour, at, height, opacity, tilt).scale.x *= width / 80;
  }

  private sprite(map: Texture, colour: string, at: Vector3, size: number, opacity: number, rotation = 0): Sprite {
    const sprite = this.sprites.take();
    Object.assign(sprite.material, { map, opacity, rotation }).color.set(colour);
    sprite.position.copy(at);
    sprite.scale.setScalar(size);
    return sprite;
  }

  private decal(map: Texture, colour: string, at: Vector3, radius: number, opacity: number): void {
    const decal = this.decals.take();
    Object.assign(decal.material, { map, opacity }).color.set(colour);
    decal.position.set(at.x, 0.02, at.z);
    decal.scale.setScalar(radius);
  }
}

function offset(from: Vector3, right: number, up: number): Vector3 {
  return new Vector3(from.x + right, from.y + up, from.z);
}
