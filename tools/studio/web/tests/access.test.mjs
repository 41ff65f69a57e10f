import assert from "node:assert/strict";
import { after, afterEach, before, test } from "node:test";
import { launchBrowser, openStudio } from "./studio.mjs";

let browser, studio;
before(async () => {
  browser = await launchBrowser();
});
after(() => browser.close());
afterEach(() => studio.close());

const isInside = (page) => page.getByRole("button", { name: "Run", exact: true }).first().waitFor();

test("a page without the token is told what to do, and goes on once another tab has had the address", async () => {
  studio = await openStudio(browser, "dungeon");
  const waiting = await studio.openTab("lab");
  await waiting.getByText("This page needs the studio's address").waitFor();
  await studio.go("lab");
  await isInside(waiting);
});

test("the token is sent once, and then a reload, a wrong token and a restart all leave the owner inside", async () => {
  studio = await openStudio(browser, "dungeon");
  const { page } = studio;
  await studio.go("lab");
  const sent = [];
  page.on("request", (request) => sent.push(request.url(), JSON.stringify(request.headers())));
  page.on("websocket", (socket) => sent.push(socket.url()));
  await page.reload();
  await isInside(page);
  await page.goto(`${studio.address().origin}/?token=wrong#/lab`);
  await isInside(page);
  const found = studio.until("home");
  await studio.restart();
  await found;
  await isInside(await studio.openTab("lab"));
  assert.ok(sent.some((url) => url.includes("/socket?")));
  assert.ok(!sent.join().includes(studio.address().searchParams.get("token")));
  assert.deepEqual(await page.context().cookies(), []);
});
