// One document at a time. An address names what is shown: #3 is the third document,
// #3/response/12 and #3/key/12 are markables of it, and #3/other/0 is one that only the other run has.
const sources = document.querySelectorAll("script.document");
const [text, panel, chooser] = ["text", "panel", "chooser"].map(byId);
let opened, data, markables;
let selected; // the element that the explanation is of

const sideOf = (markable) => markable.closest("td").dataset.side;
const otherSide = (markable) => (sideOf(markable) === "key" ? "response" : "key");
const addressOf = (side, row) => `#${opened + 1}/${side}/${row}`;

function partner(markable) {
  const explanation = data[sideOf(markable)][markable.dataset.row];
  return markables[otherSide(markable)][data[otherSide(markable)].indexOf(explanation)];
}

function parseAddress(address) {
  const [, number, side, row] = address.match(/^#(\d+)(?:\/(key|response|other)\/(\d+))?/) ?? [];
  return sources[number - 1] && [number - 1, side, +row];
}

function openDocument(place) {
  chooser.selectedIndex = place;
  if (place === opened) return;
  opened = place;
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
  if (first) takeTabStop(text, first);
}

function mark(name, elements) {
  for (const each of elements) each?.classList.add(name);
  return elements[0];
}

function selectMarkable(side, row) {
  const link = (side, row, words) =>
    row < 0 ? quotation(words) : element("a", { href: addressOf(side, row) }, quotation(words));
  panel.replaceChildren(...explanationParts(data.explanations[data[side][row]], data, link));
  selected = mark("selected", text.querySelectorAll(`[data-side="${side}"] [data-row="${row}"]`));
  if (!selected) return;
  mark("partner", [partner(selected)]);
  if (+selected.dataset.chain) mark("mate", text.querySelectorAll(`[data-chain="${selected.dataset.chain}"]`));
}

function selectWords(packed) {
  const [begin, end] = packed.slice(-2);
  const words = [...text.querySelectorAll("[data-word]")];
  panel.replaceChildren(...otherRunParts(packed, data));
  selected = mark("selected", words.filter(({ dataset }) => begin <= dataset.word && dataset.word <= end));
}

function show(address) {
  const [place, side, row] = parseAddress(address);
  openDocument(place);
  for (const each of text.querySelectorAll(".selected, .partner, .mate")) {
    each.classList.remove("selected", "partner", "mate");
  }
  selected = undefined;
  if (data[side]?.[row] === undefined) {
    panel.replaceChildren(element("p", { className: "aside" }, "Choose a markable to see why it was resolved as it was."));
  } else if (side === "other") selectWords(data.other[row]);
  else selectMarkable(side, row);
  if (selected) takeTabStop(text, selected);
  panel.scrollTop = 0;
  text.dispatchEvent(new Event("shown"));
}
