// The figures above the stage, and the plot of the population.

import { log2 } from "./camera.js";
import { element, formatCount, fitResolution, show } from "./page.js";

/** @typedef {import("./frame.js").Frame} Frame */
/** @typedef {{generation: bigint, population: bigint, time: number}} Sample */

const PLOTTED = 300;
const SAMPLE_MILLISECONDS = 40;
const RATE_MILLISECONDS = 2200;

/** @param {Sample[]} samples */
function describeRate(samples) {
  const recent = samples.filter(({ time }) => time > performance.now() - RATE_MILLISECONDS);
  const [first, last] = [recent[0], recent[recent.length - 1]];
  if (recent.length < 2) return "0/s";
  const tenths = ((last.generation - first.generation) * 10_000n) / BigInt(Math.ceil(last.time - first.time) || 1);
  return `${tenths < 100n ? Number(tenths) / 10 : formatCount((tenths + 5n) / 10n)}/s`;
}

/** @param {Sample[]} samples */
function plot(samples) {
  const canvas = element("plot", HTMLCanvasElement);
  const pen = canvas.getContext("2d");
  if (!pen || canvas.clientWidth === 0 || samples.length === 0) return;
  const density = fitResolution(canvas);
  const { width, height } = canvas;
  const populations = samples.map(({ population }) => population);
  const least = populations.reduce((a, b) => (a < b ? a : b));
  const most = populations.reduce((a, b) => (a > b ? a : b));
  show("plot-range", least === most ? formatCount(most) : `${formatCount(least)} to ${formatCount(most)}`);

  if (populations.length === 1) populations.push(most);
  pen.clearRect(0, 0, width, height);
  pen.beginPath();
  populations.forEach((population, i) => {
    const share = least === most ? 0.5 : 2 ** (log2(population - least) - log2(most - least));
    pen.lineTo((i * width) / (populations.length - 1), height * (0.88 - 0.76 * share));
  });
  pen.fillStyle = pen.strokeStyle = getComputedStyle(canvas).getPropertyValue("--life");
  pen.lineWidth = 1.5 * density;
  pen.lineJoin = "round";
  pen.globalAlpha = 1;
  pen.stroke();
  pen.lineTo(width, height);
  pen.lineTo(0, height);
  pen.globalAlpha = 0.12;
  pen.fill();
}

/** @param {import("./universe.js").Universe} universe */
export function startReadout(universe) {
  /** @type {Sample[]} */
  let samples = [];
  /** @param {Frame} frame */
  const sample = ({ generation, population }) => {
    const last = samples.at(-1);
    if (last && generation < last.generation) samples = [];
    else if (generation === last?.generation) last.population = population;
    if (generation !== last?.generation && (!last || performance.now() > last.time + SAMPLE_MILLISECONDS))
      samples = [...samples.slice(1 - PLOTTED), { generation, population, time: performance.now() }];
    plot(samples);
  };

  universe.addEventListener("switch", () => (samples = []));
  universe.addEventListener("frame", () => {
    const { frame } = universe;
    if (!frame) return;
    for (const key of /** @type {const} */ (["generation", "population"])) {
      show(key, formatCount(frame[key]));
      element(key, HTMLElement).title = String(frame[key]);
    }
    show("stepper", `${frame.status.engine} · ${frame.status.device}`);
    element("hint", HTMLElement).hidden = frame.population > 0n;
    sample(frame);
  });
  setInterval(() => show("rate", describeRate(samples)), 500);
  new ResizeObserver(() => plot(samples)).observe(element("plot", HTMLElement));
}
