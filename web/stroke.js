import { overlap } from "./camera.js";
import { reporting } from "./page.js";

/** @typedef {[bigint, bigint]} Cell */

/**
 * The cells after `from` on the line to `to`, with no gaps.
 * @param {Cell} from
 * @param {Cell} to
 * @returns {Cell[]}
 */
function cellsBetween([x, y], to) {
  const [dx, dy] = [Number(to[0] - x), Number(to[1] - y)];
  const length = Math.max(Math.abs(dx), Math.abs(dy));
  return Array.from({ length }, (_, i) => [
    x + BigInt(Math.round((dx * (i + 1)) / length)),
    y + BigInt(Math.round((dy * (i + 1)) / length)),
  ]);
}

/**
 * One drag of the pointer. It flips its first cell, and gives every other cell that it crosses the
 * same new state.
 */
export class Stroke {
  /** A stroke depends on the state of its first cell, so it waits for earlier strokes to finish. */
  static #earlier = Promise.resolve();
  #last;
  /** @type {Cell[]} */
  #unsent;
  #ended = false;
  #wake = () => {};

  /**
   * @param {Cell} first
   * @param {import("./universe.js").Universe} universe
   * @param {import("./playback.js").Playback} playback
   */
  constructor(first, universe, playback) {
    this.#last = first;
    this.#unsent = [first];

    const earlier = Stroke.#earlier;
    Stroke.#earlier = reporting(() => playback.hold(() => earlier.then(() => this.#send(universe))))();
  }

  /** @param {Cell} cell */
  moveTo(cell) {
    this.#unsent.push(...cellsBetween(this.#last, cell));
    this.#last = cell;
    this.#wake();
  }

  end() {
    this.#ended = true;
    this.#wake();
  }

  /** @param {import("./universe.js").Universe} universe */
  async #send(universe) {
    const grid = universe.frame?.grid.box;
    let command = "";
    while (!this.#ended || this.#unsent.length > 0) {
      if (this.#unsent.length === 0) await new Promise((resolve) => (this.#wake = () => resolve(null)));
      const cells = this.#unsent.splice(0).filter(([x, y]) => grid && overlap([x, y, x, y], grid));
      if (cells.length === 0) continue;
      command ||= (await universe.ask("alive", ...cells[0])).alive === "1" ? "reap" : "sow";
      await universe.ask(command, ...cells.flat());
    }
  }
}
