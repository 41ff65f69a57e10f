import assert from "node:assert/strict";
import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { after, afterEach, before, test } from "node:test";
import { launchBrowser, openStudio } from "./studio.mjs";

let browser, studio, page;
before(async () => {
  browser = await launchBrowser();
});
after(() => browser.close());
afterEach(() => studio.close());

async function open(game) {
  studio = await openStudio(browser, game);
  page = studio.page;
}

function store(text) {
  mkdirSync(join(studio.folder, ".cunning"));
  writeFileSync(join(studio.folder, ".cunning/studio.json"), text);
}

const kept = () => JSON.parse(studio.read(".cunning/studio.json")).values;
const sound = (tab, checked) => tab.getByRole("switch", { name: "Sound", checked });

test("what the browser holds is taken into the folder, and is there on another port", async () => {
  await open("rts");
  const best = "brawler.best.classic.normal";
  store(JSON.stringify({ format: 1, values: { [best]: 10, "rts.opponent": "rush" } }));
  await page.addInitScript(
    ([best, origin]) => {
      if (location.origin !== origin) return;
      const held = { [best]: "900", sound: "false", "rts.opponent": '"boom"', broken: "{" };
      for (const [name, text] of Object.entries(held)) localStorage.setItem(`cunning.v1.${name}`, text);
    },
    [best, studio.address().origin],
  );
  await Promise.all([studio.until("remembered", ({ answered }) => answered !== null), studio.go("lab")]);
  assert.deepEqual(kept(), { [best]: 900, sound: false, "rts.opponent": "rush" });

  await studio.restart({ movesPort: true });
  await studio.go("play/rts");
  await sound(page, false).waitFor();
  assert.equal(await page.getByLabel("Opponent").inputValue(), "rush");
});

test("a damaged file is named and left alone, and the page still works", async () => {
  await open("dungeon");
  store("{ oops");
  await studio.go("lab");
  await page.getByRole("alert").getByText(".cunning/studio.json:1:3").waitFor();
  await sound(page, true).click();
  await sound(page, false).waitFor();
  await studio.press("Dismiss");
  await page.getByRole("alert").waitFor({ state: "detached" });
  assert.equal(studio.read(".cunning/studio.json"), "{ oops");
});

test("a rating counts each tab's adaptive match, and no other match", async () => {
  await open("rts");
  const begin = async (tab, opponent) => {
    await tab.getByLabel("Opponent").selectOption(opponent);
    await tab.getByRole("button", { name: "Begin" }).click();
    await tab.getByRole("button", { name: "collector" }).waitFor();
  };
  const lose = async (tab) => {
    await tab.evaluate(() => window.socket.send(JSON.stringify({ type: "speed", factor: 16 })));
    await tab.getByRole("button", { name: "Change opponent" }).click({ timeout: 120_000 });
  };
  await page.context().addInitScript(() => {
    window.WebSocket = class extends WebSocket {
      constructor(url) {
        super(url);
        window.socket = this;
      }
    };
  });
  // By this curve, the adaptive opponent at this rating is the captain, to the letter.
  const points = "[{ value = 0, rating = 1049 }, { value = 1, rating = 2249 }]";
  writeFileSync(
    join(studio.folder, "rts-curve.toml"),
    `format = 1\nbrain = "bdi"\noption = "skill"\npoints = ${points}`,
  );
  store(JSON.stringify({ format: 1, values: { "rts.adaptive.rating": 1649 } }));
  await studio.go("play/rts");
  const other = await studio.openTab("play/rts");
  await begin(page, "adaptive");
  await studio.press("Leave");
  await begin(page, "captain");
  await lose(page);
  assert.equal(kept()["rts.adaptive.rating"], 1649);

  for (const tab of [page, other]) await begin(tab, "adaptive");
  const counted = page.getByLabel(/Your wins \(rated 1469/);
  await Promise.all([lose(page), lose(other)]);
  await counted.waitFor();
  assert.equal(kept()["rts.adaptive.results"], 2);
});
