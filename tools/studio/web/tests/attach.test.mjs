import assert from "node:assert/strict";
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { copyFileSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { createInterface } from "node:readline";
import { after, afterEach, before, test } from "node:test";
import { BINARY, launchBrowser, openStudio } from "./studio.mjs";

const GUARDS = join(dirname(BINARY), "examples/guards");
const CHART = new URL("../../../../crates/attach/examples/guard.scxml", import.meta.url);

let browser, studio, game;
before(async () => {
  browser = await launchBrowser();
});
after(() => browser.close());
afterEach(() => {
  game?.kill();
  return studio.close();
});

async function startGame(port) {
  game = spawn(GUARDS, [port], { stdio: ["ignore", "pipe", "inherit"] });
  return (await once(createInterface(game.stdout), "line"))[0].split(" ").at(-1);
}

async function open(...flags) {
  studio = await openStudio(browser, (folder) => {
    copyFileSync(CHART, join(folder, "guard.scxml"));
    writeFileSync(join(folder, "host.json"), execFileSync(GUARDS, ["manifest"]));
    return flags;
  });
  await studio.go("attach");
  return studio.page;
}

test("one of 10,000 guards is watched, stopped on, wound back, kept as a test and reloaded", async () => {
  const port = await startGame("0");
  const page = await open("--attach", port);
  await studio.until(
    "frame",
    ({ scene }) => scene.layers[0]?.shapes.filter(({ agent }) => agent !== null).length === 20,
  );
  await page.getByLabel("Find an agent").fill("guard-9999");
  await studio.press("guard-9999");
  await page.getByLabel(/guard-9999's lane: \w/).waitFor();
  await page.getByLabel("The chart").getByText("Patrol").waitFor();

  await studio.tab("Stops");
  await page.getByLabel("On", { exact: true }).fill("Chase");
  await page.getByLabel("By", { exact: true }).fill("guard-9999");
  const stopped = studio.until("stopped");
  await studio.press("Add breakpoint");
  const { tick } = (await stopped).hit;
  await studio.until("frame", (frame) => frame.tick === tick && frame.end > tick + 30);
  await studio.tab("Why");
  await page.getByText(/guard-9999 chose \w+ → Chase/).waitFor();
  await studio.press("Keep");
  await page.getByText("It passes now").waitFor();
  assert.match(studio.cunning("test", "tests"), /1 of 1 passed/);
  await studio.press("Back a tick");
  await page.getByText(/guard-9999 chose \w+ → Chase/).waitFor({ state: "detached" });

  studio.edit("guard.scxml", (text) => text.replace("stamina > 60", "stamna > 60"));
  await page.getByRole("alert").getByText("did you mean stamina?").waitFor();
  studio.edit("guard.scxml", (text) => text.replace("stamna > 60", "stamina > 70"));
  await page.getByText("guard.scxml reloaded").waitFor();

  game.kill();
  await page.getByText("Waiting for a game").waitFor();
  await startGame(port);
  await page.getByText(`Attached on port ${port}`).waitFor();
});

test("with only a manifest, the editor checks and completes the host's words", async () => {
  const page = await open("--host", "host.json");
  await page.getByLabel("Text of guard.scxml").press("Control+Home");
  await page.keyboard.press("End");
  await page.keyboard.insertText('\n<state id="New"><transition cond="" target="Rest"/></state>');
  for (const _ of '" target="Rest"/></state>') await page.keyboard.press("ArrowLeft");
  await page.keyboard.type("stam");
  await page.getByText("error on line 2").waitFor();
  await page.getByRole("option", { name: "stamina" }).click();
  await page.keyboard.type(" > 1");
  await page.getByText("error on line 2").waitFor({ state: "detached" });
  await studio.press("Save");
  await page.getByText("Saved.", { exact: true }).waitFor();
  assert.match(studio.read("guard.scxml"), /cond="stamina > 1"/);
});

test("an edit that makes the guards loop is reported, and the game goes on", async () => {
  const page = await open("--attach", await startGame("0"));
  await studio.tab("Source");
  await page.getByText("Saved.", { exact: true }).waitFor();
  studio.edit("guard.scxml", (text) => text.replace("stamina > 60", "stamina > 0"));
  await page.getByText("Saved, but it has stopped a brain.").waitFor();
  await page.getByRole("alert").getByText("guard.scxml").first().waitFor();
  assert.equal(game.exitCode, null);
  studio.edit("guard.scxml", (text) => text.replace("stamina > 0", "stamina > 50"));
  await page.getByRole("alert").waitFor({ state: "detached" });
});
