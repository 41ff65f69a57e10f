import type { JSX } from "preact";
import { useLayoutEffect } from "preact/hooks";
import { type Live, useLive } from "../shell/live";
import { remembered } from "../shell/settings";
import type { Camera, UpAxis } from "./camera";

/** These are switched as layers are. The space keeps them apart from a game's own `dots` or `names`. */
export const [DOTS, NAMES] = [" dots", " names"];

/** What the toolbar shows. */
export interface Legend {
  layers: string[];
  hasDots: boolean;
  up: UpAxis;
  isTilted: boolean;
  isFlipped: boolean;
}

interface Props {
  legend: Legend;
  camera: Camera;
  hidden: Live<string[]>;
}

// A game's axes do not change, so its folder keeps them.
const keptFlip = remembered<boolean>("world.isFlipped", false);
const keptUp = remembered<string>("world.up", "");

export function Toolbar({ legend, camera, hidden }: Props): JSX.Element {
  const [off, isFlipped, up] = [useLive(hidden), useLive(keptFlip), useLive(keptUp)];
  useLayoutEffect(() => {
    [camera.isFlipped, camera.chosenUp] = [isFlipped, up === "y" || up === "z" ? up : null];
    camera.moved.set(null);
  }, [isFlipped, up]);
  const toggle = (name: string): void =>
    hidden.set(hidden.value.includes(name) ? hidden.value.filter((it) => it !== name) : [...hidden.value, name]);
  const tilt = (): void => {
    camera.chosenTilt = !legend.isTilted;
    camera.moved.set(null);
  };
  return (
    <div class="toolbar">
      <fieldset aria-label="Layers">
        {[...legend.layers, ...(legend.hasDots ? [DOTS, NAMES] : [])].map((name) => (
          <label key={name}>
            <input type="checkbox" checked={!off.includes(name)} onChange={() => toggle(name)} />
            {name.trim()}
          </label>
        ))}
      </fieldset>
      <fieldset aria-label="View">
        <button
          type="button"
          aria-pressed={legend.isTilted}
          title="Drag to orbit, and with Shift to pan"
          onClick={tilt}
        >
          3D
        </button>
        <button
          type="button"
          title="The axis that points to the sky"
          onClick={() => keptUp.set(legend.up === "y" ? "z" : "y")}
        >
          {legend.up} is up
        </button>
        <button
          type="button"
          aria-pressed={legend.isFlipped}
          title="Mirror it, as for a game whose y runs down the screen"
          onClick={() => keptFlip.set(!legend.isFlipped)}
        >
          Flip
        </button>
        <button type="button" title="Show everything. Drag to move, and scroll to zoom" onClick={() => camera.fit()}>
          Fit
        </button>
      </fieldset>
    </div>
  );
}
