// The world pane alone, on scenes that the tests make up. heist.test.mjs has it on a real game.
import assert from "node:assert/strict";
import { after, afterEach, before, beforeEach, test } from "node:test";
import { fileURLToPath } from "node:url";
import { build } from "esbuild";
import { launchBrowser } from "./studio.mjs";

const PAGE = `
  import { h, render } from "preact";
  import { Live } from "./shell/live";
  import { World } from "./world/World";
  import "./shell/theme.css";
  const [frame, scenery, selected, match] = [0, 1, 2, 3].map(() => new Live(null));
  window.studio = { frame, scenery, selected, match, isTwin: false, select: (agent) => selected.set(agent) };
  document.body.style.display = "block";
  render(h(World, { studio }), document.body);`;

let browser, bundle, page, faults;
before(async () => {
  const resolveDir = fileURLToPath(new URL("../src", import.meta.url));
  bundle = await build({ stdin: { contents: PAGE, resolveDir }, bundle: true, write: false, outdir: "out" });
  browser = await launchBrowser();
});
after(() => browser.close());
beforeEach(async () => {
  page = await browser.newPage({ viewport: { width: 640, height: 480 } });
  faults = [];
  page.on("pageerror", (error) => faults.push(error.stack));
  await page.route("**/*", (route) => route.fulfill({ contentType: "text/html", body: "<!doctype html><body>" }));
  await page.goto("http://localhost/");
  const [script, style] = bundle.outputFiles.map(({ text }) => ({ content: text }));
  await page.addStyleTag(style);
  await page.addScriptTag(script);
});
afterEach(async () => {
  await page.close();
  assert.deepEqual(faults, []);
});

const shape = (geometry, colour = null, agent = null) => ({ geometry, colour, agent });
const layer = (name, order, ...shapes) => ({ name, order, shapes });
const disc = (at, colour, agent = null) => shape({ point: { at, radius: 0.5 } }, colour, agent);
const floor = (to) => layer("floor", 0, shape({ box: { from: [0, 0, 0], to } }));
const [RED, GREEN, DOT] = [0xff0000, 0x00ff00, 0x6cc7ff];

const settled = () =>
  page.evaluate(async () => {
    for (const _ of [1, 2, 3, 4]) await new Promise(requestAnimationFrame);
  });

async function show(layers, dots = [], scenery = []) {
  await page.evaluate(
    ([scene, layers]) => {
      studio.scenery.set({ layers, dots: [] });
      studio.frame.set({ scene });
    },
    [{ layers, dots }, scenery],
  );
  await settled();
}

/** The middle of the pixels of one colour, and how many they are. */
async function find(colour) {
  await settled();
  return page.locator("canvas").evaluate((canvas, colour) => {
    const { data } = canvas.getContext("2d").getImageData(0, 0, canvas.width, canvas.height);
    let [x, y, count] = [0, 0, 0];
    for (let at = 0; at < data.length; at += 4) {
      if (((data[at] << 16) | (data[at + 1] << 8) | data[at + 2]) !== colour || data[at + 3] < 255) continue;
      [x, y, count] = [x + ((at / 4) % canvas.width), y + Math.floor(at / 4 / canvas.width), count + 1];
    }
    return { x: Math.round(x / count), y: Math.round(y / count), count };
  }, colour);
}

const selected = () => page.evaluate(() => studio.selected.value);

test("with nothing to draw, it says how to send shapes", async () => {
  await show([]);
  await page.getByText("runtime.draw").waitFor();
  await show([], [{ agent: 1, name: "bob", at: [3, 4, 0] }]);
  await page.getByText("runtime.draw").waitFor({ state: "detached" });
  assert.ok((await find(DOT)).count > 20);
});

test("layers of the scene and the scenery are drawn in order, and can be switched off", async () => {
  const [under, over] = [layer("under", 1, disc([5, 5, 0], RED)), layer("over", 2, disc([5, 5, 0], GREEN))];
  await show([under], [], [floor([10, 10, 0]), over]);
  assert.equal((await find(RED)).count, 0);
  await page.getByLabel("over").uncheck();
  assert.equal((await find(GREEN)).count, 0);
  assert.ok((await find(RED)).count > 500);
});

test("a click selects a dot or a shape's agent, and a drag only pans", async () => {
  const cone = shape({ cone: { at: [2, 2, 0], towards: [1, 0, 0], angle: 1, reach: 5 } }, null, 7);
  await show([floor([10, 10, 0]), layer("guards", 1, cone, disc([2, 2, 0], RED))], [{ agent: 3, at: [8, 8, 0] }]);
  const [tip, dot] = [await find(RED), await find(DOT)];
  await page.mouse.click(tip.x + 100, tip.y);
  assert.equal(await selected(), 7);
  await page.mouse.move(dot.x, dot.y);
  await page.mouse.down();
  await page.mouse.move(dot.x - 50, dot.y + 20);
  await page.mouse.up();
  assert.equal(await selected(), 7);
  assert.equal((await find(RED)).x, tip.x - 50);
  await page.mouse.click(dot.x - 50, dot.y + 20);
  assert.equal(await selected(), 3);
  const ring = await find(0xffa23a);
  assert.ok(Math.abs(ring.x - (dot.x - 50)) < 3, "the selected agent has a ring");
});

test("the view holds still as things move, zooms about the pointer, and fits again", async () => {
  const scene = (x) => [layer("things", 0, disc([0, 0, 0], GREEN), disc([3, 3, 0], RED), disc([x, x, 0], null))];
  await show(scene(10));
  const first = await find(RED);
  await show(scene(6));
  assert.deepEqual(await find(RED), first);
  await page.mouse.move(first.x, first.y);
  await page.mouse.wheel(0, -300);
  const zoomed = await find(RED);
  assert.ok(zoomed.count > 2 * first.count && Math.hypot(zoomed.x - first.x, zoomed.y - first.y) < 3);
  await page.getByRole("button", { name: "Fit" }).click();
  assert.ok(Math.abs((await find(RED)).x - 320) < 2);
});

test("flat worlds are seen from above on either plane, and others can be orbited", async () => {
  await show([floor([10, 0, 10]), layer("things", 1, disc([1, 0, 1], RED), disc([9, 0, 9], GREEN))]);
  await page.getByRole("button", { name: "y is up" }).waitFor();
  await page.getByRole("button", { name: "3D", pressed: false }).waitFor();
  assert.ok((await find(RED)).y < (await find(GREEN)).y);
  await page.getByRole("button", { name: "Flip" }).click();
  assert.ok((await find(RED)).y > (await find(GREEN)).y);

  await show([floor([10, 4, 10]), layer("things", 1, disc([1, 0, 1], RED), disc([1, 4, 1], GREEN, 5))]);
  await page.getByRole("button", { name: "3D", pressed: true }).waitFor();
  const before = await find(RED);
  await page.mouse.move(300, 200);
  await page.mouse.down();
  await page.mouse.move(400, 200);
  await page.mouse.up();
  const [low, high] = [await find(RED), await find(GREEN)];
  assert.ok(Math.abs(low.x - before.x) > 20 && Math.abs(high.x - low.x) < 2 && high.y < low.y);
  await page.mouse.click(high.x, high.y);
  assert.equal(await selected(), 5);
});

test("shapes that make no sense are left out, and the rest are drawn", async () => {
  const [from, to, nowhere] = [
    [0, 0, 0],
    [10, 10, 0],
    [null, 1e30, 0],
  ];
  const odd = [
    { point: { at: nowhere, radius: 1 } },
    { point: { at: from, radius: null } },
    { point: { at: from, radius: -3 } },
    { path: { through: [] } },
    { path: { through: [from, nowhere, to] } },
    { cone: { at: from, towards: from, angle: 1, reach: 1 } },
    { cone: { at: from, towards: to, angle: 1e30, reach: 1 } },
    { cone: { at: from, towards: nowhere, angle: null, reach: null } },
    { box: { from, to: nowhere } },
    { label: { at: to, text: "<img src=x onerror=alert(1)>" } },
    { grid: { from, to, columns: 0, cells: [true] } },
    { grid: { from, to, columns: 4e9, cells: [true] } },
    { grid: { from, to, columns: 3, cells: [] } },
    { grid: { from, to, columns: 3, cells: [true, false, false, true] } },
  ];
  const layers = [
    layer("<b>odd</b>", 0, ...odd.map((it) => shape(it, null, 1))),
    layer("sound", 1, disc([5, 5, 0], RED)),
  ];
  await show(layers, [{ agent: 2, name: "lost", at: nowhere }]);
  assert.ok((await find(RED)).count > 500);
  await page.mouse.click(600, 300);
  assert.equal(await selected(), null);
  assert.equal(await page.locator("img, b").count(), 0);
});

test("labels that fall on one another are set apart, and each can be clicked", async () => {
  const label = (colour, agent) => shape({ label: { at: [5, 5, 0], text: "████" } }, colour, agent);
  await show([floor([10, 10, 0]), layer("words", 1, label(RED, 1), label(GREEN, 2))]);
  for (const [index, colour] of [RED, GREEN].entries()) {
    const { x, y } = await find(colour);
    await page.mouse.click(x, y);
    assert.equal(await selected(), index + 1);
  }
});

test("one of 10,000 dots can be clicked", async () => {
  const crowd = Array.from({ length: 10_000 }, (_, n) => ({ agent: n, name: `${n}`, at: [n % 100, (n / 100) | 0, 0] }));
  await show([layer("pin", 0, shape({ point: { at: [42, 17, 0], radius: 8 } }, RED))], crowd);
  const pin = await find(RED);
  await page.mouse.click(pin.x + 0.5, pin.y + 0.5);
  assert.equal(await selected(), 1742);
});
