// Helpers for every part of the page: finding elements, and showing messages to the user.

import { Interrupted } from "./link.js";

/**
 * @template {HTMLElement} T
 * @param {string} id
 * @param {new () => T} type
 * @returns {T}
 */
export function element(id, type) {
  const found = document.getElementById(id);
  if (!(found instanceof type)) throw new Error(`the page has no ${id}`);
  return found;
}

/** @param {string} id */
export const button = (id) => element(id, HTMLButtonElement);
/** @param {string} id */
export const input = (id) => element(id, HTMLInputElement);

/**
 * Shows some text, or hides the element if there is none.
 * @param {string} id
 * @param {string} text
 */
export function show(id, text) {
  const target = element(id, HTMLElement);
  if (target.textContent !== text) target.textContent = text;
  target.hidden = text === "";
}

let toastTimer = 0;

/** @param {string} text */
export function tell(text, isError = false) {
  show("toast", text);
  element("toast", HTMLElement).classList.toggle("error", isError);
  clearTimeout(toastTimer);
  toastTimer = setTimeout(() => show("toast", ""), isError ? 8000 : 3000);
}

/**
 * Wraps `action` as an event handler that shows any failure to the user.
 * @template {unknown[]} A
 * @param {(...args: A) => unknown} action
 * @returns {(...args: A) => Promise<void>}
 */
export function reporting(action) {
  return async (...args) => {
    try {
      await action(...args);
    } catch (error) {
      tell(sentence(error), true);
    }
  };
}

/** @param {unknown} error */
export function sentence(error) {
  const text = error instanceof Error ? error.message : String(error);
  return `${text.charAt(0).toUpperCase()}${text.slice(1)}.`;
}

/**
 * Calls `action` for ever, with a pause after each call. Errors are shown to the user, except for a
 * lost connection, which `Universe` reports.
 * @param {number} milliseconds
 * @param {() => Promise<void>} action
 */
export async function repeat(milliseconds, action) {
  for (;;) {
    await action().catch((error) => error instanceof Interrupted || tell(sentence(error), true));
    await new Promise((resolve) => setTimeout(resolve, milliseconds));
  }
}

/**
 * Formats a number as `1,234,567`, or as `1.234e21` if it has over ten digits.
 * @param {bigint} number
 */
export function formatCount(number) {
  const digits = String(number);
  if (digits.length <= 10) return number.toLocaleString("en");
  return `${digits[0]}.${digits.slice(1, 4)}e${digits.length - 1}`;
}

/**
 * Matches a canvas's resolution to its size on the screen, and returns its pixels per CSS pixel.
 * @param {HTMLCanvasElement} canvas
 */
export function fitResolution(canvas) {
  const density = Math.min(devicePixelRatio, 2);
  const width = Math.max(1, Math.round(canvas.clientWidth * density));
  const height = Math.max(1, Math.round(canvas.clientHeight * density));
  if (canvas.width !== width || canvas.height !== height) Object.assign(canvas, { width, height });
  return density;
}
