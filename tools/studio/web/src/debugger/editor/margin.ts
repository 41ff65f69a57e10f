import { type Extension, RangeSet, StateEffect, StateField, type Text } from "@codemirror/state";
import { GutterMarker, gutter } from "@codemirror/view";

/** What stands beside a line: its breakpoint, and how often it ran. */
export interface Note {
  line: number;
  text: string;
  kind: "breakpoint" | "ran" | "never";
}

class Marker extends GutterMarker {
  constructor(private readonly note: Note) {
    super();
  }

  override eq({ note }: Marker): boolean {
    return note.text === this.note.text && note.kind === this.note.kind;
  }

  override toDOM(): Node {
    return Object.assign(document.createElement("span"), { className: this.note.kind, textContent: this.note.text });
  }
}

export const setNotes = StateEffect.define<Note[]>();

function placed(notes: Note[], text: Text): RangeSet<Marker> {
  const within = notes.filter(({ line }) => line >= 1 && line <= text.lines);
  return RangeSet.of(
    within.map((note) => new Marker(note).range(text.line(note.line).from)),
    true,
  );
}

const markers = StateField.define<RangeSet<Marker>>({
  create: () => RangeSet.empty,
  update(before, { effects, changes, newDoc }) {
    const notes = effects.find((effect) => effect.is(setNotes));
    return notes ? placed(notes.value, newDoc) : before.map(changes);
  },
});

export const margin: Extension = [markers, gutter({ class: "notes", markers: (view) => view.state.field(markers) })];
