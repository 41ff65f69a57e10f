// How long a chart of 500 states takes to open, search and edit, and how smoothly it pans with no GPU.
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { designer } from "../tests/drawing.mjs";
import { launchBrowser, openStudio } from "../tests/studio.mjs";

const SECONDS = 4;

function state(at) {
  const back = at % 7 === 0 ? (at * 37) % 500 : at - (at % 20);
  return `<state id="s${at}"><onentry><log expr="${at}"/></onentry>
    <transition event="on" target="s${(at + 1) % 500}"/><transition cond="timeInState > 3" target="s${back}"/></state>\n`;
}

function group(number) {
  return `<state id="g${number}">${Array.from({ length: 20 }, (_, at) => state(20 * number + at)).join("")}</state>\n`;
}

/** Turns the wheel once in each frame, in a wide circle. */
function panFor(seconds) {
  const [start, canvas] = [performance.now(), document.querySelector(".canvas")];
  return new Promise((resolve) => {
    const turn = (frames) => {
      const passed = (performance.now() - start) / 1000;
      canvas.dispatchEvent(new WheelEvent("wheel", { deltaX: 15 * Math.cos(passed), deltaY: 15 * Math.sin(passed) }));
      if (passed < seconds) requestAnimationFrame(() => turn(frames + 1));
      else resolve(frames / passed);
    };
    turn(0);
  });
}

async function timed(label, work) {
  const start = performance.now();
  await work();
  console.log(`${label}: ${Math.round(performance.now() - start)} ms`);
}

console.log("\n== drawing");
const browser = await launchBrowser();
const fill = (folder) => {
  writeFileSync(
    join(folder, "large.scxml"),
    `<scxml>${Array.from({ length: 25 }, (_, at) => group(at)).join("")}</scxml>`,
  );
  writeFileSync(join(folder, "game.json"), JSON.stringify({ format: 2, kinds: [] }));
  return ["--host", "game.json"];
};
const studio = await openStudio(browser, fill, { width: 1280, height: 720 }, { listens: false });
const [{ page }, draw] = [studio, designer(studio)];
await studio.go("attach");
await page.locator(".cm-line").first().waitFor();
await timed("open", () => studio.tab("Draw").then(() => page.locator(".d-sheet").waitFor()));
await timed("search", async () => {
  await page.locator(".search input").fill("s263");
  await page.locator("[aria-selected][aria-label=s263]").waitFor();
});
console.log(`pan: ${(await page.evaluate(panFor, SECONDS)).toFixed(0)} frames a second`);
await page.locator(".canvas").focus();
await timed("edit", async () => {
  await page.keyboard.press("i");
  await page.locator("[aria-label=s263] .d-mark").waitFor();
  await draw.settled();
});
await page.keyboard.press("0");
console.log(`pan, with all in sight: ${(await page.evaluate(panFor, SECONDS)).toFixed(0)} frames a second`);
await studio.close();
await browser.close();
