// The token in the studio's address. Cookies are shared between ports, so it is kept in this origin's IndexedDB, as a
// key that can sign but cannot be read back.

const STORE = "keys";
const NAME = "studio";

/** The key of the address that the page was opened at, or the last that was accepted. */
let ownKey: Promise<CryptoKey> | null = null;
const token = new URLSearchParams(location.search).get("token");
if (token) ownKey = crypto.subtle.importKey("raw", bytes(token), { name: "HMAC", hash: "SHA-256" }, false, ["sign"]);

export type Admission = { query: string } | "refused" | "unreachable";

/** Finds the query that lets this page open a socket. */
export async function admission(): Promise<Admission> {
  try {
    const challenge = await (await fetch("/challenge")).text();
    // Another tab may have stored a newer key, so that is read again at each try.
    for (const key of [await ownKey, await storedKey()]) {
      if (!key) continue;
      const query = `proof=${hexadecimal(await crypto.subtle.sign("HMAC", key, bytes(challenge)))}`;
      if ((await (await fetch(`/admits?${query}`)).text()) !== "true") continue;
      await keep(key);
      return { query };
    }
    return "refused";
  } catch {
    return "unreachable";
  }
}

/** If the browser forbids storage, the token stays in the address so that a reload still works. */
async function keep(key: CryptoKey): Promise<void> {
  ownKey = Promise.resolve(key);
  if (!(await inStore("readwrite", (store) => store.put(key, NAME)))) return;
  const address = new URL(location.href);
  address.searchParams.delete("token");
  if (address.href !== location.href) history.replaceState(null, "", address);
}

function storedKey(): Promise<CryptoKey | null> {
  return inStore<CryptoKey>("readonly", (store) => store.get(NAME));
}

/** Null if there is no answer, or no storage. */
function inStore<T>(mode: IDBTransactionMode, ask: (store: IDBObjectStore) => IDBRequest<T>): Promise<T | null> {
  return new Promise<T | null>((resolve) => {
    const opening = indexedDB.open("cunning", 1);
    opening.onupgradeneeded = () => opening.result.createObjectStore(STORE);
    opening.onerror = () => resolve(null);
    opening.onsuccess = () => {
      try {
        const transaction = opening.result.transaction(STORE, mode);
        const request = ask(transaction.objectStore(STORE));
        transaction.oncomplete = () => resolve(request.result ?? null);
        transaction.onabort = () => resolve(null);
      } catch {
        resolve(null);
      }
      opening.result.close();
    };
  }).catch(() => null);
}

function bytes(text: string): Uint8Array<ArrayBuffer> {
  return new TextEncoder().encode(text);
}

function hexadecimal(buffer: ArrayBuffer): string {
  return Array.from(new Uint8Array(buffer), (byte) => byte.toString(16).padStart(2, "0")).join("");
}
