/** What a designer does in the drawing editor. */
export function designer(studio) {
  const { page } = studio;
  const item = (name) => page.getByRole("treeitem", { name, exact: true });
  const field = (name) => page.getByRole("textbox", { name, exact: true });
  const settled = () => page.locator(".drawing[aria-busy=false]").waitFor();
  /** A point of an item's box, by shares of its width and height; by default one beside its name. */
  const pointOf = async (name, [across, down] = []) => {
    await settled();
    const { x, y, width, height } = await item(name).locator(".d-box").boundingBox();
    return [x + (across ?? 0.5) * width, y + (down === undefined ? 8 : down * height)];
  };
  const drag = async (from, to) => {
    await page.mouse.move(...from);
    await page.mouse.down();
    await page.mouse.move(...to, { steps: 3 });
    await page.mouse.up();
    await settled();
  };
  const selected = (name) => page.getByRole("treeitem", { name, exact: true, selected: true }).waitFor();
  const select = async (name) => {
    await page.mouse.click(...(await pointOf(name)));
    await selected(name);
  };
  /** Types into the field that has the focus, once that is the one of this name. */
  const answer = async (name, text) => {
    await field(name).and(page.locator(":focus")).waitFor();
    await page.keyboard.insertText(text);
    await page.keyboard.press("Enter");
    await settled();
  };
  return {
    item,
    field,
    settled,
    pointOf,
    drag,
    selected,
    select,
    answer,
    async fill(name, text) {
      await field(name).click();
      await page.keyboard.press("Control+a");
      await answer(name, text);
    },
    async connect(from, to) {
      await select(from);
      const { x, y, width, height } = await page.locator(".connector").boundingBox();
      await drag([x + width / 2, y + height / 2], await pointOf(to));
    },
    async choose(name) {
      await page.getByLabel("Palette", { exact: true }).getByRole("button", { name, exact: true }).click();
      await settled();
    },
    async create(file) {
      await studio.tab("Draw");
      await studio.press("New");
      await page.getByLabel("The new file's name").fill(file);
      await studio.press("Create");
      await page.locator(".diagram .start").waitFor();
    },
    /** Gives the file as it then is on disk. */
    async save(file) {
      await settled();
      await Promise.all([studio.until("written"), page.keyboard.press("Control+s")]);
      return studio.read(file);
    },
  };
}
