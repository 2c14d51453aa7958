// The viewer's entry point, which creates the parts of the page and connects them.

import { startBoards } from "./boards.js";
import { Camera } from "./camera.js";
import { Framing, universeInAddress } from "./framing.js";
import { startGestures } from "./gestures.js";
import { startKeys } from "./keys.js";
import { Link } from "./link.js";
import { logIn } from "./login.js";
import { button, element, sentence, show } from "./page.js";
import { startPatterns } from "./patterns.js";
import { Playback } from "./playback.js";
import { startReadout } from "./readout.js";
import { startStage } from "./stage.js";
import { logReport, startSupervision } from "./supervision.js";
import { Universe } from "./universe.js";

/** @param {boolean} open */
function showPanel(open) {
  element("panel", HTMLElement).hidden = !open;
  button("menu").ariaExpanded = String(open);
}

showPanel(matchMedia("(min-width: 900px)").matches);
button("menu").onclick = () => showPanel(button("menu").ariaExpanded !== "true");

const camera = new Camera();
const universe = new Universe(universeInAddress(), camera);
/** The link for commands that concern no one universe. It never waits for one to load. */
const daemon = new Link((line) => logIn(line).then(() => line.ask("subscribe", "supervision")), logReport);

try {
  startStage(universe, camera);
} catch (error) {
  show("toast", sentence(error));
}
const playback = new Playback(universe);
const framing = new Framing(universe, camera);
startGestures(universe, camera, playback);
startKeys(camera, playback);
startPatterns(universe, camera, framing);
startBoards(daemon, universe, framing);
startReadout(universe);
startSupervision(daemon, universe);
