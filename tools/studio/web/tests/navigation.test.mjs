import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { after, test } from "node:test";
import { launchBrowser, openStudio } from "./studio.mjs";

const browser = await launchBrowser();
after(() => browser.close());

const WORDS = [{ role: "fact", name: "health", gives: "number", about: "From 0 to <b>100</b>." }];
const FILES = {
  "game.json": JSON.stringify({ format: 2, kinds: [{ files: ["*"], words: WORDS }] }),
  "a.xml": `<root BTCPP_format="4"><include path="lib.xml"/>
<BehaviorTree ID="Main"><Sequence>
<SubTree name="😀é" ID="Rest"/>
<ScriptCondition code="'😀é' != '' && 1 < "/>
</Sequence></BehaviorTree></root>
`,
  "lib.xml":
    '\ufeff<root BTCPP_format="4">\r\n<!-- 😀 -->\r\n<BehaviorTree ID="Rest"><AlwaysSuccess/></BehaviorTree></root>\r\n',
};

test("the editor completes, explains, finds and renames across files, after text that is not ASCII", async (t) => {
  const studio = await openStudio(browser, (folder) => {
    for (const [name, text] of Object.entries(FILES)) writeFileSync(join(folder, name), text);
    return ["--host", "game.json"];
  });
  t.after(() => studio.close());
  const { page } = studio;
  const [file, editor] = [page.getByLabel("File", { exact: true }), page.locator(".cm-content")];
  const keys = async (...all) => {
    for (const key of all) await page.keyboard.press(key);
  };
  /** Puts the cursor so many letters before the end of a line of `a.xml`. */
  const place = async (line, back) => {
    await file.selectOption("a.xml");
    await page.getByLabel("Text of a.xml").click();
    await keys("Control+Home", ...Array(line - 1).fill("ArrowDown"), "End", ...Array(back).fill("ArrowLeft"));
  };
  await studio.go("attach");

  await place(4, 3);
  await page.keyboard.type("hea");
  await page.getByRole("option", { name: /^health/ }).click();
  await editor.getByText("1 < health").waitFor();
  // The line is redrawn when its fault's underline goes, and a pointer that rests on the old text is forgotten.
  for (let nudge = 0; nudge < 30 && !(await page.locator(".meaning").count()); nudge++) {
    const box = await editor.getByText("1 < health").boundingBox();
    if (box) await page.mouse.move(box.x + box.width - 20 - (nudge % 2), box.y + box.height / 2);
    await page.waitForTimeout(1000);
  }
  assert.equal(await page.locator(".meaning").textContent(), "fact health: number\nFrom 0 to <b>100</b>.");
  await keys("F2");
  await page.getByRole("alert").getByText("it is the game's word").waitFor();

  await place(3, 4);
  await keys("Shift+F12");
  await page.getByText("2 places").waitFor();
  assert.deepEqual(await page.getByLabel("Places").getByRole("button").allTextContents(), ["a.xml:3", "lib.xml:3"]);
  await keys("Escape", "F12");
  await page.locator(".cm-activeLine").getByText("AlwaysSuccess").waitFor();
  assert.equal(await file.inputValue(), "lib.xml");

  await place(3, 4);
  await keys("F2");
  const field = page.getByLabel("Rename Rest to");
  await field.fill("Main");
  await keys("Enter");
  await page.getByRole("alert").getByText("already used, at a.xml:2").waitFor();
  await field.fill("Sieste é");
  await keys("Enter");
  await page.getByText("Also renamed in lib.xml").waitFor();
  assert.equal(studio.read("lib.xml"), FILES["lib.xml"]);
  const written = Promise.all(["a.xml", "lib.xml"].map((name) => studio.until("written", (it) => it.file === name)));
  await studio.press("Save all");
  await written;
  assert.equal(studio.read("lib.xml"), FILES["lib.xml"].replace("Rest", "Sieste é"));
  assert.equal(studio.read("a.xml"), FILES["a.xml"].replace("Rest", "Sieste é").replace("1 < ", "1 < health"));
});
