// Moving through the text, by a key or by its button.
{
  // The first wanted markable after `from`, or with a step of -1 before it.
  const following = (from, step, wanted) => {
    const ordered = [...text.querySelectorAll("[tabindex]")];
    if (step < 0) ordered.reverse();
    return ordered.slice(ordered.indexOf(from) + 1).find((each) => each.matches(".m") && wanted(each));
  };
  const markable = (step) => (from) =>
    following(from, step, (each) => sideOf(each) === (from ? sideOf(from) : "response"));
  const mention = (step) => (from) =>
    +from?.dataset.chain &&
    following(from, step, (each) => each.dataset.chain === from.dataset.chain && sideOf(each) === sideOf(from));
  const error = (step) => (from) => following(from, step, (each) => each.dataset.error);

  // Each gives the markable to go to, if there is one.
  const moves = {
    previousMention: mention(-1),
    nextMention: mention(1),
    previousMarkable: markable(-1),
    nextMarkable: markable(1),
    previousError: error(-1),
    nextError: error(1),
    otherSide: (from) =>
      from && (partner(from) ?? from.closest("tr").querySelector(`[data-side="${otherSide(from)}"] .m[tabindex]`)),
    here: (from) => from.matches(".m") && from,
    clear: () => selected,
  };

  // A key, its move, and its label on the button.
  const keys = () => {
    const arrows = ["previousMarkable", "nextMarkable"];
    const [left, right] = data.direction === "rtl" ? arrows.reverse() : arrows;
    return [
      ["ArrowUp", "previousMention", "↑"], ["ArrowDown", "nextMention", "↓"],
      ["ArrowLeft", left, "←"], ["ArrowRight", right, "→"],
      ["E", "previousError", "Shift+E"], ["e", "nextError", "E"],
      ["s", "otherSide", "S"], ["S", "otherSide"], ["Escape", "clear", "Esc"], ["Enter", "here"], [" ", "here"],
    ];
  };

  const visit = (target, isStep, takesFocus) => {
    go(addressOf(sideOf(target), target.dataset.row), isStep);
    target.scrollIntoView({ block: "nearest" });
    if (takesFocus) target.focus({ preventScroll: true });
  };

  const move = (name, from, isStep, takesFocus) => {
    const target = moves[name](from);
    if (target && name === "clear") go(`#${opened + 1}`);
    else if (target) visit(target, isStep, takesFocus);
  };

  // Every click is a step for Back. A held key would flood the history, so a series of keys is one.
  text.addEventListener("click", (event) => {
    const piece = event.target.closest(".m");
    if (piece) visit(markables[sideOf(piece)][piece.dataset.row], true, true);
  });

  let byKey;
  text.parentNode.addEventListener("keydown", (event) => {
    const [, name] = keys().find(([key]) => key === event.key) ?? [];
    const inText = text.contains(event.target);
    // Elsewhere, Enter and Space press things, and in the explanation the arrows scroll.
    const isTaken = !inText && (name === "here" || (panel.contains(event.target) && event.key.startsWith("Arrow")));
    if (!name || isTaken || hasModifier(event)) return;
    event.preventDefault();
    const from = inText ? event.target : selected;
    if (name === "clear") from?.focus({ preventScroll: true });
    move(name, from, !selected || selected !== byKey, true);
    byKey = selected;
  });

  const buttons = byId("moves").querySelectorAll("button");
  for (const button of buttons) button.addEventListener("click", () => move(button.dataset.move, selected, true, false));

  // `disabled` would drop the focus of a button that has reached the end.
  const updateButtons = () => {
    for (const button of buttons) {
      button.ariaDisabled = !moves[button.dataset.move](selected);
      button.lastChild.textContent = keys().find(([, name]) => name === button.dataset.move)[2];
    }
  };
  text.addEventListener("shown", updateButtons);
  updateButtons();
}
