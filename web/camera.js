// The camera says which part of the plane is on the screen. A pattern may be 2^4096 cells across,
// so positions on the plane are BigInts, and only positions on the screen are Numbers.

/** @typedef {[left: bigint, top: bigint, right: bigint, bottom: bigint]} Box Inclusive. */

/** Positions on the plane are fixed-point, with this many bits for the fraction of a cell. */
const FRACTION = 16;
const CLOSEST = 7;
const FARTHEST = -4090;

export class Camera extends EventTarget {
  #x = 0n;
  #y = 0n;
  /** A cell is 2^zoom CSS pixels wide. */
  zoom = 4;
  width = 1;
  height = 1;

  /**
   * @param {number} width
   * @param {number} height
   */
  resize(width, height) {
    Object.assign(this, { width, height });
    this.pan(0, 0);
  }

  /**
   * Moves the picture by some pixels.
   * @param {number} dx
   * @param {number} dy
   */
  pan(dx, dy) {
    this.#x -= this.#onPlane(dx);
    this.#y -= this.#onPlane(dy);
    this.dispatchEvent(new Event("move"));
  }

  /**
   * Zooms in by 2^`steps`, and keeps what is at (x, y) in its place.
   * @param {number} steps
   */
  zoomBy(steps, x = this.width / 2, y = this.height / 2) {
    this.pan(this.width / 2 - x, this.height / 2 - y);
    this.zoom = Math.min(CLOSEST, Math.max(FARTHEST, this.zoom + steps));
    this.pan(x - this.width / 2, y - this.height / 2);
  }

  /** The middle of the screen, in hundredths of a cell. */
  centre() {
    return [this.#x, this.#y].map((position) => (position * 100n + (1n << BigInt(FRACTION - 1))) >> BigInt(FRACTION));
  }

  /**
   * @param {bigint} x In hundredths of a cell.
   * @param {bigint} y
   * @param {number} zoom
   */
  lookAt(x, y, zoom) {
    this.#x = (x << BigInt(FRACTION)) / 100n;
    this.#y = (y << BigInt(FRACTION)) / 100n;
    this.zoom = zoom;
    this.zoomBy(0);
  }

  /**
   * @param {Box} box
   * @param {number} closest
   */
  fit([left, top, right, bottom], closest) {
    const across = Math.log2(this.width) - log2(right - left + 1n);
    const down = Math.log2(this.height) - log2(bottom - top + 1n);
    this.#x = (left + right + 1n) << BigInt(FRACTION - 1);
    this.#y = (top + bottom + 1n) << BigInt(FRACTION - 1);
    this.zoom = Math.min(Math.min(across, down) - 0.15, closest);
    this.zoomBy(0);
  }

  /**
   * The cell under a point of the screen.
   * @param {number} x
   * @param {number} y
   * @returns {[bigint, bigint]}
   */
  cellAt(x, y) {
    return [
      (this.#x + this.#onPlane(x - this.width / 2)) >> BigInt(FRACTION),
      (this.#y + this.#onPlane(y - this.height / 2)) >> BigInt(FRACTION),
    ];
  }

  /** @returns {Box} */
  visible() {
    return [...this.cellAt(0, 0), ...this.cellAt(this.width, this.height)];
  }

  /**
   * Returns the screen positions of a box's outer edges, in CSS pixels.
   * @param {Box} box
   * @returns {[left: number, top: number, right: number, bottom: number]}
   */
  place([left, top, right, bottom]) {
    /** @param {bigint} cell @param {bigint} centre @param {number} size */
    const at = (cell, centre, size) => {
      const power = this.zoom - FRACTION;
      const whole = Math.floor(power);
      const distance = ((cell << BigInt(FRACTION)) - centre) << BigInt(whole + 10);
      const pixels = (Number(distance) / 1024) * 2 ** (power - whole) + size / 2;
      return Math.max(-1e7, Math.min(1e7, pixels));
    };
    return [
      at(left, this.#x, this.width),
      at(top, this.#y, this.height),
      at(right + 1n, this.#x, this.width),
      at(bottom + 1n, this.#y, this.height),
    ];
  }

  /**
   * Converts a distance in CSS pixels to a fixed-point distance on the plane.
   * @param {number} pixels
   */
  #onPlane(pixels) {
    const power = FRACTION - this.zoom;
    const whole = Math.floor(power);
    return BigInt(Math.round(pixels * 2 ** (power - whole) * 1024)) << BigInt(whole - 10);
  }
}

/** @param {bigint} number */
export function log2(number) {
  const excess = Math.max(0, number.toString(2).length - 53);
  return excess + Math.log2(Number(number >> BigInt(excess)));
}

/**
 * The part of one box that lies in another. Null if there is none.
 * @param {Box} a
 * @param {Box} b
 * @returns {Box | null}
 */
export function overlap(a, b) {
  const [left, top] = [0, 1].map((i) => (a[i] > b[i] ? a[i] : b[i]));
  const [right, bottom] = [2, 3].map((i) => (a[i] < b[i] ? a[i] : b[i]));
  return left <= right && top <= bottom ? [left, top, right, bottom] : null;
}
