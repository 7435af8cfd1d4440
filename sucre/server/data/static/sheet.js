// The annotator's chains as the server last confirmed them. Nothing here changes before it has.
"use strict";
const [editor, text, panel] = ["documents", "text", "panel"].map(byId);
const rows = text.querySelector("tbody").rows;
const words = [], sentenceOf = []; // by the number that data-word gives
for (const word of text.querySelectorAll("[data-word]")) {
  words.push(word.textContent);
  sentenceOf.push(word.closest("tr").sectionRowIndex);
}

let sheet;
let mentions; // in text order
let mentionWithId, entities;

const NAME = 1, NOUN = 2; // of a mention's `form`; 0 is a pronoun
const beginOf = ({ spans }) => spans[0][0];
const endOf = ({ spans }) => spans.at(-1)[1];
const isZero = (mention) => endOf(mention) < beginOf(mention);

function wordsOf(mention) {
  if (isZero(mention)) return `∅ (${words[mention.head]})`;
  return mention.spans.map(([begin, end]) => words.slice(begin, end + 1).join(" ")).join(" … ");
}

// An entity with no name goes by its commonest proper name, or else its first noun or mention.
function labelOf(entity) {
  const { name, members } = entity, uses = new Map();
  if (name ?? entity.label) return name ?? entity.label;
  for (const each of members.filter(({ form }) => form === NAME).map(wordsOf)) uses.set(each, (uses.get(each) ?? 0) + 1);
  const [commonest] = [...uses].sort((a, b) => b[1] - a[1])[0] ?? [];
  return (entity.label = commonest ?? wordsOf(members.find(({ form }) => form === NOUN) ?? members[0]));
}

function adopt(data) {
  sheet = data;
  for (const [sentence, html] of Object.entries(data.rows ?? {})) rows[sentence].outerHTML = html;
  entities = new Map();
  mentions = data.mentions.map(([id, number, spans, head, form], place) => {
    if (!entities.has(number)) entities.set(number, { number, name: data.names[number], members: [] });
    const mention = { id, spans, head, form, place, entity: entities.get(number) };
    mention.entity.members.push(mention);
    return mention;
  });
  mentionWithId = new Map(mentions.map((each) => [each.id, each]));
}

const rowsOf = (begin, end) =>
  Array.from({ length: sentenceOf[end] - sentenceOf[begin] + 1 }, (_, step) => rows[sentenceOf[begin] + step]);

const wordElements = (begin, end) =>
  rowsOf(begin, end)
    .flatMap((row) => [...row.querySelectorAll("[data-word]")])
    .filter(({ dataset }) => begin <= dataset.word && dataset.word <= end);

// A markable is drawn in several pieces if it has gaps, or crosses another or a sentence's end.
const piecesOf = (mention, id = mention.id, side = "response") =>
  (isZero(mention) ? rowsOf(mention.head, mention.head) : rowsOf(beginOf(mention), endOf(mention)))
    .flatMap((row) => [...row.querySelectorAll(`[data-side="${side}"] [data-row="${id}"]`)]);

function chip({ number, members }) {
  const isChain = members.length > 1;
  return element("b", { className: `chip ${isChain ? `c${number % 10}` : "alone"}` }, isChain ? `${number}` : "·");
}

const quoted = (string) => ["“", element("bdi", {}, string), "”"];

adopt(JSON.parse(byId("sheet").textContent));
