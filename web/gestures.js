// Handles mouse, pen and touch on the stage. One pointer draws or pans, and two pan and zoom.

import { button, element } from "./page.js";
import { Stroke } from "./stroke.js";

/** A finger that has moved fewer pixels than this does not draw yet, since it may start a pinch. */
const SLOP = 6;
/** Below this zoom, a cell is too small to aim at. */
const LEAST_ZOOM_TO_DRAW = 1;

/**
 * The midpoint of one or two pointers, and the distance between them.
 * @param {DOMPoint[]} points
 */
function spread([a, b = a]) {
  return { x: (a.x + b.x) / 2, y: (a.y + b.y) / 2, size: Math.hypot(a.x - b.x, a.y - b.y) || 1 };
}

/**
 * @param {import("./universe.js").Universe} universe
 * @param {import("./camera.js").Camera} camera
 * @param {import("./playback.js").Playback} playback
 */
export function startGestures(universe, camera, playback) {
  const surface = element("overlay", HTMLCanvasElement);
  /** @type {Map<number, DOMPoint>} */
  const pointers = new Map();
  /** @type {DOMPoint | null} Where a stroke starts, or will. */
  let start = null;
  /** @type {Stroke | null} */
  let stroke = null;

  const pans = () => button("hand").ariaPressed === "true" || camera.zoom < LEAST_ZOOM_TO_DRAW;
  const showTool = () => surface.classList.toggle("pans", pans());
  /** @param {DOMPoint} at */
  const drawTo = (at) => {
    if (!start) return;
    stroke ??= new Stroke(camera.cellAt(start.x, start.y), universe, playback);
    stroke.moveTo(camera.cellAt(at.x, at.y));
  };
  const lift = () => {
    stroke?.end();
    stroke = start = null;
  };
  /** @param {MouseEvent} event */
  const pointOf = (event) => {
    const { left, top } = surface.getBoundingClientRect();
    return new DOMPoint(event.clientX - left, event.clientY - top);
  };

  surface.onpointerdown = (event) => {
    surface.setPointerCapture(event.pointerId);
    pointers.set(event.pointerId, pointOf(event));
    lift();
    if (pointers.size > 1 || event.button !== 0 || event.shiftKey || pans()) return;
    start = pointOf(event);
    if (event.pointerType !== "touch") drawTo(start);
  };
  surface.onpointermove = (event) => {
    if (!pointers.has(event.pointerId)) return;
    const at = pointOf(event);
    const before = spread([...pointers.values()]);
    const after = spread([...pointers.set(event.pointerId, at).values()]);
    if (!start) {
      camera.pan(after.x - before.x, after.y - before.y);
      camera.zoomBy(Math.log2(after.size / before.size), after.x, after.y);
    } else if (stroke || spread([start, at]).size > SLOP) {
      drawTo(at);
    }
  };
  surface.onpointerup = surface.onpointercancel = (event) => {
    if (start && !stroke && event.type === "pointerup") drawTo(start);
    pointers.delete(event.pointerId);
    lift();
  };
  surface.oncontextmenu = (event) => event.preventDefault();
  surface.addEventListener("wheel", (event) => {
    event.preventDefault();
    if (start) return;
    const pixels = event.deltaY * (event.deltaMode === WheelEvent.DOM_DELTA_PIXEL ? 1 : 30);
    // A touchpad's pinch comes as a wheel with Ctrl, in smaller steps.
    camera.zoomBy(-pixels / (event.ctrlKey ? 60 : 240), pointOf(event).x, pointOf(event).y);
  }, { passive: false });

  button("hand").onclick = () => {
    button("hand").ariaPressed = String(button("hand").ariaPressed !== "true");
    showTool();
  };
  camera.addEventListener("move", showTool);
}
