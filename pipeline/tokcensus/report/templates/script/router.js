// The URL's fragment is the whole state. One with "=" in it is a view; any other is a place in the report.
const [report, lookup, searchBox] = ["report", "lookup", "search"].map(byId);
const REPORT_TITLE = document.title;
let latestRoute = 0;

const currentState = () => (location.hash.includes("=") ? Object.fromEntries(new URLSearchParams(location.hash.slice(1))) : null);

function viewOf(state) {
  if (state.repo) return repoView;
  if ("changes" in state) return changesView;
  return state.figure && !("row" in state) ? figureView : searchView;
}

function show(...nested) {
  const parts = nested.flat(Infinity);
  const at = parts.indexOf(filterBar);
  if (at < 0) {
    lookup.replaceChildren(element("div", {}, parts));
  } else {
    if (!filterBar.isConnected) lookup.replaceChildren(element("div"), filterBar, element("div"));
    lookup.firstChild.replaceWith(element("div", {}, parts.slice(0, at)));
    lookup.lastChild.replaceWith(element("div", {}, parts.slice(at + 1)));
  }
  [report.hidden, lookup.hidden] = [true, false];
}

function showError(error) {
  show(backToReport(), element("p", { className: "caveat", role: "alert" }, error.message));
}

function showProgress(share) {
  const status = element("p", { role: "status" }, `Reading the repos: ${Math.round(share * 100)}%`);
  if (filterBar.isConnected) lookup.lastChild.replaceChildren(status);
  else show(status);
}

function showReport(movesFocus) {
  [report.hidden, lookup.hidden, document.title] = [false, true, REPORT_TITLE];
  lookup.replaceChildren();
  const target = byId(location.hash.slice(1));
  if (target?.tagName === "DETAILS") target.open = true;
  if (target && history.state?.scrolled === undefined) target.scrollIntoView();
  else scrollTo(0, history.state?.scrolled ?? 0);
  if (movesFocus) restoreFocus(target ?? undefined);
}

// While someone types in the search or a filter, the focus stays there.
async function route({ movesFocus = false } = {}) {
  const [state, thisRoute] = [currentState(), ++latestRoute];
  const isLatest = () => thisRoute === latestRoute;
  if (searchBox.value !== (state?.q ?? "")) searchBox.value = state?.q ?? "";
  if (!state) return showReport(movesFocus);
  const onProgress = (share) => {
    if (INDEX.folder && isLatest()) showProgress(share);
    return isLatest();
  };
  lookup.ariaBusy = true;
  try {
    const parts = await viewOf(state)(state, onProgress);
    if (isLatest()) show(parts);
  } catch (error) {
    if (isLatest()) showError(error);
  }
  if (!isLatest()) return;
  lookup.ariaBusy = false;
  document.title = [lookup.querySelector("h1")?.textContent.slice(0, 100), REPORT_TITLE].filter(Boolean).join(" · ");
  scrollTo(0, history.state?.scrolled ?? 0);
  if (movesFocus) restoreFocus();
}

// Typing is one step for Back, however many keys it takes. In a list, it narrows that list.
function search() {
  const state = currentState();
  const isInList = state && viewOf(state) === searchView;
  const target = address({ ...(isInList && state), q: searchBox.value, page: null });
  if (!isInList) rememberPlace();
  history[isInList && "q" in state ? "replaceState" : "pushState"](null, "", target);
  route();
}

function onClick(event) {
  const anchor = event.target.closest("a");
  if (anchor?.dataset.figure) {
    event.preventDefault();
    saveFigure(anchor.dataset.figure).catch(showError);
  } else if (anchor?.matches(".skip")) {
    event.preventDefault(); // its fragment would close the view that is open
    shownHeading().scrollIntoView();
    focusOn(shownHeading());
  } else if (anchor) {
    rememberPlace(anchor);
  }
}

function unfoldForPrint() {
  const folded = [...document.querySelectorAll("details:not([open], .sql)")];
  folded.forEach((details) => { details.open = true; });
  addEventListener("afterprint", () => folded.forEach((details) => { details.open = false; }), { once: true });
}

searchBox.addEventListener("input", search);
searchBox.addEventListener("keydown", (event) => event.key === "Enter" && search());
document.addEventListener("click", onClick);
addEventListener("hashchange", () => route({ movesFocus: true }));
addEventListener("beforeunload", () => rememberPlace());
addEventListener("beforeprint", unfoldForPrint);
if (location.hash) route();
// So that the first search need not wait for them.
if (!INDEX.folder) ["kinds", ...INDEX.firstEntries.map((_, number) => `repos-${number}`)].forEach(chunk);
