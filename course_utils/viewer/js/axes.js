// Ticks, and the axes of a flat panel or the loss. A tick is [share of the way along, text].
import { clamp, number } from "./data.js";
import { stroke, write } from "./strokes.js";

const TICK_FONT = 0.85;

// The part of a canvas inside its axes. `left` is in ems.
export function plotBox({ width, height, em }, left) {
  return { left: left * em, top: 0.6 * em, width: width - (left + 0.8) * em, height: height - 3.5 * em };
}

// The ems that these upright ticks need on the left, with the axis's name beyond them.
export function roomFor(pen, up = []) {
  pen.setFont(TICK_FONT);
  return Math.max(4.2, ...up.map(([, text]) => 1.75 + pen.measureText(text).width / pen.em));
}

// About `count` round numbers.
export function ticks(low, high, count, leastGap = 0, text = (value) => number(value, 12)) {
  const rough = Math.max((high - low) / Math.max(count, 2), leastGap);
  const power = 10 ** Math.floor(Math.log10(rough));
  const gap = power * [1, 2, 5, 10].find((multiple) => 1.3 * multiple * power >= rough);
  const values = Array.from({ length: 30 }, (_, i) => (Math.ceil(low / gap) + i) * gap);
  // One tick alone gives no scale.
  if (values[1] > high && gap > leastGap && count < 9) return ticks(low, high, count + 1, leastGap, text);
  return values.filter((at) => at <= high).map((at) => [(at - low) / (high - low), text(at)]);
}

// `low` and `high` are powers of ten. A short axis also gets 0.3, 3, 30...
export function logTicks(low, high, count) {
  if (high - low > 2.5) return ticks(low, high, count, 1, (power) => number(10 ** power));
  const values = [0, 1, 2, 3].flatMap((up) => [1, 3].map((digit) => digit * 10 ** (Math.floor(low) + up)));
  const all = values.map((value) => [(Math.log10(value) - low) / (high - low), number(value)]);
  return all.filter(([share]) => share >= 0 && share <= 1);
}

export function drawAxes(pen, { left, top, width, height }, across, up, names) {
  const bottom = top + height;
  stroke(pen, "faint", 1, { x: [left, left, left + width], y: [top, bottom, bottom] });
  pen.setFont(TICK_FONT);
  let taken = -Infinity; // where the last text ended
  for (const [share, text] of across) {
    const x = left + share * width;
    const half = pen.measureText(text).width / 2;
    const middle = clamp(x, half, pen.width - half);
    stroke(pen, "faint", 1, { x: [x, x], y: [bottom, bottom + 4] });
    if (middle - half < taken) continue;
    write(pen, text, middle, bottom + 0.9 * pen.em);
    taken = middle + half + pen.em / 2;
  }
  for (const [share, text] of up) {
    const y = bottom - share * height;
    stroke(pen, "faint", 1, { x: [left - 4, left], y: [y, y] });
    write(pen, text, left - 7, y, "right");
  }
  pen.setFont(1);
  write(pen, names[0], left + width / 2, bottom + 2.1 * pen.em);
  pen.save();
  pen.rotate(-Math.PI / 2);
  write(pen, names[1], -(top + height / 2), 0.6 * pen.em);
  pen.restore();
}
