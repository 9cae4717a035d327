// A tokenizer's timeline: a strip with a cell for each release, and a table of its spans.
// Each effect has a mark as well as a colour, as in the output of `tokcensus verify`.
const EFFECT_CELLS = {
  "breaks": ["X", "ink"],
  "stays broken": ["X", "purple"],
  "changes ordinary text": ["T", "vermilion"],
  "changes edge cases": ["e", "orange"],
  "changes other than ids": ["d", "track"],
  "unknown": ["?", "grey"],
  "starts to work": ["+", "green"],
  "differs by ties only": ["~", "blue"],
  "keeps its ids": [".", "sky"],
};

function effectCell(effect, title) {
  const [mark, colour] = EFFECT_CELLS[effect];
  const cell = element("span", { className: `cell on-${colour}`, title }, mark);
  cell.style.background = `var(--${colour})`;
  return cell;
}

function timelinePart({ timeline }) {
  if (INDEX.timeline.length <= 2) return null;
  const heading = element("h3", {}, `Every release, against ${INDEX.timeline[0]}`);
  if (!timeline) return [heading, element("p", {}, "It was not loaded under these releases.")];
  const spans = [];
  timeline.forEach(([effect, cause], at) => {
    const last = spans.at(-1);
    if (last?.effect === effect && last.cause === cause) last.releases.push(INDEX.timeline[at]);
    else spans.push({ effect, cause, releases: [INDEX.timeline[at]] });
  });
  const strip = spans.map(({ effect, releases }) => element("span", { className: "span" },
    element("span", {}, releases.map((release) => effectCell(effect, `${release}: ${effect}`))),
    element("span", { className: "note" }, releases[0])));
  const rows = spans.map(({ effect, cause, releases }) => [
    [...new Set([releases[0], releases.at(-1)])].join(" to "), [effectCell(effect, ""), " ", effect], cause ?? ""]);
  return [heading, element("div", { className: "strip", ariaHidden: "true" }, strip), table(["Releases", "Effect", "Cause"], rows)];
}
