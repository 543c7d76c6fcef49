// A crowded slide shrinks until it fits. The tests fail one that goes below 65%.
const SMALLEST = 30;
const CLICKER = { ArrowRight: "next", PageDown: "next", ArrowLeft: "prev", PageUp: "prev" };

function fit() {
  const sheet = Reveal.getCurrentSlide().querySelector(".sheet");
  const spills = (box) => box.scrollHeight > box.clientHeight + 1 || box.scrollWidth > box.clientWidth + 1;
  for (let percent = 100; percent >= SMALLEST; percent -= 2.5) {
    sheet.style.setProperty("--fit", percent / 100);
    fitView(sheet);
    if (![sheet, ...sheet.querySelectorAll(".parts, .text, .exhibit")].some(spills)) break;
  }
}

// A view's panels take the height that its title, controls and notes leave.
function fitView(sheet) {
  const exhibit = sheet.querySelector(".exhibit.view");
  const panels = exhibit?.querySelector(".d2-body, .d2-picture");
  if (!panels) return;
  const used = [...exhibit.children].reduce((sum, child) => sum + child.offsetHeight, 0);
  const room = exhibit.clientHeight - (used - panels.offsetHeight);
  exhibit.style.setProperty("--d2-height", `${Math.max(room - 1, sheet.clientHeight / 3)}px`);
}

// This listens before any view or control can, so the presenter is never stuck.
function takeKey(event) {
  if (event.ctrlKey || event.metaKey || event.altKey || event.shiftKey) return;
  if (event.key === "Escape") setTimeout(releaseFocus); // after a view has cleared its lasso
  if (!(event.key in CLICKER)) return;
  event.preventDefault();
  event.stopPropagation();
  Reveal.togglePause(false);
  Reveal[CLICKER[event.key]]();
}

function releaseFocus() {
  document.activeElement?.blur();
}

async function start() {
  await MathJax.startup.defaultPageReady();
  // Slides fill the window and deck.css sizes them. Scaling by reveal.js would blur the players.
  await Reveal.initialize({
    width: "100%",
    height: "100%",
    margin: 0,
    minScale: 1,
    maxScale: 1,
    center: false,
    scrollActivationWidth: null,
    transition: "none",
    hash: true,
    slideNumber: "c/t",
    controls: false,
    keyboard: { 27: () => Reveal.toggleOverview(false) }, // Escape closes it, and never opens it
    plugins: [RevealNotes],
  });
  // A player's size is known only once its slide is showing.
  const sizes = new ResizeObserver(() => requestAnimationFrame(fit));
  document.querySelectorAll("section, .d2-page").forEach((element) => sizes.observe(element));
  Reveal.on("slidechanged", fit);
  Reveal.on("slidechanged", releaseFocus);
  addEventListener("keydown", takeKey, { capture: true });
  shareViews();
}

window.MathJax = {
  startup: { pageReady: start },
  // The speaker's window lacks MathJax's styles, and would show each formula's MathML as well.
  options: { menuOptions: { settings: { assistiveMml: false } }, enableMenu: false },
};
