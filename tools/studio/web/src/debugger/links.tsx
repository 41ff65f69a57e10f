import type { ComponentChildren, JSX } from "preact";
import { useContext } from "preact/hooks";
import type { Place, Status } from "../generated/core";
import { placeText } from "./place";
import { StudioContext } from "./probe";

const VERDICTS: Record<Status | "unweighed", string> = {
  chosen: "✓ chosen",
  outscored: "– lost",
  blocked: "✕ ruled out",
  unweighed: "○ not weighed",
};

/** Opens the editor at a line. `text` is the file as that line was counted in, if it is not the running one. */
export function SourceLink({ place, text }: { place: Place | null; text?: string }): JSX.Element | null {
  const studio = useContext(StudioContext);
  if (!place) return null;
  return (
    <button type="button" class="link" onClick={() => studio?.probe.reveal(place, text)}>
      {placeText(place)}
    </button>
  );
}

/** Opens the drawing of a file, with what is on that line selected. */
export function EditButton({ place }: { place: Place }): JSX.Element {
  const studio = useContext(StudioContext);
  const edit = (): void => {
    if (studio) studio.isPinned = true;
    studio?.probe.reveal(place, undefined, "Draw");
  };
  return (
    <button type="button" aria-label={`Edit ${place.file}`} onClick={edit}>
      Edit
    </button>
  );
}

export function TickLink(props: { tick: number; agent?: number | null; children: ComponentChildren }): JSX.Element {
  const studio = useContext(StudioContext);
  return (
    <button type="button" class="link" onClick={() => studio?.goTo(props.tick, props.agent)}>
      {props.children}
    </button>
  );
}

/** In a sign and words, for those who cannot tell the colours apart. */
export function Verdict({ status }: { status: Status | null }): JSX.Element {
  return <span class="standing">{VERDICTS[status ?? "unweighed"]}</span>;
}
