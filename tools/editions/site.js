// A search result leads to the section that says most about the words, and quotes from it.
const PASSAGES = "h1, h2, h3, p, tr, pre";
const HEADING_WORTH = 5; // in mentions

function quoteFromBestSection(html, stems) {
  const article = new DOMParser().parseFromString(html, "text/html").querySelector("[role=main]");
  article.querySelectorAll(".headerlink, script, style").forEach((element) => element.remove());
  // A stem may end in a letter that its word lacks: "entropi".
  const sought = [...stems].map((stem) => stem.toLowerCase().replace(/i$/, ""));
  const sections = new Map();
  for (const passage of article.querySelectorAll(PASSAGES)) {
    const words = sought.filter((stem) => passage.textContent.toLowerCase().includes(stem)).length;
    const id = passage.closest("section")?.id;
    if (!words || !id) continue;
    const section = sections.get(id) ?? sections.set(id, { id, score: 0, passages: [] }).get(id);
    section.score += words ** 2 * (passage.matches("h1, h2") ? HEADING_WORTH : 1);
    section.passages.push(passage);
  }
  const quote = Object.assign(document.createElement("p"), { className: "context" });
  const [best] = [...sections.values()].sort((a, b) => b.score - a.score);
  if (!best) return quote;
  const prose = best.passages.find((passage) => passage.matches("p, tr")) ?? best.passages[0];
  quote.textContent = prose.matches("pre") ? lineWith(sought, prose.textContent) : prose.textContent;
  // Only once Sphinx has placed the quotation can its link be reached.
  queueMicrotask(() => {
    quote.parentElement.querySelector("a").hash ||= best.id;
    drawFormulas(quote, prose.textContent);
  });
  return quote;
}

function lineWith(sought, code) {
  return code.split("\n").find((line) => sought.some((stem) => line.toLowerCase().includes(stem)));
}

async function drawFormulas(quote, text) {
  if (!text.includes("\\(")) return;
  quote.textContent = text; // Sphinx's highlights may have cut a formula in two
  await MathJax.startup.promise;
  await MathJax.typesetPromise([quote]);
}

// A phone shows no scroll bar, so a formula that is too wide says that there is more.
function markWideFormulas() {
  const sizes = new ResizeObserver((entries) => {
    for (const { target } of entries) {
      target.parentElement.classList.toggle("scrolls", target.scrollWidth > target.clientWidth + 1);
    }
  });
  document.querySelectorAll(".math-wrapper > .math").forEach((formula) => sizes.observe(formula));
}

addEventListener("DOMContentLoaded", () => {
  if (typeof Search !== "undefined") Search.makeSearchSummary = quoteFromBestSection;
  markWideFormulas();
});
