// The examples behind each number of the table of errors.
{
  const AT_ONCE = 50;
  const { kinds, examples } = JSON.parse(byId("error-data").textContent);
  const buttons = [...document.querySelectorAll(".counts button")];
  let waiting = [];

  const item = (example) => {
    const links = ["chosen", "gold"].filter((name) => example[name] !== null);
    const details = [example.document, ...links.map((name) => `${name}: “${example[name]}”`)];
    const link = element("a", { href: example.link, dir: "auto" }, example.context);
    return element("li", {}, link, element("small", {}, details.join(" · ")));
  };

  const showMore = () => {
    const items = waiting.splice(0, AT_ONCE).map(item);
    byId("examples").append(...items);
    byId("more").hidden = !waiting.length;
    return items[0];
  };

  const list = (button) => {
    const { kind, column } = button.dataset;
    waiting = examples.filter((e) => e.kind === kind && ["all", e.form, e.distance].includes(column));
    for (const each of buttons) each.setAttribute("aria-pressed", each === button);
    const which = column === "all" ? "" : /\d|none/.test(column) ? `, distance ${column}` : `, ${column}`;
    byId("examples-title").replaceChildren(`${kind}${which} `, element("small", {}, kinds[kind]));
    byId("examples").replaceChildren();
    showMore();
  };

  for (const button of buttons) button.addEventListener("click", () => list(button));
  byId("more").addEventListener("click", () => showMore().firstChild.focus());
  const heat = (button) => +button.style.getPropertyValue("--heat");
  if (buttons.length) list(buttons.reduce((a, b) => (heat(b) > heat(a) ? b : a)));
}
