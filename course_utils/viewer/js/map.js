// The tool for maps: hovering and holding a row, its true neighbours, and the lasso.
import { ColourChooser, Search } from "./choosers.js";
import { Decoder } from "./decoder.js";
import { ZOOM_STEP } from "./keys.js";
import { LAYERS, RING } from "./marks.js";
import { button, make } from "./page.js";
import { Rows } from "./rows.js";
import { ring, stroke } from "./strokes.js";

const REACH = 14; // pixels within which the pointer picks a point
const RINGED_MATCHES = 500;
const VEIL = 0.7; // the opacity of the paper laid over points outside the lasso
const HINT = "Hover over a point. Click to hold it. Pinch or Ctrl+scroll to zoom.";

export class MapTool {
  constructor(viewer) {
    Object.assign(this, { viewer, row: null, about: null, held: false, loop: null, selected: [] });
    this.map = viewer.scene.map;
    [this.layer, this.marked] = viewer.scene.panels[0].layers;
    this.rows = new Rows(viewer, this.layer);
    this.colours = new ColourChooser(this);
    this.search = new Search(this);
    this.decoder = this.map.decoded && new Decoder(viewer);
    this.card = make("div", "d2-card");
    this.gallery = make("div", "d2-gallery");
    this.lasso = button("Lasso", "Drag round some points (or hold Shift)", () => this.arm(!this.armed));
    const zoomIn = button("+", "Zoom in", () => viewer.zoomBy(ZOOM_STEP));
    const zoomOut = button("−", "Zoom out", () => viewer.zoomBy(1 / ZOOM_STEP));
    this.buttons = [zoomOut, zoomIn, this.lasso];
    this.above = [this.colours.element];
    this.beside = [this.search.element, this.decoder?.element ?? "", this.card];
    this.beneath = [this.gallery];
    this.arm(false);
    this.showRow();
  }

  restore({ selected, choice }) {
    this.showSelected([...selected.data]);
    if (choice !== this.map.choice) this.colours.choose(choice);
  }

  // What the pointer has picked, for another window to show too.
  get picked() {
    return { row: this.row, selected: this.selected, probe: this.decoder?.probe ?? null };
  }

  set picked({ row, selected, probe }) {
    this.pick(row);
    if (String(selected) !== String(this.selected)) this.showSelected(selected);
    this.decoder?.decode(probe);
  }

  arm(armed) {
    this.armed = this.lasso.ariaPressed = armed;
  }

  isShown(row) {
    return !this.viewer.legend.hidden.has(this.layer.codes?.data[row]);
  }

  // Only what the reader can see may be picked: not a hidden class, nor a point beyond the axes.
  isVisible(panel, row) {
    const { x, y } = panel.spots[0];
    return panel.holds(x[row], y[row]) && this.isShown(row);
  }

  classesChanged() {
    if (this.search.box.value) this.search.search();
    if (this.row !== null && !this.isShown(this.row)) this.goTo(null);
  }

  // Inside a ring, the pointer means the ringed point, however close another is.
  nearest(panel, [atX, atY]) {
    const { x, y } = panel.spots[0];
    const among = (rows, reach) => {
      let [best, least] = [null, reach ** 2];
      for (const row of rows) {
        const squared = (x[row] - atX) ** 2 + (y[row] - atY) ** 2;
        if (squared < least && this.isVisible(panel, row)) [best, least] = [row, squared];
      }
      return best;
    };
    return among(this.marked?.rows.data ?? [], RING) ?? among(x.keys(), REACH);
  }

  hover(panel, at) {
    if (this.held) return;
    if (at) this.decoder?.decode(panel.unproject(at));
    this.pick(at && this.nearest(panel, at));
  }

  click(panel, at) {
    const row = this.nearest(panel, at);
    this.held = row !== null && !(this.held && row === this.row);
    this.decoder?.decode(panel.unproject(at));
    this.pick(row);
  }

  // Hold a row, and bring it into the picture. null lets go.
  goTo(row) {
    const [panel] = this.viewer.panels;
    this.held = row !== null;
    if (this.held) {
      const { x, y } = panel.spots[0];
      this.decoder?.decode(panel.unproject([x[row], y[row]]));
      if (!panel.holds(x[row], y[row])) panel.centreOn([x[row], y[row]]);
    }
    this.pick(row);
    this.viewer.redraw();
  }

  async pick(row) {
    if (row === this.row) return;
    Object.assign(this, { row, about: null });
    this.showRow();
    if (this.asking) return; // one question at a time, so that the kernel gets no backlog
    this.asking = true;
    while (this.row !== null && !this.about) {
      const asked = this.row;
      const [about] = await this.rows.describe([asked]);
      about.others = await this.rows.describe(about.neighbours ?? []);
      if (asked === this.row) this.about = about;
    }
    this.asking = false;
    this.showRow();
  }

  showRow() {
    const parts = this.row === null ? [make("div", "d2-hint", HINT)] : this.rows.card(this.row, this.about ?? {});
    this.card.replaceChildren(...parts);
    this.viewer.redraw();
  }

  grab(panel, at, event) {
    if (!this.armed && !event.shiftKey) return null;
    const loop = (this.loop = [at]);
    const drop = () => {
      const { x, y } = panel.spots[0];
      this.loop = null;
      this.arm(false);
      this.select([...x.keys()].filter((row) => this.isVisible(panel, row) && encloses(loop, x[row], y[row])));
    };
    return { move: (to) => loop.push(to), drop };
  }

  select(rows) {
    this.viewer.ask("select", rows);
    this.showSelected(rows);
  }

  async showSelected(rows) {
    this.selected = rows;
    this.viewer.redraw();
    const tiles = await this.rows.gallery(rows);
    if (this.selected === rows) this.gallery.replaceChildren(...tiles);
  }

  // Says whether there was anything to clear.
  clear() {
    const any = this.held || this.armed || this.selected.length > 0 || this.search.box.value !== "";
    this.arm(false);
    this.search.clear();
    if (this.selected.length) this.select([]);
    return any;
  }

  // Fade everything, and draw the selected points again.
  highlight(pen, panel) {
    Object.assign(pen, { fillStyle: pen.paper, globalAlpha: VEIL });
    pen.fillRect(0, 0, pen.width, pen.height);
    pen.globalAlpha = 1;
    const chosen = new Uint8Array(panel.spots[0].x.length);
    for (const row of this.selected) chosen[row] = 1;
    LAYERS.points(pen, this.layer, panel.spots[0], panel, (row) => chosen[row]);
  }

  overlay(pen, panel) {
    const { x, y } = panel.spots[0];
    if (this.selected.length) this.highlight(pen, panel);
    for (const row of this.search.found.slice(0, RINGED_MATCHES)) ring(pen, "ink", x[row], y[row], 6, 1.5);
    if (this.row !== null) {
      for (const other of this.about?.neighbours ?? []) {
        stroke(pen, "ink", 1.5, { x: [x[this.row], x[other]], y: [y[this.row], y[other]] });
        pen.strokeRect(x[other] - 5, y[other] - 5, 10, 10);
      }
      ring(pen, "ink", x[this.row], y[this.row], RING, 3);
    }
    if (this.loop) {
      const closed = [...this.loop, this.loop[0]];
      stroke(pen, "ink", 1.5, { x: closed.map((at) => at[0]), y: closed.map((at) => at[1]) });
    }
    this.decoder?.overlay(pen, panel);
  }
}

// A point is inside a loop if a ray from it crosses the loop an odd number of times.
function encloses(loop, x, y) {
  let inside = false;
  for (let i = 0, j = loop.length - 1; i < loop.length; j = i++) {
    const a = loop[i];
    const b = loop[j];
    if (a[1] > y !== b[1] > y && x < a[0] + ((b[0] - a[0]) * (y - a[1])) / (b[1] - a[1])) inside = !inside;
  }
  return inside;
}
