import { Live } from "./live";
import { folderValues, type Value } from "./remembered";

/** A value that the studio's folder keeps. Another tab's change reaches later calls, and not the ones already made. */
export function remembered<T extends Value>(name: string, usual: T): Live<T> {
  return folderValues.live(name, usual);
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
  /** Whether a drawing has its text beside it. */
  textBeside: remembered<boolean>("textBeside", false),
  /** In place of `showLanes` while the user plays. */
  peekLanes: new Live(false),
};

/** Milliseconds between redraws of the panels round a game. Without a GPU each redraw costs the game a frame. */
export function panelRest(): number {
  return settings.highDetail.value ? 0 : 200;
}
