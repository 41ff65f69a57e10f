import assert from "node:assert/strict";
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { fileURLToPath } from "node:url";
import { chromium } from "playwright-core";

export const BINARY =
  process.env.CUNNING_BIN ?? fileURLToPath(new URL("../../../../target/debug/cunning", import.meta.url));
const PATIENCE_MILLISECONDS = 30_000;

export function launchBrowser(...flags) {
  return chromium.launch({
    executablePath: process.env.CHROMIUM ?? execFileSync("which", ["chromium"], { encoding: "utf8" }).trim(),
    args: [
      "--use-angle=swiftshader",
      "--enable-unsafe-swiftshader",
      "--disable-quic",
      "--no-first-run",
      "--disable-background-networking",
      "--disable-component-update",
      "--disable-sync",
      ...flags,
    ],
  });
}

/**
 * A studio on a folder written by `cunning new`, and a page that listens in on what the server says.
 * For a game of one's own, `game` is a function that fills the folder and returns the studio's flags.
 */
export async function openStudio(browser, game, viewport = { width: 1100, height: 620 }, { listens = true } = {}) {
  const folder = mkdtempSync(join(tmpdir(), "cunning-"));
  const cunning = (...words) => execFileSync(BINARY, words, { cwd: folder, encoding: "utf8", stdio: "pipe" });
  const flags = typeof game === "function" ? game(folder) : [];
  if (typeof game === "string") cunning("new", game, ".");
  let server, address;
  const origins = new Set();
  const serve = async (port) => {
    server = spawn(BINARY, ["studio", "--port", port, "--no-open", ...flags], {
      cwd: folder,
      stdio: ["ignore", "pipe", "ignore"],
    });
    address = new URL((await once(createInterface(server.stdout), "line"))[0]);
    origins.add(address.origin);
  };
  await serve("0");

  const context = await browser.newContext({ viewport });
  const page = await context.newPage();
  let hasToken = false;
  page.setDefaultTimeout(PATIENCE_MILLISECONDS);
  const [latest, waiters, faults] = [{}, new Set(), []];
  page.on("pageerror", (error) => faults.push(error.stack));
  page.on("console", (message) => {
    // A page goes on calling a studio that has stopped.
    if (message.type() === "error" && !/ERR_CONNECTION_(REFUSED|RESET)/.test(message.text()))
      faults.push(message.text());
  });
  page.on("request", (request) => {
    if (!/^(data:|blob:)/.test(request.url()) && !origins.has(new URL(request.url()).origin))
      faults.push(request.url());
  });
  if (listens)
    page.on("websocket", (socket) =>
      socket.on("framereceived", ({ payload }) => {
        const update = JSON.parse(payload);
        latest[update.type] = update;
        for (const waiter of waiters) waiter(update);
      }),
    );

  return {
    page,
    latest,
    cunning,
    folder,
    /** As the studio printed it, with its token. */
    address: () => address,
    /** Only the first visit to a port carries the token. */
    async go(route, seed = 1) {
      await page.goto(`${address.origin}/${hasToken ? "?" : `${address.search}&`}seed=${seed}#/${route}`);
      await page.waitForURL((url) => !url.searchParams.has("token"));
      hasToken = true;
    },
    /** Another tab of the same browser. */
    async openTab(route, seed = 1) {
      const tab = await context.newPage();
      tab.setDefaultTimeout(PATIENCE_MILLISECONDS);
      tab.on("pageerror", (error) => faults.push(error.stack));
      await tab.goto(`${address.origin}/?seed=${seed}#/${route}`);
      return tab;
    },
    /** Stops the studio and starts it again, on the same port or on another. */
    async restart({ movesPort = false } = {}) {
      server.kill();
      await once(server, "exit");
      await serve(movesPort ? "0" : address.port);
      hasToken &&= !movesPort;
    },
    read: (file) => readFileSync(join(folder, file), "utf8"),
    press: (name) => page.getByRole("button", { name, exact: true }).click(),
    tab: (name) => page.getByRole("tab", { name }).click(),
    /** Waits until the bar under the game shows that tick. */
    shows: (tick) => page.locator(".clock").getByText(`tick ${tick}`, { exact: true }).waitFor(),
    edit(file, change) {
      const before = readFileSync(join(folder, file), "utf8");
      const after = change(before);
      assert.notEqual(after, before);
      writeFileSync(join(folder, file), after);
      return after;
    },
    /** The next message of that type that passes the test. */
    until: (type, test = () => true) =>
      new Promise((resolve, reject) => {
        const timer = setTimeout(() => reject(new Error(`no ${type} with ${test}`)), PATIENCE_MILLISECONDS);
        waiters.add(function waiter(update) {
          if (update.type !== type || !test(update)) return;
          clearTimeout(timer);
          waiters.delete(waiter);
          resolve(update);
        });
      }),
    async close() {
      await context.close();
      server.kill();
      if (server.exitCode === null && server.signalCode === null) await once(server, "exit");
      rmSync(folder, { recursive: true });
      assert.deepEqual(faults, []);
    },
  };
}
