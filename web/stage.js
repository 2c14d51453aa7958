// Redraws the picture whenever the universe, the camera or the display options change.

import { overlap } from "./camera.js";
import { gridOf } from "./frame.js";
import { Overlay } from "./overlay.js";
import { element, formatCount, input, repeat, show } from "./page.js";
import { Painter } from "./painter.js";

/** @typedef {import("./camera.js").Camera} Camera */
/** @typedef {import("./universe.js").Universe} Universe */

/** @param {number} zoom */
function describeScale(zoom) {
  if (zoom >= 0) return `${Math.round(2 ** zoom)} px a cell`;
  const cells = zoom > -30 ? formatCount(BigInt(Math.round(2 ** -zoom * 10)) / 10n) : `2^${Math.round(-zoom)}`;
  return cells === "1" ? "1 px a cell" : `${cells} cells a px`;
}

/**
 * @param {Universe} universe
 * @param {Camera} camera
 * @returns {Promise<import("./overlay.js").Region[]>}
 */
async function fetchRegions(universe, camera) {
  const area = overlap(camera.visible(), gridOf("").box);
  if (!input("regions").checked || !area) return [];
  const [left, top, right, bottom] = area;
  /** @type {string[]} */
  const lines = await universe.reads.ask("regions", left, top, right - left + 1n, bottom - top + 1n);
  return lines.map((line) => {
    const words = line.split(" ");
    const [x, y, width, height] = words.slice(0, 4).map(BigInt);
    return { box: [x, y, x + width - 1n, y + height - 1n], kind: words[4] };
  });
}

/**
 * @param {Universe} universe
 * @param {Camera} camera
 */
export function startStage(universe, camera) {
  const canvas = element("cells", HTMLCanvasElement);
  let painter = new Painter(canvas);
  let due = false;
  const draw = () => {
    due = false;
    painter.draw(universe.frame, camera, input("by-age").checked);
    overlay.draw(universe.frame, camera);
    show("scale", describeScale(camera.zoom));
  };
  const redraw = () => {
    if (!due) requestAnimationFrame(draw);
    due = true;
  };
  const overlay = new Overlay(element("overlay", HTMLCanvasElement), redraw);

  canvas.addEventListener("webglcontextlost", (event) => event.preventDefault());
  canvas.addEventListener("webglcontextrestored", () => {
    painter = new Painter(canvas);
    redraw();
  });
  universe.addEventListener("frame", redraw);
  universe.addEventListener("switch", redraw);
  camera.addEventListener("move", redraw);
  input("by-age").addEventListener("change", redraw);
  const resize = () => camera.resize(canvas.clientWidth || 1, canvas.clientHeight || 1);
  new ResizeObserver(resize).observe(canvas);
  resize();

  repeat(300, async () => {
    const regions = await fetchRegions(universe, camera);
    if (regions.length + overlay.regions.length > 0) redraw();
    overlay.regions = regions;
  });
}
