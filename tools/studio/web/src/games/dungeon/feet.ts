import type { Cell, Scene, Way } from "../../generated/dungeon";
import { isForThePage } from "../../shell/live";
import type { Studio } from "../../shell/studio";
import { sound } from "./chronicle";
import { isWall } from "./masonry";

const WAYS: [way: Way, across: number, down: number, keys: string[]][] = [
  ["north", 0, -1, ["ArrowUp", "KeyW"]],
  ["south", 0, 1, ["ArrowDown", "KeyS"]],
  ["east", 1, 0, ["ArrowRight", "KeyD"]],
  ["west", -1, 0, ["ArrowLeft", "KeyA"]],
];
/** A key that is held takes no second step until then. */
const REPEAT_MILLISECONDS = 220;
const MOST_PRESSES = 2;

type Step = (typeof WAYS)[number];

/** Sends a person's steps, one on each of their turns. A press that comes early waits for the turn. */
export class Feet {
  private readonly pressed: Step[] = [];
  private held: { step: Step; since: number } | null = null;
  private sentAt = -1;

  constructor(
    private readonly studio: Studio,
    private readonly seat: number,
  ) {}

  /** Returns a function that stops it. */
  listen(): () => void {
    const stopper = new AbortController();
    const stepOf = ({ code }: KeyboardEvent): Step | undefined => WAYS.find((step) => step[3].includes(code));
    const onDown = (event: KeyboardEvent): void => {
      const step = stepOf(event);
      if (!step || !isForThePage(event)) return;
      event.preventDefault();
      if (event.repeat) return;
      this.held = { step, since: performance.now() };
      this.press(step);
    };
    const onUp = (event: Event): void => {
      if (!(event instanceof KeyboardEvent) || stepOf(event) === this.held?.step) this.held = null;
    };
    addEventListener("keydown", onDown, stopper);
    for (const type of ["keyup", "blur"]) addEventListener(type, onUp, stopper);
    const [timer, unwatch] = [setInterval(() => this.advance(), 50), this.studio.frame.watch(() => this.advance())];
    return () => {
      stopper.abort();
      clearInterval(timer);
      unwatch();
    };
  }

  /** One step, along the longer way to a cell. */
  toward(cell: Cell): void {
    const here = this.here();
    if (!here) return;
    const [x, y] = [cell.x - here.x, cell.y - here.y];
    const [across, down] = Math.abs(x) > Math.abs(y) ? [Math.sign(x), 0] : [0, Math.sign(y)];
    const step = WAYS.find((way) => way[1] === across && way[2] === down);
    if (step) this.press(step);
  }

  private here(): Cell | undefined {
    return (this.studio.frame.value?.scene as Scene | undefined)?.figures.find(({ seat }) => seat === this.seat)?.cell;
  }

  private press(step: Step): void {
    if (this.pressed.length < MOST_PRESSES) this.pressed.push(step);
    this.advance();
  }

  private advance(): void {
    const [frame, here, { held }] = [this.studio.frame.value, this.here(), this];
    if (!frame || !here || frame.tick === this.sentAt || (frame.scene as Scene).turn !== this.seat) return;
    const press = this.pressed.shift();
    const step = press ?? (held && performance.now() - held.since > REPEAT_MILLISECONDS ? held.step : undefined);
    if (!step) return;
    if (isWall((frame.scene as Scene).rows, here.x + step[1], here.y + step[2])) {
      if (press) sound("bump");
      return;
    }
    this.sentAt = frame.tick;
    this.studio.send({ type: "act", action: step[0] });
    sound("step");
  }
}
