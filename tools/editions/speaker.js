// The speaker's window holds its own copy of the deck. Whichever copy was last touched leads, and
// the other's views follow. Messages are the only way between pages that were opened as files.
const FOLLOW_EVERY = 40; // milliseconds

function shareViews() {
  const isPreview = Reveal.isSpeakerNotes();
  if (isPreview && !Reveal.getConfig().postMessageEvents) return; // the preview of the next slide
  const views = [...document.querySelectorAll(".d2-page")];
  const sent = new Map();
  let other = isPreview ? parent.opener : null;
  let leads = false;
  const send = (message) => other?.postMessage(JSON.stringify({ namespace: "down-to-two", ...message }), "*");

  function tell(view) {
    const snapshot = view.player.snapshot();
    const text = JSON.stringify(snapshot);
    if (text !== sent.get(view)) send({ view: views.indexOf(view), snapshot });
    sent.set(view, text);
  }

  addEventListener("message", ({ source, data }) => {
    const isOurs = isPreview ? source === other : source?.parent?.opener === window;
    if (!isOurs || !String(data).startsWith('{"namespace":"down-to-two"')) return;
    const { view, snapshot } = JSON.parse(data);
    other = source;
    sent.clear();
    if (!snapshot) return views.forEach(tell); // the speaker's window has just opened
    leads = false;
    views[view].player.mirror(snapshot);
  });
  for (const kind of ["pointerdown", "pointermove", "keydown", "input"]) {
    addEventListener(kind, () => (leads = true), { capture: true });
  }
  setInterval(() => {
    if (leads && other) Reveal.getCurrentSlide().querySelectorAll(".d2-page").forEach(tell);
  }, FOLLOW_EVERY);
  send({});
}
