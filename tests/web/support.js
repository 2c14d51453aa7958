// A daemon, a TCP client of it, and its page in Chromium.

import { execSync, spawn } from "node:child_process";
import { once } from "node:events";
import { connect } from "node:net";
import { createInterface } from "node:readline";
import { setImmediate } from "node:timers/promises";
import { isDeepStrictEqual } from "node:util";
import { chromium } from "playwright-core";

export function launchBrowser() {
  return chromium.launch({
    executablePath: process.env.CHROMIUM ?? execSync("command -v chromium").toString().trim(),
    args: ["--enable-unsafe-swiftshader"],
  });
}

export async function startDaemon(options = ["--ephemeral", "--port", "0"], env = {}) {
  const child = spawn(process.env.LIFED, ["serve", "--device", "cpu", ...options], { env });
  let url, port;
  for await (const line of createInterface(child.stderr)) {
    url ??= line.match(/the viewer is at (.*)/)?.[1];
    port = line.match(/listening on .*:(\d+)/)?.[1];
    if (port) break;
  }
  child.stderr.resume();
  const exited = once(child, "exit");
  return {
    url,
    /** The lines of the replies, but for those that only count others. */
    async ask(requests) {
      const socket = connect(port, "127.0.0.1").end(`${requests}\n`);
      const text = Buffer.concat(await socket.toArray()).toString();
      return text.trim().split("\n").filter((line) => !line.startsWith("OK lines="));
    },
    stop: () => (child.kill(), exited),
  };
}

/** Waits until `look` gives what is expected. The test's time limit ends a wait in vain. */
export async function eventually(t, look, expected) {
  for (;;) {
    const seen = await look();
    if (expected instanceof RegExp ? expected.test(seen) : isDeepStrictEqual(seen, expected)) return;
    if (t.signal.aborted) throw new Error(`saw ${JSON.stringify(seen)}`);
    t.seen = seen;
    await setImmediate();
  }
}

/** The address that puts the corner of cell 0 0 in the middle, with cells of 32 pixels. */
export const CENTRED = "#universe=main&x=0&y=0&zoom=5";

export async function middleOf(page, x, y) {
  const stage = await page.locator("#stage").boundingBox();
  return { x: stage.x + stage.width / 2 + 32 * x + 16, y: stage.y + stage.height / 2 + 32 * y + 16 };
}

/** The colours on the screen in the middle of some cells. */
export async function colours(page, cells) {
  const points = await Promise.all(cells.map(([x, y]) => middleOf(page, x, y)));
  return page.evaluate(async ([png, points]) => {
    const image = await createImageBitmap(new Blob([Uint8Array.from(atob(png), (c) => c.charCodeAt(0))]));
    const pen = new OffscreenCanvas(image.width, image.height).getContext("2d");
    pen.drawImage(image, 0, 0);
    return points.map(({ x, y }) => pen.getImageData(x, y, 1, 1).data.slice(0, 3).join());
  }, [(await page.screenshot({ scale: "css" })).toString("base64"), points]);
}
