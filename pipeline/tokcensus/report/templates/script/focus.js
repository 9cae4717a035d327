// Keeps the keyboard's place: a new view takes the focus, and Back returns it to the link that was followed.
const linksTo = (href) => [...document.querySelectorAll("a")].filter((anchor) => anchor.getAttribute("href") === href);

// The browser would restore the place before the view is drawn.
function rememberPlace(from = document.activeElement) {
  const href = from?.getAttribute("href");
  history.replaceState({ scrolled: scrollY, href, nth: href && linksTo(href).indexOf(from), id: from?.id }, "");
}

function focusOn(target) {
  if (target?.tabIndex < 0) target.tabIndex = -1;
  target?.focus({ preventScroll: true });
}

const shownHeading = () => document.querySelector("main > :not([hidden]) h1") ?? document.querySelector("main");

function restoreFocus(otherwise = shownHeading()) {
  const { href, nth, id } = history.state ?? {};
  focusOn((href && linksTo(href)[nth]) || (id && byId(id)) || otherwise);
}

