// What the other scripts share, and the page's own switches.
"use strict";

const collator = new Intl.Collator("en", { numeric: true });

/** Call `setup(figure, data)` for each figure of a kind that carries data. */
function eachFigure(kind, setup) {
  for (const script of document.querySelectorAll(`figure.${kind} > script`)) {
    setup(script.parentElement, JSON.parse(script.textContent));
  }
}

/** Make an element. Strings among its children stay text, whatever they hold. */
function element(tag, ...children) {
  const made = document.createElement(tag);
  made.append(...children);
  return made;
}

/** Make the children of a description list from pairs of a name and a value. */
function terms(pairs) {
  return pairs.flatMap(([name, value]) => [element("dt", name), element("dd", value)]);
}

/** Run the action that is named like the pressed button of a figure's toolbar. */
function onTools(figure, actions) {
  for (const button of figure.querySelectorAll(".tools button")) {
    button.addEventListener("click", actions[button.name]);
  }
}

/** Make a run of elements one stop for the Tab key, and walk it with the arrow keys. */
function rove(items) {
  items.forEach((item, at) => {
    item.tabIndex = at ? -1 : 0;
    item.addEventListener("keydown", (event) => {
      const step = { ArrowDown: 1, ArrowRight: 1, ArrowUp: -1, ArrowLeft: -1 }[event.key];
      if (!step) return;
      event.preventDefault();
      items.at((at + step) % items.length).focus();
    });
    item.addEventListener("focus", () => {
      for (const other of items) other.tabIndex = other === item ? 0 : -1;
    });
  });
}

/** Write a share as a percentage, never rounding "nearly" into "all" or "none". */
function percent(share, digits = 0) {
  const unit = 10 ** -digits;
  const value = 100 * share;
  if (value > 1e-9 && value < unit / 2) return `<${unit}%`;
  if (value < 100 - 1e-9 && value >= 100 - unit / 2) return `>${100 - unit}%`;
  return `${value.toFixed(digits)}%`;
}

/** Join words as a sentence would. */
const listed = (words) => new Intl.ListFormat("en-GB").format(words);

document.getElementById("theme").addEventListener("click", () => {
  const root = document.documentElement;
  const preferred = matchMedia("(prefers-color-scheme: dark)").matches ? "dark" : "light";
  root.dataset.theme = (root.dataset.theme ?? preferred) === "dark" ? "light" : "dark";
});

/** Mark, among the links to chapters, the one that is being read. */
function markChapter() {
  const links = [...document.querySelectorAll("nav a")];
  const atEnd = scrollY > 0 && scrollY + innerHeight >= document.documentElement.scrollHeight - 1;
  const begun = (link) => atEnd || document.querySelector(link.hash).getBoundingClientRect().top < innerHeight / 3;
  const current = links.findLast(begun);
  if (!current || current.ariaCurrent) return;
  for (const link of links) link.ariaCurrent = link === current ? "location" : null;
  current.parentElement.scrollLeft = current.offsetLeft - innerWidth / 3;
}
addEventListener("scroll", markChapter, { passive: true });
markChapter();

// On paper nobody can unfold a note.
addEventListener("beforeprint", () => {
  for (const notes of document.querySelectorAll("details.notes")) notes.open = true;
});
