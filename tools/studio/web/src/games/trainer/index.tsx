import type { JSX } from "preact";
import type { Element, Kind } from "../../generated/trainer";
import type { GamePage } from "../page";
import { Arena } from "./Arena";
import { Backdrop } from "./art/Backdrop";
import { Creature } from "./art/Creature";
import "./trainer.css";
import "./builder.css";
import "./field.css";
import "./orders.css";

const CAST: [string, string, ...Element[]][] = [
  ["turnipper", "sprout", "grass"],
  ["kilnback", "golem", "fire", "rock"],
  ["cumulusk", "serpent", "dragon", "flying"],
  ["eelvolt", "fish", "water", "electric"],
];

function Cover(): JSX.Element {
  const kinds = CAST.map(([key, shape, ...types]): Kind => ({ key, name: key, shape, types, isShadow: false }));
  return (
    <div class="trainer-cover" role="img" aria-label="Four creatures face off at dusk">
      <Backdrop />
      {kinds.map((kind) => (
        <Creature key={kind.key} kind={kind} />
      ))}
    </div>
  );
}

export const trainer: GamePage = {
  title: "Dusk League",
  engine: "Weighted lotteries",
  Cover,
  View: Arena,
  hasSecrets: true,
  starring: (frame) => frame.agents.at(-1)?.id ?? null,
};
