import type { Pad } from "../../generated/brawler";
import { isForThePage, Live } from "../../shell/live";

export type Control = "left" | "right" | "up" | "down" | "attack" | "jump" | "pause" | "confirm";

const KEYS: Record<string, Control> = {
  ArrowLeft: "left",
  ArrowRight: "right",
  ArrowUp: "up",
  ArrowDown: "down",
  KeyA: "left",
  KeyD: "right",
  KeyW: "up",
  KeyS: "down",
  KeyJ: "attack",
  KeyZ: "attack",
  KeyK: "jump",
  KeyX: "jump",
  Space: "jump",
  Escape: "pause",
  Enter: "confirm",
};
const MOUSE_BUTTONS: Record<number, Control> = { 0: "attack", 2: "jump" };
/** By the numbers of the standard gamepad layout. */
const PAD_BUTTONS: Record<number, Control> = {
  0: "jump",
  1: "attack",
  2: "attack",
  9: "pause",
  12: "up",
  13: "down",
  14: "left",
  15: "right",
};
const DEAD_ZONE = 0.4;
const POLL_MILLISECONDS = 8;

/** Keyboard, mouse and gamepads, as one set of controls. */
export class Controls {
  /** What is held. */
  readonly pad = new Live<Pad>({ x: 0, z: 0, jump: false, attack: false });
  /** Each new press, for menus; null for a key that is no control. */
  readonly presses = new Live<Control | null>(null);
  /** By the key or button that holds it, since two may hold one control. */
  private readonly held = new Map<string, Control>();

  /** Listens until the returned function is called. The mouse counts only over the game's canvas. */
  listen(): () => void {
    const listening = new AbortController();
    const { signal } = listening;
    addEventListener("keydown", (event) => this.keyDown(event), { signal });
    addEventListener("keyup", (event) => this.hold(event.code, undefined), { signal });
    addEventListener(
      "mousedown",
      (event) => {
        if (event.target instanceof HTMLCanvasElement) this.hold(`mouse ${event.button}`, MOUSE_BUTTONS[event.button]);
      },
      { signal },
    );
    addEventListener("mouseup", (event) => this.hold(`mouse ${event.button}`, undefined), { signal });
    addEventListener(
      "blur",
      () => {
        for (const source of this.held.keys()) this.hold(source, undefined);
      },
      { signal },
    );
    const poll = setInterval(() => this.pollGamepads(), POLL_MILLISECONDS);
    return () => {
      listening.abort();
      clearInterval(poll);
    };
  }

  private keyDown(event: KeyboardEvent): void {
    const pressesAButton =
      (event.code === "Enter" || event.code === "Space") &&
      event.target instanceof Element &&
      event.target.matches("a, button, summary");
    if (!isForThePage(event) || pressesAButton) return;
    const control = KEYS[event.code];
    if (control) event.preventDefault();
    if (event.repeat) return;
    if (control) this.hold(event.code, control);
    else this.presses.set(null);
  }

  private pollGamepads(): void {
    const pads = navigator.getGamepads().filter((pad) => pad !== null);
    for (const [button, control] of Object.entries(PAD_BUTTONS)) {
      this.hold(`button ${button}`, pads.some((pad) => pad.buttons[Number(button)]?.pressed) ? control : undefined);
    }
    for (const [axis, less, more] of [
      [0, "left", "right"],
      [1, "up", "down"],
    ] as const) {
      const lean = pads.map((pad) => pad.axes[axis] ?? 0).find((value) => Math.abs(value) > DEAD_ZONE);
      this.hold(`axis ${axis}`, lean === undefined ? undefined : lean < 0 ? less : more);
    }
  }

  private hold(source: string, control: Control | undefined): void {
    if (this.held.get(source) === control) return;
    if (control) this.held.set(source, control);
    else this.held.delete(source);
    const order = [...this.held.values()];
    // Of two opposite directions the later wins, so that a quick turn never stalls.
    const axis = (less: Control, more: Control): number => Math.sign(order.lastIndexOf(more) - order.lastIndexOf(less));
    this.pad.set({
      x: axis("left", "right"),
      z: axis("up", "down"),
      jump: order.includes("jump"),
      attack: order.includes("attack"),
    });
    if (control) this.presses.set(control);
  }
}
