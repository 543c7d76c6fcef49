// What the mouse and fingers do to a panel. The page scrolls unless the reader means something else.
import { clamp } from "./data.js";
import { pointer } from "./page.js";

const CLICK = 4; // pixels: a shorter drag is a click
const WHEEL = 300; // pixels of scrolling that zoom by a factor of e

export class Gestures {
  constructor(panel) {
    Object.assign(this, { panel, viewer: panel.viewer, fingers: new Map(), drag: null });
    const { canvas } = panel;
    canvas.onpointerdown = (event) => this.down(event);
    canvas.onpointermove = (event) => this.move(event);
    canvas.onpointerup = canvas.onpointercancel = (event) => this.up(event);
    canvas.onpointerleave = () => this.viewer.tool.hover?.(panel, null);
    canvas.ondblclick = () => this.viewer.resetCameras();
    canvas.onwheel = (event) => this.wheel(event);
    // A swipe up or down is the page's (see viewer.css), but not a pinch, a lasso or a held point.
    const keep = (event) => {
      if (event.cancelable && (this.drag?.taken || this.fingers.size > 1)) event.preventDefault();
    };
    for (const kind of ["touchstart", "touchmove"]) canvas.addEventListener(kind, keep, { passive: false });
  }

  // The viewer's tool may take a drag for itself. Otherwise the drag moves the camera.
  down(event) {
    const { panel } = this;
    if (event.button || !panel.spots || this.drag?.taken) return;
    const at = pointer(panel.canvas, event);
    this.fingers.set(event.pointerId, at);
    panel.canvas.setPointerCapture(event.pointerId);
    if (this.fingers.size > 1) this.drag = null;
    else this.drag = { first: at, camera: panel.camera, taken: this.viewer.tool.grab?.(panel, at, event) };
  }

  move(event) {
    const { panel, fingers } = this;
    const [last, at] = [fingers.get(event.pointerId), pointer(panel.canvas, event)];
    if (!last) return panel.spots && !fingers.size && this.viewer.tool.hover?.(panel, at);
    fingers.set(event.pointerId, at);
    if (fingers.size > 1) this.pinch(last, at, [...fingers.values()].find((other) => other !== at));
    else if (this.drag?.taken) this.drag.taken.move(at);
    else panel.moveCamera([at[0] - last[0], at[1] - last[1]]);
    this.viewer.redraw();
  }

  // Zoom about the finger that stood still.
  pinch(last, at, still) {
    const gap = ([x, y]) => Math.hypot(x - still[0], y - still[1]) || 1;
    this.panel.zoomBy(gap(at) / gap(last), still);
  }

  up(event) {
    const { panel, drag } = this;
    const last = this.fingers.get(event.pointerId);
    if (!this.fingers.delete(event.pointerId) || !drag) return;
    this.drag = null;
    if (drag.taken) drag.taken.drop();
    else if (event.type === "pointercancel") Object.assign(panel, drag.camera); // it was a scroll
    else if (Math.hypot(last[0] - drag.first[0], last[1] - drag.first[1]) < CLICK) {
      this.viewer.tool.click?.(panel, last);
    }
    this.viewer.redraw();
  }

  // A pinch on a trackpad arrives as a wheel with ctrlKey.
  wheel(event) {
    if (!event.ctrlKey && !event.metaKey) return;
    event.preventDefault();
    event.stopPropagation();
    const turn = clamp(event.deltaY, -WHEEL / 3, WHEEL / 3);
    this.panel.zoomBy(Math.exp(-turn / WHEEL), pointer(this.panel.canvas, event));
  }
}
