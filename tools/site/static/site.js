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
