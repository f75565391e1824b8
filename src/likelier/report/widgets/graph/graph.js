// Zooming a graph, and picking an edge or a node, by pointer or keyboard, to read about it.
"use strict";

const GRAPH_FONT = 12;

function addGraphZoom(figure) {
  const frame = figure.querySelector(".drawing");
  const svg = frame.firstElementChild;
  const widthAt = (font) => (svg.viewBox.baseVal.width * font) / GRAPH_FONT;
  const resize = (width) => {
    const middle = (frame.scrollLeft + frame.clientWidth / 2) / frame.scrollWidth;
    svg.style.width = width;
    frame.scrollLeft = middle * frame.scrollWidth - frame.clientWidth / 2;
  };
  const zoom = (factor) => () => {
    const wanted = svg.getBoundingClientRect().width * factor;
    resize(`clamp(min(100%, ${widthAt(6)}px), ${wanted}px, ${widthAt(24)}px)`);
  };
  onTools(figure, { in: zoom(1.3), out: zoom(1 / 1.3), fit: () => resize(`min(100%, ${widthAt(15)}px)`) });
  // A large graph scrolls rather than shrink until its labels cannot be read.
  resize(`clamp(${widthAt(10)}px, 100%, ${widthAt(15)}px)`);
}

function describeEdge({ mark, sentence, strength, confidence, direction = null }) {
  const facts = [];
  if (confidence !== null) facts.push(["Link", `found in ${percent(confidence)} of resamples`]);
  if (direction !== null) facts.push(["Direction", `${mark === "---" ? "left open" : "as drawn"} in ${percent(direction)} of resamples`]);
  if (strength) facts.push(["Strength", strength]);
  return [sentence, element("dl", ...terms(facts))];
}

function describeNode(name, edges) {
  const ends = (test) => edges.filter(test).map(({ from, to }) => (from === name ? to : from));
  const facts = [
    ["Arrows from", ends(({ mark, to }) => mark === "-->" && to === name)],
    ["Arrows to", ends(({ mark, from }) => mark === "-->" && from === name)],
    ["Other links", ends(({ mark }) => mark !== "-->")],
  ].flatMap(([title, names]) => (names.length ? [[title, listed(names)]] : []));
  return [element("strong", name), edges.length ? element("dl", ...terms(facts)) : " is linked to nothing."];
}

eachFigure("graph", (figure, { nodes, edges }) => {
  const svg = figure.querySelector("svg");
  const readout = figure.querySelector(".readout");
  const nodeShapes = new Map(nodes.map((name, at) => [name, svg.querySelector(`.node-${at}`)]));
  const edgeShapes = new Map(edges.map((edge, at) => [edge, svg.querySelector(`.edge-${at}`)]));

  function pick(shapes, words) {
    for (const shape of svg.querySelectorAll(".picked")) shape.classList.remove("picked");
    for (const shape of shapes) shape.classList.add("picked");
    readout.replaceChildren(...words);
  }
  const withEnds = (edge) => [edgeShapes.get(edge), nodeShapes.get(edge.from), nodeShapes.get(edge.to)];
  const clear = () => pick([], ["Click a line to read what it means, or a name to see its links."]);

  function offer(shape, label, choose) {
    shape.role = "button";
    shape.ariaLabel = label;
    shape.addEventListener("click", choose);
    shape.addEventListener("focus", choose);
  }
  function pickNode(name) {
    const own = edges.filter(({ from, to }) => from === name || to === name);
    pick([nodeShapes.get(name), ...own.flatMap(withEnds)], describeNode(name, own));
  }
  for (const [name, shape] of nodeShapes) offer(shape, name, () => pickNode(name));
  figure.querySelector("input")?.addEventListener("input", ({ target }) => {
    const wanted = target.value.trim().toLowerCase();
    const [name] = nodes.filter((node) => node.toLowerCase().includes(wanted)).sort((a, b) => a.length - b.length);
    if (!wanted) return clear();
    if (name === undefined) return pick([], ["No node has that in its name."]);
    pickNode(name);
    const frame = svg.parentElement;
    frame.scrollLeft += nodeShapes.get(name).getBoundingClientRect().x - frame.getBoundingClientRect().x - frame.clientWidth / 3;
  });
  for (const [edge, shape] of edgeShapes) {
    // A wide, unseen twin makes a thin line easy to hit.
    shape.appendChild(shape.querySelector("path").cloneNode()).classList.add("target");
    offer(shape, `${edge.from} ${edge.mark} ${edge.to}`, () => pick(withEnds(edge), describeEdge(edge)));
  }
  // Nodes go on top, so that no edge's twin covers one.
  svg.firstElementChild.append(...edgeShapes.values(), ...nodeShapes.values());
  rove([...nodeShapes.values()]);
  rove([...edgeShapes.values()]);
  svg.addEventListener("click", ({ target }) => target.closest(".node, .edge") || clear());
  svg.addEventListener("keydown", ({ key }) => key === "Escape" && clear());
  addGraphZoom(figure);
  clear();
});
