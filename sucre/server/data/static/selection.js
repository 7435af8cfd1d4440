// What the annotator is working on, and how the text shows it.
"use strict";
let selected; // a mention
let question; // the doubt or the difference that led here. It may be of a markable that is not ours
let marking; // while words are being chosen: their `anchor` and `cursor`, and the `purpose`
let picking; // while an entity is being chosen: "move" or "merge"
let lastWord = 0; // where the annotator was, for when nothing is selected

const markedSpan = ({ anchor, cursor }) => [Math.min(anchor, cursor), Math.max(anchor, cursor)];
const proposal = () => !selected && question?.spans && question;

let highlighted = [];
function highlight(name, elements) {
  for (const each of elements) each.classList.add(name);
  highlighted.push(...elements);
  return elements[0];
}

// Returns the element to keep in view.
function paintText() {
  for (const each of highlighted) each.classList.remove("selected", "partner", "mate");
  highlighted = [];
  const theirs = question?.theirs && highlight("partner", piecesOf(question, question.theirs, "key"));
  if (selected?.entity.members[1]) {
    highlight("mate", [...text.querySelectorAll(`[data-chain="${selected.entity.number}"]`)]);
  }
  const own = selected && highlight(marking ? "partner" : "selected", piecesOf(selected));
  if (marking) {
    highlight("selected", wordElements(...markedSpan(marking)));
    return wordElements(marking.cursor, marking.cursor)[0];
  }
  if (!proposal()) return own;
  const spans = isZero(question) ? [[question.head, question.head]] : question.spans;
  return highlight("selected", spans.flatMap((span) => wordElements(...span))) ?? theirs;
}

function paint(block = "nearest") {
  editor.classList.toggle("selecting", Boolean(selected) && !picking && !sheet.finished);
  editor.classList.toggle("marking", Boolean(marking));
  editor.classList.toggle("picking", Boolean(picking));
  const shown = paintText();
  if (block) shown?.scrollIntoView({ block });
  paintPanel();
  paintList();
  paintButtons();
}

function select(mention, reason, block) {
  [selected, question, marking] = [mention, reason, undefined];
  const place = mention ?? proposal();
  if (place) lastWord = isZero(place) ? place.head : beginOf(place);
  paint(block);
}

// After the sheet has changed. Having answered a question, the annotator may go on to the next.
function refresh(focus) {
  const wasAsked = question && { next: question.next };
  select(mentionWithId.get(focus) ?? mentionWithId.get(selected?.id), wasAsked);
}

// The first markable after the selected one, or after the word that the annotator was at.
function neighbour(step) {
  if (selected) return mentions[selected.place + step];
  return step > 0 ? mentions.find((each) => beginOf(each) >= lastWord) : mentions.findLast((each) => beginOf(each) < lastWord);
}

const mate = (step) => selected?.entity.members[selected.entity.members.indexOf(selected) + step];

// The selected markable's difference from the side that is beside, if it has one.
function difference() {
  if (question?.kind) return question;
  return selected && sheet.differences.find(({ ours }) => ours === selected.id);
}
