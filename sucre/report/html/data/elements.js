const byId = (id) => document.getElementById(id);

// A string among the children becomes a text node, so a corpus is never read as markup.
function element(tag, properties, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children.flat().filter(Boolean));
  return made;
}
