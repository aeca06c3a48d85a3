// Turns points into slides. This is done in the browser, as only it knows how large its fonts are.

const MOST_WORDS = 90; // on a slide that several points share

const wordsIn = (element) => {
  const copy = element.cloneNode(true);
  copy.querySelectorAll(".math").forEach((formula) => formula.replaceWith("x"));
  copy.querySelectorAll("pre, .dataframe").forEach((output) => output.remove());
  return copy.textContent.match(/\S+/g)?.length ?? 0;
};

/** How far down the room for text an edge of the element is. The room ends at 1. */
function share(slide, element, edge) {
  const room = slide.querySelector(".text").getBoundingClientRect();
  return (element.getBoundingClientRect()[edge] - room.top) / room.height;
}

const load = (slide) => share(slide, slide.querySelector(".point:last-child"), "bottom");

/** Put a point on the slide before, as its next step, if there is room. */
function join(slide, next) {
  const heading = (section) => section.querySelector("h2").textContent;
  const flows = (section) => section.matches(".flows, .listing");
  if (!flows(slide) || !flows(next) || heading(slide) !== heading(next)) return false;
  const point = next.querySelector(".point");
  slide.querySelector(".text").append(point);
  if (load(slide) > 1 || wordsIn(slide.querySelector(".text")) > MOST_WORDS) {
    next.querySelector(".text").append(point);
    return false;
  }
  point.classList.add("fragment");
  const notes = slide.querySelector(".notes");
  const known = new Set([...notes.children].map((note) => note.textContent));
  notes.append(...[...next.querySelector(".notes").children].filter((n) => !known.has(n.textContent)));
  next.remove();
  return true;
}

/** What it costs to start a new slide with this element, in slides' worth of unevenness. */
function awkwardness(element) {
  if (element.matches(".code .line")) {
    const indent = element.textContent.search(/\S/);
    return element.previousElementSibling.textContent.trim() ? 0.5 + Math.abs(indent) / 30 : 0.3;
  }
  if (element.matches(".step, tr, .line")) return 0.9;
  if (element.matches("li")) return 0.3;
  if (element.previousElementSibling.textContent.endsWith("?") && element.closest(".prompt")) return 0;
  if (element.querySelector(".display") || /^<p>[a-z]/.test(element.outerHTML)) return 2; // mid-sentence
  return element.matches("ol, ul, table") || element.parentElement.matches(".callout") ? 0.7 : 0;
}

/** Move the end of the slide's text to a copy of the slide, and return that. */
function divide(slide) {
  const point = slide.querySelector(".point");
  const upTo = (element) => share(slide, element.matches(".step") ? element.firstChild : element, "top");
  const whole = load(slide);
  const even = whole / Math.ceil(whole);
  const cost = ({ element, used }) =>
    Math.abs(used - even) + awkwardness(element) + Math.ceil(whole - used) * 0.6;
  const places = ":is(.point, .callout) > * + *, li + li, tbody tr + tr, .line + .line, .step + .step";
  const [best] = [...point.querySelectorAll(places)]
    .map((element) => ({ element, used: upTo(element) }))
    .filter(({ used }) => used <= 0.99)
    .sort((a, b) => cost(a) - cost(b));
  if (!best) return null;

  const next = slide.cloneNode(true);
  const { element } = best;
  const [list, head] = [element.closest("ol"), element.closest("tbody")?.previousElementSibling];
  const rest = new Range();
  rest.selectNodeContents(point);
  rest.setStartBefore(element);
  next.querySelector(".point").replaceChildren(rest.extractContents());
  if (list && list !== element) next.querySelector("ol").start = list.start + list.children.length;
  if (head) next.querySelector("table").prepend(head.cloneNode(true));
  next.classList.add("continued");
  slide.after(next);
  next.querySelectorAll("figure.explorer").forEach(connectExplorer);
  return next;
}

/** A slide of few words has larger letters. */
function enlarge(slide) {
  slide.classList.add("roomy");
  const tooWide = [...slide.querySelectorAll(".body, .body .math")].some((e) => e.scrollWidth > e.clientWidth + 2);
  if (tooWide || load(slide) > 0.9) slide.classList.remove("roomy");
}

function paginate(slides) {
  let last = null;
  for (const section of [...slides.children]) {
    if (last && join(last, section)) continue;
    for (let slide = section; slide; slide = load(slide) > 1 && divide(slide)) last = slide;
  }
  slides.querySelectorAll(".flows:not(.continued, .solution), .list").forEach(enlarge);
}
