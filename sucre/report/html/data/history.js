// Back, Forward and reload. Each entry of the history holds the address that was shown, since a
// link to a section takes its place in the URL, and the lists that were chosen.
const pageState = { address: "#1", ...history.state };
const followedFrom = new Map(); // by URL, the link by which the reader left it

function remember(changes, url) {
  history.replaceState(Object.assign(pageState, changes), "", url);
}

// Shows the address as a new step of the history, or as part of the present one.
function go(address, isStep = true) {
  show(address);
  if (isStep && address !== location.hash) {
    followedFrom.delete(location.hash);
    history.pushState(null, "", address);
  }
  remember({ address }, address);
}

function reveal() {
  if (selected) selected.scrollIntoView({ block: "center" });
  else byId("documents").scrollIntoView();
  (selected ?? chooser).focus({ preventScroll: true });
}

// The browser restores the scroll position of an entry that it has been at.
function arrive() {
  const returning = history.state, named = parseAddress(location.hash);
  const address = named ? location.hash : (returning ?? pageState).address;
  show(parseAddress(address) ? address : "#1"); // the report may have been written anew
  remember({ address });
  if (!returning && named) reveal();
  const origin = followedFrom.get(location.hash);
  if (returning) (origin?.isConnected ? origin : selected)?.focus({ preventScroll: true });
}

addEventListener("click", (event) => {
  const link = event.target.closest("a");
  if (!link || !parseAddress(link.hash) || hasModifier(event) || event.shiftKey) return;
  event.preventDefault();
  const from = location.hash;
  go(link.hash);
  followedFrom.set(from, link);
  reveal();
});

chooser.addEventListener("change", () => {
  go(`#${chooser.selectedIndex + 1}`);
  reveal();
});

addEventListener("popstate", arrive);
arrive();
