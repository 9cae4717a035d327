"use strict";
// Only one page of rows is in the document at a time, so the table stays quick at any size.
const PAGE_ROWS = 25;
const byId = (id) => document.getElementById(id);
const endpoint = byId("explorer").dataset.endpoint;
const rows = JSON.parse(byId("explorer-data").textContent).map(([repo, folder, revision, ...facts]) => {
  const cells = [folder ? `${repo}/${folder}` : repo, ...facts];
  return { cells, path: revision && `${repo}/tree/${revision}/${folder}`, text: cells.join(" ").toLowerCase() };
});
const headers = [...document.querySelectorAll("#explorer th")];
let shown = rows;
let page = 0;

function fillCell(cell, value, path) {
  cell.className = typeof value === "number" ? "number" : String(value).length > 14 ? "text" : "";
  const holder = path && endpoint ? cell.appendChild(document.createElement("a")) : cell;
  if (holder !== cell) holder.href = `${endpoint}/${path.split("/").map(encodeURIComponent).join("/")}`;
  holder.textContent = typeof value === "number" ? value.toLocaleString("en") : (value ?? "");
}

function draw() {
  const body = document.querySelector("#explorer tbody");
  const start = page * PAGE_ROWS;
  const stop = Math.min(start + PAGE_ROWS, shown.length);
  body.replaceChildren();
  for (const row of shown.slice(start, stop)) {
    const line = body.insertRow();
    row.cells.forEach((value, column) => fillCell(line.insertCell(), value, column === 0 && row.path));
  }
  const total = shown.length.toLocaleString("en");
  byId("explorer-count").textContent = shown.length ? `${start + 1}–${stop} of ${total}` : "No tokenizer matches";
  byId("explorer-back").disabled = page === 0;
  byId("explorer-next").disabled = stop === shown.length;
}

function filter() {
  const words = byId("explorer-filter").value.toLowerCase().split(/\s+/);
  shown = rows.filter((row) => words.every((word) => row.text.includes(word)));
  page = 0;
  draw();
}

function sortBy(header, column) {
  const sign = header.getAttribute("aria-sort") === "ascending" ? -1 : 1;
  headers.forEach((other) => other.removeAttribute("aria-sort"));
  header.setAttribute("aria-sort", sign > 0 ? "ascending" : "descending");
  rows.sort(({ cells: { [column]: a } }, { cells: { [column]: b } }) =>
    a === null || b === null ? (a === null) - (b === null) : sign * ((a > b) - (a < b)));
  filter();
}

headers.forEach((header, column) => header.addEventListener("click", () => sortBy(header, column)));
byId("explorer-filter").addEventListener("input", filter);
byId("explorer-back").addEventListener("click", () => { page -= 1; draw(); });
byId("explorer-next").addEventListener("click", () => { page += 1; draw(); });
addEventListener("beforeprint", () => document.querySelectorAll("details.numbers").forEach((d) => { d.open = true; }));
draw();
