// Shows the supervision tree and its log, and crashes an actor when it is clicked.

import { element, repeat, reporting } from "./page.js";

/** The most children that are shown for each supervisor. */
const SHOWN = 16;
const LOG_LINES = 200;

/** @param {string} path */
const parentOf = (path) => path.slice(0, Math.max(0, path.lastIndexOf("/")));

/** The elements of each actor, by path. They are reused between listings, so that focus stays. */
const actors = /** @type {Map<string, {item: HTMLElement, button: HTMLElement, list: HTMLElement}>} */ (new Map());

/** @param {string} path */
function actorAt(path) {
  let actor = actors.get(path);
  if (!actor) {
    const [item, button, list] = ["li", "button", "ul"].map((tag) => document.createElement(tag));
    button.textContent = path.slice(path.lastIndexOf("/") + 1);
    button.title = button.ariaLabel = `Crash ${path}`;
    button.dataset.path = path;
    item.append(button, list);
    (actors.get(parentOf(path))?.list ?? element("tree", HTMLElement)).append(item);
    actors.set(path, (actor = { item, button, list }));
  }
  return actor;
}

/** @param {string[]} lines */
function showTree(lines) {
  const gone = new Set(actors.keys());
  for (const line of lines) {
    const [path, ...rest] = line.split(" ");
    const { restarts, kind, running, children, job } = Object.fromEntries(rest.map((field) => field.split("=")));
    const { item, button } = actorAt(path);
    item.classList.toggle("leaf", kind === "worker" || kind === "job");
    // A job is not an actor, so it cannot be crashed.
    if (kind.startsWith("job")) {
      button.toggleAttribute("disabled", true);
      button.title = button.ariaLabel = job ? `Job ${path.slice("jobs/".length)}` : "Long work";
      button.textContent = job ?? "jobs";
    }
    button.classList.toggle("down", running === "0");
    button.dataset.note = (restarts > 0 ? ` ↻${restarts}` : "") + (children > SHOWN ? ` ${SHOWN} of ${children}` : "");
    gone.delete(path);
  }
  for (const path of gone) {
    actors.get(path)?.item.remove();
    actors.delete(path);
  }
}

/** @param {Record<string, string>} report */
export function logReport({ event, path, reason }) {
  const log = element("log", HTMLElement);
  const line = document.createElement("li");
  line.className = event;
  const time = new Date().toTimeString().slice(0, 8);
  line.textContent = `${time} ${event} ${path}${event === "crash" ? `: ${reason}` : ""}`;
  log.prepend(line);
  log.children[LOG_LINES]?.remove();
  const button = event === "crash" ? actors.get(path)?.button : null;
  button?.classList.add("crashed");
  setTimeout(() => button?.classList.remove("crashed"), 300);
}

/**
 * @param {import("./link.js").Link} daemon
 * @param {import("./universe.js").Universe} universe
 */
export function startSupervision(daemon, universe) {
  const tree = element("tree", HTMLElement);
  const refresh = async () => {
    if (!tree.closest("[hidden], details:not([open])"))
      showTree(await daemon.ask("tree", `universe=${universe.name}`, `most=${SHOWN}`));
  };
  repeat(700, refresh);
  tree.onclick = reporting(async ({ target }) => {
    const path = target instanceof HTMLElement && target.dataset.path;
    if (path) await daemon.ask("crash", path).then(refresh);
  });
}
