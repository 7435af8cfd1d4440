// From keys, buttons and the mouse to commands.
"use strict";

// Where a layout has no Latin letters or hides its digits, a key goes by its place on the keyboard.
function keyName(event) {
  const isPlain = /^([a-z?/]|\w{2,})$/i.test(event.key);
  const key = isPlain ? event.key : (event.code.match(/^(?:Key|Digit|Numpad)(\w)$/)?.[1] ?? event.key);
  const name = key.length === 1 ? key.toUpperCase() : key;
  const shift = event.shiftKey && !/^[\d?/]$/.test(name);
  return `${event.ctrlKey || event.metaKey ? "Ctrl+" : ""}${shift ? "Shift+" : ""}${name}`;
}

const rightward = editor.dataset.direction === "rtl" ? -1 : 1;
const bindings = new Map([
  ...Object.entries(commands).flatMap(([name, { keys = [] }]) => keys.map((key) => [key, [name]])),
  ...[1, 2, 3, 4, 5].map((digit) => [`${digit}`, ["suggestion", digit - 1]]),
  ...[["ArrowLeft", -rightward], ["ArrowRight", rightward]].flatMap(([key, step]) => [
    [key, ["forward", step]], [`Shift+${key}`, ["moveEnd", step]],
  ]),
  ...[["ArrowUp", -1], ["ArrowDown", 1]].flatMap(([key, step]) => [
    [key, ["down", step]], [`Shift+${key}`, ["moveBeginning", step]],
  ]),
]);

addEventListener("keydown", (event) => {
  const key = keyName(event), { target } = event;
  const isTaken = target.closest("input, select, dialog") || (key === "Enter" && target.closest("button, a"));
  // A held key would pile up edits that go on after it is let go.
  const isPiling = event.repeat && waiting;
  if (!bindings.has(key) || isTaken || event.altKey) return;
  event.preventDefault();
  if (!isPiling) run(...bindings.get(key));
});

addEventListener("click", ({ target, detail }) => {
  const button = target.closest("button");
  // After a click, Enter should be about the text again, and not press the button once more.
  if (button && detail && !button.closest("dialog") && document.activeElement !== filter) text.focus({ preventScroll: true });
  if (button?.dataset.command) run(button.dataset.command);
  if (button?.hasAttribute("data-closes")) button.closest("dialog").close();
});

for (const dialog of document.querySelectorAll("dialog")) {
  dialog.addEventListener("close", () => document.activeElement.closest("input, dialog") || text.focus({ preventScroll: true }));
}

byId("beside")?.addEventListener("change", ({ target }) =>
  enqueue(() => (location.search = new URLSearchParams({ annotator: editor.dataset.annotator, beside: target.value }))));

// The word under the mouse. Between two words, or on a bracket, it is the nearest in that sentence.
function wordAt({ target, clientX, clientY }) {
  const own = target.closest?.("[data-word]");
  const others = own ? [own] : [...(target.closest?.('[data-side="response"]')?.querySelectorAll("[data-word]") ?? [])];
  const distance = (word) => {
    const { left, right, top, bottom } = word.getBoundingClientRect();
    return Math.max(left - clientX, clientX - right, 0) + 50 * Math.max(top - clientY, clientY - bottom, 0);
  };
  const nearest = others.map((word) => [distance(word), word]).sort((a, b) => a[0] - b[0])[0];
  return nearest && +nearest[1].dataset.word;
}

function clickTheirs(piece) {
  const found = sheet.differences.find(({ theirs }) => theirs === +piece?.dataset.row);
  if (found) select(mentionWithId.get(found.ours), { ...found, next: nextDifference }, false);
}

function clickWhileMarking(word) {
  if (marking.purpose !== "zero" && !marking.isAnchored) return moveCursor(word), (marking.isAnchored = true);
  moveCursor(word, true);
  return endMarking();
}

// `ids` are of the markables around the click, the innermost first.
function click(event, word, ids) {
  if (marking) return clickWhileMarking(word);
  if ((event.ctrlKey || event.metaKey) && ids.length && canEdit()) return chooseEntity(ids[0], event.shiftKey ? "merge" : "move");
  if (event.shiftKey && canEdit()) return moveEdge(+(word - beginOf(selected) >= endOf(selected) - word), word);
  const around = event.detail > 1 ? undefined : ids[ids.indexOf(selected?.id) + 1];
  select(mentionWithId.get(around ?? ids[0]), undefined, false);
  lastWord = word;
}

let drag; // the word at which the button went down, and the one that the mouse is at

text.addEventListener("mousedown", (event) => {
  const word = event.button === 0 ? wordAt(event) : undefined;
  drag = word === undefined ? undefined : { anchor: word, cursor: word };
  if (event.target.closest('[data-side="key"]')) enqueue(() => clickTheirs(event.target.closest(".m")));
});

text.addEventListener("mousemove", (event) => {
  const word = drag && isOpen() && !picking ? wordAt(event) : undefined;
  if (word === undefined || word === drag.cursor) return;
  drag.cursor = word;
  paintText();
  highlight("selected", wordElements(...markedSpan(drag)));
});

addEventListener("mouseup", (event) => {
  if (!drag) return;
  const { anchor, cursor } = drag, ids = [];
  drag = undefined;
  for (let piece = event.target.closest?.(".m"); piece; piece = piece.parentNode.closest(".m")) ids.push(+piece.dataset.row);
  const isPlain = !(event.ctrlKey || event.metaKey || event.shiftKey);
  if (picking) ids.length ? choose(ids[0]) : filter.focus({ preventScroll: true });
  else if (anchor === cursor && !(isPlain && isOpen() && (event.detail === 2 || event.altKey))) enqueue(() => click(event, anchor, ids));
  else {
    enqueue(() => {
      marking = { anchor, cursor, purpose: marking?.purpose ?? (event.altKey && selected ? "part" : "add") };
      return endMarking();
    });
  }
});

paint(false);
text.focus({ preventScroll: true });
if (isOpen()) advising = ask("doubts").catch(() => {}); // the model can start while the annotator reads
