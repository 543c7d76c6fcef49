// Draws each kind of layer. `spots` is { x, y, depth }: where its points fall on the canvas.
import { atFrame, clamp, lastReached } from "./data.js";

// The same colours and markers, in the same order, as figures/palette.py.
const COLOURS = [
  "#3f90da", "#ffa90e", "#bd1f01", "#2f7d5b", "#4b0078",
  "#b03a8c", "#5a0f1e", "#4fe0b5", "#1414ff", "#e1b0f0",
];
const ON_DARK = { 2: "#f0433a", 4: "#9b4fd6", 6: "#9c5560", 8: "#4d55ff" }; // those that vanish on a dark page
const MARKERS = [
  "M1 0A1 1 0 0 1-1 0A1 1 0 0 1 1 0Z",
  "M-.9-.9H.9V.9H-.9Z",
  "M0-1.2L1.15.9H-1.15Z",
  "M0-1.25L1.25 0 0 1.25-1.25 0Z",
  "M0 1.2L1.15-.9H-1.15Z",
  "M-.4-1.2H.4V-.4H1.2V.4H.4V1.2H-.4V.4H-1.2V-.4H-.4Z",
  "M-.55-1.1L0-.55.55-1.1 1.1-.55.55 0 1.1.55.55 1.1 0 .55-.55 1.1-1.1.55-.55 0-1.1-.55Z",
  "M0-1.45L.38-.52 1.38-.45.62.2.85 1.17 0 .65-.85 1.17-.62.2-1.38-.45-.38-.52Z",
  "M-1.2 0L.9-1.15V1.15Z",
  "M1.2 0L-.9-1.15V1.15Z",
].map((outline) => new Path2D(outline));

// `style` is a class number, "ink" or "faint".
export function colourOf(pen, style) {
  return pen[style] ?? ((pen.dark && ON_DARK[style % 10]) || COLOURS[style % 10]);
}

export function marker(pen, style, x, y, radius) {
  pen.save();
  pen.transform(radius, 0, 0, radius, x, y);
  pen.fillStyle = colourOf(pen, style);
  pen.fill(MARKERS[(style + Math.floor(style / 10)) % 10] ?? MARKERS[0]);
  pen.restore();
}

export function ring(pen, style, x, y, radius, width = 2) {
  Object.assign(pen, { strokeStyle: colourOf(pen, style), lineWidth: width });
  pen.beginPath();
  pen.arc(x, y, radius, 0, 2 * Math.PI);
  pen.stroke();
}

// A line through the spots. NaN lifts the pen.
export function stroke(pen, style, width, { x, y }, count = x.length) {
  Object.assign(pen, { strokeStyle: colourOf(pen, style), lineWidth: width, lineJoin: "round" });
  pen.beginPath();
  for (let i = 0; i < count; i++) {
    if (i && Number.isFinite(x[i - 1] + y[i - 1])) pen.lineTo(x[i], y[i]);
    else pen.moveTo(x[i], y[i]);
  }
  pen.stroke();
}

export function write(pen, text, x, y, align = "center", baseline = "middle") {
  Object.assign(pen, { fillStyle: pen.ink, textAlign: align, textBaseline: baseline });
  pen.fillText(text, x, y);
}

export const LAYERS = {
  curve(pen, layer, spots) {
    stroke(pen, layer.colour, layer.width, spots);
  },

  arrows(pen, layer, { x, y }) {
    for (let i = 0; i < x.length; i += 3) {
      const [tipX, tipY] = [x[i + 1], y[i + 1]];
      const angle = Math.atan2(tipY - y[i], tipX - x[i]);
      const size = Math.min(11, Math.hypot(tipX - x[i], tipY - y[i]) / 2);
      const barb = (along, turn) => size * along(angle + turn);
      stroke(pen, layer.colour, 2.5, {
        x: [x[i], tipX, NaN, tipX - barb(Math.cos, 0.45), tipX, tipX - barb(Math.cos, -0.45)],
        y: [y[i], tipY, NaN, tipY - barb(Math.sin, 0.45), tipY, tipY - barb(Math.sin, -0.45)],
      });
    }
  },

  trail(pen, layer, spots, { viewer }) {
    const head = lastReached(layer.steps.data, viewer.step);
    stroke(pen, layer.colour, 2, spots, head + 1);
    for (let i = 0; i < head; i++) marker(pen, layer.colour, spots.x[i], spots.y[i], 2.8);
    marker(pen, layer.colour, spots.x[head], spots.y[head], 7);
  },

  points(pen, layer, spots, { viewer, zoom }) {
    const { x, y } = spots;
    const codes = layer.codes?.data;
    const radius = (pen.em / 15) * clamp((13 * zoom ** 0.35) / x.length ** 0.21, 1.1, 5.5);
    const styleOf = (i) => (codes ? codes[i] : layer.colour);
    const shown = (i) => !codes || !viewer.hidden.has(codes[i]);
    if (x.length > 300 && !layer.ring) stampAll(pen, spots, radius, styleOf, shown);
    else {
      for (let i = 0; i < x.length; i++) {
        if (layer.ring) ring(pen, layer.colour, x[i], y[i], 9);
        else if (shown(i)) marker(pen, styleOf(i), x[i], y[i], radius);
      }
    }
    if (layer.texts) writeNames(pen, layer.texts, spots, radius, shown);
    if (layer.tags) writeTags(pen, layer.tags, spots, shown);
  },

  image(pen, layer, _spots, panel) {
    const { shape: [height, width], data } = atFrame(layer.cells, panel.viewer.frame);
    const tints = COLOURS.map((_, style) => {
      const hex = colourOf(pen, style);
      return [...[1, 3, 5].map((at) => parseInt(hex.slice(at, at + 2), 16)), 72];
    });
    const pixels = new ImageData(width, height);
    data.forEach((code, i) => pixels.data.set(tints[code % 10], 4 * i));
    const [left, right, bottom, top] = layer.extent.data;
    const { x, y } = panel.project({ shape: [2, 2], data: [left, bottom, right, top] });
    pen.save();
    pen.transform(x[1] - x[0], 0, 0, y[1] - y[0], x[0], y[0]);
    pen.drawImage(sheetOf(pixels), 0, 0, 1, 1);
    pen.restore();
  },
};

// The name of each class, on the row at its heart.
function writeTags(pen, tags, { x, y }, shown) {
  pen.setFont(Object.values(tags).every((name) => name.length <= 3) ? 1.4 : 1.05, 700);
  Object.assign(pen, { strokeStyle: pen.paper, lineWidth: 4.5, lineJoin: "round" });
  Object.assign(pen, { textAlign: "center", textBaseline: "middle" });
  for (const [row, name] of Object.entries(tags)) {
    if (!shown(row)) continue;
    pen.strokeText(name, x[row], y[row]);
    write(pen, name, x[row], y[row]);
  }
}

// As many names as fit without touching.
function writeNames(pen, texts, { x, y }, radius, shown) {
  const few = texts.length <= 10;
  const taken = [];
  pen.setFont(few ? 1.2 : 0.85, few ? 700 : 400);
  Object.assign(pen, { strokeStyle: pen.paper, lineWidth: 3, lineJoin: "round" });
  for (let i = 0, tried = 0; i < texts.length && tried < 2000; i++) {
    if (!texts[i] || !shown(i)) continue;
    if (x[i] < 0 || x[i] > pen.width || y[i] < 0 || y[i] > pen.height) continue;
    tried++;
    const text = texts[i].slice(0, 20);
    const width = pen.measureText(text).width;
    const left = x[i] + radius + width < pen.width - pen.em ? x[i] + radius : x[i] - radius - width;
    const [right, bottom] = [left + width + 4, y[i] - radius / 2];
    const touches = (box) => left < box[1] && box[0] < right && Math.abs(bottom - box[2]) < pen.em;
    if (!few && taken.some(touches)) continue;
    taken.push([left, right, bottom]);
    Object.assign(pen, { textAlign: "left", textBaseline: "bottom" });
    pen.strokeText(text, left, bottom);
    write(pen, text, left, bottom, "left", "bottom");
  }
}

// A canvas takes too long over thousands of shapes. So each marker is drawn once, as a stamp, and
// its pixels are copied to every point.
function stampAll(pen, { x, y, depth }, radius, styleOf, shown) {
  const { width, height } = pen.canvas;
  const { density } = pen;
  if (pen.pixels?.width !== width || pen.pixels.height !== height) pen.pixels = new ImageData(width, height);
  const pixels = new Uint32Array(pen.pixels.data.buffer).fill(0);
  const nearest = depth && new Float32Array(pixels.length).fill(-Infinity);
  const reach = Math.ceil(1.5 * radius * density);
  const stamps = new Map();
  for (let i = 0; i < x.length; i++) {
    const column = Math.round(x[i] * density);
    const row = Math.round(y[i] * density);
    if (!(column >= reach && column < width - reach && row >= reach && row < height - reach)) continue;
    if (!shown(i)) continue;
    const style = styleOf(i) % 100 || styleOf(i);
    if (!stamps.has(style)) stamps.set(style, makeStamp(pen, style, radius * density, reach));
    const { offsets, colours } = stamps.get(style);
    const centre = row * width + column;
    for (let k = 0; k < offsets.length; k++) {
      const at = centre + offsets[k];
      const alpha = colours[k] >>> 24;
      // A marker's soft edge must not cut a hole in the one beneath.
      if (alpha < 200 && alpha <= pixels[at] >>> 24) continue;
      if (nearest) {
        if (depth[i] < nearest[at] && pixels[at] >>> 24 >= 200) continue;
        nearest[at] = depth[i];
      }
      pixels[at] = colours[k];
    }
  }
  pen.drawImage(sheetOf(pen.pixels), 0, 0, width / density, height / density);
}

function makeStamp(pen, style, radius, reach) {
  const side = 2 * reach + 1;
  const small = new OffscreenCanvas(side, side).getContext("2d", { willReadFrequently: true });
  Object.assign(small, { ink: pen.ink, faint: pen.faint, dark: pen.dark });
  marker(small, style, side / 2, side / 2, radius);
  const all = new Uint32Array(small.getImageData(0, 0, side, side).data.buffer);
  const inked = Int32Array.from(all.keys()).filter((i) => all[i] >>> 24 > 24);
  return {
    offsets: inked.map((i) => (Math.floor(i / side) - reach) * pen.canvas.width + (i % side) - reach),
    colours: Uint32Array.from(inked, (i) => all[i]),
  };
}

function sheetOf(pixels) {
  const sheet = new OffscreenCanvas(pixels.width, pixels.height);
  sheet.getContext("2d").putImageData(pixels, 0, 0);
  return sheet;
}
