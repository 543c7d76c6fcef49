// The tool for the four points: drag one, and ask Python to descend from there.
import { atFrame, clamp } from "./data.js";
import { button, make } from "./page.js";

const GRIP = 20; // pixels within which the pointer takes hold of a point

export class DistancesTool {
  constructor(viewer) {
    // `busy` counts the drags that are in hand, or on their way to the kernel.
    Object.assign(this, { viewer, busy: 0, keepsCamera: true, draggedIn: null });
    const ask = (question) => () => viewer.ask(question);
    const one = button("One step", "Follow the arrows once", ask("step"));
    const all = button("Descend from here", "Run descend from this position", ask("descend"));
    this.buttons = viewer.kernel ? [one, all] : [];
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
      this.place(Z);
    };
    const drop = async () => {
      if (moved) await viewer.ask("move", Z);
      this.busy--;
      viewer.offer();
    };
    return { move, drop };
  }

  // Replace the run by this one position. The formulas are those of distances.py.
  place(Z) {
    const { viewer, flat } = this;
    const { pairs, y, rate, exact } = viewer.scene.distances;
    const array = (rows) => ({ shape: [rows.length, 2], data: Float64Array.from(rows.flat()) });
    const short = (distance) => (distance < 1e4 ? distance.toFixed(2) : distance.toExponential(1));
    const next = Z.map((z) => [...z]);
    let loss = 0;
    pairs.forEach(([i, j], k) => {
      const gap = [0, 1].map((axis) => Z[i][axis] - Z[j][axis]);
      const yHat = Math.hypot(...gap);
      const pull = yHat > 0 ? (2 * (yHat - y[k])) / pairs.length / yHat : 0;
      loss += (yHat - y[k]) ** 2 / pairs.length;
      for (const axis of [0, 1]) {
        next[i][axis] -= rate * pull * gap[axis];
        next[j][axis] += rate * pull * gap[axis];
      }
      const line = flat.layers[k];
      line.at = array([Z[i], Z[j]]);
      line.name = [`${line.label}   ŷ ${short(yHat)}   y ${short(y[k])}`];
    });
    // Another objective's arrows come from the kernel, once the point is dropped.
    flat.layers.at(-2).at = array(exact ? Z.flatMap((z, i) => [z, next[i], [NaN, NaN]]) : []);
    flat.layers.at(-1).at = array(Z);
    flat.extent = this.draggedIn = atFrame(flat.extent, viewer.frame, 1);
    const steps = (viewer.scene.steps = { shape: [1], data: [0] });
    Object.assign(viewer.scene.curves[0], { steps, losses: { shape: [1], data: [loss] } });
    viewer.scene.loss_axis = { log: false, limits: [0, Math.max(viewer.scene.loss_axis.limits[1], loss)] };
    viewer.frame = 0;
  }
}
