// The keyboard shortcuts.

import { element } from "./page.js";

/** The id of the control that each key clicks. */
const CONTROLS = new Map(Object.entries({
  " ": "play", n: "step", f: "fit", h: "hand", s: "soup", c: "by-age", r: "regions", m: "menu",
  "+": "zoom-in", "=": "zoom-in", "-": "zoom-out",
}));
const ARROWS = new Map(Object.entries({
  arrowleft: [1, 0], arrowright: [-1, 0], arrowup: [0, 1], arrowdown: [0, -1],
}));
const PAN_PIXELS = 60;

/**
 * @param {import("./camera.js").Camera} camera
 * @param {import("./playback.js").Playback} playback
 */
export function startKeys(camera, playback) {
  // A control that was clicked gives up the focus, so that Space then plays or pauses. A control
  // that was reached with Tab keeps the focus, so that Space operates it.
  let byPointer = false;
  /** @param {string} controls */
  const release = (controls) => () => {
    const focused = document.activeElement;
    if (byPointer && focused instanceof HTMLElement && focused.matches(controls)) focused.blur();
  };
  addEventListener("pointerdown", () => (byPointer = true));
  addEventListener("click", release("button, summary, [type=checkbox]"));
  addEventListener("change", release("select"));
  addEventListener("keydown", (event) => {
    byPointer = false;
    const key = event.key.toLowerCase();
    const busy = key === " " ? "input:not([type=range]), select, button, summary, dialog"
      : ARROWS.has(key) ? "input, select, dialog" : "input:not([type]), select, dialog";
    if (event.ctrlKey || event.metaKey || event.altKey || document.activeElement?.closest(busy)) return;
    const [control, arrow] = [CONTROLS.get(key), ARROWS.get(key)];
    if (control) element(control, HTMLElement).click();
    else if (arrow) camera.pan(arrow[0] * PAN_PIXELS, arrow[1] * PAN_PIXELS);
    else if (key === "[" || key === "]") playback.changeSpeed(key === "]" ? 1 : -1);
    else return;
    event.preventDefault();
  });
}
