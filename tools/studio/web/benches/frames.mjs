// Frames a second while each game is watched at 1280 by 720, in low detail and with no GPU. Arguments name the games.
// Those that start with `--` are for Chromium.
import { launchBrowser, openStudio } from "../tests/studio.mjs";

const [SETTLE_SECONDS, SECONDS, TARGET] = [8, 12, 30];
const [flags, named] = [true, false].map((isFlag) =>
  process.argv.slice(2).filter((it) => it.startsWith("--") === isFlag),
);
const games = named.length > 0 ? named : ["brawler", "trainer", "rts", "deathmatch", "dungeon"];

function countFrames(seconds) {
  return new Promise((resolve) => {
    const start = performance.now();
    const count = (frames) => {
      const passed = (performance.now() - start) / 1000;
      if (passed < seconds) requestAnimationFrame(() => count(frames + 1));
      else resolve(frames / passed);
    };
    count(0);
  });
}

console.log("\n== frames");
const browser = await launchBrowser(...flags);
for (const game of games) {
  const studio = await openStudio(browser, game, { width: 1280, height: 720 }, { listens: false });
  await studio.go(`watch/${game}`);
  await studio.page.waitForTimeout(SETTLE_SECONDS * 1000);
  const tick = async () => Number(/tick (\d+)/.exec(await studio.page.locator(".clock").innerText())[1]);
  const [before, rate, after] = [await tick(), await studio.page.evaluate(countFrames, SECONDS), await tick()];
  const verdict = `[target ${TARGET}: ${rate >= TARGET ? "met" : "MISSED"}]`;
  console.log(`${game}: ${rate.toFixed(1)} frames a second, over ${after - before} ticks ${verdict}`);
  await studio.close();
}
await browser.close();
