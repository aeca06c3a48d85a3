// Links to sections, and printing.

// Typesetting moves the section that a link leads to, and not every browser keeps it in view.
document.addEventListener("DOMContentLoaded", async () => {
  await formulasReady;
  const arrived = performance.getEntriesByType("navigation")[0]?.type === "navigate";
  if (arrived) document.querySelector(":target")?.scrollIntoView();
});

// Paper cannot be unfolded or scrolled.
window.addEventListener("beforeprint", () => {
  const folded = document.querySelectorAll("article details:not([open])");
  folded.forEach((details) => (details.open = true));
  const foldAgain = () => folded.forEach((details) => (details.open = false));
  window.addEventListener("afterprint", foldAgain, { once: true });
});

// Printed sentences wrap. Printed columns, tables and commands cannot, so they say that they scroll.
document.addEventListener("DOMContentLoaded", () => {
  for (const printed of document.querySelectorAll(".cell_output .stream pre")) {
    printed.classList.toggle("columns", /\S {2,}\S/.test(printed.textContent));
  }
  const watcher = new ResizeObserver((changes) => {
    const wide = changes.map(({ target }) => target.scrollWidth > target.clientWidth + 2);
    requestAnimationFrame(() => changes.forEach(({ target }, i) => target.classList.toggle("scrolls", wide[i])));
  });
  const boxes = ".cell_output .columns, .cell_output .text_html:has(table), .highlight-text pre";
  document.querySelectorAll(boxes).forEach((box) => watcher.observe(box));
});
