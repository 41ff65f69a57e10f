import { Live } from "./live";

/** A choice that this browser remembers. The key carries the version of the format. */
export function remembered<T extends string | number | boolean>(name: string, usual: T): Live<T> {
  const key = `cunning.v1.${name}`;
  const live = new Live(usual);
  // A browser may forbid storage, and then choices last only as long as the page.
  try {
    const stored: unknown = JSON.parse(localStorage.getItem(key) ?? "null");
    if (typeof stored === typeof usual) live.value = stored as T;
    live.watch((value) => localStorage.setItem(key, JSON.stringify(value)));
  } catch {}
  return live;
}

function hasGpu(): boolean {
  const gl = document.createElement("canvas").getContext("webgl2", { failIfMajorPerformanceCaveat: true });
  const names = gl?.getExtension("WEBGL_debug_renderer_info");
  const renderer = String(names ? gl?.getParameter(names.UNMASKED_RENDERER_WEBGL) : "");
  gl?.getExtension("WEBGL_lose_context")?.loseContext();
  return gl !== null && !/swiftshader|llvmpipe|software|basic render/i.test(renderer);
}

export const settings = {
  sound: remembered<boolean>("sound", true),
  music: remembered<boolean>("music", true),
  highDetail: remembered<boolean>("highDetail", hasGpu()),
  showMind: remembered<boolean>("showMind", true),
  peek: new Live(false),
  showLanes: remembered<boolean>("showLanes", true),
  /** In place of `showLanes` while the user plays. */
  peekLanes: new Live(false),
};

/** Milliseconds between redraws of the panels round a game. Without a GPU each redraw costs the game a frame. */
export function panelRest(): number {
  return settings.highDetail.value ? 0 : 200;
}
