// In a section with examples, each button lists those that have all of its tags.
for (const holder of document.querySelectorAll(".examples")) {
  const AT_ONCE = 50;
  const [title, box, list, more, script] = ["h3", ".scroll", "ol", "button", "script"].map((query) => holder.querySelector(query));
  const examples = JSON.parse(script.textContent);
  const section = holder.closest("section");
  const buttons = [...section.querySelectorAll("[data-tags]")];
  let listed = [];

  const item = ([, href, dir, before, words, after, name, antecedents]) => {
    const markable = quotation(words, "b");
    markable.prepend("[");
    markable.append("]");
    const details = antecedents.flatMap(([label, text]) => [
      " · ", quotation(label), ": ", ...(text === null ? ["none"] : ["“", quotation(text), "”"]),
    ]);
    return element(
      "li", {},
      element("a", { href, dir, tabIndex: -1 }, before && `${before} `, markable, after && ` ${after}`),
      element("small", {}, element("bdi", {}, name), details),
    );
  };

  const showFirst = (count) => {
    while (list.childElementCount > count) list.lastChild.remove();
    for (const each of listed.slice(list.childElementCount, count)) list.append(item(each));
    more.hidden = count >= listed.length;
  };

  const choose = (button) => {
    const wanted = button.dataset.tags.split(",");
    listed = examples.filter(([tags]) => wanted.every((tag) => tags.includes(tag)));
    for (const each of buttons) each.ariaPressed = each === button;
    title.replaceChildren(button.ariaLabel, " ", element("small", {}, button.title));
    list.replaceChildren();
    showFirst(AT_ONCE);
    box.scrollTop = 0;
    list.querySelector("a")?.setAttribute("tabindex", 0);
    remember({ [section.id]: button.dataset.tags });
  };

  const showMore = () => {
    const shown = list.childElementCount;
    showFirst(shown + AT_ONCE);
    list.children[shown]?.firstChild.focus();
  };

  for (const button of buttons) {
    button.addEventListener("click", () => {
      choose(button);
      title.scrollIntoView({ block: "nearest" });
    });
  }
  more.addEventListener("click", showMore);

  // A list is one stop for Tab; the arrows move within it.
  list.addEventListener("focusin", (event) => takeTabStop(list, event.target));
  list.addEventListener("keydown", (event) => {
    const sibling = { ArrowDown: "nextSibling", ArrowUp: "previousSibling" }[event.key];
    if (!sibling || hasModifier(event)) return;
    event.preventDefault();
    const target = event.target.parentNode[sibling];
    if (target) target.firstChild.focus();
    else if (event.key === "ArrowDown") showMore();
  });

  addEventListener("beforeprint", () => {
    const shown = list.childElementCount;
    showFirst(listed.length);
    addEventListener("afterprint", () => showFirst(shown), { once: true });
  });

  const count = (button) => parseInt(button.textContent.replaceAll(",", ""));
  const remembered = buttons.find((each) => each.dataset.tags === pageState[section.id]);
  choose(remembered ?? buttons.reduce((a, b) => (count(b) > count(a) ? b : a)));
}
