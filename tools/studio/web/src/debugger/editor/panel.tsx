import { type Extension, Prec, StateEffect, StateField } from "@codemirror/state";
import { type EditorView, keymap, type Panel, showPanel } from "@codemirror/view";
import { type JSX, render } from "preact";

type Maker = (view: EditorView) => Panel;

const setPanel = StateEffect.define<Maker | null>();

/** What a panel says is about one text, so any edit closes it. */
const shown = StateField.define<Maker | null>({
  create: () => null,
  update: (last, { effects, docChanged }) =>
    effects.reduce((now, effect) => (effect.is(setPanel) ? effect.value : now), docChanged ? null : last),
  provide: (field) => showPanel.from(field),
});

function close(view: EditorView): boolean {
  if (!view.state.field(shown)) return false;
  showInPanel(view, null);
  view.focus();
  return true;
}

/** A strip below the text, which Escape closes. */
export const panel: Extension = [shown, Prec.high(keymap.of([{ key: "Escape", run: close }]))];

/** `focused` selects what in the content takes the keyboard. */
export function showInPanel(view: EditorView, content: JSX.Element | null, focused?: string): void {
  const make: Maker = (view) => {
    const dom = Object.assign(document.createElement("div"), { className: "navigation" });
    dom.addEventListener("keydown", (event) => event.key === "Escape" && close(view) && event.stopPropagation());
    render(
      <>
        {content}
        <button type="button" aria-label="Close" onClick={() => close(view)}>
          ×
        </button>
      </>,
      dom,
    );
    return { dom, destroy: () => render(null, dom) };
  };
  view.dispatch({ effects: setPanel.of(content && make) });
  const first = focused ? view.dom.querySelector<HTMLElement>(`.navigation ${focused}`) : null;
  first?.focus();
  if (first instanceof HTMLInputElement) first.select();
}
