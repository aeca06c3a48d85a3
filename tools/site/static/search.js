// The search page. SECTIONS is the index that search.py writes.

const FORMULA = /(\\\(.*?\\\))/;
const CHINESE = /\p{Script=Han}/u;
const MOST_RESULTS = 40;

// Accents, British spellings and plurals make no difference. Every word has a space before it.
function plain(text) {
  const words = text
    .replace(/\\[a-zA-Z]+/g, "")
    .normalize("NFKD")
    .replace(/\p{Mark}|['’]s\b/gu, "")
    .toLowerCase()
    .replace(/\bk[-\\) ]+nn/g, "knn")
    .match(/\p{Script=Han}+|(?:_|[^\P{Letter}\p{Script=Han}])+\d*|\d+/gu);
  const stem = (word) =>
    word.replace(/(?<=...)our/, "or").replace(/(?<=...)iz/, "is").replace(/(?<=..[^s])s$/, "");
  return (words ?? []).map((word) => ` ${stem(word)}`).join("");
}

// An English word matches the start of a word. Chinese has no spaces, so it is sought in pairs.
function termsOf(query) {
  const pairs = (run) => [...run.slice(1)].map((_, place) => run.slice(place, place + 2));
  const terms = (word) => (!CHINESE.test(word) ? ` ${word}` : word.length > 1 ? pairs(word) : word);
  return plain(query).split(" ").slice(1).flatMap(terms);
}

// A section is about the words if the glossary or its heading says so, or else if it repeats them.
function weigh({ section, title, glossary, sentences }, query, rarity) {
  const held = (text) => [...rarity].reduce((sum, [term, r]) => sum + r * text.includes(term), 0);
  const part = (text) => held(text) / held([...rarity.keys()].join(""));
  const share = (text) => (part(text) === 1 ? 1 + 2 * query.length / text.length : part(text) ** 2);
  const parts = sentences.map(part);
  const phrases = sentences.filter((sentence) => sentence.includes(query.trimStart()));
  const weight =
    20 * Math.max(0, ...glossary.map(share)) +
    10 * share(title) +
    Math.log1p(phrases.length) * 2 +
    Math.max(0, ...parts);
  const excerpt = section.sentences[parts.indexOf(Math.max(...parts))] ?? "";
  const [found, named] = [[title, ...glossary, ...sentences], [title, ...glossary]].map((texts) =>
    part(texts.join("")),
  );
  return { section, weight, excerpt, found, named };
}

// The sections that hold most of the terms, and those whose heading has half. Rare terms count more.
function search(query) {
  const index = SECTIONS.map((section) => ({
    section,
    title: plain(section.title),
    glossary: section.terms.map(plain),
    sentences: section.sentences.map(plain),
  }));
  const texts = index.map((one) => [one.title, ...one.glossary, ...one.sentences].join(""));
  const terms = termsOf(query);
  const counts = terms.map((term) => [term, texts.filter((text) => text.includes(term)).length]);
  const known = counts.filter(([, count]) => count);
  if (!known.length || known.length < terms.length / 3) return { hits: [], partly: false };
  const rarity = new Map(known.map(([term, count]) => [term, Math.log(1 + texts.length / count)]));
  const weighed = index.map((one) => weigh(one, plain(query), rarity));
  const needed = Math.max(0.4, ...weighed.map((hit) => hit.found));
  const hits = weighed.filter((hit) => hit.found >= needed || hit.named >= 0.4);
  hits.sort((a, b) => a.section.rank - b.section.rank || b.weight - a.weight);
  return { hits, partly: hits.length > 0 && (needed < 1 || known.length < terms.length) };
}

function element(tag, properties, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

function withFormulas(text) {
  const mark = (part, place) => (place % 2 ? element("span", { className: "math inline" }, part) : part);
  return text.split(FORMULA).map(mark);
}

function result({ section, excerpt }) {
  const link = element("a", { href: section.address }, ...withFormulas(section.title));
  const page = element("small", {}, section.page === section.title ? "" : section.page);
  return element("li", {}, link, page, element("p", {}, ...withFormulas(excerpt)));
}

const query = new URLSearchParams(location.search).get("q")?.trim().slice(0, 200) ?? "";
document.querySelector("form.search input").value = query;
if (query) {
  const { hits, partly } = search(query);
  const shown = hits.length > MOST_RESULTS ? ` The first ${MOST_RESULTS} are shown.` : "";
  const count = hits.length === 1 ? "1 section matches" : `${hits.length || "No"} sections match`;
  const status = `${count} ${partly ? "part of " : ""}“${query}”.${shown}`;
  document.getElementById("search-status").textContent = status;
  document.getElementById("search-results").append(...hits.slice(0, MOST_RESULTS).map(result));
}
