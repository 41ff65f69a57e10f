import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { after, afterEach, before, test } from "node:test";
import { launchBrowser, openStudio } from "./studio.mjs";

let browser, studio, page;
before(async () => {
  browser = await launchBrowser();
});
after(() => browser.close());
afterEach(() => studio.close());

async function scrub(tick) {
  await page.getByLabel("Time", { exact: true }).fill(String(tick));
  await studio.shows(tick);
}

/** A replay of the brawler with this brain for the gang, paused with the first enemy chosen. */
async function replay(gang, files = {}) {
  studio = await openStudio(browser, "brawler", { width: 1200, height: 800 });
  page = studio.page;
  for (const [name, text] of Object.entries(files)) writeFileSync(join(studio.folder, name), text);
  const seats = ["scripted", gang, "scripted"].flatMap((brain) => ["--seat", brain]);
  studio.cunning("match", "brawler", ...seats, "--record", "r.replay", "--set", "tick_limit=600");
  await studio.go("replay/r.replay");
  await studio.press("Pause");
  await page.getByRole("button", { name: "Run", exact: true }).waitFor();
  await scrub(40);
  await page.getByLabel("Characters").getByRole("button", { name: "enemy-1", exact: true }).click();
}

const node = (name) => page.getByRole("button", { name, exact: true });

test("a tree shows each node's status and rewinds, and can be asked why not, searched and counted", async () => {
  await replay("tree");
  await node("Enter, running").waitFor();
  await scrub(300);
  await node("Fight, running").waitFor();
  await node("Leave, failure").click();
  await page.locator(".details").getByText("carrying is false").waitFor();
  await scrub(40);
  await node("Fight, idle").waitFor();

  await studio.tab("Why");
  await page.getByLabel("Something that it did not do").fill("Punch");
  await page.keyboard.press("Enter");
  await page.getByText(/Enter \(line \d+\) comes before it in Hood/).waitFor();

  await studio.tab("Stops");
  await page.getByLabel("On", { exact: true }).fill("Enter");
  await page.getByLabel("By", { exact: true }).fill("enemy-1");
  const searched = studio.until("found", ({ search }) => search.isDone);
  await studio.press("Search the match");
  assert.equal((await searched).search.count, 1);

  await studio.tab("Coverage");
  await studio.press("Count what runs");
  await page.locator(".covered summary", { hasText: "hood.xml" }).getByText("never did").waitFor();
});

test("an inner brain is drawn inside the state or the node that runs it", async () => {
  await replay("gang.scxml", {
    "gang.scxml": '<scxml><state id="Calm"><invoke src="calm.xml"/></state><state id="Angry"/></scxml>',
    "calm.xml": `<root><BehaviorTree ID="Calm"><Choose file="moods.weights.toml" choice="mood">
      <Sleep name="doze" msec="60000"/></Choose></BehaviorTree></root>`,
    "moods.weights.toml": "[mood]\ndoze = { base = 1 }",
  });
  const tree = page.locator(".state", { hasText: "Calm" }).getByLabel("Inner brain calm.xml");
  await tree.getByRole("button", { name: "doze, running" }).waitFor();
  await tree.getByLabel("Inner brain moods.weights.toml").getByText("doze").first().waitFor();
  const [outer, inner] = await Promise.all([page.locator(".state.active").boundingBox(), tree.boundingBox()]);
  assert.ok(inner.height > 100 && inner.y + inner.height <= outer.y + outer.height, "the state holds all of the tree");
});
