// The loss curves, with a mark at the current step. figures/losses.py chose the axis.
import { drawAxes, logTicks, plotBox, roomFor, ticks } from "./axes.js";
import { clamp, lastReached } from "./data.js";
import { freshPen, make, pointer } from "./page.js";
import { marker, stroke } from "./strokes.js";

export class LossChart {
  constructor(viewer) {
    this.viewer = viewer;
    this.canvas = make("canvas");
    this.element = make("div", "d2-loss", this.canvas);
    this.canvas.onclick = (event) => this.seek(event);
    this.canvas.onpointermove = (event) => {
      // A finger that moves up or down is scrolling the page.
      if (event.buttons === 1 && Math.abs(event.movementX) > Math.abs(event.movementY)) this.seek(event);
    };
  }

  seek(event) {
    if (!this.box) return;
    const steps = this.viewer.scene.steps.data;
    const share = (pointer(this.canvas, event)[0] - this.box.left) / this.box.width;
    this.viewer.seek(lastReached(steps, Math.round(share * steps.at(-1))));
  }

  draw() {
    const pen = freshPen(this.canvas);
    if (!pen) return;
    const { curves, steps, unit, loss_axis: { log, limits } } = this.viewer.scene;
    const height = (loss) => (log ? Math.log10 : Number)(clamp(loss, ...limits));
    const [low, high] = limits.map(height);
    const last = Math.max(1, steps.data.at(-1));

    const up = (log ? logTicks : ticks)(low, high, plotBox(pen, 0).height / pen.em / 2.5);
    const box = (this.box = plotBox(pen, roomFor(pen, up)));
    const across = ticks(0, last, box.width / pen.em / 5, 1);
    drawAxes(pen, box, across, up, [unit, "loss J"]);
    this.spots = curves.map((curve) => {
      const x = Array.from(curve.steps.data, (step) => box.left + (box.width * step) / last);
      const y = Array.from(curve.losses.data, (loss) => box.top + box.height * ((high - height(loss)) / (high - low)));
      const now = lastReached(curve.steps.data, this.viewer.step);
      pen.setLineDash(curve.dashed ? [6, 4] : []);
      pen.globalAlpha = 0.3;
      stroke(pen, curve.style, 2, { x, y });
      pen.globalAlpha = 1;
      stroke(pen, curve.style, 2.5, { x, y }, now + 1);
      marker(pen, curve.style, x[now], y[now], 5);
      return { x, y };
    });
  }
}
