// The controls that choose, create and drop universes.

import { button, element, input, repeat, reporting, show } from "./page.js";

const SIZES = [5, 6, 8, 10, 12, 16, 20, 25, 32, 40, 50, 64, 80, 100, 128, 200, 256, 400, 512, 1024, 2048, 4096, 8192];

/**
 * @param {import("./link.js").Link} daemon
 * @param {import("./universe.js").Universe} universe
 * @param {import("./framing.js").Framing} framing
 */
export function startBoards(daemon, universe, framing) {
  const chooser = element("universe", HTMLSelectElement);
  const list = async () => {
    /** @type {string[]} */
    const lines = await daemon.ask("list");
    const names = lines.map((line) => line.split(" ")[0]);
    if (String(names) !== String([...chooser.options].map((option) => option.value)))
      chooser.replaceChildren(...names.map((name) => new Option(name)));
    if (chooser.value !== universe.name) chooser.value = universe.name;
    button("drop").disabled = universe.name === "main";
    document.title = `${universe.name} · lifed`;
    return names;
  };
  repeat(2000, async () => void (await list()));
  universe.addEventListener("switch", reporting(list));
  chooser.onchange = () => universe.switchTo(chooser.value);

  const size = () => SIZES[input("size").valueAsNumber];
  const label = () => show("size-text", (input("size").ariaValueText = `${size()} × ${size()}`));
  const create = reporting(async () => {
    const edges = element("edges", HTMLSelectElement).value;
    const rule = (universe.frame?.status.rule ?? "B3/S23").split(":")[0];
    const taken = new Set(await list());
    let number = 1;
    while (taken.has(`board-${number}`)) ++number;
    await daemon.ask("create", `board-${number}`, `rule=${rule}${edges && `:${edges}${size()},${size()}`}`);
    await universe.switchTo(`board-${number}`);
    const half = BigInt(size() >> 1);
    if (!edges) framing.fit([-half, -half, half, half]);
  });
  const start = async () => {
    button("start").disabled = true;
    await create();
    button("start").disabled = false;
  };
  let settling = 0;
  input("size").max = String(SIZES.length - 1);
  input("size").oninput = label;
  // The arrow keys send a change for each notch, so wait until the slider has settled.
  input("size").onchange = () => {
    clearTimeout(settling);
    settling = setTimeout(start, 500);
  };
  button("start").onclick = () => {
    clearTimeout(settling);
    start();
  };
  label();

  button("drop").onclick = reporting(async () => {
    const { name } = universe;
    if (!confirm(`Drop ${name}, for everyone? The command "undrop ${name}" can bring it back.`)) return;
    await universe.switchTo("main");
    await daemon.ask("drop", name);
    await list();
  });
}
