import type { JSX } from "preact";
import { useState } from "preact/hooks";
import { Prose } from "../../shell/ProblemList";

interface Props {
  name: string;
  /** Gives the reason if the name is refused. */
  rename: (name: string) => Promise<string | null>;
}

export function RenameForm({ name, rename }: Props): JSX.Element {
  const [refusal, setRefusal] = useState<string | null>(null);
  const submit = async (event: SubmitEvent & { currentTarget: HTMLFormElement }): Promise<void> => {
    event.preventDefault();
    setRefusal(await rename(String(new FormData(event.currentTarget).get("name"))));
  };
  return (
    <form onSubmit={submit}>
      <p class="fields">
        <label>
          Rename <code>{name}</code> to <input name="name" defaultValue={name} autocomplete="off" spellcheck={false} />
        </label>
        <button type="submit">Rename</button>
      </p>
      {refusal && (
        <p role="alert">
          <Prose text={refusal} />
        </p>
      )}
    </form>
  );
}
