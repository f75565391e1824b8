// Sorting a table by a column, and saving it as CSV.
"use strict";

const collator = new Intl.Collator("en", { numeric: true });

function cellValue(cell) {
  return "value" in cell.dataset ? Number(cell.dataset.value) : cell.textContent;
}

function sortBy(table, header) {
  const sign = header.ariaSort === "ascending" ? -1 : 1;
  for (const other of header.parentElement.cells) other.ariaSort = null;
  header.ariaSort = sign > 0 ? "ascending" : "descending";
  const body = table.tBodies[0];
  const keyed = [...body.rows].map((row) => [cellValue(row.cells[header.cellIndex]), row]);
  keyed.sort(([a], [b]) => {
    if (a === "" || b === "") return (a === "") - (b === ""); // gaps go last either way
    return sign * (typeof a === "number" ? a - b : collator.compare(a, b));
  });
  body.append(...keyed.map(([, row]) => row));
}

function csvField(value) {
  if (typeof value === "number") return value;
  // A spreadsheet would run text that starts like a formula.
  const text = /^[=+\-@\t\r]/.test(value) ? `'${value}` : value;
  return `"${text.replaceAll('"', '""')}"`;
}

function download(table, title) {
  const lines = [...table.rows].map((row) => [...row.cells].map(cellValue).map(csvField).join(","));
  const link = document.createElement("a");
  link.href = URL.createObjectURL(new Blob(["\ufeff", lines.join("\r\n"), "\r\n"], { type: "text/csv" }));
  link.download = `${title.toLowerCase().replace(/[^\p{L}\p{N}]+/gu, "-")}.csv`;
  link.click();
  URL.revokeObjectURL(link.href);
}

for (const box of document.querySelectorAll("details.table")) {
  const table = box.querySelector("table");
  for (const header of table.tHead.rows[0].cells) {
    header.addEventListener("click", () => sortBy(table, header));
  }
  box.querySelector(".download").addEventListener("click", () => {
    download(table, box.querySelector("summary strong").textContent);
  });
}
