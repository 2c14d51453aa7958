// Play, pause and step. The run is the daemon's, so every page shows the same one.

import { button, input, reporting, show } from "./page.js";

/** The slider goes from 1000 ms down by this much a notch, and its last is flat out. */
const NOTCH = 50;
const SLOWEST = 1000;

export class Playback {
  #universe;
  /** The run that the controls show. */
  #shown = "";

  /** @param {import("./universe.js").Universe} universe */
  constructor(universe) {
    this.#universe = universe;
    universe.addEventListener("frame", () => this.#follow());
    button("play").onclick = reporting(() => (universe.frame?.run ? this.#pause() : this.#play()));
    button("step").onclick = reporting(async () => {
      if (universe.frame?.run) await this.#pause();
      await universe.ask("tick", this.#stride());
    });
    input("interval").oninput = () => this.#label();
    input("interval").onchange = input("stride").onchange = reporting(
      () => universe.frame?.run && this.#play(),
    );
    this.#label();
  }

  /** @param {number} notches */
  hurry(notches) {
    input("interval").valueAsNumber += notches;
    this.#label();
    input("interval").dispatchEvent(new Event("change"));
  }

  /** Stops any run, and returns how to start it again just as it was. */
  async hold() {
    const run = this.#universe.frame?.run;
    if (!run) return async () => {};
    await this.#universe.ask("pause");
    const options = /** @type {const} */ (["interval", "step", "until"])
      .filter((key) => key in run)
      .map((key) => `${key}=${run[key]}`);
    return () => this.#universe.ask("run", ...options);
  }

  #interval() {
    return SLOWEST - NOTCH * input("interval").valueAsNumber;
  }

  #stride() {
    return input("stride").value.replace(/[\s,]/g, "") || "1";
  }

  #play() {
    // Flat out by single steps would only be slower.
    const fastest = this.#interval() === 0 && this.#stride() === "1";
    const step = fastest ? [] : [`step=${this.#stride()}`];
    return this.#universe.ask("run", `interval=${this.#interval()}`, ...step);
  }

  #pause() {
    return this.#universe.reads.ask("pause");
  }

  #label() {
    const text = this.#interval() === 0 ? "flat out" : `${this.#interval()} ms`;
    show("interval-text", text);
    input("interval").ariaValueText = text;
  }

  #follow() {
    const run = this.#universe.frame?.run;
    button("play").ariaLabel = run ? "Pause" : "Play";
    const settings = run ? `${run.interval} ${run.step}` : "";
    if (run && settings !== this.#shown) {
      const interval = Number(run.interval);
      input("interval").valueAsNumber = (SLOWEST - (interval && Math.max(interval, NOTCH))) / NOTCH;
      if (document.activeElement !== input("stride")) input("stride").value = run.step ?? "1";
      this.#label();
    }
    this.#shown = settings;
  }
}
