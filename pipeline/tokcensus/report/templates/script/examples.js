// One text under two releases, one above the other, with the difference marked.

// Marks what lies between the start and the end that both sides share.
function withDifferenceMarked(own, other, show, separator) {
  const shortest = Math.min(own.length, other.length);
  const isSame = (mine, theirs) => JSON.stringify(mine) === JSON.stringify(theirs);
  let [start, end] = [0, 0];
  while (start < shortest && isSame(own[start], other[start])) start++;
  while (end < shortest - start && isSame(own.at(-1 - end), other.at(-1 - end))) end++;
  const [before, middle, after] = [[0, start], [start, own.length - end], [own.length - end]].map((range) => own.slice(...range).map(show).join(separator));
  const marked = element("mark", { className: middle ? "" : "gap", title: middle ? "" : "nothing here" }, middle);
  return joined([before, marked, after].filter(Boolean), separator);
}

function sideOf(own, other) {
  if (Array.isArray(own) && Array.isArray(other)) return withDifferenceMarked(own, other, (token) => JSON.stringify(token), " ");
  const [mine, theirs] = [own, other].map((value) => [...JSON.stringify(value)]);
  return withDifferenceMarked(mine, theirs, String, "");
}

// Where the tokens are the same, it is their ids that differ.
function exampleOf(difference, before, after) {
  const suffix = JSON.stringify(difference.before) === JSON.stringify(difference.after) ? "_ids" : "";
  const [old, current] = ["before", "after"].map((side) => difference[side + suffix] ?? null);
  const lines = [["Text", JSON.stringify(difference.text)], [before, sideOf(old, current)], [after, sideOf(current, old)]];
  return element("dl", { className: "quoted example" }, lines.map(([name, value]) => [element("dt", {}, name), element("dd", {}, value)]));
}

