import type { JSX } from "preact";
import { type Live, useLive } from "./live";

export function Choice({
  label,
  choice,
  among,
}: {
  label: string;
  choice: Live<string>;
  among: string[];
}): JSX.Element {
  const chosen = useLive(choice);
  return (
    <label class="choice">
      <small>{label}</small>
      <select
        value={chosen}
        onChange={({ currentTarget }) => {
          choice.set(currentTarget.value);
          currentTarget.blur();
        }}
      >
        {among.map((name) => (
          <option key={name}>{name}</option>
        ))}
      </select>
    </label>
  );
}
