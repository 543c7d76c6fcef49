// The legend: the runs, the classes to hide and show or a colour bar, and the named layers.
import { number } from "./data.js";
import { LAYERS } from "./marks.js";
import { button, freshPen, make, setText } from "./page.js";
import { marker, ring, shadesOf, stroke } from "./strokes.js";

export class Legend {
  constructor(viewer) {
    Object.assign(this, { viewer, hidden: new Set(), element: make("div", "d2-legend") });
  }

  build() {
    const { viewer } = this;
    const layers = viewer.scene.panels.flatMap((panel) => panel.layers);
    const coloured = layers.find((layer) => layer.classes || layer.scale) ?? {};
    // A class stays hidden while a control changes the map, but not when it changes the rows.
    if (!sameClasses(coloured, this.coloured)) this.hidden.clear();
    Object.assign(this, { coloured: { ...coloured }, keys: [] });
    const curves = viewer.scene.curves.filter((curve) => curve.name).map((curve) => {
      const look = { kind: "curve", colour: curve.style, dashed: curve.dashed };
      return this.key(make("div"), look, () => `${curve.name}: ${viewer.lossOf(curve)}`);
    });
    const colours = coloured.scale ? this.colourBar(coloured) : this.toggles(coloured.classes ?? []);
    const named = layers.filter((layer) => layer.name).map((layer) => {
      return this.key(make("div"), layer, () => (Array.isArray(layer.name) ? layer.name[viewer.frame] : layer.name));
    });
    this.element.replaceChildren(...curves, ...colours, ...named);
  }

  // `look` is shaped like a layer, and `name()` gives the text for the current frame.
  key(element, look, name) {
    const [swatch, label] = [make("canvas"), make("span")];
    this.keys.push({ swatch, label, look, name });
    element.append(swatch, label);
    return element;
  }

  toggles(classes) {
    const toggles = classes.slice(0, LOOK.maxLegend).map((name, code) => {
      const toggle = button("", `Hide or show ${name}`, () => {
        if (!this.hidden.delete(code)) this.hidden.add(code);
        toggle.ariaPressed = !this.hidden.has(code);
        this.viewer.tool.classesChanged?.();
        this.viewer.redraw();
      });
      toggle.ariaPressed = !this.hidden.has(code);
      return this.key(toggle, { kind: "points", colour: code }, () => name);
    });
    const more = classes.length - toggles.length;
    return more ? [...toggles, `and ${number(more, 9)} more`] : toggles;
  }

  colourBar({ colour_name: name, scale: { limits, beyond, missing } }) {
    const [low, high] = limits;
    // Enough digits to tell the ends apart, as 2007 from 2009.
    const digits = 3 + Math.max(0, Math.ceil(Math.log10(Math.max(-low, high) / (high - low))));
    const texts = [low, low / 2 + high / 2, high].map((value) => number(value, Math.min(digits, 17)));
    if (beyond[0]) texts[0] = `≤ ${texts[0]}`;
    if (beyond[1]) texts[2] = `≥ ${texts[2]}`;
    const bar = this.key(make("div", "d2-scale"), { kind: "scale" }, () => name);
    bar.append(make("div", "d2-scale-ends", ...texts.map((text) => make("span", "", text))));
    return missing ? [bar, this.key(make("div"), { kind: "points", colour: "faint" }, () => "missing")] : [bar];
  }

  // Texts first, since their size decides how much room is left for the canvases.
  write() {
    for (const { label, name } of this.keys) setText(label, name());
  }

  draw() {
    this.keys.forEach(drawSwatch);
  }
}

function sameClasses({ classes, codes }, other) {
  if (!codes || String(classes) !== String(other?.classes)) return false;
  return codes.data.length === other.codes.data.length && codes.data.every((code, i) => code === other.codes.data[i]);
}

function drawSwatch(key) {
  const { swatch, look } = key;
  const state = [getComputedStyle(swatch).color, swatch.clientWidth, devicePixelRatio].join();
  const pen = state !== key.drawnFor && freshPen(swatch);
  if (!pen) return;
  key.drawnFor = state;
  const [x, y] = [pen.width / 2, pen.height / 2];
  pen.setLineDash(look.dashed ? [6, 4] : []);
  if (look.kind === "scale") fillWithShades(pen);
  else if (look.kind === "arrows") LAYERS.arrows(pen, look, { x: [1, 2 * x - 2], y: [y, y] });
  else if (look.kind === "curve") stroke(pen, look.colour, 4, { x: [0, 2 * x], y: [y, y] });
  else (look.ring ? ring : marker)(pen, look.colour, x, y, 0.38 * pen.em);
}

function fillWithShades(pen) {
  shadesOf(pen).forEach((shade, i, all) => {
    pen.fillStyle = shade;
    pen.fillRect((pen.width * i) / all.length, 0, pen.width, pen.height);
  });
}
