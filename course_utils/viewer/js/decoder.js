// The decoder's image at a place on the map, from a grid that Python decoded in advance.
import { item, number } from "./data.js";
import { make, thumbnail } from "./page.js";
import { stroke } from "./strokes.js";

const CROSS = 10; // pixels from its middle to each tip

export class Decoder {
  constructor(viewer) {
    Object.assign(this, { viewer, element: make("div", "d2-decoded") }, viewer.scene.map.decoded);
    this.decode(null);
  }

  // Show the grid point nearest to `place`, or else the middle one.
  decode(place) {
    const [across, up] = [item(this.grid, 0).data, item(this.grid, 1).data];
    const [column, row] = [across, up].map((lines, k) => {
      const gaps = lines.map((z) => Math.abs(z - (place?.[k] ?? lines[lines.length >> 1])));
      return gaps.indexOf(Math.min(...gaps));
    });
    this.probe = [across[column], up[row]];
    const where = `z = (${this.probe.map((z) => number(z, 3)).join(", ")})`;
    const image = thumbnail(item(this.images, row * across.length + column));
    this.element.replaceChildren(image, make("div", "", make("b", "", "Decoded at the cross"), make("div", "", where)));
    this.viewer.redraw();
  }

  overlay(pen, panel) {
    // The decoder is the finished one, so it only fits the last frame's map.
    const fits = this.viewer.frame === this.viewer.lastFrame;
    this.element.style.visibility = fits ? "" : "hidden";
    if (!fits) return;
    const { x: [x], y: [y] } = panel.project({ shape: [1, 2], data: this.probe });
    stroke(pen, "ink", 2.5, { x: [x - CROSS, x + CROSS, NaN, x, x], y: [y, y, NaN, y - CROSS, y + CROSS] });
  }
}
