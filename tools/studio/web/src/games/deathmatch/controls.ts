import type { Action, Kit, Scene, Weapon } from "../../generated/deathmatch";
import { isForThePage, Live } from "../../shell/live";
import type { Studio } from "../../shell/studio";
import { WEAPONS } from "./armoury";
import { sensitivity } from "./choices";

const TURN = 65536;
const STEEPEST = 1.55;
/** Radians for each count of the mouse, at a sensitivity of 1; and in a second, for an arrow key. */
const [MOUSE, ARROWS] = [0.00045, 2.6];
/** A little over a tick, so that the server's queue of actions never grows and the aim never lags. */
const AIM_MILLISECONDS = 18;

/** A person's hands. The aim is kept here, so that the picture turns without waiting for the server. */
export class Controls {
  readonly isLocked = new Live(false);
  readonly wantsScores = new Live(false);
  /** In radians, from the player's bearing. */
  yaw = 0;
  pitch = 0;
  private readonly held = new Set<string>();
  private sent = "";
  private sentAt = 0;

  constructor(private readonly studio: Studio) {}

  get isZoomed(): boolean {
    return this.held.has("Mouse2") && this.scene?.players[0]?.weapon === "lightning_gun";
  }

  /** Where the player looks, as the rules will have it. */
  heading(kit: Kit): number {
    return this.yaw + (2 * Math.PI * kit.bearing) / TURN;
  }

  listen(): () => void {
    const ending = new AbortController();
    const on = <K extends keyof DocumentEventMap>(type: K, hear: (event: DocumentEventMap[K]) => void): void =>
      document.addEventListener(type, hear, { signal: ending.signal });
    // One who takes over a seat in mid-match starts out looking where its bot did.
    const align = (): void => {
      const player = this.scene?.players[0];
      if (!player?.kit) return;
      if (this.studio.match.value?.resumes) this.yaw += player.yaw - this.heading(player.kit);
      stopAligning();
    };
    const stopAligning = this.studio.frame.watch(align);
    ending.signal.addEventListener("abort", stopAligning);
    align();
    const hold = (code: string, isHeld: boolean): void => {
      if (isHeld) this.held.add(code);
      else this.held.delete(code);
      this.wantsScores.set(this.held.has("Tab"));
      this.send();
    };
    on("pointerlockchange", () => {
      this.isLocked.set(document.pointerLockElement !== null);
      this.held.clear();
      hold("", false);
    });
    on("mousemove", ({ movementX, movementY }) => {
      const rate = MOUSE * sensitivity.value * (this.isZoomed ? 0.35 : 1);
      if (this.isLocked.value) this.turn(-movementX * rate, -movementY * rate);
    });
    on("mousedown", ({ button }) => this.isLocked.value && hold(`Mouse${button}`, true));
    on("mouseup", ({ button }) => hold(`Mouse${button}`, false));
    on("contextmenu", (event) => this.isLocked.value && event.preventDefault());
    on("wheel", ({ deltaY }) => this.isLocked.value && this.cycle(Math.sign(-deltaY)));
    on("keyup", ({ code }) => hold(code, false));
    on("keydown", (event) => {
      if (!this.isLocked.value || !isForThePage(event)) return;
      if (/^(Tab|Space|Arrow)/.test(event.code)) event.preventDefault();
      const weapon = WEAPONS[Number(/^Digit(\d)$/.exec(event.code)?.[1]) - 1];
      if (weapon) this.send(weapon);
      else hold(event.code, true);
    });

    let before = this.owned();
    const unwatch = this.studio.frame.watch(() => {
      const [now, inHand] = [this.owned(), this.scene?.players[0]?.weapon];
      const found = now.slice(2).find((weapon) => !before.includes(weapon));
      if (found && inHand === "assault_rifle") this.send(found);
      before = now;
    });
    const timer = setInterval(() => {
      const step = (ARROWS * AIM_MILLISECONDS) / 1000;
      this.turn(this.axis("ArrowLeft", "ArrowRight") * step, (this.axis("ArrowUp", "ArrowDown") * step) / 2);
    }, AIM_MILLISECONDS);
    return () => {
      ending.abort();
      unwatch();
      clearInterval(timer);
    };
  }

  private get scene(): Scene | undefined {
    return this.studio.frame.value?.scene as Scene | undefined;
  }

  private owned(): Weapon[] {
    const ammo = this.scene?.players[0]?.kit?.ammo ?? [];
    return WEAPONS.filter((_, at) => at < 2 || (ammo[at] ?? 0) > 0);
  }

  private cycle(step: number): void {
    const owned = this.owned();
    const inHand = owned.indexOf(this.scene?.players[0]?.weapon ?? "shield_gun");
    this.send(owned.at((inHand + step) % owned.length));
  }

  private axis(more: string, less: string): number {
    return Number(this.held.has(more)) - Number(this.held.has(less));
  }

  private turn(across: number, up: number): void {
    this.yaw += across;
    this.pitch = Math.max(-STEEPEST, Math.min(STEEPEST, this.pitch + up));
    if (performance.now() >= this.sentAt + AIM_MILLISECONDS - 1) this.send();
  }

  private send(weapon: Weapon | null = null): void {
    const has = (...codes: string[]): boolean => codes.some((code) => this.held.has(code));
    const action: Action = {
      yaw: Math.round((this.yaw * TURN) / (2 * Math.PI)) & (TURN - 1),
      pitch: Math.round((this.pitch * TURN) / (2 * Math.PI)),
      forward: 127 * this.axis("KeyW", "KeyS"),
      left: 127 * this.axis("KeyA", "KeyD"),
      trigger: has("Mouse0", "KeyF") ? "primary" : has("Mouse2", "KeyR") ? "secondary" : "released",
      legs: has("Space") ? "jump" : has("ShiftLeft", "ShiftRight") ? "dodge" : "run",
      weapon,
      throw: has("KeyG"),
    };
    const text = JSON.stringify(action);
    if (text === this.sent && !weapon) return;
    [this.sent, this.sentAt] = [text, performance.now()];
    if (this.studio.match.value?.person === 0) this.studio.send({ type: "act", action });
  }
}
