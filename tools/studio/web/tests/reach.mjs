/**
 * Names the controls that a person can see but not press: covered, cut off or off the screen. Scrolling up and down is
 * allowed, since people expect it; scrolling sideways is not.
 */
export function unreachableControls(page) {
  return page.evaluate(() => {
    const INSET = 3;
    const scrollTo = (control) => {
      for (let box = control.parentElement; box; box = box.parentElement) {
        if (!/auto|scroll/.test(getComputedStyle(box).overflowY)) continue;
        const [inner, outer] = [control.getBoundingClientRect(), box.getBoundingClientRect()];
        box.scrollTop += inner.top + inner.height / 2 - (outer.top + outer.height / 2);
      }
    };
    const obstacle = (control) => {
      scrollTo(control);
      const { left, right, top, bottom } = control.getBoundingClientRect();
      const [x, y] = [(left + right) / 2, (top + bottom) / 2];
      const hits = [
        [x, y],
        [left + 2 * INSET, y],
        [right - 2 * INSET, y],
        [x, top + INSET],
        [x, bottom - INSET],
      ].map((point) => document.elementFromPoint(...point));
      const miss = hits.findIndex((hit) => !control.contains(hit));
      return miss < 0 ? null : `${hits[miss]?.tagName ?? "the edge"}.${hits[miss]?.getAttribute("class") ?? ""}`;
    };
    const isShown = (control) =>
      control.checkVisibility({ visibilityProperty: true, opacityProperty: true }) &&
      control.offsetWidth > 4 * INSET &&
      control.offsetHeight > 2 * INSET &&
      !control.closest("[inert]");
    return [...document.querySelectorAll("button, .button, select, input")].filter(isShown).flatMap((control) => {
      const name = control.ariaLabel ?? control.closest("label")?.firstChild?.textContent ?? control.textContent;
      const found = obstacle(control);
      return found ? [`“${name.trim().slice(0, 30)}” by ${found}`] : [];
    });
  });
}
