// Sorting a table by a column, finding rows in it, and saving it as CSV.
"use strict";

function cellValue({ dataset, textContent }) {
  return dataset.number ?? dataset.time ?? textContent;
}

function sortBy(table, header) {
  const sign = header.ariaSort === "ascending" ? -1 : 1;
  for (const other of header.parentElement.cells) other.ariaSort = null;
  header.ariaSort = sign > 0 ? "ascending" : "descending";
  const compare = header.matches(".number") ? (a, b) => a - b || 0 : collator.compare;
  const body = table.tBodies[0];
  const keyed = [...body.rows].map((row) => [cellValue(row.cells[header.cellIndex]), row]);
  // Gaps go last either way.
  keyed.sort(([a], [b]) => (a && b ? sign * compare(a, b) : !a - !b));
  body.append(...keyed.map(([, row]) => row));
}

/** Show the rows that hold every word, and say how many they are. */
function findRows(table, wanted) {
  const words = wanted.toLowerCase().match(/\S+/g) ?? [];
  const rows = [...table.tBodies[0].rows];
  for (const row of rows) {
    const text = [...row.cells].map((cell) => cell.textContent.toLowerCase()).join(" ");
    row.hidden = !words.every((word) => text.includes(word));
  }
  return words.length ? `${rows.filter((row) => !row.hidden).length} of ${rows.length} rows` : "";
}

function csvField(cell) {
  const text = cellValue(cell);
  if (!text || "number" in cell.dataset) return text;
  // A spreadsheet would run a label that starts like a formula. likelier reads the apostrophe off.
  const risky = /^'*\s*[-+=@\uff0b\uff0d\uff1d\uff20]/.test(text) && !/^-\d+(\.\d+)?$/.test(text);
  return `"${risky ? "'" : ""}${text.replaceAll('"', '""')}"`;
}

function download(table, name) {
  const lines = [...table.rows].filter((row) => !row.hidden).map((row) => [...row.cells].map(csvField).join(","));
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
  box.querySelector(".finder")?.addEventListener("input", ({ target }) => {
    box.querySelector("output").value = findRows(table, target.value);
  });
  box.querySelector(".download").addEventListener("click", () => download(table, box.dataset.name));
}
