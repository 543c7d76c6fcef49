// The viewer: panels, loss, legend and the bar that plays them.
// A map or the four points add a `tool`, which may handle the pointer and add parts to the page.
import { clamp, lastReached, number, unpack } from "./data.js";
import { DistancesTool } from "./distances.js";
import { Keys } from "./keys.js";
import { Legend } from "./legend.js";
import { LossChart } from "./loss.js";
import { MapTool } from "./map.js";
import { button, make, setText } from "./page.js";
import { Panel } from "./panel.js";

const PLAY_SECONDS = 4;
const FRAMES_A_SECOND = [3, 40]; // the fewest and the most
const THEME_CHECK = 300; // milliseconds

export class Viewer {
  // `kernel(question, value)` promises Python's answer. A plain page has no kernel.
  constructor(kernel = null) {
    Object.assign(this, { kernel, panels: [], tool: {} });
    this.root = Object.assign(make("div", "d2"), { tabIndex: 0, viewer: this });
    this.root.dataset.preventSwipe = "true"; // for reveal.js
    // Colab's frames grow to fit their output, so there the window's height says nothing.
    if (window.top === window) this.root.dataset.fitWindow = "true";
    this.root.onmousedown = (event) => event.stopPropagation(); // JupyterLab would select the cell
    this.legend = new Legend(this);
    this.keys = new Keys(this);
    this.build();
    this.watch();
  }

  // These parts outlive a scene, so that a new one takes away neither a click nor the focus.
  build() {
    this.playButton = button("Play", "Play or pause (Space)", () => this.toggle());
    this.slider = Object.assign(make("input"), { type: "range", ariaLabel: "Frame" });
    this.slider.oninput = () => this.seek(Number(this.slider.value));
    const back = button("‹", "Back one frame (Left arrow)", () => this.seek(this.frame - 1));
    const forward = button("›", "On one frame (Right arrow)", () => this.seek(this.frame + 1));
    const reset = button("Reset", "Undo zooming, turning and dragging", () => this.reset());
    this.player = make("div", "d2-player", this.playButton, back, forward, this.slider);
    for (const part of ["title", "status", "body", "buttons", "beneath", "note"]) this[part] = make("div", `d2-${part}`);
    const head = make("div", "d2-head", this.title, this.status);
    this.parts = [head, this.body, make("div", "d2-bar", this.player, this.buttons, reset), this.beneath];
  }

  watch() {
    this.sizes = new ResizeObserver(() => {
      this.keys.listenTo(this.root.closest(".d2-whole") ?? this.root); // only now is it on the page
      this.redraw();
    });
    this.sizes.observe(this.root);
    // No event says that a theme has changed, in every host: JupyterLab hides the page meanwhile.
    this.themes = setInterval(() => {
      if (this.root.isConnected && getComputedStyle(this.root).color !== this.ink) this.redraw();
    }, THEME_CHECK);
  }

  close() {
    this.playing = null;
    this.sizes.disconnect();
    clearInterval(this.themes);
  }

  // A new scene from the kernel waits while the reader's own change is on its way there.
  offer(text = this.latest) {
    this.latest = text;
    if (!this.tool.busy && text !== this.source) this.load(text);
  }

  // `state` is what the reader had done before the page was reloaded.
  async load(text, state) {
    const scene = unpack(text);
    this.latest = this.source = text;
    const picture = scene.picture && (await decodedPicture(scene));
    if (text !== this.source) return;
    const hadFocus = this.root.contains(document.activeElement);
    this.note.textContent = scene.note;
    if (picture || !this.scene) this.root.replaceChildren(...(picture ? [picture] : this.parts), this.note);
    Object.assign(this, { scene: picture ? null : scene, playing: null });
    if (picture) this.tool = {};
    else this.open(state);
    if (hadFocus && !this.root.contains(document.activeElement)) this.root.focus({ preventScroll: true });
  }

  open(state) {
    const { scene } = this;
    this.frame = state?.frame ?? this.lastFrame;
    this.chooseTool();
    // A turned figure stays turned while a control changes the scene.
    this.panels = scene.panels.map((spec, i) => {
      const { zoom, pan, ...angles } = this.panels[i]?.camera ?? {};
      const stays = this.tool.keepsCamera && zoom;
      return Object.assign(new Panel(spec, this), angles, stays && { zoom, pan });
    });
    this.chart = scene.curves.length ? new LossChart(this) : null;
    this.legend.build();
    const { above = [], beside = [] } = this.tool;
    const side = make("div", "d2-side", this.chart?.element ?? "", ...above, this.legend.element, ...beside);
    side.hidden = !this.chart && !this.legend.keys.length && !beside.length;
    this.body.replaceChildren(...this.panels.map((panel) => panel.element), side);
    this.root.dataset.kind = scene.map ? "map" : scene.distances ? "distances" : "scene";
    this.body.style.setProperty("--panels", this.panels.length || 1);
    this.title.textContent = scene.title ?? "";
    if (state) this.tool.restore?.(state);
    else if (scene.play_from !== undefined) this.playFrom(scene.play_from);
    this.draw();
  }

  chooseTool() {
    const { scene } = this;
    if (scene.distances && this.tool instanceof DistancesTool) return this.tool.carryOn();
    this.tool = scene.map ? new MapTool(this) : scene.distances ? new DistancesTool(this) : {};
    this.buttons.replaceChildren(...(this.tool.buttons ?? []));
    this.beneath.replaceChildren(...(this.tool.beneath ?? []));
  }

  get lastFrame() {
    return this.scene ? this.scene.steps.data.length - 1 : 0;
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
      this.ink = getComputedStyle(this.root).color;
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
    this.legend.write();
    Object.assign(this.slider, { max: this.lastFrame, value: this.frame });
    this.player.dataset.still = !this.lastFrame;
    for (const part of [...this.panels, this.chart, this.legend]) part?.draw();
  }

  // A short run plays slowly enough to follow. A slow machine skips frames and keeps the pace.
  playFrom(from) {
    const rate = clamp((this.lastFrame - from) / PLAY_SECONDS, ...FRAMES_A_SECOND);
    Object.assign(this, { frame: from, playing: { from, rate, since: performance.now() } });
    this.redraw();
  }

  advance() {
    const { from, rate, since } = this.playing;
    this.frame = Math.min(this.lastFrame, from + Math.floor((rate * (performance.now() - since)) / 1000));
    if (this.frame === this.lastFrame) this.playing = null;
    else this.redraw();
  }

  toggle() {
    if (this.playing) return this.seek(this.frame);
    this.playFrom(this.frame < this.lastFrame ? this.frame : 0);
    this.tool.willRestAt?.(this.lastFrame);
  }

  seek(frame) {
    Object.assign(this, { frame: clamp(frame, 0, this.lastFrame), playing: null });
    this.tool.willRestAt?.(this.frame);
    this.redraw();
  }

  zoomBy(factor) {
    for (const panel of this.panels) panel.zoomBy(factor);
  }

  resetCameras() {
    for (const panel of this.panels) panel.reset();
    this.redraw();
  }

  reset() {
    this.resetCameras();
    this.tool.reset?.();
  }

  async ask(question, value) {
    const { answer, error } = (await this.kernel?.(question, value)) ?? {};
    if (error) this.note.textContent = error;
    return answer && unpack(answer);
  }
}

async function decodedPicture({ picture, width, alt }) {
  const image = Object.assign(make("img", "d2-picture"), { src: `data:image/png;base64,${picture}`, width, alt });
  await image.decode(); // or the page would jump while it loads
  return image;
}
