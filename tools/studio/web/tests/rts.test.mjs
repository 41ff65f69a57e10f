import assert from "node:assert/strict";
import { after, before, test } from "node:test";
import { launchBrowser, openStudio } from "./studio.mjs";

let browser;
before(async () => {
  browser = await launchBrowser();
});
after(() => browser.close());

function rtsTest(name, body) {
  test(name, async () => {
    const studio = await openStudio(browser, "rts");
    try {
      await body(studio);
    } finally {
      await studio.close();
    }
  });
}

async function begin({ page, go, until }, opponent) {
  await go("play/rts");
  await page.getByLabel("Opponent").selectOption(opponent);
  await Promise.all([
    until("started", ({ person }) => person === 0),
    page.getByRole("button", { name: "Begin" }).click(),
  ]);
  await page.getByRole("button", { name: "collector" }).waitFor();
}

/** Where a cell of the 20 by 20 field is, as the camera first stands. */
async function place(page, x, y) {
  const box = await page.getByRole("img", { name: "The field" }).boundingBox();
  const step = Math.min(box.width, box.height / 0.66) / 42.4;
  return [box.x + box.width / 2 + (x + y - 19) * step, box.y + box.height / 2 + ((y - x) * step) / Math.sqrt(3)];
}

const mine = ({ scene }) => scene.structures.filter(({ side }) => side === 0);

rtsTest("a person builds, is told what is illegal, and scraps", async (studio) => {
  const { page, until, latest } = studio;
  const click = async (x, y) => page.mouse.click(...(await place(page, x, y)));
  await begin(studio, "cadet");
  await page.keyboard.press("1");
  await page.mouse.move(...(await place(page, 9, 9)));
  await page.locator(".hint", { hasText: "Your power does not reach there" }).waitFor();
  await click(9, 9);
  const warning = page.locator(".messages .warning");
  await warning.waitFor();

  await page.mouse.move(...(await place(page, 4, 4)));
  await page.locator(".hint", { hasText: "+1.2 a second" }).waitFor();

  // The second order comes within the recharge, and waits for it.
  const bothBuilt = until("frame", (frame) => mine(frame).length === 3);
  await click(4, 4);
  await click(1, 4);
  assert.deepEqual(
    mine(await bothBuilt)
      .map(({ kind, cell }) => [kind, cell.x, cell.y])
      .slice(1),
    [
      ["collector", 4, 4],
      ["collector", 1, 4],
    ],
  );
  await warning.waitFor({ state: "hidden" });
  await Promise.all([until("frame", (frame) => mine(frame).length === 4), click(6, 6)]);

  await page.keyboard.press("Escape");
  await click(4, 4);
  await page.getByLabel("Selected structure").getByText("165 / 165").waitFor();
  await page.getByLabel("Selected structure").getByText("1.23 a second").waitFor();
  await page.getByRole("button", { name: "Scrap" }).click();
  await page.locator(".messages .danger", { hasText: "Your line is cut: 1 structure dark" }).waitFor();
  assert.equal(latest.frame.scene.sides[1].resources, null);
});

rtsTest("what is unaffordable is disabled, and the camera turns and zooms", async (studio) => {
  const { page, edit } = studio;
  edit("rts.toml", (text) => text.replace("cost = 70", "cost = 700"));
  await begin(studio, "random");
  assert.ok(await page.getByRole("button", { name: "attack" }).isDisabled());
  assert.ok(await page.getByRole("button", { name: "defence" }).isEnabled());

  const marker = () =>
    page
      .locator(".sector")
      .first()
      .evaluate(({ style }) => style.translate);
  await page.mouse.move(...(await place(page, 5, 9)));
  for (const move of [() => page.keyboard.press("d"), () => page.mouse.wheel(0, -300)]) {
    await page.waitForFunction(() => document.querySelector(".sector").style.translate);
    const before = await marker();
    await move();
    await page.waitForFunction((was) => document.querySelector(".sector").style.translate !== was, before);
  }
});

rtsTest("a lost match ends in a verdict, and another can begin", async (studio) => {
  const { page, edit, until } = studio;
  edit("rts.toml", (text) =>
    text.replace("after = 3000", "after = 30").replace("decay_behind = 15", "decay_behind = 900"),
  );
  await begin(studio, "admiral");
  await page.getByRole("heading", { name: "Defeat" }).waitFor();
  await Promise.all([until("started"), page.getByRole("button", { name: "Play again" }).click()]);
  await page.getByRole("button", { name: "collector" }).waitFor();
});

rtsTest(
  "the mind shows desires, failed contexts, intentions, beliefs and sectors, and follows an edit",
  async (studio) => {
    const { page, go, edit, until } = studio;
    await go("watch/rts");
    await page.getByLabel("Desires").getByRole("button", { name: "supply" }).click();
    await page.getByLabel("Plans").locator(".blocked", { hasText: "map.repair(X, Y, Length, Gain)" }).waitFor();
    await page.getByRole("button", { name: "Intentions" }).click();
    await page
      .getByLabel("Intentions")
      .getByText(/^defence\.asl:\d+$/)
      .first()
      .waitFor();
    assert.equal(await page.locator(".intention").count(), 4);
    await page.getByRole("button", { name: "Beliefs" }).click();
    await page.getByRole("searchbox").fill("base(foe, ");
    await page.waitForFunction(() => document.querySelectorAll(".beliefs code").length === 1);
    assert.equal(await page.locator(".beliefs code").innerText(), "base(foe,17,17)");
    assert.equal(await page.locator(".sector:visible").count(), 9);

    const reloaded = until("reloaded");
    edit(
      "defence.asl",
      (text) => `+!guard : buildable(X, Y) <- .print("<b>wall</b>"); !build_defence(X, Y, 100); !guard.\n${text}`,
    );
    await reloaded;
    await page.getByRole("button", { name: "4×" }).click();
    await page.locator(".bdi pre", { hasText: "<b>wall</b>" }).waitFor();
    await page.waitForFunction(() =>
      [...document.querySelectorAll(".sector .side0.defence")].some(
        ({ style }) => style.getPropertyValue("--value") !== "0%",
      ),
    );
    edit("attack.asl", (text) => text.replace("map.firing_site", "map.fireing_site"));
    await page.getByRole("alert").getByText("map.firing_site").waitFor();
  },
);

for (const speed of ["1×", "4×"])
  rtsTest(`five quick builds are all made, in order, at ${speed} on a page that lags`, async (studio) => {
    const { page, until, edit } = studio;
    edit("rts.toml", (text) => text.replace("resources = 380", "resources = 900"));
    // Each message reaches the game late, as it does when the machine is busy.
    await page.addInitScript(() => {
      const { send } = WebSocket.prototype;
      WebSocket.prototype.send = function (text) {
        setTimeout(() => send.call(this, text), 400);
      };
    });
    await begin(studio, "cadet");
    await studio.press(speed);
    await page.keyboard.press("1");
    const cells = [
      [4, 4],
      [1, 4],
      [4, 1],
      [2, 4],
      [4, 2],
    ];
    const built = until("frame", (frame) => mine(frame).length === 6);
    for (const point of await Promise.all(cells.map((cell) => place(page, ...cell)))) await page.mouse.click(...point);
    const made = mine(await built).map(({ cell }) => [cell.x, cell.y]);
    assert.deepEqual([made.slice(1), studio.latest.refused], [cells, undefined]);
  });

rtsTest("several orders that are given while the match is wound back are all made once it goes on", async (studio) => {
  const { page, until } = studio;
  await begin(studio, "cadet");
  await until("frame", ({ tick }) => tick > 5);
  await Promise.all([until("frame", ({ tick, end }) => tick < end), studio.press("Back a tick")]);
  await page.keyboard.press("1");
  for (const cell of [
    [4, 4],
    [1, 4],
    [4, 1],
  ])
    await page.mouse.click(...(await place(page, ...cell)));
  await Promise.all([until("frame", (frame) => mine(frame).length === 4), studio.press("To now")]);
});
