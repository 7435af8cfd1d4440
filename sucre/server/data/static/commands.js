// Everything that a key, a button or the mouse can ask for.
"use strict";
const [naming, edits] = ["naming", "edits"].map(byId);
const passedDoubts = new Set(); // the sites of those that were left undecided

const isOpen = () => !sheet.finished;
const canEdit = () => isOpen() && selected && !marking;
const onSelected = (action, more) => save({ action, markable: selected.id, ...more });

function beginMarking(purpose, anchor = lastWord, cursor = anchor) {
  marking = { purpose, anchor, cursor };
  paint();
}

async function endMarking() {
  const { purpose, cursor } = marking, span = markedSpan(marking);
  marking = undefined;
  paint(false);
  if (purpose === "zero") return save({ action: "add", spans: [[cursor, cursor - 1]], head: cursor, role: "subject" });
  if (purpose !== "add") return onSelected("resize", { spans: purpose === "part" ? [...selected.spans, span] : [span] });
  const same = mentions.find(({ spans }) => `${spans}` === `${span}`);
  return same ? select(same) : save({ action: "add", spans: [span] });
}

function moveCursor(word, isExtending) {
  marking.cursor = Math.max(0, Math.min(words.length - 1, word));
  if (!isExtending || marking.purpose === "zero") marking.anchor = marking.cursor;
  paint();
}

// Moves the beginning (edge 0) or the end (edge 1) of the selected markable to this word.
function moveEdge(edge, word) {
  const spans = structuredClone(selected.spans);
  const part = edge ? spans.at(-1) : spans[0];
  part[edge] = word;
  if (part[0] > part[1]) spans.splice(spans.indexOf(part), 1);
  if (spans.length && words[word] !== undefined) return onSelected("resize", { spans });
}

async function nextDoubt() {
  if (question?.site) passedDoubts.add(question.site);
  const before = statusLine.title;
  say("Asking the model…");
  const doubts = await ask("doubts");
  if (doubts.every(({ site }) => passedDoubts.has(site))) passedDoubts.clear();
  const doubt = doubts.find(({ site }) => !passedDoubts.has(site));
  say(doubt ? (before.startsWith("Saved") ? before : "Saved") : "Saved. Every decision has been checked.");
  if (doubt) select(mentionWithId.get(doubt.markable), { ...doubt, next: nextDoubt }, "center");
}

// Differences are in text order. One that has just been settled may have left another in its place.
function nextDifference() {
  const all = sheet.differences;
  const begin = (each) => beginOf(mentionWithId.get(each.ours) ?? each);
  const at = all.findIndex((each) => ["kind", "ours", "theirs"].every((key) => each[key] === question?.[key]));
  const found = (at < 0 ? all.find((each) => begin(each) >= lastWord) : all[at + 1]) ?? all[0];
  if (found) select(mentionWithId.get(found.ours), { ...found, next: nextDifference }, "center");
  else select(undefined);
}

async function confirmHere() {
  if (marking) return endMarking();
  const next = question?.next;
  if (proposal() && !question.kind) await save({ action: "dismiss", spans: question.spans, head: question.head });
  else if (selected && !question?.kind) await onSelected("confirm");
  await next?.();
}

// A markable that opens an entity brings the rest of it along.
async function takeSuggestion(place) {
  const suggestion = (await suggestionsFor(selected))?.[place];
  if (!suggestion) return;
  if (isTaken(suggestion, selected)) return onSelected("confirm");
  if (suggestion.antecedent === null) return onSelected("split", { onward: false });
  return onSelected(mate(-1) ? "move" : "merge", { to: suggestion.antecedent });
}

async function showHistory() {
  const item = ({ number, time, description }) =>
    element(
      "li", { value: number },
      number < sheet.version && isOpen() &&
        element("button", { onclick: () => (edits.close(), enqueue(() => save({ action: "revert", number }))) }, "Go back to here"),
      description, " ", element("small", {}, new Date(time).toLocaleString()),
    );
  edits.querySelector("ol").replaceChildren(...(await ask("history")).reverse().map(item));
  edits.showModal();
}

function pick(action) {
  picking = action;
  filter.value = "";
  paint(false);
  filter.focus({ preventScroll: true });
}

const go = (mention) => mention && select(mention);
const sentenceStart = (step) => sentenceOf.indexOf(sentenceOf[marking.cursor] + step);

// Each has `act`, and may have a condition `can` and its `keys`, of which the first is shown.
// One that is `atOnce` does not wait for a save, since the keys that follow it are text.
const commands = {
  forward: { act: (step) => (marking ? moveCursor(marking.cursor + step) : go(neighbour(step))) },
  down: { act: (step) => (marking ? sentenceStart(step) >= 0 && moveCursor(sentenceStart(step)) : go(mate(step))) },
  moveEnd: {
    can: () => marking || canEdit(),
    act: (step) => (marking ? moveCursor(marking.cursor + step, true) : moveEdge(1, endOf(selected) + step)),
  },
  moveBeginning: { can: canEdit, act: (step) => moveEdge(0, beginOf(selected) + step) },
  add: {
    keys: ["A"], can: isOpen,
    act: () => (proposal() && !marking ? save({ action: "add", spans: question.spans, head: question.head, role: question.role }) : beginMarking("add")),
  },
  resize: { keys: ["R"], can: () => canEdit() && !isZero(selected), act: () => beginMarking("resize", beginOf(selected), endOf(selected)) },
  part: { keys: ["P"], can: () => canEdit() && !isZero(selected), act: () => beginMarking("part", endOf(selected)) },
  zero: { keys: ["Z"], can: isOpen, act: () => beginMarking("zero") },
  remove: { keys: ["Delete", "Backspace"], can: canEdit, act: () => onSelected("delete") },
  confirm: { keys: ["Enter"], can: () => isOpen() && (marking || selected || question), act: confirmHere },
  split: { keys: ["S"], can: () => canEdit() && selected.entity.members[1], act: () => onSelected("split", { onward: false }) },
  splitOnward: { keys: ["Shift+S"], can: () => canEdit() && mate(-1), act: () => onSelected("split", { onward: true }) },
  move: { keys: ["L"], atOnce: true, can: canEdit, act: () => pick("move") },
  merge: { keys: ["M"], atOnce: true, can: canEdit, act: () => pick("merge") },
  name: {
    keys: ["N"], atOnce: true, can: canEdit,
    act: () => {
      naming.showModal();
      Object.assign(naming.querySelector("input"), { value: selected ? labelOf(selected.entity) : "" }).select();
    },
  },
  find: { keys: ["/"], atOnce: true, act: () => filter.focus({ preventScroll: true }) },
  suggestion: { can: canEdit, act: takeSuggestion },
  nextDoubt: { keys: ["D"], act: nextDoubt },
  nextDifference: { keys: ["F"], can: () => editor.dataset.beside, act: nextDifference },
  take: {
    keys: ["T"], can: () => isOpen() && difference(),
    act: async () => {
      const { kind, ours, theirs } = difference();
      await save({ action: "settle", kind, ours, theirs });
      nextDifference();
    },
  },
  undo: { keys: ["Ctrl+Z"], can: () => isOpen() && sheet.undo, act: () => save({ action: "undo" }) },
  redo: { keys: ["Ctrl+Y", "Ctrl+Shift+Z"], can: () => isOpen() && sheet.redo, act: () => save({ action: "redo" }) },
  history: { keys: ["H"], act: showHistory },
  help: { keys: ["?"], atOnce: true, act: () => byId("keys").showModal() },
  finish: { keys: ["Ctrl+Enter"], act: () => save({ action: "finish", finished: isOpen() }).then(() => select(undefined)) },
  cancel: {
    keys: ["Escape"],
    act: () => {
      const wasBusy = marking || isSearching();
      endSearch();
      select(wasBusy ? selected : undefined, wasBusy ? question : undefined, false);
    },
  },
};

const keyLabel = (name) => commands[name].keys[0].replace("Escape", "Esc");

function run(name, argument) {
  const { act, can = () => true, atOnce } = commands[name];
  const attempt = () => {
    if (can()) return act(argument);
    if (sheet.finished) say("The document is finished. Reopen it to change it.", true);
  };
  if (atOnce && waiting && isOpen()) act(argument); // the selection that it needs may be on its way
  else if (atOnce) attempt();
  else enqueue(attempt);
}

// `disabled` would drop the focus of a button that has just been pressed.
function paintButtons() {
  for (const button of document.querySelectorAll("[data-command]")) {
    const name = button.dataset.command;
    button.ariaDisabled = Boolean(commands[name].can && !commands[name].can());
    button.lastElementChild.textContent = keyLabel(name);
    if (name === "undo" || name === "redo") button.title = sheet[name] ?? "";
    if (name === "finish") button.firstChild.textContent = isOpen() ? "Finish" : "Reopen";
  }
}

naming.addEventListener("submit", () => {
  const name = naming.querySelector("input").value;
  enqueue(() => canEdit() && onSelected("name", { name }));
});
edits.addEventListener("submit", () => enqueue(() => save({ action: "restart", source: edits.querySelector("select").value })));
