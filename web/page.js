// What every part of the page needs: its elements, and a way to tell the user.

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
 * A handler that does `action`, and shows in words why it failed.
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
 * Calls `action` again and again, with a rest after each. A lost connection is shown elsewhere.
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
 * `1,234,567`, or `1.234e21` for what is too long to read.
 * @param {bigint} number
 */
export function formatCount(number) {
  const digits = String(number);
  if (digits.length <= 10) return number.toLocaleString("en");
  return `${digits[0]}.${digits.slice(1, 4)}e${digits.length - 1}`;
}

/**
 * Gives a canvas as many pixels as it shows, and returns how many there are to a CSS pixel.
 * @param {HTMLCanvasElement} canvas
 */
export function sharpen(canvas) {
  const density = Math.min(devicePixelRatio, 2);
  const width = Math.max(1, Math.round(canvas.clientWidth * density));
  const height = Math.max(1, Math.round(canvas.clientHeight * density));
  if (canvas.width !== width || canvas.height !== height) Object.assign(canvas, { width, height });
  return density;
}
