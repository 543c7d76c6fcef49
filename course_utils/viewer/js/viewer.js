// The viewer: panels, loss, legend and the bar that plays them. `render` is its door from a
// notebook, and `playPage` from a page with no kernel.
import { clamp, lastReached, number, unpack } from "./data.js";
import { DistancesTool } from "./distances.js";
import { LossChart } from "./loss.js";
import { MapTool } from "./map.js";
import { LAYERS, marker, ring, stroke } from "./marks.js";
import { button, freshPen, make } from "./page.js";
import { Panel } from "./panel.js";

const LEGEND_CLASSES = 50;

class Viewer {
  // `kernel(question, value)` promises Python's answer. A plain page has no kernel.
  constructor(kernel = null) {
    Object.assign(this, { kernel, panels: [], hidden: new Set() });
    const root = (this.root = Object.assign(make("div", "d2"), { tabIndex: 0, viewer: this }));
    root.dataset.lmSuppressShortcuts = root.dataset.preventSwipe = "true"; // JupyterLab, reveal.js
    root.onkeydown = (event) => this.press(event);
    root.onmousedown = (event) => event.stopPropagation(); // JupyterLab would select the cell
    root.onpointerup = () => root.focus({ preventScroll: true });
    root.ontransitionend = () => this.redraw(); // the theme changed: see viewer.css
    // A view that is off the screen hears of no new theme, so it draws again when it comes back.
    this.observers = [ResizeObserver, IntersectionObserver].map((Kind) => new Kind(() => this.redraw()));
    for (const observer of this.observers) observer.observe(root);
  }

  async load(text) {
    const scene = (this.coming = unpack(text));
    const picture = scene.picture && make("img", "d2-picture");
    if (picture) {
      Object.assign(picture, { src: `data:image/png;base64,${scene.picture}`, width: scene.width, alt: scene.alt });
      await picture.decode(); // or the page would jump while it loads
      if (scene !== this.coming) return;
    }
    const settings = scene.settings && `${scene.settings}. The notebook has controls for this.`;
    this.note = make("div", "d2-note", [scene.note, settings].filter(Boolean).join("\n"));
    Object.assign(this, { source: text, scene: picture ? null : scene, playing: null });
    this.root.replaceChildren(...(picture ? [picture] : this.build()), this.note);
    if (picture) return;
    this.frame = this.lastFrame;
    if (scene.play_from !== undefined) this.play(scene.play_from);
    this.draw();
  }

  build() {
    const { scene } = this;
    this.tool = scene.map ? new MapTool(this) : scene.distances ? new DistancesTool(this) : {};
    // A turned figure and hidden classes stay as they are while a control changes the scene.
    this.panels = scene.panels.map((spec, i) => {
      const { azimuth, elevation } = this.panels[i] ?? {};
      return Object.assign(new Panel(spec, this), this.panels[i] && { azimuth, elevation });
    });
    this.chart = scene.curves.length ? new LossChart(this) : null;
    const legend = make("div", "d2-legend", ...this.buildLegend());
    const beside = [this.chart?.element ?? "", legend, ...(this.tool.beside ?? [])];
    const side = make("div", "d2-side", ...beside);
    side.hidden = !this.chart && !this.keys.length && !this.tool.beside;
    const body = make("div", "d2-body", ...this.panels.map((panel) => panel.element), side);
    body.dataset.kind = scene.map ? "map" : scene.distances ? "distances" : "scene";

    this.playButton = button("Play", "Play or pause (Space)", () => this.toggle());
    this.slider = Object.assign(make("input"), { type: "range", ariaLabel: "Frame" });
    this.slider.oninput = () => this.seek(Number(this.slider.value));
    const back = button("‹", "Back one frame (Left arrow)", () => this.seek(this.frame - 1));
    const forward = button("›", "On one frame (Right arrow)", () => this.seek(this.frame + 1));
    this.player = make("div", "d2-player", this.playButton, back, forward, this.slider);
    this.status = make("div", "d2-status");
    const reset = button("Reset", "Undo zooming, turning and dragging", () => this.reset());
    const bar = make("div", "d2-bar", this.player, ...(this.tool.buttons ?? []), reset);
    const head = make("div", "d2-head", make("div", "d2-title", scene.title ?? ""), this.status);
    return [head, body, bar, ...(this.tool.beneath ?? [])];
  }

  // Each key of the legend is { swatch, label, look, name }; `look` is shaped like a layer.
  buildLegend() {
    const layers = this.scene.panels.flatMap((panel) => panel.layers);
    const classes = layers.find((layer) => layer.classes)?.classes ?? [];
    if (String(classes) !== String(this.classes)) this.hidden.clear();
    Object.assign(this, { classes, keys: [] });
    const key = (element, look, name) => {
      const [swatch, label] = [make("canvas"), make("span")];
      this.keys.push({ swatch, label, look, name });
      element.append(swatch, label);
      return element;
    };
    const toggles = classes.slice(0, LEGEND_CLASSES).map((name, code) => {
      const toggle = button("", `Hide or show ${name}`, () => {
        if (!this.hidden.delete(code)) this.hidden.add(code);
        toggle.ariaPressed = !this.hidden.has(code);
        this.redraw();
      });
      toggle.ariaPressed = !this.hidden.has(code);
      return key(toggle, { kind: "points", colour: code }, () => name);
    });
    const more = classes.length > LEGEND_CLASSES ? `and ${classes.length - LEGEND_CLASSES} more` : "";
    const named = layers.filter((layer) => layer.name).map((layer) => {
      const name = () => (Array.isArray(layer.name) ? layer.name[this.frame] : layer.name);
      return key(make("div"), layer, name);
    });
    const curves = this.scene.curves.filter((curve) => curve.name).map((curve) => {
      const name = () => `${curve.name}: ${this.lossOf(curve)}`;
      return key(make("div"), { kind: "curve", colour: curve.style, dashed: curve.dashed }, name);
    });
    return [...curves, ...toggles, more, ...named];
  }

  get lastFrame() {
    return this.scene.steps.data.length - 1;
  }

  get step() {
    return this.scene.steps.data[this.frame];
  }

  lossOf(curve) {
    return number(curve.losses.data[lastReached(curve.steps.data, this.step)]);
  }

  redraw() {
    this.due ||= requestAnimationFrame(() => {
      this.due = 0;
      if (this.playing) this.advance();
      if (this.scene) this.draw();
    });
  }

  draw() {
    const { curves, unit, captions, steps } = this.scene;
    const status = [
      this.lastFrame > 0 && `${unit} ${this.step.toLocaleString("en")} of ${steps.data.at(-1).toLocaleString("en")}`,
      curves.length === 1 && `loss ${this.lossOf(curves[0])}`,
      captions?.[this.frame],
    ];
    setText(this.status, status.filter(Boolean).join(", "));
    setText(this.playButton, this.playing ? "Pause" : "Play");
    for (const { label, name } of this.keys) setText(label, name());
    Object.assign(this.slider, { max: this.lastFrame, value: this.frame });
    this.player.style.visibility = this.lastFrame ? "" : "hidden";
    for (const part of [...this.panels, this.chart]) part?.draw();
    for (const key of this.keys) drawSwatch(key);
  }

  // A short run plays slowly enough to follow. A slow machine skips frames and keeps the pace.
  play(from = this.frame < this.lastFrame ? this.frame : 0) {
    const rate = clamp((this.lastFrame - from) / 4, 3, 40);
    Object.assign(this, { frame: from, playing: { from, rate, since: performance.now() } });
    this.redraw();
  }

  advance() {
    const { from, rate, since } = this.playing;
    this.frame = Math.min(this.lastFrame, from + Math.floor((rate * (performance.now() - since)) / 1000));
    if (this.frame === this.lastFrame) this.pause();
    else this.redraw();
  }

  pause() {
    this.playing = null;
    this.tool.settled?.();
    this.redraw();
  }

  toggle() {
    if (this.playing) this.pause();
    else this.play();
  }

  seek(frame) {
    this.frame = clamp(frame, 0, this.lastFrame);
    this.pause();
  }

  resetCameras() {
    for (const panel of this.panels) panel.reset();
    this.redraw();
  }

  async reset() {
    this.resetCameras();
    if (!this.scene.distances) return;
    await this.load(this.source);
    this.seek(this.lastFrame);
  }

  press(event) {
    if (!this.scene || event.ctrlKey || event.metaKey || event.altKey) return;
    if (event.key === " " && event.target.matches("button")) return event.stopPropagation();
    const jump = event.shiftKey ? 10 : 1;
    const zoom = (factor) => () => this.panels.forEach((panel) => panel.zoomBy(factor));
    const action = {
      " ": () => this.toggle(),
      ArrowLeft: () => this.seek(this.frame - jump),
      ArrowRight: () => this.seek(this.frame + jump),
      Home: () => this.seek(0),
      End: () => this.seek(this.lastFrame),
      "+": zoom(1.4),
      "=": zoom(1.4),
      "-": zoom(1 / 1.4),
      0: () => this.resetCameras(),
      Escape: () => this.tool.clear?.() || this.root.blur(),
    }[event.key];
    if (!action) return;
    event.preventDefault();
    event.stopPropagation();
    action();
  }

  async ask(question, value) {
    const { answer, error } = (await this.kernel?.(question, value)) ?? {};
    if (error) this.note.textContent = error;
    return answer && unpack(answer);
  }
}

function setText(element, text) {
  if (element.textContent !== text) element.textContent = text;
}

function drawSwatch(key) {
  const { swatch, look } = key;
  const state = [getComputedStyle(swatch).color, swatch.clientWidth, devicePixelRatio].join();
  const pen = state !== key.drawnFor && freshPen(swatch);
  if (!pen) return;
  key.drawnFor = state;
  const [x, y] = [pen.width / 2, pen.height / 2];
  pen.setLineDash(look.dashed ? [6, 4] : []);
  if (look.kind === "arrows") LAYERS.arrows(pen, look, { x: [1, 2 * x - 2], y: [y, y] });
  else if (look.kind === "curve") stroke(pen, look.colour, 4, { x: [0, 2 * x], y: [y, y] });
  else (look.ring ? ring : marker)(pen, look.colour, x, y, 0.38 * pen.em);
}

export function render({ model, el }) {
  const waiting = new Map();
  const viewer = new Viewer((question, value) => {
    const id = Math.random(); // several copies of a view can share one kernel
    model.send({ id, question, value });
    return new Promise((resolve) => waiting.set(id, resolve));
  });
  model.on("msg:custom", (reply) => {
    waiting.get(reply.id)?.(reply);
    waiting.delete(reply.id);
  });
  model.on("change:scene", () => viewer.load(model.get("scene")));
  el.append(viewer.root);
  viewer.load(model.get("scene"));
  return () => {
    viewer.playing = null;
    for (const observer of viewer.observers) observer.disconnect();
  };
}

export function playPage(stylesheet) {
  if (document.readyState === "loading") return addEventListener("DOMContentLoaded", () => playPage(stylesheet));
  document.head.append(make("style", "", stylesheet));
  for (const data of document.querySelectorAll(".d2-page > script")) {
    const viewer = new Viewer();
    data.replaceWith(viewer.root);
    viewer.load(data.textContent);
  }
}
