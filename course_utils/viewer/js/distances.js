// The tool for the four points: drag one, and descend from there, in Python if there is a kernel.
import { atFrame, clamp } from "./data.js";
import { button, make } from "./page.js";

const GRIP = 20; // pixels within which the pointer takes hold of a point
const RUNAWAY = 1e6; // times the first loss

export class DistancesTool {
  constructor(viewer) {
    // `busy` counts the drags that are in hand, or on their way to the kernel.
    Object.assign(this, { viewer, busy: 0, keepsCamera: true, draggedIn: null });
    const go = (question, steps) => () => (viewer.kernel ? viewer.ask(question) : this.descend(steps));
    const one = button("One step", "Follow the arrows once", go("step", 1));
    const all = button("Descend from here", "Run descend from this position", go("descend", viewer.scene.distances.steps));
    // The browser knows only the true gradient.
    this.buttons = viewer.kernel || viewer.scene.distances.exact ? [one, all] : [];
    this.beside = [make("div", "d2-hint", "Drag a point on the map. Drag the true figure to turn it.")];
  }

  // The flat panel's layers are a line for each pair, then the arrows, then the points.
  get flat() {
    return this.viewer.scene.panels[1];
  }

  position() {
    const { data } = atFrame(this.flat.layers.at(-1).at, this.viewer.frame);
    return Array.from({ length: data.length / 2 }, (_, i) => [data[2 * i], data[2 * i + 1]]);
  }

  willRestAt(frame) {
    this.viewer.ask("frame", frame);
  }

  // The kernel answers a drag with a new scene. The point must not jump from under the pointer.
  carryOn() {
    this.ownPath = null;
    if (this.draggedIn && !this.viewer.lastFrame) this.flat.extent = this.draggedIn;
    else this.draggedIn = null;
  }

  async reset() {
    this.draggedIn = null;
    await this.viewer.ask("reset");
    this.viewer.load(this.viewer.latest);
  }

  under(panel, at) {
    if (panel.spec !== this.flat || !at) return -1;
    const { x, y } = panel.spots.at(-1);
    const gaps = Array.from(x, (_, i) => Math.hypot(x[i] - at[0], y[i] - at[1]));
    return Math.min(...gaps) < GRIP ? gaps.indexOf(Math.min(...gaps)) : -1;
  }

  hover(panel, at) {
    panel.canvas.style.cursor = this.under(panel, at) < 0 ? "" : "pointer";
  }

  grab(panel, at) {
    const held = this.under(panel, at);
    if (held < 0) return null;
    const { viewer } = this;
    viewer.seek(viewer.frame);
    this.busy++;
    let moved = false;
    const Z = this.position();
    const { left, top, width, height } = panel.box;
    const move = ([x, y]) => {
      Z[held] = panel.unproject([clamp(x, left, left + width), clamp(y, top, top + height)]);
      moved = true;
      this.showPath([structuredClone(Z)]);
    };
    const drop = async () => {
      if (moved) await viewer.ask("move", Z);
      this.busy--;
      viewer.offer();
    };
    return { move, drop };
  }

  // With no kernel, the steps are taken here. They carry on from the reader's own earlier ones.
  descend(steps) {
    const { viewer } = this;
    const atItsEnd = this.ownPath && (viewer.playing || viewer.frame === viewer.lastFrame);
    const path = atItsEnd ? [...this.ownPath] : [this.position()];
    const first = path.length - 1;
    const ceiling = RUNAWAY * this.measure(path[0]).loss;
    for (let step = 0; step < steps; step++) {
      const { loss, next } = this.measure(path.at(-1));
      if (loss > ceiling) break;
      path.push(next);
    }
    this.showPath(path);
    viewer.playFrom(first);
  }

  // The distances on the map, the loss, and where one step leads. The formulas are those of distances.py.
  measure(Z) {
    const { pairs, y, rate } = this.viewer.scene.distances;
    const next = structuredClone(Z);
    let loss = 0;
    const yHats = pairs.map(([i, j], k) => {
      const gap = [0, 1].map((axis) => Z[i][axis] - Z[j][axis]);
      const yHat = Math.hypot(...gap);
      const pull = yHat > 0 ? (2 * (yHat - y[k])) / pairs.length / yHat : 0;
      loss += (yHat - y[k]) ** 2 / pairs.length;
      for (const axis of [0, 1]) {
        next[i][axis] -= rate * pull * gap[axis];
        next[j][axis] += rate * pull * gap[axis];
      }
      return yHat;
    });
    return { Z, yHats, loss, next };
  }

  // Replace the run by these positions: the one being dragged, or a descent taken here.
  showPath(path) {
    const { viewer, flat } = this;
    const { pairs, y, exact } = viewer.scene.distances;
    const frames = path.map((Z) => this.measure(Z));
    const moving = (rowsOf) => {
      const rows = frames.map(rowsOf);
      return { shape: [rows.length, rows[0].length, 2], data: Float64Array.from(rows.flat(2)) };
    };
    const short = (distance) => (distance < 1e4 ? distance.toFixed(2) : distance.toExponential(1));
    pairs.forEach(([i, j], k) => {
      const line = flat.layers[k];
      line.at = moving(({ Z }) => [Z[i], Z[j]]);
      line.name = frames.map(({ yHats }) => `${line.label}   ŷ ${short(yHats[k])}   y ${short(y[k])}`);
    });
    // Another objective's arrows come from the kernel, once the point is dropped.
    flat.layers.at(-2).at = moving(({ Z, next }) => (exact ? Z.flatMap((z, i) => [z, next[i], [NaN, NaN]]) : []));
    flat.layers.at(-1).at = moving(({ Z }) => Z);
    flat.extent = this.draggedIn = atFrame(flat.extent, viewer.frame, 1);
    const losses = frames.map(({ loss }) => loss);
    const steps = (viewer.scene.steps = { shape: [path.length], data: [...path.keys()] });
    Object.assign(viewer.scene.curves[0], { steps, losses: { shape: [path.length], data: losses } });
    // While a point is dragged, the axis holds still and the loss moves.
    const top = Math.max(path.length > 1 ? 0 : viewer.scene.loss_axis.limits[1], ...losses);
    viewer.scene.loss_axis = { log: false, limits: [0, top || 1] };
    Object.assign(viewer, { frame: 0, playing: null });
    this.ownPath = path;
  }
}
