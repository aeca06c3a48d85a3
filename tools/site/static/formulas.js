// Fits the formulas of formulas.py to their column. For new text, call typeset(element).

(() => {
  const LAYOUTS = ["reasons-below", "flowing", "smaller", "scrolls"]; // added until one fits
  const overflows = (formula) => formula.scrollWidth > formula.clientWidth + 2;

  // One layout at a time for all the formulas, so that the page is measured once for each.
  function fit(formulas) {
    for (const formula of formulas) {
      formula.classList.remove(...LAYOUTS);
      formula.removeAttribute("tabindex");
    }
    for (const layout of LAYOUTS) {
      formulas = formulas.filter(overflows);
      formulas.forEach((formula) => formula.classList.add(layout));
    }
    formulas.forEach((formula) => (formula.tabIndex = 0)); // the arrow keys then scroll it
  }

  // A formula's column changes when the window does, and when it is unfolded or shown.
  const widths = new WeakMap();
  const columns = new ResizeObserver((entries) => {
    const changed = entries.filter((entry) => widths.get(entry.target) !== entry.contentRect.width);
    changed.forEach((entry) => widths.set(entry.target, entry.contentRect.width));
    const within = changed.flatMap((entry) => [...entry.target.querySelectorAll(".math")]);
    requestAnimationFrame(() => fit(within));
  });

  window.typeset = async (root) => {
    const delimiters = [
      { left: "\\(", right: "\\)", display: false },
      { left: "\\[", right: "\\]", display: true },
    ];
    const formulas = [...root.querySelectorAll(".math")];
    for (const formula of formulas) {
      if (!formula.querySelector(".katex")) {
        renderMathInElement(formula, { delimiters, throwOnError: false });
      }
      columns.observe(formula.parentElement.closest(":not(span, a, em, strong)"));
    }
    root.getBoundingClientRect(); // a layout, which starts the fonts loading
    await document.fonts.ready;
    fit(formulas);
  };

  document.fonts.addEventListener("loadingdone", () => fit([...document.querySelectorAll(".math")]));
  document.addEventListener("DOMContentLoaded", () => {
    window.formulasReady = typeset(document.body);
  });
})();
