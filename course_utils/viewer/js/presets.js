// A view on a page with no kernel. An `explore` brings controls, and a scene for each setting.
import { make } from "./page.js";
import { Viewer } from "./viewer.js";

export class PagePlayer {
  constructor(element, text) {
    this.viewer = new Viewer();
    const { presets } = JSON.parse(text);
    Object.assign(this, { controls: [], scenes: [text], arrays: [] }, presets);
    this.dials = this.controls.map((control) => dial(control, () => this.show()));
    const row = make("div", "d2-controls", ...this.dials.map((each) => each.element));
    element.replaceChildren(...(this.dials.length ? [row] : []), this.viewer.root);
    element.classList.add("d2-whole");
    this.show();
  }

  get setting() {
    return this.dials.map((each) => each.place());
  }

  // presets.py lists the scenes with the last control moving fastest, and each long array once.
  show() {
    const number = this.setting.reduce((before, place, k) => before * this.controls[k].labels.length + place, 0);
    const text = this.scenes[number].replace(/("base64": )(\d+)/g, (_all, key, index) => key + this.arrays[index]);
    this.viewer.load(text);
  }

  // What the reader has done, as plain data, so that another window can show the same.
  snapshot() {
    const { frame, panels, tool } = this.viewer;
    const cameras = panels.map((panel) => panel.camera);
    return { setting: this.setting, frame, cameras, path: tool.ownPath ?? null, picked: tool.picked ?? null };
  }

  mirror({ setting, frame, cameras, path, picked }) {
    const { viewer } = this;
    if (String(setting) !== String(this.setting)) {
      this.dials.forEach((each, k) => each.moveTo(setting[k]));
      this.show();
    }
    if (!viewer.scene) return;
    if (path) viewer.tool.showPath(path);
    else if (viewer.tool.ownPath) viewer.load(viewer.latest);
    if (picked) viewer.tool.picked = picked;
    viewer.panels.forEach((panel, k) => Object.assign(panel, cameras[k]));
    viewer.seek(frame);
  }
}

function dial({ name, kind, labels, opening }, changed) {
  const input = make(kind === "list" ? "select" : "input");
  const readout = make("output");
  if (kind === "list") input.append(...labels.map((label, place) => new Option(label, place)));
  else Object.assign(input, kind === "tick" ? { type: "checkbox" } : { type: "range", max: labels.length - 1 });
  // The widest label sets the width, so that the row stands still while a slider moves.
  if (kind === "slider") readout.style.minWidth = `${Math.max(...labels.map((label) => label.length))}ch`;

  const place = () => Number(kind === "tick" ? input.checked : input.value);
  const moveTo = (place) => {
    if (kind === "tick") input.checked = Boolean(place);
    else input.value = place;
    if (kind === "slider") readout.value = input.ariaValueText = labels[place];
  };
  input.ariaLabel = name;
  input.oninput = () => {
    moveTo(place());
    changed();
  };
  moveTo(opening);
  return { element: make("label", "", name, input, readout), place, moveTo };
}
