// What a user gets from `npm pack`, in an empty folder.
import assert from "node:assert/strict";
import { execFileSync, spawn } from "node:child_process";
import { cpSync, mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after, before, test } from "node:test";
import { fileURLToPath } from "node:url";
import { gzipSync } from "node:zlib";
import { build, createServer, preview } from "vite";
import { launchBrowser, openStudio } from "../../../tools/studio/web/tests/studio.mjs";

const path = (name) => fileURLToPath(new URL(`../${name}`, import.meta.url));
const root = mkdtempSync(join(tmpdir(), "cunning-"));
const run = (program, ...words) => execFileSync(program, words, { cwd: root, encoding: "utf8" });
const vite = {
  root,
  logLevel: "error",
  server: { port: 0, host: "127.0.0.1" },
  preview: { port: 0, host: "127.0.0.1" },
};

let browser;
before(async () => {
  run("node", path("../shared/from-page.mjs"), path("../../docs/javascript.md"), ".");
  cpSync(path("example"), root, { recursive: true });
  writeFileSync(join(root, "package.json"), '{ "type": "module" }');
  run("npm", "install", "--prefer-offline", "--no-audit", `./${run("npm", "pack", "--silent", path("")).trim()}`);
  browser = await launchBrowser();
});
after(async () => {
  await browser.close();
  rmSync(root, { recursive: true });
});

async function attach(t, brains) {
  const studio = await openStudio(browser, (folder) => {
    cpSync(join(root, brains), folder, { recursive: true });
    return ["--attach", "web"];
  });
  t.after(() => studio.close());
  await studio.go("attach");
  return [studio, await studio.page.getByLabel("The address for your game").inputValue()];
}

async function openGame(t, server) {
  const [game, faults] = [await browser.newPage(), []];
  game.on("pageerror", (error) => faults.push(error.stack));
  t.after(async () => {
    await game.close();
    await server.close();
    assert.deepEqual(faults, []);
  });
  await game.goto(server.resolvedUrls.local[0]);
  await game.getByText("Coins left: 5").waitFor();
  return game;
}

test("the first page prints what it says, and its game is calibrated", () => {
  assert.equal(run("node", "guard.mjs"), readFileSync(join(root, "expected.txt"), "utf8"));
  run(path("../shared/calibrate"), "node", "heist.mjs");
});

test("a signature gives its function's types", () => {
  const check = (word) => {
    writeFileSync(join(root, "typed.ts"), `import { Vocabulary } from "cunning";\nnew Vocabulary().${word};`);
    run(path("node_modules/.bin/tsc"), "--ignoreConfig", "--noEmit", "--strict", "--module", "nodenext", "typed.ts");
  };
  check(`function("gap(to: vector, by: 'road' | 'air'): number", "", (me, to, by) => (by === "air" ? to.x : me))`);
  for (const wrong of [
    `fact("alert: boolean", "", () => 1)`,
    `action("go(by: 'road' | 'air')", "", (_, by) => by === "sea")`,
  ])
    assert.throws(
      () => check(wrong),
      ({ stdout }) => /typed.ts\(2,/.test(stdout),
    );
});

test("the first page's guard is attached from Node and edited live", async (t) => {
  const [studio, address] = await attach(t, "brains");
  const guard = spawn("node", ["guard.mjs", address], { cwd: root, stdio: "ignore" });
  t.after(() => guard.kill());
  await studio.page.getByLabel("The chart").getByText("Patrol").waitFor();
  studio.edit("guard.scxml", (text) => text.replace("&lt; 3", "&lt; 6"));
  await studio.page.getByText("guard.scxml reloaded").waitFor();
});

test("the canvas game is stopped, asked why, forked and edited, but not with another key", async (t) => {
  const [studio, address] = await attach(t, "public/brains");
  const [{ page }, game] = [studio, await openGame(t, await (await createServer(vite)).listen())];
  const refused = game.waitForEvent("console", (message) => /it has another key/.test(message.text()));
  await game.getByLabel("The studio's address").fill(address.replace(/.$/, (digit) => (digit === "0" ? "1" : "0")));
  await refused;
  assert.equal(studio.latest.attached.isConnected, false);

  await game.getByLabel("The studio's address").fill(address);
  await page.getByText("Pausing stops the game too.").waitFor();
  await page.getByLabel("The chart").getByText("Patrol").waitFor();
  await studio.tab("Stops");
  await page.getByLabel("On", { exact: true }).fill("Search");
  await page.getByLabel("By", { exact: true }).fill("ann");
  const stopped = studio.until("stopped");
  await studio.press("Add breakpoint");
  await studio.page.getByRole("button", { name: "Remove" }).waitFor();
  // The thief stands on the dog's round.
  await game.getByLabel("The yard").click({ position: { x: 320, y: 170 } });
  await stopped;
  await studio.tab("Why");
  await page.getByText(/ann chose \w+ → Search/).waitFor();

  await studio.tab("Stops");
  await studio.press("Remove");
  studio.edit("guard.scxml", (text) =>
    text.replace('<do action="walkTo(nextPost, 2)"/>', `$&<log expr="'all is well'"/>`),
  );
  await studio.press("Run");
  await game.getByText(/(ann|bob): all is well/).waitFor();
  await studio.press("Fork here");
  await page.getByRole("region", { name: "Original" }).waitFor();
});

test("a game of charts and trees is built for players in under 800 KB", async (t) => {
  await build(vite);
  const assets = join(root, "dist/assets");
  const bytes = readdirSync(assets).reduce((sum, name) => sum + gzipSync(readFileSync(join(assets, name))).length, 0);
  t.diagnostic(`${bytes} bytes gzipped`);
  assert.ok(bytes < 800_000, `it has ${bytes} bytes`);
  await openGame(t, await preview(vite));
});
