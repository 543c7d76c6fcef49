// The two boxes beside a map: what colours it, and the search for a row.
import { make } from "./page.js";

const COLOURING = ["colour_name", "classes", "codes", "values", "scale", "tags"]; // see colouring.py

export class ColourChooser {
  constructor(tool) {
    const { viewer, map } = tool;
    Object.assign(this, { tool, viewer, map, list: make("select") });
    // A page with no kernel can offer only the colourings that it carries.
    map.choices.forEach((name, choice) => {
      if (viewer.kernel || map.colourings[choice]) this.list.append(new Option(name, choice));
    });
    this.list.value = map.choice;
    this.list.onchange = () => this.choose(Number(this.list.value));
    this.element = make("label", "d2-chooser", "Colour by", this.list);
    this.element.hidden = this.list.length < 2;
  }

  async choose(choice) {
    const { tool, viewer, map } = this;
    this.list.value = choice;
    const colouring = map.colourings?.[choice] ?? (await viewer.ask("colour", choice));
    if (!colouring || viewer.tool !== tool) return;
    for (const key of COLOURING) tool.layer[key] = colouring[key];
    map.choice = choice;
    viewer.legend.build();
    tool.showRow();
    tool.showSelected(tool.selected);
  }
}

export class Search {
  constructor(tool) {
    Object.assign(this, { tool, found: [], place: 0, count: make("span", "d2-hint") });
    const placeholder = tool.map.names ? "name or row" : "row";
    this.box = Object.assign(make("input"), { type: "search", placeholder, title: "Enter goes to the next match" });
    this.box.oninput = () => this.search();
    this.box.onkeydown = (event) => {
      if (event.key === "Enter" && !event.shiftKey && !event.ctrlKey) this.visit(this.place + 1);
    };
    this.element = make("label", "d2-chooser", "Find", this.box, this.count);
    this.element.hidden = !tool.map.names && !tool.map.row_numbers;
  }

  search() {
    this.found = this.tool.rows.find(this.box.value).filter((row) => this.tool.isShown(row));
    this.visit(0);
  }

  visit(place) {
    const { length } = this.found;
    this.place = place % (length || 1);
    this.count.textContent = length ? `${this.place + 1} of ${length}` : this.box.value && "none";
    this.tool.goTo(this.found[this.place] ?? null);
  }

  clear() {
    this.box.value = "";
    this.search();
  }
}
