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

/** Break the title under a chart into lines, where it is wider than a phone. */
function withWrappedTitles(spec) {
  const lines = (title) => title.match(/\S.{0,32}(?=\s|$)|\S+/g);
  const wrapped = (key, value) => (key === "x" && value?.title?.length > 33 ? { ...value, title: lines(value.title) } : value);
  return JSON.parse(JSON.stringify(spec), wrapped);
}

/** Tell whether cutting has made two labels of an axis or a legend alike. */
function labelsCollide(canvas) {
  return [...canvas.querySelectorAll(".role-axis-label, .role-legend-entry")].some((guide) => {
    const cut = [...guide.querySelectorAll("text")].filter((text) => text.textContent.endsWith("…"));
    return new Set(cut.map((text) => text.textContent)).size < cut.length;
  });
}

/** Let each row of a table zoom the chart above it to the row's time, with a day on either side. */
function linkRows(table, figure, view, zoom) {
  const [{ field }] = view.signal(`${zoom}_tuple_fields`);
  const day = 24 * 60 * 60 * 1000;
  const utc = view.scale("x").type === "utc";
  const time = (cell) => Date.parse(cell.dataset.time.slice(0, 19).padEnd(19, "T00:00:00") + (utc ? "Z" : ""));
  for (const row of table.tBodies[0].rows) {
    const [start, end] = table.dataset.spans.split(",").map((at) => row.cells[at]);
    const button = Object.assign(element("button", start.textContent), { className: "show", title: "Show in the chart" });
    start.replaceChildren(button);
    button.addEventListener("click", () => {
      view.signal(`${zoom}_${field}`, [time(start) - day, time(end) + day]).runAsync();
      figure.scrollIntoView({ block: "nearest" });
    });
  }
}

/** Find the tables with spans of time for which a figure is the nearest chart above. */
function tablesBelow(figure) {
  const parts = [...document.querySelectorAll("figure.chart, table[data-spans]")];
  const below = parts.slice(parts.indexOf(figure) + 1);
  const next = below.findIndex((part) => part.matches("figure"));
  return next < 0 ? below : below.slice(0, next);
}

async function drawChart(figure, spec) {
  const canvas = figure.querySelector(".canvas");
  // A chart that asks to be narrow, such as a small matrix, gets only room for its labels besides.
  if (spec.width < spec.config.view.continuousWidth) canvas.style.maxWidth = `${spec.width + 160}px`;
  if ("mark" in spec || "layer" in spec) {
    spec.width = "container";
    spec.autosize = { type: "fit-x", contains: "padding" };
  }
  const zoom = spec.params?.find(({ bind }) => bind === "scales");
  if (zoom) zoom.select.zoom = "wheel![event.ctrlKey]"; // a bare wheel scrolls the page
  spec.background = "transparent";
  spec.config.font = getComputedStyle(canvas).fontFamily;
  const narrow = canvas.clientWidth < 500;
  const config = {
    axisDiscrete: { labelLimit: narrow ? 110 : 180 },
    // With more ticks than labels fit, Vega drops every other one, and so perhaps every date.
    axisTemporal: { format: TIME_LABELS, labelSeparation: 8, tickCount: Math.ceil(canvas.clientWidth / 120) },
    legend: { symbolOpacity: 1, titleLimit: 260, ...(narrow && { columns: 2, labelLimit: 135 }) },
  };
  // Marks that need more room than the page has get it, and the chart scrolls.
  const least = spec.usermeta?.leastWidth ?? 0;
  const unfit = (width) => spec.width === "container" && Object.assign(spec, { width, autosize: "pad" });
  if (least && least + config.axisDiscrete.labelLimit > canvas.clientWidth) unfit(least);
  const embed = () => vegaEmbed(canvas, withSafeLabels(narrow ? withWrappedTitles(spec) : spec), { actions: false, renderer: "svg", config, tooltip: () => {} });
  let drawn = await embed();
  if (labelsCollide(canvas)) {
    // Whole labels may leave the marks no room, so the chart grows and scrolls.
    drawn.finalize();
    config.axisDiscrete.labelLimit = config.legend.labelLimit = 0;
    config.legend.columns = 1;
    unfit(Math.max(least, Math.round(canvas.clientWidth / 2)));
    canvas.style.maxWidth = "";
    drawn = await embed();
  }
  if (zoom) for (const table of tablesBelow(figure)) linkRows(table, figure, drawn.view, zoom.name);
  addTooltips(canvas);
  addZoomTools(figure);
  figure.dataset.drawn = "";
}

// Each chart is a task of its own, so that the page can be read and scrolled meanwhile.
eachFigure("chart", (figure, spec) => setTimeout(drawChart, 0, figure, spec));
