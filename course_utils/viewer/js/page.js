// Small helpers for the page: elements, sharp canvases and the pointer.

// Strings among the children become text nodes, so a label can never be read as HTML.
export function make(tag, className = "", ...children) {
  const element = Object.assign(document.createElement(tag), { className });
  element.append(...children);
  return element;
}

export function button(text, title, onclick) {
  return Object.assign(make("button", "", text), { type: "button", title, onclick });
}

export function setText(element, text) {
  if (element.textContent !== text) element.textContent = text;
}

// Wipe a canvas, and give it one pixel for each of the screen's. Drawing is in CSS pixels.
export function freshPen(canvas) {
  const [width, height] = [canvas.clientWidth, canvas.clientHeight];
  if (!width || !height) return null; // on a hidden slide, or scrolled out of a notebook
  const density = (devicePixelRatio * canvas.getBoundingClientRect().width) / width;
  const size = { width: Math.round(width * density), height: Math.round(height * density) };
  if (canvas.width !== size.width || canvas.height !== size.height) Object.assign(canvas, size);
  const pen = canvas.getContext("2d");
  pen.reset();
  pen.scale(density, density);
  const { color, fontSize, fontFamily } = getComputedStyle(canvas);
  const em = parseFloat(fontSize);
  const [red, green, blue] = color.match(/[\d.]+/g).map(Number);
  const dark = (red + green + blue) / 3 > 128; // light text means a dark page
  const font = (scale, weight = 400) => (pen.font = `${weight} ${scale * em}px ${fontFamily}`);
  const theme = { ink: color, paper: dark ? "#111" : "#fff", faint: dark ? "#70757a" : LOOK.faint };
  return Object.assign(pen, theme, { width, height, density, em, dark, setFont: font });
}

// Where the pointer is on a canvas, even on a slide that has been scaled to fit.
export function pointer(canvas, event) {
  const { left, top, width } = canvas.getBoundingClientRect();
  const scale = canvas.clientWidth / width;
  return [(event.clientX - left) * scale, (event.clientY - top) * scale];
}

// An image of greys, shape (height, width), as dark ink on white.
export function thumbnail({ shape: [height, width], data }, title = "") {
  const canvas = Object.assign(make("canvas", "d2-image"), { width, height, title });
  const pixels = new ImageData(width, height);
  data.forEach((grey, i) => pixels.data.set([255 - grey, 255 - grey, 255 - grey, 255], 4 * i));
  canvas.getContext("2d").putImageData(pixels, 0, 0);
  return canvas;
}
