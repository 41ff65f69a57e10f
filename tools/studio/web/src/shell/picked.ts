import { Live } from "./live";
import { remembered } from "./settings";

/** `text` is null for the copy that the studio keeps in its folder. */
export interface PickedFile {
  name: string;
  text: string | null;
}

/** The rule changes of the last match that started. */
export const acceptedChanges = new Live<string[]>([]);

/** A file that the user loaded. Once a match has started on it, it is remembered as `key`, and outlasts the page. */
export function pickedFile(key: string): Live<PickedFile | null> {
  const [kept, picked] = [remembered<string>(key, ""), new Live<PickedFile | null>(null)];
  kept.watch((name) => name !== (picked.value?.name ?? "") && picked.set(name ? { name, text: null } : null));
  picked.watch((file) => file === null && kept.set(""));
  acceptedChanges.watch((changes) => {
    const name = picked.value?.name;
    if (name && changes.some((change) => change.endsWith(`=picked/${name}`))) kept.set(name);
  });
  return picked;
}
