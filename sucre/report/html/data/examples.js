// In a section with examples, each button lists those that have all of its tags.
for (const holder of document.querySelectorAll(".examples")) {
  const AT_ONCE = 50;
  const [title, list, more, script] = ["h3", "ol", "button", "script"].map((tag) => holder.querySelector(tag));
  const examples = JSON.parse(script.textContent);
  const buttons = [...holder.closest("section").querySelectorAll("[data-tags]")];
  let waiting = [];

  const item = ([, href, text, details]) =>
    element("li", {}, element("a", { href, dir: "auto" }, text), element("small", {}, details));

  const showMore = () => {
    const items = waiting.splice(0, AT_ONCE).map(item);
    list.append(...items);
    more.hidden = !waiting.length;
    return items[0];
  };

  const show = (button) => {
    const wanted = button.dataset.tags.split(",");
    waiting = examples.filter(([tags]) => wanted.every((tag) => tags.includes(tag)));
    for (const each of buttons) each.ariaPressed = each === button;
    title.replaceChildren(button.ariaLabel, " ", element("small", {}, button.title));
    list.replaceChildren();
    showMore();
  };

  for (const button of buttons) button.addEventListener("click", () => show(button));
  more.addEventListener("click", () => showMore().firstChild.focus());
  const count = (button) => parseInt(button.textContent.replaceAll(",", ""));
  if (buttons.length) show(buttons.reduce((a, b) => (count(b) > count(a) ? b : a)));
}
