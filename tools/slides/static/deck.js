// Starts reveal.js once the slides are laid out, and fits the explorers into it.

const inputsOf = (figure) => [...figure.querySelectorAll("input, select")];
const stateOf = (input) => (input.type === "checkbox" ? "checked" : "value");

/** An explorer is on several slides, and in the speaker's window too. All its copies move alike. */
function linkExplorers(figures) {
  const names = figures.map((figure) => figure.querySelector("img").getAttribute("src"));
  function follow({ explorer, values }) {
    for (const figure of figures.filter((_, i) => names[i] === explorer)) {
      inputsOf(figure).forEach((input, i) => {
        if (input[stateOf(input)] === values[i]) return;
        input[stateOf(input)] = values[i];
        input.dispatchEvent(new Event("input"));
      });
    }
  }
  figures.forEach((figure, i) => {
    const lead = () => {
      if (!figure.closest(".present")) return;
      const values = inputsOf(figure).map((input) => input[stateOf(input)]);
      follow({ explorer: names[i], values });
      if (parent !== window) parent.opener?.postMessage({ explorer: names[i], values }, "*");
    };
    new MutationObserver(lead).observe(figure.querySelector("img"), { attributeFilter: ["src"] });
  });
  addEventListener("message", ({ data }) => data?.explorer && follow(data));
}

/** The arrows, Home and End belong to a control that has the focus. A clicker's keys never do. */
function shareKeys(event) {
  const control = event.target.closest(".explorer :is(input, select, button)");
  if (!control || event.key === "Tab") return;
  const presses = !control.matches("[type=range]") && [" ", "Enter"].includes(event.key);
  if (presses || /^(Arrow|Home|End)/.test(event.key)) event.stopPropagation();
  else control.blur();
}

/** The speaker's window is opened blank, and its notes need the formulas' style sheets. */
function styleNotes({ source, data }) {
  if (!String(data).includes('"type":"connected"')) return;
  for (const { href } of document.querySelectorAll("link[data-for-notes]")) {
    const sheet = Object.assign(source.document.createElement("link"), { rel: "stylesheet", href });
    source.document.head.append(sheet);
  }
}

/** The speaker's previews copy the room's slides: on another screen they might divide otherwise. */
async function layOut(slides) {
  const room = parent !== window && parent.opener;
  if (!room) {
    paginate(slides);
    const answer = { slides: slides.innerHTML };
    addEventListener("message", ({ source, data }) => {
      if (data?.wantsSlides && source.parent.opener === window) source.postMessage(answer, "*");
    });
    return;
  }
  slides.innerHTML = await new Promise((resolve) => {
    addEventListener("message", ({ source, data }) => source === room && resolve(data.slides));
    room.postMessage({ wantsSlides: true }, "*");
  });
  slides.querySelectorAll("figure.explorer").forEach(connectExplorer);
}

async function start() {
  await window.formulasReady;
  await layOut(document.querySelector(".slides"));
  for (const picture of document.querySelectorAll(".blind:not(.continued) figure")) picture.classList.add("fragment");
  for (const image of document.images) image.loading = "eager"; // or printing would miss them
  linkExplorers([...document.querySelectorAll("figure.explorer")]);
  document.addEventListener("keydown", shareKeys, true);
  addEventListener("message", styleNotes);
  Reveal.on("slidechanged", () => document.activeElement.blur());
  await Reveal.initialize({
    width: 1280,
    height: 720,
    margin: 0,
    maxScale: 10,
    center: false,
    controls: false,
    hash: true,
    transition: "none",
    pdfSeparateFragments: false,
    scrollActivationWidth: null, // the speaker's previews are narrow, too
    plugins: [RevealNotes],
  });
}

document.addEventListener("DOMContentLoaded", () => (window.deckReady = start()));
