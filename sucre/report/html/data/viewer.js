// One document at a time. The address names what is open: #3 is the third document, and
// #3/response/12 a markable of it.
{
  const sources = document.querySelectorAll("script.document");
  const [text, panel, chooser] = ["text", "panel", "chooser"].map(byId);
  let opened, data, markables;

  const sideOf = (markable) => markable.closest("td").dataset.side;
  const explanationOf = (markable) => data[sideOf(markable)][markable.dataset.row];
  const address = (side, row) => `#${opened + 1}/${side}/${row}`;
  const link = (side, row, words) => (row < 0 ? words : element("a", { href: address(side, row) }, words));
  const unmark = (name) => text.querySelectorAll(`.${name}`).forEach((each) => each.classList.remove(name));

  const clear = () => {
    ["selected", "partner", "mate"].forEach(unmark);
    panel.replaceChildren(element("p", { className: "aside" }, "Choose a markable to see why it was resolved as it was."));
  };

  const open = (place) => {
    if (place === opened) return;
    opened = chooser.selectedIndex = place;
    text.innerHTML = sources[place].textContent;
    data = JSON.parse(sources[place].nextElementSibling.textContent);
    markables = { key: [], response: [] };
    for (const piece of text.querySelectorAll(".m")) {
      const { row, error } = piece.dataset;
      if (markables[sideOf(piece)][row]) continue;
      markables[sideOf(piece)][row] = Object.assign(piece, { tabIndex: -1, role: "button" });
      if (error) piece.ariaDescription = error;
    }
    // The text is one stop for Tab; the arrows move within it.
    const first = markables.response[0] ?? markables.key[0];
    if (first) first.tabIndex = 0;
    clear();
  };

  const select = (markable) => {
    if (!markable) return;
    clear();
    const side = sideOf(markable), { row, chain } = markable.dataset;
    const mark = (query, name) => text.querySelectorAll(query).forEach((each) => each.classList.add(name));
    mark(`[data-side="${side}"] [data-row="${row}"]`, "selected");
    if (+chain) mark(`[data-chain="${chain}"]`, "mate");
    partner(markable)?.classList.add("partner");
    text.querySelector('[tabindex="0"]').tabIndex = -1;
    markable.tabIndex = 0;
    markable.focus({ preventScroll: true });
    markable.scrollIntoView({ block: "nearest" });
    const explanation = data.explanations[explanationOf(markable)];
    panel.replaceChildren(...explanationParts(explanation, data.strings, link));
    history.replaceState(null, "", address(side, row));
  };

  const otherSide = (markable) => (sideOf(markable) === "key" ? "response" : "key");
  const partner = (markable) =>
    markables[otherSide(markable)][data[otherSide(markable)].indexOf(explanationOf(markable))];

  // The next markable of `among` that is wanted, or with a step of -1 the one before.
  const following = (among, markable, step, wanted = () => true) => {
    const ordered = step < 0 ? [...among].reverse() : among;
    return ordered.slice(ordered.indexOf(markable) + 1).find((each) => each && wanted(each));
  };
  const neighbour = (step, wanted) => (m) => following(markables[sideOf(m)], m, step, wanted?.(m));
  const sameChain = (m) => (each) => +m.dataset.chain && each.dataset.chain === m.dataset.chain;
  const error = (step) => (m) =>
    following([...text.querySelectorAll("[tabindex]")], m, step, (each) => each.dataset.error);
  const across = (m) =>
    partner(m) ?? m.closest("tr").querySelector(`[data-side="${otherSide(m)}"] [tabindex]`);

  const moves = {
    Enter: (m) => m,
    " ": (m) => m,
    ArrowRight: neighbour(1),
    ArrowLeft: neighbour(-1),
    ArrowDown: neighbour(1, sameChain),
    ArrowUp: neighbour(-1, sameChain),
    e: error(1),
    E: error(-1),
    s: across,
    S: across,
  };

  text.addEventListener("keydown", (event) => {
    if (event.key === "Escape") clear();
    if (!Object.hasOwn(moves, event.key) || event.ctrlKey || event.metaKey || event.altKey) return;
    event.preventDefault();
    select(moves[event.key](event.target));
  });

  text.addEventListener("click", (event) => {
    const piece = event.target.closest(".m");
    if (piece) select(markables[sideOf(piece)][piece.dataset.row]);
  });

  chooser.addEventListener("change", () => {
    open(chooser.selectedIndex);
    history.replaceState(null, "", `#${opened + 1}`);
    byId("documents").scrollIntoView();
  });

  const follow = () => {
    const [number, side, row] = location.hash.slice(1).split("/");
    if (!/^\d+$/.test(number) || !sources[number - 1]) return;
    open(number - 1);
    const sentence = side === "sentence" && text.querySelector("tbody").rows[row - 1];
    const target = sentence || (Object.hasOwn(markables, side) && /^\d+$/.test(row) && markables[side][row]);
    (target || byId("documents")).scrollIntoView({ block: target ? "center" : "start" });
    if (!sentence) select(target);
  };

  addEventListener("hashchange", follow);
  // A link to what is already open changes no address, but should still bring it into view.
  addEventListener("click", (event) => event.target.closest("a")?.hash === location.hash && follow());
  open(0);
  follow();
}
