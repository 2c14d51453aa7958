// Follows the universe that the page shows. The page asks for a frame only when it has drawn the
// previous one, so a slow page sees fewer frames and costs the daemon less.

import { Frame } from "./frame.js";
import { Interrupted, Link, Refusal } from "./link.js";
import { logIn } from "./login.js";
import { sentence, show, tell } from "./page.js";

const MOST_PIXELS = 8192;
/** After this long with no change, frames are requested only every `IDLE_MILLISECONDS`. */
const ALERT_MILLISECONDS = 1500;
const IDLE_MILLISECONDS = 120;

/** Dispatches `frame` when a frame arrives, and `switch` when another universe is chosen. */
export class Universe extends EventTarget {
  /** @type {Frame | null} */
  frame = null;
  #camera;
  #alertUntil = 0;

  /**
   * @param {string} name
   * @param {import("./camera.js").Camera} camera
   */
  constructor(name, camera) {
    super();
    this.name = name;
    this.#camera = camera;
    /** @param {import("./link.js").Line} line */
    const greet = async (line) => {
      await logIn(line);
      await line.ask("use", this.name).catch((error) => this.#leaveIfGone(error));
    };
    /**
     * The link for commands that are answered at once, even while an edit or a tick is under way.
     */
    this.reads = new Link(greet);
    this.edits = new Link(greet);
    camera.addEventListener("move", () => this.#stayAlert());
    this.#watch();
  }

  /** @param {import("./link.js").Word[]} words */
  ask(...words) {
    this.#stayAlert();
    return this.edits.ask(...words);
  }

  /** @param {string} name */
  async switchTo(name) {
    this.name = name;
    this.frame = null;
    await Promise.all([this.reads.restart(), this.edits.restart()]);
    this.dispatchEvent(new Event("switch"));
  }

  #stayAlert() {
    this.#alertUntil = performance.now() + ALERT_MILLISECONDS;
  }

  /**
   * @param {unknown} error
   * @returns {never}
   */
  #leaveIfGone(error) {
    if (error instanceof Refusal && error.code === "unknown" && this.name !== "main") {
      tell(sentence(error), true);
      this.switchTo("main");
    }
    throw error;
  }

  async #watch() {
    let shown = "";
    for (;;) {
      const slow = setTimeout(() => show("notice", `Waiting for ${this.name}…`), 1500);
      try {
        shown = await this.#fetch(shown).catch((error) => this.#leaveIfGone(error));
        show("notice", "");
      } catch (error) {
        if (error instanceof Refusal) show("notice", sentence(error));
        else if (!(error instanceof Interrupted)) reportError(error);
        else if (shown === "") show("notice", "Connecting to the daemon…");
        shown = "";
      }
      clearTimeout(slow);
      const since = performance.now();
      do await new Promise(requestAnimationFrame);
      while (performance.now() > this.#alertUntil && performance.now() < since + IDLE_MILLISECONDS);
    }
  }

  /**
   * Fetches a frame of the camera's view, and returns the view as a string. If the view equals
   * `shown`, the last such string, the daemon sends pixels only if the universe has changed.
   * @param {string} shown
   */
  async #fetch(shown) {
    const camera = this.#camera;
    const shift = Math.max(0, Math.ceil(-camera.zoom - Math.log2(Math.min(devicePixelRatio, 2))));
    /** @param {number} side */
    const pixels = (side) => Math.min(MOST_PIXELS, Math.ceil(side / 2 ** (camera.zoom + shift)) + 2);
    const view = [...camera.cellAt(0, 0), pixels(camera.width), pixels(camera.height), `shift=${shift}`];
    const after = this.frame && String(view) === shown ? [`after=${this.frame.status.serial}`] : [];
    const reply = await this.reads.ask("view", ...view, ...after);
    if (reply.universe === this.name) {
      this.frame = new Frame(reply, shift);
      this.#stayAlert();
      this.dispatchEvent(new Event("frame"));
    }
    return String(view);
  }
}
