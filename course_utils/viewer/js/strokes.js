// The pen's strokes: markers, rings, lines and text. script.py defines LOOK, from figures/palette.py.
// A `style` is a class number, "ink", "faint", or a shade of the colour scale such as "#440154".
import { clamp } from "./data.js";

const FAR = 1e4; // pixels: a canvas drops lines that reach much further, as a diverged run's do
const OUTLINES = LOOK.outlines.map((outline) => new Path2D(outline));

export function colourOf(pen, style) {
  if (typeof style === "string") return pen[style] ?? style;
  const [colour] = LOOK.styles[style % LOOK.styles.length];
  return (pen.dark && LOOK.onDark[colour]) || LOOK.colours[colour];
}

export function shadesOf(pen) {
  return pen.dark ? LOOK.shadesOnDark : LOOK.shades;
}

export function shadeOf(pen, value, { limits: [low, high] }) {
  if (Number.isNaN(value)) return "faint";
  const shades = shadesOf(pen);
  return shades[clamp(Math.floor((shades.length * (value - low)) / (high - low)), 0, shades.length - 1)];
}

export function marker(pen, style, x, y, radius) {
  if (!isNear(x, y)) return;
  const shape = typeof style === "string" ? 0 : LOOK.styles[style % LOOK.styles.length][1];
  pen.save();
  pen.transform(radius, 0, 0, radius, x, y);
  pen.fillStyle = colourOf(pen, style);
  pen.fill(OUTLINES[shape]);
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
    if (!i || !Number.isFinite(x[i - 1] + y[i - 1] + x[i] + y[i])) pen.moveTo(x[i], y[i]);
    else if (isNear(x[i - 1], y[i - 1]) && isNear(x[i], y[i])) pen.lineTo(x[i], y[i]);
    else {
      const ends = nearPart([x[i - 1], y[i - 1]], [x[i], y[i]]);
      if (!ends) continue;
      pen.moveTo(...ends[0]);
      pen.lineTo(...ends[1]);
    }
  }
  pen.stroke();
}

export function write(pen, text, x, y, align = "center", baseline = "middle") {
  Object.assign(pen, { fillStyle: pen.ink, textAlign: align, textBaseline: baseline });
  pen.fillText(text, x, y);
}

// Text that can be read over points.
export function writeInHalo(pen, text, x, y, align = "center", baseline = "middle") {
  Object.assign(pen, { strokeStyle: pen.paper, lineWidth: 4, lineJoin: "round" });
  Object.assign(pen, { textAlign: align, textBaseline: baseline });
  pen.strokeText(text, x, y);
  write(pen, text, x, y, align, baseline);
}

function isNear(x, y) {
  return Math.abs(x) <= FAR && Math.abs(y) <= FAR;
}

// The part of a line that is near the canvas, or null. Each end slides along the line itself.
function nearPart(...ends) {
  for (const axis of [1, 0]) {
    for (const side of [1, -1]) {
      const beyond = ends.map((end) => side * end[axis] > FAR);
      if (beyond[0] && beyond[1]) return null;
      if (!beyond[0] && !beyond[1]) continue;
      const [outer, inner] = beyond[0] ? ends : [ends[1], ends[0]];
      const share = (side * FAR - inner[axis]) / (outer[axis] - inner[axis]);
      outer[1 - axis] = inner[1 - axis] + share * (outer[1 - axis] - inner[1 - axis]);
      outer[axis] = side * FAR;
    }
  }
  return ends;
}
