// The panel: what is selected, why the annotator was brought to it, and the model's suggestions.
"use strict";
const percent = (probability) => `${Math.round(100 * probability)}%`;
const line = (...content) => element("p", {}, ...content);
const hint = (...content) => element("p", { className: "aside" }, ...content);
const title = (mention) => element("h3", { title: wordsOf(mention) }, quoted(wordsOf(mention)));
const keyButton = (command, label) =>
  element("button", { onclick: () => run(command) }, label, " ", element("kbd", {}, keyLabel(command)));

// The model is asked one thing at a time, and only about the markable that is still selected.
let advice = {};
let advising = Promise.resolve();
function suggestionsFor(mention) {
  if (advice.mention !== mention) {
    advising = advising.catch(() => {}).then(() => (selected === mention ? ask(`suggestions/${mention.id}`) : undefined));
    advice = { mention, suggestions: advising };
    advising.then((found) => found || advice.mention !== mention || (advice = {}), () => {});
  }
  return advice.suggestions;
}

// Whether the annotation already is as the suggestion would have it.
function isTaken({ antecedent }, mention) {
  const { entity } = mention;
  return antecedent === null ? entity.members[0] === mention : mentionWithId.get(antecedent)?.entity === entity;
}

function suggestionItem(suggestion, place, mention) {
  const antecedent = mentionWithId.get(suggestion.antecedent);
  const [label, own] = antecedent ? [labelOf(antecedent.entity), wordsOf(antecedent)] : ["A new entity"];
  const where = antecedent && `${own === label ? "" : `\u2068${own}\u2069, `}sentence ${sentenceOf[antecedent.head] + 1}`;
  const button = element(
    "button", { onclick: () => run("suggestion", place), title: antecedent ? `${label}: ${where}` : label },
    element("kbd", {}, `${place + 1}`),
    antecedent && chip(antecedent.entity),
    element("span", { className: "label" }, element("bdi", {}, label), " ", element("small", {}, where)),
    isTaken(suggestion, mention) && element("b", { className: "tag chosen" }, "now"),
    element("b", {}, percent(suggestion.probability)),
  );
  return element("li", {}, button);
}

function suggestionList(mention) {
  const list = element("ol", { className: "sucre-text", ariaLabel: "Suggested antecedents", ariaBusy: true });
  suggestionsFor(mention).then(
    (found) => found && list.append(...found.map((each, place) => suggestionItem(each, place, mention))),
    (error) => list.replaceWith(hint("No suggestions. ", withCode(error.message))),
  ).finally(() => (list.ariaBusy = false));
  return list;
}

function differenceLines(found) {
  const joins = mentionWithId.get(found.joins);
  const where = joins ? ["with ", ...quoted(labelOf(joins.entity))] : ["in a new entity"];
  const texts = {
    "only here": () => ["They do not have this markable."],
    "only there": () => ["Only they have this markable, ", ...where, "."],
    span: () => ["They have ", ...quoted(wordsOf(found)), "."],
    entity: () => ["They have it ", ...where, "."],
  };
  return [
    element("p", { className: "doubt" }, texts[found.kind]()),
    line(keyButton("take", "Take theirs"), keyButton("nextDifference", "Keep this, go on")),
  ];
}

function markableLines(mention) {
  const { entity } = mention, size = entity.members.length;
  const doubt = question?.probability !== undefined && element(
    "p", { className: "doubt" },
    `${question.ofSpan ? "Are these its words, and is it a markable?" : "Is this its entity?"} The model's doubt is ${percent(question.probability)}.`,
  );
  const place = size > 1 ? ` Mention ${entity.members.indexOf(mention) + 1} of ${size} of ` : ` Alone${entity.name ? " in " : ""}`;
  return [
    title(mention),
    element("p", { className: "sucre-text label" }, chip(entity), place, (size > 1 || entity.name) && quoted(labelOf(entity))),
    doubt,
    ...(difference() ? differenceLines(difference()) : []),
    suggestionList(mention),
  ];
}

const proposalLines = (doubt) => [
  title(doubt),
  element("p", { className: "doubt" }, `Is this a markable? The model gives it ${percent(doubt.probability)}.`),
  line(keyButton("add", "Add it"), keyButton("confirm", "No, go on")),
];

function markingLines() {
  const [what, how] = {
    add: ["A new markable"], resize: ["The markable's words"], part: ["Another part"],
    zero: ["The verb of the dropped subject", "Click it, or go there with the arrows and press Enter."],
  }[marking.purpose];
  return [
    title({ spans: [markedSpan(marking)] }),
    line(`${what}. `, how ?? "Drag over the words, or click the first and the last. The arrows move, and with Shift take in more."),
    line(keyButton("confirm", "Done"), keyButton("cancel", "Cancel")),
  ];
}

function pickingLines() {
  const what = picking === "move" ? ["Move ", ...quoted(wordsOf(selected)), " to…"] : ["Merge ", ...quoted(labelOf(selected.entity)), " into…"];
  return [
    element("h3", {}, what),
    line("Click a markable or an entity. Or type some of its words, choose with ↑ and ↓, and press Enter."),
    line(keyButton("cancel", "Cancel")),
  ];
}

function idleLines() {
  const count = sheet.differences.length;
  return [
    element("h3", {}, sheet.finished ? "Finished" : `${mentions.length.toLocaleString("en")} markable${mentions.length === 1 ? "" : "s"}`),
    editor.dataset.beside && line(`${count || "No"} difference${count === 1 ? "" : "s"} from the other side.`),
    sheet.finished
      ? hint(withCode("`sucre accept` can now make it the gold. Reopen it to change it."))
      : hint("Click a markable to change it, or drag over words to add one. Next doubt goes to where the model is least sure."),
  ];
}

function paintPanel() {
  let lines;
  if (marking) lines = markingLines();
  else if (selected) lines = picking ? pickingLines() : markableLines(selected);
  else if (proposal()) lines = question.kind ? [title(question), ...differenceLines(question)] : proposalLines(question);
  else lines = idleLines();
  panel.replaceChildren(...lines.filter(Boolean));
}
