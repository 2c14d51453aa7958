// Play, pause and step. The run is the daemon's, so every page shows the same one.

import { Refusal } from "./link.js";
import { button, input, reporting, show } from "./page.js";

/** The slider goes from 1000 ms down by this much a notch, and its last is flat out. */
const NOTCH = 50;
const SLOWEST = 1000;
/** A step that takes longer than this can be paused. */
const LONG_STEP_MILLISECONDS = 250;

/** @typedef {import("./frame.js").Frame["run"]} Run */

export class Playback {
  #universe;
  /** @type {Run} The run as last asked for or seen. A frame lags behind a quick hand. */
  #run = null;
  #unanswered = 0;
  #holds = 0;
  #steps = 0;
  #stepIsLong = false;
  /** The run that the controls show. */
  #shown = "";

  /** @param {import("./universe.js").Universe} universe */
  constructor(universe) {
    this.#universe = universe;
    universe.addEventListener("frame", () => this.#follow());
    universe.addEventListener("switch", () => (this.#run = null));
    button("play").onclick = reporting(() => (this.#moving() ? this.#pause() : this.#play()));
    button("step").onclick = reporting(() => this.#stepIsLong || this.#step());
    input("interval").oninput = () => this.#label();
    input("interval").onchange = input("stride").onchange = reporting(() => this.#run && this.#play());
    this.#label();
  }

  /** @param {number} notches */
  hurry(notches) {
    input("interval").valueAsNumber += notches;
    this.#label();
    input("interval").dispatchEvent(new Event("change"));
  }

  /**
   * Stops any run for as long as `action` takes, and then starts it again just as it was.
   * @param {() => Promise<void>} action
   */
  async hold(action) {
    if (!this.#run) return action();
    ++this.#holds;
    try {
      await this.#send(null);
      await action();
    } finally {
      if (--this.#holds === 0 && this.#run) await this.#send(this.#run);
    }
  }

  #moving() {
    return this.#run !== null || this.#stepIsLong;
  }

  #interval() {
    return SLOWEST - NOTCH * input("interval").valueAsNumber;
  }

  #stride() {
    return input("stride").value.replace(/[\s,]/g, "") || "1";
  }

  async #play() {
    // Flat out by single steps would only be slower.
    const fastest = this.#interval() === 0 && this.#stride() === "1";
    this.#run = { interval: String(this.#interval()), step: fastest ? undefined : this.#stride() };
    this.#label();
    if (this.#holds === 0) await this.#send(this.#run);
  }

  async #pause() {
    this.#run = null;
    this.#label();
    // A pause ends only the step under way, and others may wait behind it.
    do await this.#send(null);
    while (this.#stepIsLong);
  }

  async #step() {
    if (this.#run) await this.#pause();
    ++this.#steps;
    const timer = setTimeout(() => {
      this.#stepIsLong = true;
      this.#label();
    }, LONG_STEP_MILLISECONDS);
    try {
      await this.#universe.ask("tick", this.#stride());
    } catch (error) {
      if (!(error instanceof Refusal && error.code === "paused")) throw error;
    } finally {
      clearTimeout(timer);
      if (--this.#steps === 0) this.#stepIsLong = false;
      this.#label();
    }
  }

  /**
   * Goes by the link that frames come by, so that any frame after the reply knows of it.
   * @param {Run} run
   */
  async #send(run) {
    const options = /** @type {const} */ (["interval", "step", "until"])
      .flatMap((key) => (run?.[key] ? [`${key}=${run[key]}`] : []));
    ++this.#unanswered;
    try {
      await this.#universe.reads.ask(run ? "run" : "pause", ...options);
      --this.#unanswered;
    } catch (error) {
      --this.#unanswered;
      this.#follow();
      throw error;
    }
  }

  #label() {
    const text = this.#interval() === 0 ? "flat out" : `${this.#interval()} ms`;
    show("interval-text", text);
    input("interval").ariaValueText = text;
    button("play").ariaLabel = this.#moving() ? "Pause" : "Play";
  }

  #follow() {
    if (this.#unanswered + this.#holds > 0) return;
    const run = (this.#run = this.#universe.frame?.run ?? null);
    const settings = run ? `${run.interval} ${run.step}` : "";
    if (run && settings !== this.#shown) {
      const interval = Number(run.interval);
      input("interval").valueAsNumber = (SLOWEST - (interval && Math.max(interval, NOTCH))) / NOTCH;
      if (document.activeElement !== input("stride")) input("stride").value = run.step ?? "1";
    }
    this.#shown = settings;
    this.#label();
  }
}
