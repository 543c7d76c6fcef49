// What a map tells of its rows: a caption, the card for one, a gallery of many, and a search.
import { item, number } from "./data.js";
import { make, thumbnail } from "./page.js";

const GALLERY = 200;

export class Rows {
  constructor(viewer, layer) {
    Object.assign(this, { viewer, layer, map: viewer.scene.map });
  }

  numberOf(row) {
    return this.map.row_numbers?.data[row] ?? row;
  }

  caption(row) {
    const { names, labels, choice, labels_choice } = this.map;
    const coloured = choice === labels_choice ? "" : valueText(this.layer, row, "value");
    return [names?.[row], valueText(labels, row, "label"), coloured, `row ${this.numberOf(row)}`].filter(Boolean).join(", ");
  }

  // The rows whose name holds `text`, or whose number it is. Whole names come first.
  find(text) {
    const sought = text.trim().toLowerCase();
    const [whole, partial] = [[], []];
    this.lowered ??= this.map.names?.map((name) => name.toLowerCase()) ?? [];
    for (let row = 0; sought && row < this.layer.at.shape[1]; row++) {
      if (this.lowered[row] === sought || String(this.numberOf(row)) === sought) whole.push(row);
      else if (this.lowered[row]?.includes(sought)) partial.push(row);
    }
    return whole.concat(partial);
  }

  // Images, values and neighbours of some rows. A large map leaves them in the kernel until asked.
  async describe(rows) {
    const found = this.map.rows ?? (rows.length ? await this.viewer.ask("describe", rows) : null) ?? {};
    return rows.map((row, i) => {
      const at = this.map.rows ? row : i;
      const columns = found.own_columns?.[at] ?? found.columns;
      return {
        image: found.images && item(found.images, at),
        neighbours: found.neighbours && [...item(found.neighbours, at).data],
        values: found.values?.[at].map((value, j) => [columns[j], value]),
        footnote: found.footnote,
      };
    });
  }

  // `others` describes the neighbours.
  card(row, { image, values, footnote, neighbours, others }) {
    const parts = [make("div", "d2-row", image ? thumbnail(image) : "", make("b", "", this.caption(row)))];
    if (neighbours) {
      const shown = neighbours.map((other, i) => {
        if (others[i].image) return thumbnail(others[i].image, this.caption(other));
        return this.map.names ? make("span", "d2-chip", this.map.names[other]) : "";
      });
      const hint = `In squares: its ${neighbours.length} nearest in the data`;
      parts.push(make("div", "d2-hint", hint), make("div", "d2-neighbours", ...shown));
    }
    if (values) parts.push(make("div", "d2-values", ...values.flat().map((text) => make("span", "", text))));
    if (footnote) parts.push(make("div", "d2-hint", footnote));
    return parts;
  }

  async gallery(rows) {
    if (!rows.length) return [];
    const first = rows.slice(0, GALLERY);
    const tiles = (await this.describe(first)).map(({ image }, i) => {
      const caption = this.caption(first[i]);
      return image ? thumbnail(image, caption) : make("span", "d2-chip", caption);
    });
    const count = `${rows.length.toLocaleString("en")} selected${rows.length > GALLERY ? `; the first ${GALLERY}` : ""}`;
    return [make("div", "d2-count", count), ...tiles];
  }
}

function valueText({ colour_name: name, classes, codes, values }, row, otherwise) {
  if (codes) return `${name || otherwise} ${classes[codes.data[row]]}`;
  if (!values) return "";
  return `${name || otherwise} ${Number.isNaN(values.data[row]) ? "missing" : number(values.data[row], 6)}`;
}
