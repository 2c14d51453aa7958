// Sends commands to the daemon over a WebSocket, and reconnects when the connection is lost.

/** @typedef {string | number | bigint | Uint8Array<ArrayBuffer>} Word */

/** An `ERR` reply. */
export class Refusal extends Error {
  /** @param {string} line */
  constructor(line) {
    const colon = line.indexOf(": ");
    super(line.slice(colon + 2));
    this.code = line.slice("ERR ".length, colon);
  }
}

/** The connection ended before the reply came, or was not open when the command was sent. */
export class Interrupted extends Error {
  constructor() {
    super("the daemon cannot be reached");
  }
}

const RETRY_MILLISECONDS = 500;

/**
 * Parses a reply. A record's numbers may be of any size, so they are kept as strings.
 * @param {string} json
 */
function parse(json) {
  if (!json.startsWith("{")) return JSON.parse(json);
  const values = /"[^"\\]*(?:\\.[^"\\]*)*"|(-?\d+)/g;
  return JSON.parse(json.replace(values, (all, digits) => (digits ? `"${digits}"` : all)));
}

/**
 * Encodes a command as RESP, which can carry any bytes.
 * @param {Word[]} words
 */
function encode(words) {
  const encoder = new TextEncoder();
  const parts = words.flatMap((word) => {
    const bytes = word instanceof Uint8Array ? word : encoder.encode(String(word));
    return [encoder.encode(`$${bytes.length}\r\n`), bytes, encoder.encode("\r\n")];
  });
  parts.unshift(encoder.encode(`*${words.length}\r\n`));
  const all = new Uint8Array(parts.reduce((sum, part) => sum + part.length, 0));
  parts.reduce((offset, part) => (all.set(part, offset), offset + part.length), 0);
  return all;
}

/** One WebSocket connection, which matches replies to commands in order. It never reconnects. */
export class Line {
  #socket;
  /** @type {{resolve: (reply: any) => void, reject: (error: Error) => void}[]} */
  #waiting = [];

  /** @param {(message: Record<string, string>) => void} onMessage */
  constructor(onMessage) {
    this.#socket = new WebSocket(new URL("ws", location.href).href.replace(/^http/, "ws"));
    this.#socket.binaryType = "arraybuffer";
    /** @type {Promise<unknown>} */
    this.opened = new Promise((resolve) => (this.#socket.onopen = this.#socket.onerror = resolve));
    /** @type {Promise<unknown>} */
    this.closed = new Promise((resolve) => (this.#socket.onclose = this.close = () => {
      this.#socket.onmessage = null;
      this.#socket.close();
      for (const { reject } of this.#waiting.splice(0)) reject(new Interrupted());
      resolve(null);
    }));

    const decoder = new TextDecoder();
    let partial = "";
    this.#socket.onmessage = ({ data }) => {
      const lines = (partial + decoder.decode(data, { stream: true })).split("\n");
      partial = lines.pop() ?? "";
      for (const line of lines) {
        if (line.startsWith("{")) onMessage(parse(line));
        else if (line.startsWith("OK ")) this.#waiting.shift()?.resolve(parse(line.slice(3)));
        else this.#waiting.shift()?.reject(new Refusal(line));
      }
    };
  }

  close = () => {};

  /**
   * @param {Word[]} words
   * @returns {Promise<any>}
   */
  ask(...words) {
    if (this.#socket.readyState !== WebSocket.OPEN) return Promise.reject(new Interrupted());
    this.#socket.send(encode(words));
    return new Promise((resolve, reject) => this.#waiting.push({ resolve, reject }));
  }
}

/** A connection to the daemon that opens a new `Line` whenever the last one closes. */
export class Link {
  /** @type {Line | undefined} */
  #line;
  /** @type {Promise<Line | undefined>} */
  #ready = Promise.resolve(undefined);
  #restarting = false;

  /**
   * @param {(line: Line) => Promise<unknown>} greet Comes first on each new connection.
   * @param {(message: Record<string, string>) => void} onMessage
   */
  constructor(greet, onMessage = () => {}) {
    this.#keepUp(greet, onMessage);
  }

  /**
   * @param {Word[]} words
   * @returns {Promise<any>}
   */
  async ask(...words) {
    const line = await this.#ready;
    if (!line) throw new Interrupted();
    return line.ask(...words);
  }

  /** Closes the connection, which rejects its unanswered commands, and reconnects at once. */
  async restart() {
    this.#restarting = true;
    const line = this.#line;
    line?.close();
    await line?.closed;
  }

  /**
   * @param {(line: Line) => Promise<unknown>} greet
   * @param {(message: Record<string, string>) => void} onMessage
   */
  async #keepUp(greet, onMessage) {
    for (;;) {
      const line = (this.#line = new Line(onMessage));
      this.#restarting = false;
      this.#ready = line.opened
        .then(() => line.ask("replies", "json"))
        .then(() => greet(line))
        .then(() => line, () => void line.close());
      await line.closed;
      if (!this.#restarting) await new Promise((resolve) => setTimeout(resolve, RETRY_MILLISECONDS));
    }
  }
}
