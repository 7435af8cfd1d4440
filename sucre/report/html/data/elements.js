const byId = (id) => document.getElementById(id);

// A string among the children becomes a text node, so a corpus is never read as markup.
function element(tag, properties, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children.flat().filter(Boolean));
  return made;
}

// A corpus's words, which come in an array if they run right to left.
const quotation = (phrase, tag = "bdi") => element(tag, { dir: Array.isArray(phrase) ? "rtl" : "ltr" }, phrase);

const hasModifier = (event) => event.ctrlKey || event.metaKey || event.altKey;

// Makes the target the one element of its container that Tab stops at.
function takeTabStop(container, target) {
  container.querySelector('[tabindex="0"]')?.setAttribute("tabindex", -1);
  target.tabIndex = 0;
}
