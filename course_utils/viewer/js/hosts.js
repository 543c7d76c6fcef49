// The viewer's two doors: `render` from a notebook, and `playPage` from a page with no kernel.
import { unpack } from "./data.js";
import { make } from "./page.js";
import { PagePlayer } from "./presets.js";
import { Viewer } from "./viewer.js";

export function render({ model, el }) {
  const waiting = new Map();
  const viewer = new Viewer((question, value) => {
    const id = Math.random(); // several copies of a view can share one kernel
    model.send({ id, question, value });
    return new Promise((resolve) => waiting.set(id, resolve));
  });
  model.on("msg:custom", (reply) => {
    waiting.get(reply.id)?.(reply);
    waiting.delete(reply.id);
  });
  model.on("change:scene", () => viewer.offer(model.get("scene")));
  el.append(viewer.root);
  viewer.load(model.get("scene"), unpack(model.get("state")));
  return () => viewer.close();
}

export function playPage(stylesheet) {
  if (document.readyState === "loading") return addEventListener("DOMContentLoaded", () => playPage(stylesheet));
  document.head.append(make("style", "", stylesheet));
  for (const { parentElement: element, textContent } of document.querySelectorAll(".d2-page > script")) {
    element.player = new PagePlayer(element, textContent);
  }
}
