"use strict";
// Strangers' text as text: in the page, in a link and in a CSV. These mirror escaping.py and formats.py.
const INVISIBLE = /[\x00-\x1f\x7f-\x9f\u200b\u200e\u200f\u2028-\u202e\u2066-\u2069\ufeff\ufffe\uffff]/g;
const SHORT_ESCAPES = { "\n": "\\n", "\r": "\\r", "\t": "\\t" };
const hex = (character, digits) => character.charCodeAt(0).toString(16).padStart(digits, "0");

function visible(text) {
  return String(text).replace(INVISIBLE, (c) => SHORT_ESCAPES[c] ?? (c > "\xff" ? `\\u${hex(c, 4)}` : `\\x${hex(c, 2)}`));
}

const distinct = (values) => [...new Set(values)].filter(Boolean);
const thousands = (number) => number?.toLocaleString("en") ?? "";
const counted = (count, noun) => `${thousands(count)} ${noun}${count === 1 ? "" : "s"}`;

function percent(share) {
  if (share === 0 || share === 1) return `${share * 100}%`;
  return share < 0.001 ? "<0.1%" : share > 0.999 ? ">99.9%" : `${(share * 100).toFixed(1)}%`;
}

// The fragment for a state such as {repo: "owner/name"}.
function address(state) {
  const pairs = Object.entries(state).filter(([, value]) => value !== null && value !== undefined);
  const encoded = (value) => encodeURIComponent(String(value).toWellFormed()).replaceAll("%2F", "/");
  return `#${pairs.map(([key, value]) => `${key}=${encoded(value)}`).join("&")}`;
}

function csvCell(value) {
  let text = String(value ?? "");
  if (typeof value === "string") text = visible(value).replace(/^(?=\s*[=+\-@])/, "'");
  else if (value && typeof value === "object") text = JSON.stringify(value).replace(INVISIBLE, (c) => `\\u${hex(c, 4)}`);
  return /[",]/.test(text) ? `"${text.replaceAll('"', '""')}"` : text;
}

function saveCsv(name, columns, rows) {
  const lines = [columns, ...rows].map((row) => `${row.map(csvCell).join(",")}\n`);
  const link = document.createElement("a");
  link.href = URL.createObjectURL(new Blob(lines, { type: "text/csv" }));
  link.download = `${name}.csv`;
  link.click();
}

