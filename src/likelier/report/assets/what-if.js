// The what-if sliders. Python worked out the load for each cluster and number of added groups,
// and the most load that each number of channels carries; growth only scales the load.
"use strict";

eachFigure("what-if", (figure, { steps, rows }) => {
  const input = (name) => figure.querySelector(`:is(input, select)[name=${name}]`);
  const output = (name) => figure.querySelector(`output[name=${name}]`);
  const lines = figure.querySelector("tbody").rows;
  const erlangs = new Intl.NumberFormat("en", { maximumSignificantDigits: 3 }).format;

  function channels({ limits }, load) {
    const count = limits.findIndex((limit) => limit >= load);
    return count < 0 ? `over ${limits.length - 1}` : count;
  }

  function write(cell, [middle, low, high]) {
    const range = document.createElement("small");
    range.textContent = ` (${low} to ${high})`;
    cell.replaceChildren(String(middle), range);
  }

  function update() {
    const growth = input("growth").valueAsNumber;
    const step = input("step").valueAsNumber;
    output("growth").value = `${growth > 0 ? "+" : ""}${growth}%`;
    output("step").value = input("step").ariaValueText = steps[step];
    rows.forEach((row, at) => {
      const cluster = Math.max(input("cluster").selectedIndex, 0);
      const loads = row.loads[cluster][step].map((load) => load * (1 + growth / 100));
      write(lines[at].cells[3], loads.map((load) => channels(row, load)));
      write(lines[at].cells[4], loads.map(erlangs));
    });
  }

  figure.addEventListener("input", update);
  update();
});
