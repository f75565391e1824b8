// Drawing each Vega-Lite chart at the page's width. The stylesheet colours its axes.
"use strict";

eachFigure("chart", (figure, spec) => {
  const canvas = figure.querySelector(".canvas");
  if ("mark" in spec || "layer" in spec) {
    spec.width = "container";
    spec.autosize = { type: "fit-x", contains: "padding" };
  }
  const zooms = (spec.params ?? []).filter((param) => param.bind === "scales");
  for (const { select } of zooms) select.zoom = "wheel![event.ctrlKey]"; // a bare wheel scrolls the page
  if (zooms.length) {
    figure.querySelector("figcaption span").append(" Pinch or Ctrl+scroll to zoom, drag to move, double-click to reset.");
  }
  const legend = canvas.clientWidth < 500 ? { columns: 2 } : {};
  const options = { actions: false, renderer: "svg", config: { legend } };
  vegaEmbed(canvas, { ...spec, background: "transparent" }, options).then(() => {
    figure.dataset.drawn = "";
  });
});
