// Sliders over frames that were drawn at build time, links to sections, and printing.

function connect(figure) {
  const frames = JSON.parse(figure.dataset.frames);
  const [slider, readout, image, printed] = ["input", "output", "img", ".printed"].map((part) =>
    figure.querySelector(part),
  );
  const fetched = new Set();
  let loading = false;

  function fetchNeighbours(place) {
    for (const frame of [frames[place - 1], frames[place + 1]]) {
      if (frame && !fetched.has(frame)) {
        fetched.add(frame);
        new Image().src = frame.picture;
      }
    }
  }

  // One frame loads at a time, so a fast drag on a slow line skips frames and builds no backlog.
  async function follow() {
    const place = slider.valueAsNumber;
    const frame = frames[place];
    readout.textContent = frame.value;
    slider.setAttribute("aria-valuetext", frame.value);
    if (loading) return;
    loading = true;
    const next = new Image();
    next.src = frame.picture;
    const arrived = await next.decode().then(() => true, () => false);
    loading = false;
    if (arrived) image.src = next.src;
    image.style.visibility = arrived ? "" : "hidden"; // the old picture no longer fits the value
    printed.textContent = arrived ? frame.printed : "This picture could not be loaded.";
    if (slider.valueAsNumber !== place) follow();
    else if (arrived) fetchNeighbours(place);
  }

  slider.addEventListener("input", follow);
}

document.addEventListener("DOMContentLoaded", () => {
  document.querySelectorAll("figure.explorer").forEach(connect);
});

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
