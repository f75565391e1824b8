// Sorting a table by a column, finding rows in it, and saving it as CSV.
"use strict";

function cellValue({ dataset, textContent }) {
  return dataset.number ?? dataset.time ?? textContent;
}

const DAYS = "monday tuesday wednesday thursday friday saturday sunday".split(" ");
const MONTHS = "january february march april may june july august september october november december".split(" ");

/** Compare labels by the calendar if all begin with a weekday or a month, else as text. */
function labelOrder(labels) {
  for (const names of [DAYS, MONTHS]) {
    const place = (label) => {
      const word = label.toLowerCase().match(/^[a-z]{3,}/)?.[0];
      return names.findIndex((name) => word && `${name}s`.startsWith(word));
    };
    if (labels.every((label) => place(label) >= 0)) return (a, b) => place(a) - place(b) || collator.compare(a, b);
  }
  return collator.compare;
}

function sortBy(table, header) {
  const sign = header.ariaSort === "ascending" ? -1 : 1;
  for (const other of header.parentElement.cells) other.ariaSort = null;
  header.ariaSort = sign > 0 ? "ascending" : "descending";
  const body = table.tBodies[0];
  const keyed = [...body.rows].map((row) => [cellValue(row.cells[header.cellIndex]), row]);
  const values = keyed.map(([value]) => value).filter(Boolean);
  const compare = header.matches(".number") ? (a, b) => a - b || 0 : labelOrder(values);
  // Gaps go last either way.
  keyed.sort(([a], [b]) => (a && b ? sign * compare(a, b) : !a - !b));
  body.append(...keyed.map(([, row]) => row));
}

/** Show the rows that hold every word and the picked value, and say how many they are. */
function findRows(table, wanted, picker) {
  const words = wanted.toLowerCase().match(/\S+/g) ?? [];
  const rows = [...table.tBodies[0].rows];
  for (const row of rows) {
    const cells = [...row.cells].map((cell) => cell.textContent);
    const text = cells.join(" ").toLowerCase();
    const picked = !picker?.value || cells[picker.dataset.column] === picker.value;
    row.hidden = !picked || !words.every((word) => text.includes(word));
  }
  return words.length || picker?.value ? `${rows.filter((row) => !row.hidden).length} of ${rows.length} rows` : "";
}

function addFinder(table, finder) {
  const picker = finder.querySelector("select");
  if (picker) {
    const values = [...table.tBodies[0].rows].map((row) => row.cells[picker.dataset.column].textContent);
    const labels = [...new Set(values)].filter(Boolean);
    picker.append(...labels.sort(labelOrder(labels)).map((label) => new Option(label, label)));
  }
  finder.addEventListener("input", () => {
    finder.querySelector("output").value = findRows(table, finder.querySelector("input").value, picker);
  });
}

function csvField(cell) {
  const text = cellValue(cell);
  if (!text || "number" in cell.dataset) return text;
  // A spreadsheet would run a label that starts like a formula. likelier reads the apostrophe off.
  const risky = /^'*\s*[-+=@\uff0b\uff0d\uff1d\uff20]/.test(text) && !/^-\d+(\.\d+)?$/.test(text);
  return `"${risky ? "'" : ""}${text.replaceAll('"', '""')}"`;
}

/** The page shows 53%, but a file holds 0.53, so its heading must say so. */
function csvHeading(header, rows) {
  const cells = rows.map((row) => row.cells[header.cellIndex]);
  const shares = cells.some((cell) => "number" in cell.dataset && cell.textContent.endsWith("%"));
  return csvField({ dataset: {}, textContent: header.textContent + (shares ? " (fraction)" : "") });
}

function download(table, name) {
  const rows = [...table.tBodies[0].rows].filter((row) => !row.hidden);
  const headings = [...table.tHead.rows[0].cells].map((header) => csvHeading(header, rows));
  const lines = [headings, ...rows.map((row) => [...row.cells].map(csvField))].map((fields) => fields.join(","));
  const link = element("a");
  link.href = URL.createObjectURL(new Blob(["\ufeff", lines.join("\r\n"), "\r\n"], { type: "text/csv" }));
  link.download = `${name.toLowerCase().match(/[\p{L}\p{N}]+/gu)?.join("-") ?? "table"}.csv`;
  link.click();
  URL.revokeObjectURL(link.href);
}

for (const box of document.querySelectorAll(".table")) {
  const table = box.querySelector("table");
  for (const header of table.tHead.rows[0].cells) {
    header.addEventListener("click", () => sortBy(table, header));
  }
  rove([...table.tHead.querySelectorAll("button")]);
  for (const finder of box.querySelectorAll(".finder")) addFinder(table, finder);
  box.querySelector(".download").addEventListener("click", () => download(table, box.dataset.name));
}
