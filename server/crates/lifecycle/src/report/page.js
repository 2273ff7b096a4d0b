// Search, short lists and links to cards and to files. Without it the page is whole, only longer.
"use strict";

const search = document.getElementById("search");
const all = (selector, within = document) => [...within.querySelectorAll(selector)];
const fold = (text) => text.normalize("NFKC").toLowerCase();

/** A card's labels are left out, or "lanes" and "file" would match every card. */
function textOf(item) {
  const parts = item.matches(".skill") ? all("summary, p, dd", item) : [item];
  return fold(parts.map((part) => part.textContent).join(" "));
}

const texts = new Map(all(".item").map((item) => [item, textOf(item)]));

const lists = all("[data-limit]").map((element) => {
  const list = { element, isWhole: false, button: document.createElement("button") };
  list.button.className = "more";
  list.button.addEventListener("click", () => {
    list.isWhole = true;
    shorten(list);
  });
  element.closest(".holder").append(list.button);
  return list;
});

function shorten({ element, isWhole, button }) {
  const rows = [...element.children].filter((row) => !row.hidden);
  const limit = isWhole ? rows.length : Number(element.dataset.limit);
  rows.forEach((row, place) => row.classList.toggle("cut", place >= limit));
  button.hidden = rows.length <= limit;
  button.textContent = `${(rows.length - limit).toLocaleString("en")} more`;
}

function filter() {
  const words = fold(search.value).split(/\s+/).filter(Boolean);
  let matches = 0;
  for (const [item, text] of texts) {
    item.hidden = !words.every((word) => text.includes(word));
    if (!item.hidden) matches += 1;
  }
  const lacksMatch = (part) => words.length > 0 && !part.querySelector(".item:not([hidden])");
  for (const box of all(".box")) box.hidden = lacksMatch(box);
  for (const section of all("section")) section.classList.toggle("empty", lacksMatch(section));
  lists.forEach(shorten);
  document.getElementById("matches").value = words.length ? `${matches} ${matches === 1 ? "match" : "matches"}` : "";
}

function clearSearch() {
  search.value = "";
  filter();
}

/** The card may be filtered out, or past the end of a short list. */
function reveal(card) {
  if (card.hidden) clearSearch();
  for (const list of lists.filter(({ element }) => element.contains(card))) {
    list.isWhole ||= card.closest(".cut") !== null;
    shorten(list);
  }
  card.open = true;
}

document.addEventListener("click", (event) => {
  const link = event.target.closest('a[href^="#skill-"]');
  if (link) reveal(document.getElementById(link.hash.slice(1)));
});

// A browser cannot show a file at a line, so the reader may have an editor do it.
const panel = globalThis.acquireVsCodeApi?.();
const editor = document.getElementById("editor");
const sources = new Map(all("a[data-file]").map((link) => [link, link.href]));

editor.hidden = location.protocol !== "file:";
editor.addEventListener("change", ({ target }) => {
  for (const [link, url] of sources) {
    link.href = target.checked ? `vscode://file${new URL(url).pathname}:${link.dataset.line}` : url;
  }
});

// In the capturing phase, so as to come before the panel's own handling of links.
document.addEventListener("click", (event) => {
  const link = event.target.closest("a[data-file]");
  if (!panel || !link) return;
  event.preventDefault();
  event.stopPropagation();
  panel.postMessage({ file: link.dataset.file, line: Number(link.dataset.line) });
}, true);

document.addEventListener("keydown", (event) => {
  if (event.key === "Escape") clearSearch();
  if (event.key === "/" && event.target !== search && !event.ctrlKey && !event.metaKey) {
    event.preventDefault();
    search.focus();
  }
});

search.addEventListener("input", filter);
search.hidden = false;
filter();
