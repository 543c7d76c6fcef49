// One panel: its axes, and the camera that looks at its layers.
import { drawAxes, plotBox, roomFor, ticks } from "./axes.js";
import { atFrame, clamp } from "./data.js";
import { Gestures } from "./gestures.js";
import { LAYERS } from "./marks.js";
import { freshPen, make } from "./page.js";
import { stroke, write } from "./strokes.js";

const ZOOM = [0.2, 1000]; // the least and the most
const PIXELS_A_RADIAN = 100; // when a 3-D panel is turned
const CAGE = 0.62; // a 3-D panel's longest side, as a share of the canvas: it fits however it is turned

export class Panel {
  constructor(spec, viewer) {
    Object.assign(this, { spec, viewer, solid: spec.extent.shape.at(-1) === 6 });
    this.canvas = make("canvas");
    this.element = make("div", "d2-panel", make("div", "d2-heading", spec.title ?? ""), this.canvas);
    this.element.dataset.shape = this.solid ? "solid" : spec.square ? "square" : "flat";
    this.reset();
    new Gestures(this);
  }

  reset() {
    const [azimuth, elevation] = [LOOK.viewpoint.azimuth, LOOK.viewpoint.elevation].map((degrees) => (degrees * Math.PI) / 180);
    Object.assign(this, { zoom: 1, pan: [0, 0], azimuth, elevation, room: 0 });
  }

  get camera() {
    const { zoom, pan, azimuth, elevation } = this;
    return { zoom, pan, azimuth, elevation };
  }

  holds(x, y) {
    const { left, top, width, height } = this.box;
    return x >= left && x <= left + width && y >= top && y <= top + height;
  }

  // Work out `box`, and how far a unit along each axis of the data moves a point on the canvas.
  aim(pen) {
    const extent = atFrame(this.spec.extent, this.viewer.frame, 1).data;
    const axes = this.solid ? [0, 1, 2] : [0, 1];
    this.middle = axes.map((k) => extent[2 * k] / 2 + extent[2 * k + 1] / 2);
    this.sides = axes.map((k) => extent[2 * k + 1] - extent[2 * k]);
    this.box = this.solid ? { left: 0, top: 0, width: pen.width, height: pen.height } : plotBox(pen, this.room);
    const box = this.box;
    if (this.spec.square) box.width = box.height = Math.min(box.width, box.height);
    this.centre = [box.left + box.width / 2 + this.pan[0], box.top + box.height / 2 + this.pan[1]];
    if (this.solid) {
      const scale = (CAGE * this.zoom * Math.min(box.width, box.height)) / Math.max(...this.sides);
      const [sinA, cosA] = [Math.sin(this.azimuth), Math.cos(this.azimuth)];
      const [sinE, cosE] = [Math.sin(this.elevation), Math.cos(this.elevation)];
      this.right = [-sinA, cosA, 0].map((part) => scale * part);
      this.down = [sinE * cosA, sinE * sinA, -cosE].map((part) => scale * part);
      this.toward = [cosE * cosA, cosE * sinA, sinE].map((part) => scale * part);
    } else {
      let [across, up] = [box.width / this.sides[0], box.height / this.sides[1]];
      if (this.spec.equal) across = up = Math.min(across, up);
      [this.right, this.down] = [[this.zoom * across, 0], [0, -this.zoom * up]];
    }
  }

  project({ shape: [count, size], data }) {
    const [x, y] = [new Float64Array(count), new Float64Array(count)];
    const depth = this.solid ? new Float32Array(count) : null;
    const { middle, right, down, toward, centre } = this;
    for (let i = 0; i < count; i++) {
      let dx = 0;
      let dy = 0;
      for (let k = 0; k < size; k++) {
        const offset = data[i * size + k] - middle[k];
        dx += right[k] * offset;
        dy += down[k] * offset;
        if (depth) depth[i] += toward[k] * offset;
      }
      x[i] = centre[0] + dx;
      y[i] = centre[1] + dy;
    }
    return { x, y, depth };
  }

  // From the canvas back to the data, on a flat panel.
  unproject([x, y]) {
    const { middle, centre, right, down } = this;
    return [middle[0] + (x - centre[0]) / right[0], middle[1] + (y - centre[1]) / down[1]];
  }

  draw() {
    const pen = freshPen(this.canvas);
    if (!pen) return;
    // While a run plays, room made for long ticks is kept, or the axes would twitch.
    if (!this.viewer.playing || !this.room) this.room = roomFor(pen);
    this.aim(pen);
    if (this.solid) this.drawCage(pen);
    else this.drawFlatAxes(pen);
    const { left, top, width, height } = this.box;
    pen.beginPath();
    pen.rect(left, top, width, height);
    pen.clip();
    this.spots = this.spec.layers.map((layer) => {
      const spots = layer.at && this.project(atFrame(layer.at, this.viewer.frame));
      LAYERS[layer.kind](pen, layer, spots, this);
      return spots;
    });
    this.viewer.tool.overlay?.(pen, this);
  }

  drawFlatAxes(pen) {
    const ticksOn = (k) => {
      const { left, top, width, height } = this.box;
      const [low, high] = [this.unproject([left, top + height]), this.unproject([left + width, top])];
      return ticks(low[k], high[k], [width, height][k] / pen.em / 5);
    };
    this.room = Math.max(this.room, roomFor(pen, ticksOn(1)));
    this.aim(pen);
    drawAxes(pen, this.box, ticksOn(0), ticksOn(1), this.spec.axis_names);
  }

  // The edges of a box round the data, so that the eye can tell how it is turned.
  drawCage(pen) {
    const corner = (bits) => this.middle.map((at, k) => at + this.sides[k] * (((bits >> k) & 1) - 0.5));
    const { x, y } = this.project({ shape: [8, 3], data: [0, 1, 2, 3, 4, 5, 6, 7].flatMap(corner) });
    pen.setFont(1);
    this.spec.axis_names.forEach((name, k) => {
      const edges = [...x.keys()].filter((i) => !((i >> k) & 1)).map((i) => [i, i | (1 << k)]);
      for (const [i, j] of edges) stroke(pen, "faint", 0.8, { x: [x[i], x[j]], y: [y[i], y[j]] });
      // Name the lowest edge, or for the upright axis the leftmost.
      const middles = edges.map(([i, j]) => [(x[i] + x[j]) / 2, (y[i] + y[j]) / 2]);
      const [atX, atY] = middles.sort((a, b) => (k === 2 ? a[0] - b[0] : b[1] - a[1]))[0];
      write(pen, name, atX - (k === 2) * pen.em, atY + (k < 2) * pen.em);
    });
  }

  zoomBy(factor, [x, y] = [this.box.left + this.box.width / 2, this.box.top + this.box.height / 2]) {
    const change = clamp(this.zoom * factor, ...ZOOM) / this.zoom;
    const shift = [x, y].map((at, k) => (at - this.centre[k]) * (1 - change));
    this.pan = this.pan.map((at, k) => at + shift[k]);
    this.centre = this.centre.map((at, k) => at + shift[k]);
    this.zoom *= change;
    this.viewer.redraw();
  }

  moveCamera([dx, dy]) {
    if (this.solid) {
      this.azimuth -= dx / PIXELS_A_RADIAN;
      this.elevation = clamp(this.elevation + dy / PIXELS_A_RADIAN, -Math.PI / 2, Math.PI / 2);
    } else this.pan = [this.pan[0] + dx, this.pan[1] + dy];
  }

  centreOn([x, y]) {
    const { left, top, width, height } = this.box;
    this.pan = [this.pan[0] + left + width / 2 - x, this.pan[1] + top + height / 2 - y];
  }
}
