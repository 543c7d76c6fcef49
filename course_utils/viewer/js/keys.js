// The keyboard. A view and its controls are one thing to it.

export const ZOOM_STEP = 1.4;
const TYPED_IN = "select, textarea, [contenteditable=true], input:not([type=range], [type=checkbox], [type=radio])";
const PRESSED_BY_SPACE = "button, [type=checkbox], [type=radio]";

export class Keys {
  constructor(viewer) {
    Object.assign(this, { viewer, byPointer: false });
    this.listenTo(viewer.root);
  }

  listenTo(element) {
    for (const kind of ["keydown", "pointerdown", "change"]) element.addEventListener(kind, this);
  }

  // After the pointer has worked a control, the keys go to the view. After Tab, they stay put.
  handleEvent(event) {
    if (event.type === "keydown") return this.press(event);
    if (event.type === "pointerdown") {
      this.byPointer = true;
      if (event.target.closest(TYPED_IN) || event.target.closest("label")?.control?.matches(TYPED_IN)) return;
      addEventListener("pointerup", () => this.takeFocus(event.target), { once: true, capture: true });
    } else if (this.byPointer && event.target.matches("select")) this.takeFocus(event.target);
  }

  takeFocus(from) {
    const { root, scene, lastFrame } = this.viewer;
    // With nothing to play, the arrow keys are more use on the slider.
    if (root.contains(from) || (scene && lastFrame > 0)) setTimeout(() => root.focus({ preventScroll: true }));
  }

  press(event) {
    const { viewer } = this;
    const { key, target } = event;
    this.byPointer = false;
    // Saving and running cells are the notebook's. It ignores Shift+Enter in a box to type in.
    if (event.ctrlKey || event.metaKey || event.altKey || (event.shiftKey && key === "Enter")) {
      if (key === "Enter") viewer.root.focus({ preventScroll: true });
      return;
    }
    // Any other key would be a command to a notebook: 0, 0 restarts the kernel. Slides may have it.
    if (viewer.kernel) event.stopPropagation();
    const isTyping = target.matches(TYPED_IN) && key !== "Escape";
    if (isTyping || event.defaultPrevented || (key === " " && target.matches(PRESSED_BY_SPACE))) {
      return event.stopPropagation();
    }
    const action = key === "Escape" ? () => viewer.tool.clear?.() || this.leave() : this.actionOf(event);
    if (!action) return;
    event.preventDefault();
    event.stopPropagation();
    action();
  }

  actionOf({ key, shiftKey }) {
    const { viewer } = this;
    const jump = shiftKey ? 10 : 1;
    if (!viewer.scene) return null;
    return {
      " ": () => viewer.toggle(),
      ArrowLeft: () => viewer.seek(viewer.frame - jump),
      ArrowRight: () => viewer.seek(viewer.frame + jump),
      Home: () => viewer.seek(0),
      End: () => viewer.seek(viewer.lastFrame),
      "+": () => viewer.zoomBy(ZOOM_STEP),
      "=": () => viewer.zoomBy(ZOOM_STEP),
      "-": () => viewer.zoomBy(1 / ZOOM_STEP),
      0: () => viewer.resetCameras(),
    }[key];
  }

  // Hand the keys back: to the notebook's cell if there is one, or else to the page.
  leave() {
    document.activeElement.blur();
    this.viewer.root.closest(".jp-Cell")?.focus({ preventScroll: true });
  }
}
