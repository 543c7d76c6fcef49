// A JupyterLab extension. Each view is saved as a widget with a picture beside it, and JupyterLab
// prefers the widget even when its kernel has gone: "Error displaying widget: model not found".
// This takes such widgets out of the outputs, which leaves the pictures.
(() => {
  const WIDGET = "application/vnd.jupyter.widget-view+json";
  const OURS = /^(<A view: |An upload button )/; // how our outputs' plain text begins

  function widgetOutputs(panel) {
    const areas = [...(panel.model?.cells ?? [])].map((cell) => cell.outputs ?? []);
    const outputs = areas.flatMap((area) => Array.from({ length: area.length }, (_, i) => area.get(i)));
    return outputs.filter(({ data }) => data[WIDGET] && data["image/png"] && OURS.test(data["text/plain"]));
  }

  async function dropDeadWidgets(panel) {
    const outputs = widgetOutputs(panel); // first, since a widget made after the question is alive
    if (!outputs.length) return;
    const kernel = panel.sessionContext.session?.kernel;
    const reply = await kernel?.requestCommInfo({ target_name: "jupyter.widget" }).catch(() => null);
    if (kernel && reply?.content.status !== "ok") return; // interrupted by another restart
    for (const output of outputs) {
      const { [WIDGET]: widget, ...rest } = output.data;
      if (widget && !reply?.content.comms[widget.model_id]) output.setData({ data: rest });
    }
  }

  async function watch(panel, context) {
    // In pictures mode none of the viewer's own code runs: this is the rule of js/keys.js.
    panel.node.addEventListener("keydown", (event) => {
      const forNotebook = event.ctrlKey || event.metaKey || event.altKey || (event.shiftKey && event.key === "Enter");
      if (!forNotebook && event.target.closest(".d2-whole")) event.stopPropagation();
    });
    await context.ready;
    const { sessionContext } = context;
    await sessionContext.ready;
    sessionContext.kernelChanged.connect(() => dropDeadWidgets(panel));
    // A restart keeps the kernel's id, but connects afresh.
    sessionContext.connectionStatusChanged.connect((_, status) => status === "connected" && dropDeadWidgets(panel));
    dropDeadWidgets(panel);
  }

  const plugin = {
    id: "down-to-two:pictures",
    autoStart: true,
    activate(app) {
      app.docRegistry.addWidgetExtension("Notebook", { createNew: (panel, context) => void watch(panel, context) });
    },
  };

  // What JupyterLab's bootstrap.js asks of a prebuilt extension. This one imports nothing, so needs no build.
  window._JUPYTERLAB ??= {};
  window._JUPYTERLAB["down-to-two"] = { init() {}, get: async () => () => ({ __esModule: true, default: plugin }) };
})();
