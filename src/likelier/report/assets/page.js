// What the other scripts share, and the page's own switches.
"use strict";

/** Call `setup(figure, data)` for each figure of a kind that carries data. */
function eachFigure(kind, setup) {
  for (const script of document.querySelectorAll(`figure.${kind} > script`)) {
    setup(script.parentElement, JSON.parse(script.textContent));
  }
}

/** Write a share as a percentage, never rounding "nearly" into "all" or "none". */
function percent(share, digits = 0) {
  const unit = 10 ** -digits;
  const value = 100 * share;
  if (value > 1e-9 && value < unit / 2) return `<${unit}%`;
  if (value < 100 - 1e-9 && value >= 100 - unit / 2) return `>${100 - unit}%`;
  return `${value.toFixed(digits)}%`;
}

document.getElementById("theme").addEventListener("click", () => {
  const root = document.documentElement;
  const preferred = matchMedia("(prefers-color-scheme: dark)").matches ? "dark" : "light";
  root.dataset.theme = (root.dataset.theme ?? preferred) === "dark" ? "light" : "dark";
});

// On paper nobody can unfold a note.
addEventListener("beforeprint", () => {
  for (const notes of document.querySelectorAll("details.notes")) notes.open = true;
});
