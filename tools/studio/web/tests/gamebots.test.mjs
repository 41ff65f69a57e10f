import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { after, before, test } from "node:test";
import { BINARY, launchBrowser } from "./studio.mjs";

let browser;
before(async () => {
  browser = await launchBrowser();
});
after(() => browser.close());

/** Runs `cunning gamebots` in an empty folder until the test ends. */
function start(context, words) {
  const cwd = mkdtempSync(join(tmpdir(), "cunning-"));
  const child = spawn(BINARY, ["gamebots", ...words, "--no-open"], { cwd });
  const exited = once(child, "exit");
  context.after(async () => {
    child.kill();
    await exited;
    rmSync(cwd, { recursive: true });
  });
  const firstLine = (stream) => once(createInterface(stream), "line").then(([line]) => line);
  return { studio: firstLine(child.stdout), address: firstLine(child.stderr).then((line) => line.split(" ").at(-1)) };
}

async function open(context, address) {
  const page = await browser.newPage({ viewport: { width: 1100, height: 620 } });
  const faults = [];
  page.on("pageerror", (error) => faults.push(error.stack));
  context.after(() => page.close().then(() => assert.deepEqual(faults, [])));
  await page.goto(address);
  return page;
}

test("a person plays against a client, and the match does not wait for their page", async (context) => {
  const rules = ["--map", "cistern.map", "--set", "players=2", "--set", "player.health=9000"];
  const server = start(context, ["serve", "--port", "0", "--seat", "person", ...rules]);
  start(context, ["play", "--address", await server.address, "--brain", "scripted"]);
  const page = await open(context, await server.studio);
  await page.getByRole("button", { name: "The match is running: take the controls" }).click();
  // A key does nothing until the page has heard of the lock, and the match waits for the client to join.
  const shield = page.locator(".rounds", { hasText: "Shield gun" });
  const changed = shield.waitFor().then(() => true);
  do await page.keyboard.press("Digit1");
  while (!(await Promise.race([changed, page.waitForTimeout(500)])));
  await page.keyboard.down("Tab");
  await page.getByRole("region", { name: "Scores" }).getByText("remote").waitFor();

  // A new page plays the same match again from its start, so it too finds the weapon changed.
  await page.reload();
  await shield.waitFor();
});

test("the studio shows a client's mind and its server's graph, with names as text", async (context) => {
  const server = start(context, ["serve", "--port", "0", "--map", "cistern.map"]);
  const client = start(context, ["play", "--address", await server.address, "--name", "<b>bot</b>", "--studio"]);
  const page = await open(context, await client.studio);
  await page.getByRole("img", { name: "DM-Cistern from above" }).waitFor();
  await page.getByRole("cell", { name: "<b>bot</b>" }).waitFor();
  await page.locator(".gamebots .route[points*=',']").waitFor({ state: "attached" });
  await page.locator(".cases").first().waitFor();
});
