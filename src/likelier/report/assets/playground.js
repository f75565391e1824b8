// Clicking a value of any variable, and seeing all other bars follow.
"use strict";

eachFigure("playground", (figure, network) => {
  const { variables, undirected } = network;
  const beliefsGiven = compileBeliefs(network);
  const cards = [...figure.querySelectorAll(".card")];
  const modes = figure.querySelectorAll("[data-mode]");
  const readout = figure.querySelector(".readout");
  let findings = new Map();
  let mode = "observe";

  const phrase = ([v, { state, mode }]) =>
    `${variables[v].name} is ${mode === "intervene" ? "set to " : ""}${variables[v].states[state]}`;

  function describe() {
    if (!findings.size) {
      return mode === "observe"
        ? "Click a value to see what knowing it says about the rest."
        : "Click a value to see what forcing it would do: only its effects move.";
    }
    const doubtful = [...findings]
      .filter(([v, finding]) => finding.mode === "intervene" && undirected.some((pair) => pair.includes(v)))
      .map(([v]) => ` The data leaves the direction of an edge at ${variables[v].name} open, and the effect of setting it depends on that.`);
    return `Given that ${[...findings].map(phrase).join(" and ")}.${doubtful.join("")}`;
  }

  function show(wanted) {
    const beliefs = beliefsGiven(wanted);
    if (!beliefs) {
      readout.textContent = `The network rules this out: ${[...wanted].map(phrase).join(" and ")}.`;
      return;
    }
    findings = wanted;
    readout.textContent = describe();
    cards.forEach((card, v) => {
      card.dataset.fixed = findings.get(v)?.mode ?? "";
      card.querySelectorAll("button").forEach((button, state) => {
        button.style.setProperty("--share", beliefs[v][state]);
        button.ariaPressed = findings.get(v)?.state === state;
        button.querySelector("output").value = percent(beliefs[v][state], 1);
      });
    });
  }

  cards.forEach((card, v) => {
    card.querySelectorAll("button").forEach((button, state) => {
      button.addEventListener("click", () => {
        const wanted = new Map(findings);
        const old = wanted.get(v);
        if (old?.state === state && old.mode === mode) wanted.delete(v);
        else wanted.set(v, { state, mode });
        show(wanted);
      });
    });
  });
  for (const button of modes) {
    button.addEventListener("click", () => {
      mode = button.dataset.mode;
      for (const other of modes) other.ariaPressed = other === button;
      show(findings);
    });
  }
  figure.querySelector(".clear").addEventListener("click", () => show(new Map()));
  show(findings);
});
