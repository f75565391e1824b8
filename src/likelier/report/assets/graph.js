// Picking an edge of a graph, by pointer or keyboard, to read what it means.
"use strict";

eachFigure("graph", (figure, edges) => {
  const svg = figure.querySelector("svg");
  // A large graph scrolls rather than shrink until its labels cannot be read.
  svg.style.minWidth = `${0.7 * svg.viewBox.baseVal.width}px`;

  edges.forEach((edge, index) => {
    const group = svg.querySelector(`.edge-${index}`);
    const target = group.querySelector("path").cloneNode();
    target.classList.add("target");
    group.append(target);
    group.setAttribute("tabindex", 0);
    group.setAttribute("role", "button");
    group.setAttribute("aria-label", `${edge.from} ${edge.mark} ${edge.to}`);

    const pick = () => {
      svg.querySelector(".picked")?.classList.remove("picked");
      group.classList.add("picked");
      figure.querySelector(".readout").textContent = [
        edge.sentence,
        edge.strength && `Strength: ${edge.strength}.`,
        edge.confidence !== null && `Confidence: found in ${percent(edge.confidence)} of resamples.`,
      ]
        .filter(Boolean)
        .join(" ");
    };
    group.addEventListener("click", pick);
    group.addEventListener("focus", pick);
  });
});
