import assert from "node:assert/strict";
import { readFileSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { after, afterEach, before, test } from "node:test";
import { designer } from "./drawing.mjs";
import { launchBrowser, openStudio } from "./studio.mjs";

const GUARD = `<scxml>
  <!-- Most of the night. -->
  <state id="Calm">
    <state id="Walk">
      <transition event="noise" target="Look"/>
      <transition cond="tired" target="Rest"/>
    </state>
    <state id="Rest"/>
  </state>
  <state id="Look">
    <transition cond="In('Look') &amp;&amp; !tired" target="Walk"/>
  </state>
</scxml>
`;
const CAT = `<root BTCPP_format="4">
  <BehaviorTree ID="Cat">
    <Fallback>
      <tired/>
      <Sequence name="Prowl">
        <shout/>
      </Sequence>
    </Fallback>
  </BehaviorTree>
</root>
`;
const WORDS = [
  { role: "fact", name: "tired", gives: "boolean", about: "He has walked enough." },
  { role: "action", name: "shout", about: "Wakes the others." },
  { role: "event", name: "noise", about: "Something fell." },
];

let browser, studio, page, draw;
before(async () => {
  browser = await launchBrowser();
});
after(() => browser.close());
afterEach(() => studio.close());

/** The editor alone, with a manifest and no game. */
async function open(file, text) {
  const fill = (folder) => {
    writeFileSync(join(folder, file), text);
    writeFileSync(
      join(folder, "game.json"),
      JSON.stringify({ format: 2, kinds: [{ name: "any", files: ["*"], closed: true, words: WORDS }] }),
    );
    return ["--host", "game.json"];
  };
  studio = await openStudio(browser, fill, { width: 1400, height: 850 });
  [page, draw] = [studio.page, designer(studio)];
  await studio.go("attach");
  await studio.tab("Draw");
  await page.getByRole("treeitem").first().waitFor();
}

async function press(...keys) {
  for (const key of keys) {
    await page.keyboard.press(key);
    await draw.settled();
  }
}

const showText = () => page.getByRole("switch", { name: "Text" }).click();

test("the mouse nests, reorders and moves, and saving changes only those lines of a Windows file", async () => {
  const windows = (text) => `\ufeff${text.replaceAll("\n", "\r\n")}`;
  await open("guard.scxml", windows(GUARD));
  const written = statSync(join(studio.folder, "guard.scxml")).mtimeMs;
  await draw.select("Rest");
  await press("Control+s");
  assert.equal(await page.getByRole("button", { name: "Save", exact: true }).isEnabled(), false);
  assert.equal(statSync(join(studio.folder, "guard.scxml")).mtimeMs, written);

  await draw.drag(await draw.pointOf("Walk → Rest"), await draw.pointOf("Walk → Look", [0.5, 0.2]));
  await draw.drag(await draw.pointOf("Rest"), await draw.pointOf("Look"));
  const [noise, tired] = GUARD.match(/.*(noise|"tired").*\n/g);
  const expected = GUARD.replace(noise + tired, tired + noise)
    .replace('    <state id="Rest"/>\n', "")
    .replace("  </state>\n</scxml>", '    <state id="Rest"/>\n$&');
  assert.equal(await draw.save("guard.scxml"), windows(expected));

  const from = await draw.pointOf("Look");
  await draw.drag(from, [from[0] + 300, from[1] - 100]);
  const place = () =>
    draw
      .item("Look")
      .locator(".d-box")
      .evaluate((box) => [box.x.baseVal.value, box.y.baseVal.value]);
  const pinned = await place();
  assert.match(await draw.save("guard.scxml"), new RegExp(`<state id="Look" draw:at="${pinned.join(" ")}">`));
  studio.edit("guard.scxml", (text) =>
    text.replace("<!--", '<state id="First"><transition target="Look"/></state><!--'),
  );
  await draw.item("First").waitFor();
  assert.deepEqual(await place(), pinned);
});

test("a chart is edited from the keyboard alone, and undone", async () => {
  await open("guard.scxml", GUARD);
  await page.getByRole("tree", { name: "The drawing" }).focus();
  await press("ArrowDown", "ArrowRight", "F2");
  await draw.answer("Name", "Patrol");
  await press("a");
  await draw.answer("Name", "Doze");
  await press("i", "t");
  await draw.field("Guard").waitFor({ state: "detached" });
  await page.locator("[aria-label='Find in the drawing']:focus").waitFor();
  await page.keyboard.type("loo");
  await press("Enter");
  await draw.answer("Event", "noise");
  await draw.selected("Doze → Look");
  await press("ArrowLeft", "Alt+ArrowDown", "Control+c", "Control+v");
  await draw.selected("Doze2");
  await press("m");
  await page.locator("[aria-label='Find in the drawing']:focus").waitFor();
  await page.keyboard.type("Look");
  await press("Enter", "/");
  await page.locator("[aria-label='Find in the drawing']:focus").waitFor();
  await page.keyboard.type("Rest");
  await draw.selected("Rest");
  await press("Escape", "Delete");
  const doze = (id) => `    <state id="${id}">\n      <transition event="noise" target="Look"/>\n    </state>\n`;
  const expected = GUARD.replaceAll("Walk", "Patrol")
    .replace('"Calm"', '"Calm" initial="Doze"')
    .replace(/.*"tired".*\n/, "")
    .replace('    <state id="Rest"/>\n', doze("Doze"))
    .replace("  </state>\n</scxml>", `${doze("Doze2")}$&`);
  assert.equal(await draw.save("guard.scxml"), expected);

  await press(...Array(10).fill("Control+z"));
  assert.equal(await draw.save("guard.scxml"), GUARD);
  await press("Control+y");
  await draw.item("Patrol").waitFor();
});

test("the text and the drawing share a selection, and a mistake leaves the last good drawing", async () => {
  await open("guard.scxml", GUARD);
  await showText();
  await draw.select("Walk → Rest");
  await page.locator(".text .cm-activeLine", { hasText: 'target="Rest"' }).waitFor();
  await page.locator(".text .cm-line", { hasText: '<state id="Look">' }).click();
  await draw.selected("Look");

  await page.keyboard.press("End");
  await page.keyboard.insertText("<oops");
  await page
    .locator(".drawing .notice")
    .getByText(/guard\.scxml:11:\d+/)
    .waitFor();
  assert.equal(await page.getByRole("treeitem").count(), 7);
  assert.equal(await page.getByRole("button", { name: "Add state" }).isEnabled(), false);
  await page.keyboard.insertText("/>");
  await page.locator(".drawing .notice").waitFor({ state: "detached" });
  await draw.item("Look").and(page.locator("[data-problem=error]")).waitFor();
  await page.getByLabel("Fields").getByText("is not supported").waitFor();
});

test("a field checks what is typed, the palette describes the words, and a changed file is not overwritten", async () => {
  await open("guard.scxml", GUARD);
  await draw.select("Walk → Look");
  await draw.field("Guard").click();
  await page.keyboard.insertText("!tierd");
  await page.locator("[data-field=Guard]").getByText("did you mean tired?").waitFor();
  await press("Escape");
  await draw.select("Rest");
  await draw.fill("Name", "Walk");
  await page.locator(".refusal").getByText("Walk").waitFor();

  await page.getByLabel("Palette", { exact: true }).getByText("Wakes the others.").click();
  await press("Enter");
  await draw.item("Rest").getByText("shout()").waitFor();
  const theirs = studio.edit("guard.scxml", (text) => text.replace("Most", "All"));
  await page.getByText("has changed on disk").waitFor();
  await press("Control+s");
  assert.equal(studio.read("guard.scxml"), theirs);
  await Promise.all([studio.until("written"), studio.press("Replace it with mine")]);
  assert.match(studio.read("guard.scxml"), /<onentry><do action="shout\(\)"\/><\/onentry>/);

  const [download] = await Promise.all([page.waitForEvent("download"), studio.press("Export SVG")]);
  assert.equal(download.suggestedFilename(), "guard.svg");
  assert.equal(readFileSync(await download.path(), "utf8"), studio.cunning("draw", "guard.scxml"));
});

test("a tree's nodes are dragged in from the palette, wrapped, nested and extracted", async () => {
  await open("cat.xml", CAT);
  const sleep = page.getByLabel("Palette", { exact: true }).getByRole("button", { name: "Sleep", exact: true });
  await sleep.dragTo(draw.item("shout").locator(".d-box"), { targetPosition: { x: 20, y: 4 } });
  await draw.answer("msec", "500");
  await draw.select("tired");
  await press("w");
  await page.locator("[aria-label='Find in the palette']:focus").waitFor();
  await page.keyboard.type("invert");
  await press("Enter");
  await draw.drag(await draw.pointOf("Inverter"), await draw.pointOf("Prowl", [0.5, 0.5]));
  await draw.select("Prowl");
  await studio.press("Extract");
  await draw.answer("Name", "Night");
  assert.equal(
    await draw.save("cat.xml"),
    `<root BTCPP_format="4" main_tree_to_execute="Cat">
  <BehaviorTree ID="Cat">
    <Fallback>
      <SubTree ID="Night" _autoremap="true"/>
    </Fallback>
  </BehaviorTree>

  <BehaviorTree ID="Night">
    <Sequence name="Prowl">
      <Sleep msec="500"/>
      <shout/>
      <Inverter>
        <tired/>
      </Inverter>
    </Sequence>
  </BehaviorTree>
</root>
`,
  );
  assert.match(studio.cunning("check", "--host", "game.json", "cat.xml"), /: ok$/m);
});

test("a search of five hundred states brings each find into sight", async () => {
  const state = (at) => `<state id="s${at}"><transition event="noise" target="s${(at + 1) % 500}"/></state>\n`;
  await open("large.scxml", `<scxml>\n${Array.from({ length: 500 }, (_, at) => state(at)).join("")}</scxml>`);
  const frame = await page.getByRole("tree", { name: "The drawing" }).boundingBox();
  for (const name of ["s437", "s12"]) {
    await page.getByLabel("Find in the drawing").fill(name);
    await draw.selected(name);
    const [x, y] = await draw.pointOf(name);
    assert.ok(x > frame.x && x < frame.x + frame.width && y > frame.y && y < frame.y + frame.height);
  }
  const before = await draw.pointOf("s12");
  await page.mouse.move(frame.x + 100, frame.y + 100);
  await page.mouse.wheel(30, 50);
  await page.waitForFunction(
    (y) => document.querySelector(".d-item[aria-selected] .d-box").getBoundingClientRect().y < y,
    before[1] - 50,
  );
});
