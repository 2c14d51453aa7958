// Positions the camera, to fit the pattern or as the page's URL says, and keeps the URL up to date.

import { button, reporting, tell } from "./page.js";

/** @typedef {import("./camera.js").Camera} Camera */
/** @typedef {import("./universe.js").Universe} Universe */

const address = () => new URLSearchParams(location.hash.slice(1));

/** @param {string} decimal */
function toHundredths(decimal) {
  const [whole, fraction = ""] = decimal.split(".");
  return BigInt(whole + fraction.padEnd(2, "0").slice(0, 2));
}

/** @param {bigint} hundredths */
function toDecimal(hundredths) {
  const size = hundredths < 0n ? -hundredths : hundredths;
  const fraction = `.${String(size % 100n).padStart(2, "0")}`.replace(/\.?0+$/, "");
  return `${hundredths < 0n ? "-" : ""}${size / 100n}${fraction}`;
}

export const universeInAddress = () => address().get("universe") ?? "main";

export class Framing {
  #universe;
  #camera;
  #fitNext = false;

  /**
   * @param {Universe} universe
   * @param {Camera} camera
   */
  constructor(universe, camera) {
    this.#universe = universe;
    this.#camera = camera;
    this.#readAddress();
    addEventListener("hashchange", async () => {
      await universe.switchTo(universeInAddress());
      this.#readAddress();
    });
    universe.addEventListener("switch", () => (this.#fitNext = true));
    universe.addEventListener("frame", () => this.#fitNext && this.fit(universe.frame?.box ?? null));

    let settling = 0;
    camera.addEventListener("move", () => {
      clearTimeout(settling);
      settling = setTimeout(() => this.#fitNext || this.#writeAddress(), 400);
    });
    button("fit").onclick = () => this.fit(universe.frame?.box ?? null);
    button("zoom-in").onclick = () => camera.zoomBy(1);
    button("zoom-out").onclick = () => camera.zoomBy(-1);
    button("share").onclick = reporting(async () => {
      this.#writeAddress();
      // There is no clipboard over plain HTTP from another machine.
      await navigator.clipboard?.writeText(location.href);
      tell(navigator.clipboard ? "Copied a link to this view." : "The address bar links to this view.");
    });
  }

  /**
   * Shows all of a bounded grid, or else a pattern's box.
   * @param {import("./camera.js").Box | null} box
   */
  fit(box, grid = this.#universe.frame?.grid) {
    this.#fitNext = false;
    if (grid?.bounded) this.#camera.fit(grid.box, Infinity);
    else if (box) this.#camera.fit(box, 4.5);
    else this.#camera.lookAt(0n, 0n, 4);
  }

  #readAddress() {
    const [x, y, zoom] = ["x", "y", "zoom"].map((key) => address().get(key) ?? "");
    this.#fitNext = ![x, y, zoom].every((number) => /^-?\d+(\.\d+)?$/.test(number));
    if (!this.#fitNext) this.#camera.lookAt(toHundredths(x), toHundredths(y), Number(zoom));
  }

  #writeAddress() {
    const camera = this.#camera;
    const [x, y] = camera.centre().map(toDecimal);
    const view = { universe: this.#universe.name, x, y, zoom: camera.zoom.toFixed(2) };
    history.replaceState(null, "", `#${new URLSearchParams(view)}`);
  }
}
