// The play, pause and step controls. The run happens in the daemon, so every page shows the same
// run.

import { Refusal } from "./link.js";
import { button, input, reporting, show } from "./page.js";

/** The slider starts at 1000 ms and falls by this many a notch. Its last notch is full speed. */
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
  /** The settings of the run that the controls show, to tell when they change. */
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

  /**
   * Moves the speed slider. Positive notches are faster.
   * @param {number} notches
   */
  changeSpeed(notches) {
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
    // At full speed, leave the step size to the daemon, since single steps would be slower.
    const fastest = this.#interval() === 0 && this.#stride() === "1";
    this.#run = { interval: String(this.#interval()), step: fastest ? undefined : this.#stride() };
    this.#label();
    if (this.#holds === 0) await this.#send(this.#run);
  }

  async #pause() {
    this.#run = null;
    this.#label();
    // A pause ends only the tick under way, and more ticks may be queued behind it.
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
   * Starts a run, or pauses if `run` is null. It uses the same link as the frames, so that every
   * frame after the reply reflects the change.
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

  /** Makes the controls show the latest frame's run, unless this page is changing the run. */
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
