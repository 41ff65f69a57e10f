import type { JSX } from "preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { useLive } from "../../shell/live";
import { ProblemCard } from "../../shell/ProblemList";
import type { Studio } from "../../shell/studio";

/** Makes an empty brain in the folder of the file `beside`, and opens its drawing. */
export function NewFile({ studio, beside }: { studio: Studio; beside: string }): JSX.Element {
  const { probe } = studio;
  const [[isOpen, setOpen], created, name] = [useState(false), useLive(probe.created), useRef<HTMLInputElement>(null)];
  useLayoutEffect(() => name.current?.focus(), [isOpen]);
  useLayoutEffect(() => {
    if (!created || created.problem) return;
    probe.documents.chosen.set(created.file);
    probe.tab.set("Draw");
    close();
  }, [created]);
  const close = (): void => {
    probe.created.set(null);
    setOpen(false);
  };
  const create = (event: Event): void => {
    event.preventDefault();
    studio.send({ type: "createFile", file: beside.replace(/[^/]*$/, "") + name.current?.value.trim() });
  };
  if (!isOpen) {
    return (
      <button type="button" title="Makes an empty chart, tree or file of weights" onClick={() => setOpen(true)}>
        New
      </button>
    );
  }
  return (
    <form class="new-file" onSubmit={create}>
      <input
        type="text"
        ref={name}
        required
        aria-label="The new file's name"
        placeholder="rookie.scxml or sneak.xml"
        onKeyDown={({ key }) => key === "Escape" && close()}
      />
      <button type="submit">Create</button>
      {created?.problem && <ProblemCard problem={created.problem} dismiss={close} />}
    </form>
  );
}
