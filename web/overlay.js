// Draws what lies over the cells: images for live and dead cells, the grid's edge, and the regions.
// It uses a 2D canvas, because WebGL may not use another site's images.

import { fitResolution, tell } from "./page.js";

/** @typedef {import("./camera.js").Camera} Camera */
/** @typedef {import("./frame.js").Frame} Frame */
/** @typedef {{box: import("./camera.js").Box, kind: string}} Region */

/** Cells of fewer CSS pixels than this are too small for an image. */
const SMALLEST_IMAGE = 6;

export class Overlay {
  /** @type {Region[]} */
  regions = [];
  #pen;
  /** @type {Partial<Record<string, HTMLImageElement>>} */
  #images = {};

  /**
   * @param {HTMLCanvasElement} canvas
   * @param {() => void} redraw
   */
  constructor(canvas, redraw) {
    this.#pen = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));
    for (const [name, url] of new URLSearchParams(location.search)) {
      if (name !== "alive" && name !== "dead") continue;
      const image = new Image();
      image.onload = () => {
        this.#images[name] = image;
        redraw();
      };
      image.onerror = () => tell(`The image for ${name} cells could not be loaded.`, true);
      image.src = url;
    }
  }

  /**
   * @param {Frame | null} frame
   * @param {Camera} camera
   */
  draw(frame, camera) {
    const pen = this.#pen;
    const density = fitResolution(pen.canvas);
    pen.setTransform(density, 0, 0, density, 0, 0);
    pen.clearRect(0, 0, camera.width, camera.height);
    if (!frame) return;
    if (frame.shift === 0 && 2 ** camera.zoom >= SMALLEST_IMAGE) this.#drawImages(frame, camera);
    const style = getComputedStyle(pen.canvas);
    if (frame.grid.hasEdges) this.#mark([frame.grid.box], camera, style.getPropertyValue("--faint"), 0);
    for (const kind of ["asleep", "sparse", "dense", "gpu"]) {
      const boxes = this.regions.filter((region) => region.kind === kind).map(({ box }) => box);
      this.#mark(boxes, camera, style.getPropertyValue(`--${kind}`), 0.18);
    }
  }

  /**
   * @param {import("./camera.js").Box[]} boxes
   * @param {Camera} camera
   * @param {string} colour
   * @param {number} tint
   */
  #mark(boxes, camera, colour, tint) {
    const pen = this.#pen;
    pen.fillStyle = pen.strokeStyle = colour;
    for (const box of boxes) {
      const [left, top, right, bottom] = camera.place(box);
      pen.globalAlpha = tint;
      pen.fillRect(left, top, right - left, bottom - top);
      pen.globalAlpha = 0.6;
      pen.strokeRect(left, top, right - left, bottom - top);
    }
    pen.globalAlpha = 1;
  }

  /**
   * @param {Frame} frame
   * @param {Camera} camera
   */
  #drawImages(frame, camera) {
    if (!this.#images.alive && !this.#images.dead) return;
    const size = 2 ** camera.zoom;
    const [left, top] = camera.place(frame.area);
    // The grid's box, relative to the frame's top-left cell.
    const [x0, y0, x1, y1] = frame.grid.box.map((edge, i) => Number(edge - frame.area[i % 2]));
    const bottom = Math.min(y1, frame.height - 1, (camera.height - top) / size);
    const right = Math.min(x1, frame.width - 1, (camera.width - left) / size);
    this.#pen.fillStyle = getComputedStyle(this.#pen.canvas).getPropertyValue("--ground");
    for (let y = Math.max(y0, 0, Math.floor(-top / size)); y <= bottom; ++y) {
      for (let x = Math.max(x0, 0, Math.floor(-left / size)); x <= right; ++x) {
        const image = this.#images[frame.isLit(x, y) ? "alive" : "dead"];
        if (!image) continue;
        this.#pen.fillRect(left + x * size, top + y * size, size, size);
        this.#pen.drawImage(image, left + x * size, top + y * size, size, size);
      }
    }
  }
}
