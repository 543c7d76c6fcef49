// Draws each kind of layer. `spots` is { x, y, depth }: where its points fall on the canvas.
import { atFrame, clamp, lastReached } from "./data.js";
import { colourOf, marker, ring, shadeOf, stroke, writeInHalo } from "./strokes.js";

export const RING = 9; // pixels: the radius round a marked point
const STAMP_FROM = 300; // points
const [SOLID, CLEAR] = [200, 24]; // of 255: a stamp's pixel is its body, its soft edge, or nothing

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

  points(pen, layer, spots, { viewer, spec, zoom }, wanted = () => true) {
    const { x, y } = spots;
    // Markers shrink as a map fills, and grow as it is zoomed.
    const radius = (pen.em / 15) * clamp((14 * zoom ** 0.35) / x.length ** 0.21, 1.2, 6);
    const styleOf = (i) => (layer.scale ? shadeOf(pen, layer.values.data[i], layer.scale) : (layer.codes?.data[i] ?? layer.colour));
    // A layer with `rows` marks those points of the first, and is hidden with them.
    const codes = (layer.rows ? spec.layers[0] : layer).codes?.data;
    const shown = (i) => wanted(i) && !viewer.legend.hidden.has(codes?.[layer.rows?.data[i] ?? i]);
    if (x.length > STAMP_FROM && !layer.ring) stampAll(pen, spots, radius, styleOf, shown);
    else {
      for (let i = 0; i < x.length; i++) {
        if (!shown(i)) continue;
        if (layer.ring) ring(pen, layer.colour, x[i], y[i], RING);
        else marker(pen, styleOf(i), x[i], y[i], radius);
      }
    }
    if (layer.texts) writeNames(pen, layer.texts, spots, radius, shown);
    if (layer.tags) writeTags(pen, layer.tags, spots, shown);
  },

  image(pen, layer, _spots, panel) {
    const { shape: [height, width], data } = atFrame(layer.cells, panel.viewer.frame);
    const tints = LOOK.colours.map((_, style) => {
      const hex = colourOf(pen, style);
      return [...[1, 3, 5].map((at) => parseInt(hex.slice(at, at + 2), 16)), 255 * LOOK.tint];
    });
    const pixels = new ImageData(width, height);
    data.forEach((code, i) => pixels.data.set(tints[code % tints.length], 4 * i));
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
  for (const [row, name] of Object.entries(tags)) if (shown(row)) writeInHalo(pen, name, x[row], y[row]);
}

// As many names as fit without touching.
function writeNames(pen, texts, { x, y }, radius, shown) {
  const few = texts.length <= LOOK.names.few;
  const taken = [];
  pen.setFont(few ? 1.2 : 0.85, few ? 700 : 400);
  for (let i = 0, tried = 0; i < texts.length && tried < LOOK.names.tried; i++) {
    if (!texts[i] || !shown(i)) continue;
    if (x[i] < 0 || x[i] > pen.width || y[i] < 0 || y[i] > pen.height) continue;
    tried++;
    const text = texts[i].slice(0, LOOK.names.letters);
    const width = pen.measureText(text).width;
    const left = x[i] + radius + width < pen.width - pen.em ? x[i] + radius : x[i] - radius - width;
    const [right, bottom] = [left + width + 4, y[i] - radius / 2];
    const touches = (box) => left < box[1] && box[0] < right && Math.abs(bottom - box[2]) < pen.em;
    if (!few && taken.some(touches)) continue;
    taken.push([left, right, bottom]);
    writeInHalo(pen, text, left, bottom, "left", "bottom");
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
    const given = styleOf(i);
    const style = typeof given === "number" ? given % LOOK.styles.length : given;
    if (!stamps.has(style)) stamps.set(style, makeStamp(pen, style, radius * density, reach));
    const { offsets, colours } = stamps.get(style);
    const centre = row * width + column;
    for (let k = 0; k < offsets.length; k++) {
      const at = centre + offsets[k];
      const alpha = colours[k] >>> 24;
      // A marker's soft edge must not cut a hole in the one beneath.
      if (alpha < SOLID && alpha <= pixels[at] >>> 24) continue;
      if (nearest) {
        if (depth[i] < nearest[at] && pixels[at] >>> 24 >= SOLID) continue;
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
  const inked = Int32Array.from(all.keys()).filter((i) => all[i] >>> 24 > CLEAR);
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
