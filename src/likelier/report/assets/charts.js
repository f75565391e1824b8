// Drawing each Vega-Lite chart at the page's width. The stylesheet colours its axes.
"use strict";

const TIME_LABELS = {
  minutes: "%H:%M",
  hours: "%H:%M",
  date: "%a %-d %b",
  week: "%a %-d %b",
  month: "%-d %b",
  quarter: "%-d %b",
};

/** Let buttons, and so fingers and keys, make the gestures that a chart's zoom listens for. */
function addZoomTools(figure) {
  const send = (Kind, type, { across = 0, ...more } = {}) => {
    const plot = figure.querySelector(".canvas .background");
    const { x, y, width, height } = plot.getBoundingClientRect();
    const place = { clientX: x + width * (0.5 + across), clientY: y + height / 2 };
    plot.dispatchEvent(new Kind(type, { bubbles: true, cancelable: true, ...place, ...more }));
  };
  const zoom = (deltaY) => () => send(WheelEvent, "wheel", { deltaY, ctrlKey: true });
  const drag = (across) => () => {
    send(PointerEvent, "pointerdown");
    send(PointerEvent, "pointermove", { across });
    send(PointerEvent, "pointerup", { across });
    hideTooltip();
  };
  const reset = () => send(MouseEvent, "dblclick");
  onTools(figure, { in: zoom(-500), out: zoom(500), left: drag(0.3), right: drag(-0.3), reset });
}

/** Vega fails on a label that every object has as a property, as "constructor". Pad it unseen. */
function withSafeLabels(spec) {
  const padded = (_, value) => (typeof value === "string" && value in Object.prototype ? `${value}\u2060` : value);
  return JSON.parse(JSON.stringify(spec), padded);
}

async function drawChart(figure, spec) {
  const canvas = figure.querySelector(".canvas");
  // A chart that asks to be narrow, such as a small matrix, gets only room for its labels besides.
  if (spec.width < spec.config.view.continuousWidth) canvas.style.maxWidth = `${spec.width + 160}px`;
  if ("mark" in spec || "layer" in spec) {
    spec.width = "container";
    spec.autosize = { type: "fit-x", contains: "padding" };
  }
  for (const { bind, select } of spec.params ?? []) {
    if (bind === "scales") select.zoom = "wheel![event.ctrlKey]"; // a bare wheel scrolls the page
  }
  spec.background = "transparent";
  spec.config.font = getComputedStyle(canvas).fontFamily;
  const narrow = canvas.clientWidth < 500;
  const config = {
    axisDiscrete: { labelLimit: narrow ? 110 : 180 },
    // With more ticks than labels fit, Vega drops every other one, and so perhaps every date.
    axisTemporal: { format: TIME_LABELS, labelSeparation: 8, tickCount: Math.ceil(canvas.clientWidth / 120) },
    legend: { symbolOpacity: 1, titleLimit: 260, ...(narrow && { columns: 2, labelLimit: 135 }) },
  };
  await vegaEmbed(canvas, withSafeLabels(spec), { actions: false, renderer: "svg", config, tooltip: () => {} });
  addTooltips(canvas);
  addZoomTools(figure);
  figure.dataset.drawn = "";
}

// Each chart is a task of its own, so that the page can be read and scrolled meanwhile.
eachFigure("chart", (figure, spec) => setTimeout(drawChart, 0, figure, spec));
