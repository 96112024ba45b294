"use strict";
// Users' text reaches the page only as text nodes, never as markup.
const { expressions, scales, totals } = JSON.parse(document.getElementById("data").textContent);
const [text, card, search, labels] = ["text", "card", "search", "labels"].map((id) => document.getElementById(id));
const table = document.querySelector("table");
const rows = [...table.tBodies[0].rows];
const MATCHES = {
  variant: "A variant of this form.",
  misspelt: "Probably a misspelling of this form.",
  unseen: "Not in the lexicon: the model proposes it.",
};

function element(tag, className, ...children) {
  const node = document.createElement(tag);
  node.className = className;
  node.append(...children);
  return node;
}

function shape(tag, attributes, ...children) {
  const node = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) node.setAttribute(name, value);
  node.append(...children);
  return node;
}

// The card

function histogram({ counts, low, high }, value) {
  const top = Math.max(...counts);
  const outline = counts.map((count) => `V${1 - count / top}h1`).join("");
  const svg = shape(
    "svg",
    { viewBox: `0 0 ${counts.length} 1`, preserveAspectRatio: "none", "aria-hidden": true },
    shape("path", { d: `M0 1${outline}V1z` }),
  );
  const x = counts.length * Math.min(1, Math.max(0, (value - low) / (high - low)));
  svg.append(shape("line", { x1: x, x2: x, y1: 0, y2: 1 }));
  return svg;
}

function scoreRow([name, { value, shown, percentile }]) {
  return element(
    "div",
    "score",
    element("span", "name", name),
    scales[name] ? histogram(scales[name], value) : element("span", ""),
    element("span", "value", shown),
    element("span", "rank", percentile === null ? "" : `${Math.round(percentile)}%`),
  );
}

function describe(mark) {
  const { label, pinyin, gloss, count, scores } = expressions[mark.dataset.id];
  const form = element("span", "form", mark.dataset.form ?? mark.textContent);
  form.lang = mark.closest("[lang]").lang;
  const rated = Object.entries(scores);
  const times = count === 1 ? "Once" : `${count} times`;
  return [
    element("div", "head", form, element("span", `chip ${label}`, label)),
    pinyin && element("p", "pinyin", pinyin),
    gloss && element("p", "gloss", gloss),
    element("p", "note", `${MATCHES[mark.dataset.match] ?? ""} ${times} in this text.`),
    ...rated.map(scoreRow),
    element("p", "caption", rated.length
      ? "Grey: all idioms. %: its rank among them."
      : "There is no evidence to score it by."),
  ].filter(Boolean);
}

let current = null;

function place() {
  if (!current) return;
  const box = current.getBoundingClientRect();
  const [gap, width, height] = [8, card.offsetWidth, card.offsetHeight];
  const above = box.bottom + gap + height > innerHeight;
  const right = document.documentElement.clientWidth - width - gap;
  card.classList.toggle("above", above);
  card.style.left = `${Math.max(gap, Math.min(box.left, right))}px`;
  card.style.top = `${Math.max(gap, above ? box.top - gap - height : box.bottom + gap)}px`;
  card.style.visibility = box.bottom < 0 || box.top > innerHeight ? "hidden" : "";
}

function show(mark) {
  // Unless its expression was clicked, the card lets the pointer through to the text below.
  card.classList.toggle("pinned", mark === document.activeElement);
  if (mark === current) return;
  current?.removeAttribute("aria-describedby");
  current = mark;
  card.hidden = !mark;
  if (!mark) return;
  mark.setAttribute("aria-describedby", "card");
  card.replaceChildren(...describe(mark));
  place();
}

const markAt = (node) => node.closest?.("mark[tabindex]") ?? null;

// Movement, not entry: text that scrolls under a resting pointer must not take the card.
document.addEventListener("pointermove", ({ target, pointerType }) => {
  if (pointerType === "touch" || card.contains(target)) return;
  show(markAt(target) ?? markAt(document.activeElement));
});
document.addEventListener("focusin", ({ target }) => card.contains(target) || show(markAt(target)));
document.addEventListener("click", ({ target }) => {
  if (!card.contains(target) && !table.contains(target)) show(markAt(target));
});
document.addEventListener("keydown", ({ key, target }) => {
  if (key === "Escape") {
    show(null);
    markAt(target)?.blur();
  } else if (key === "Enter" && markAt(target)) visit(target.dataset.id, target);
});
addEventListener("scroll", place, { passive: true });
addEventListener("resize", place);

// The table

function visit(id, after) {
  const marks = [...text.querySelectorAll(`mark[data-id="${id}"]`)];
  const mark = marks[(marks.indexOf(after) + 1) % marks.length];
  mark.scrollIntoView({ block: "center" });
  mark.focus({ preventScroll: true });
}

const collator = new Intl.Collator("zh-u-co-pinyin");

function sortBy(heading) {
  const numeric = heading.classList.contains("number");
  const order = heading.getAttribute("aria-sort");
  const descending = order ? order === "ascending" : numeric;
  const keys = new Map(rows.map((row) => {
    const cell = row.cells[heading.cellIndex];
    return [row, cell.dataset.value ?? cell.textContent];
  }));
  const compare = numeric ? (a, b) => a - b : collator.compare;
  rows.sort((first, second) => {
    const [a, b] = [keys.get(first), keys.get(second)];
    if (!a || !b) return !a - !b; // empty cells come last either way
    return descending ? compare(b, a) : compare(a, b);
  });
  table.querySelector("[aria-sort]")?.removeAttribute("aria-sort");
  heading.setAttribute("aria-sort", descending ? "descending" : "ascending");
  table.tBodies[0].replaceChildren();
  for (const row of rows) table.tBodies[0].append(row);
}

table.addEventListener("click", ({ target }) => {
  const cell = target.closest("th");
  if (cell?.closest("thead")) sortBy(cell);
  else if (cell) visit(cell.parentElement.dataset.id);
});

const hiddenLabels = new Set();
const plain = (string) => string.normalize("NFD").replace(/[\u0300-\u036f\s]/g, "").toLowerCase();

function filter() {
  const query = plain(search.value);
  for (const row of rows) {
    const { label, forms, pinyin, gloss } = expressions[row.dataset.id];
    row.hidden = hiddenLabels.has(label) || !plain([...forms, pinyin, gloss].join("|")).includes(query);
  }
}

search.addEventListener("input", filter);

for (const [label, total] of Object.entries(totals)) {
  const button = element("button", label, `${label} ${total.toLocaleString("en")}`);
  button.setAttribute("aria-pressed", true);
  button.addEventListener("click", () => {
    const shown = hiddenLabels.delete(label);
    if (!shown) hiddenLabels.add(label);
    button.setAttribute("aria-pressed", shown);
    for (const mark of text.querySelectorAll(`mark.${label}`)) {
      if (shown) mark.tabIndex = 0;
      else mark.removeAttribute("tabindex");
    }
    filter();
  });
  labels.append(button);
}
