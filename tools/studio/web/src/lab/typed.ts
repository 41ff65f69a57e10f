import type { Live } from "../shell/live";
import { remembered } from "../shell/settings";
import type { Values } from "./forms";

/** What the user has typed into the forms for one game, as JSON. */
export function typedFor(game: string): Live<string> {
  return remembered<string>(`lab.form.${game}`, "{}");
}

/** Whatever is not text, as after an edit by hand, is left out. */
export function valuesIn(store: Live<string>): Values {
  try {
    const fields = Object.entries(JSON.parse(store.value));
    return Object.fromEntries(fields.filter((field): field is [string, string] => typeof field[1] === "string"));
  } catch {
    return {};
  }
}
