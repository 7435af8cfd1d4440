// The list of entities. It has the chains in order of appearance; a search adds the singletons,
// and puts first what is nearest before the selected markable.
"use strict";
const [filter, list] = ["filter", "list"].map(byId);
const MOST_FOUND = 60;
let listed = [], listedFor = [];
let choice = 0; // the place in `listed` that Enter takes

const isSearching = () => Boolean(picking || filter.value);
const folded = (string) => string.normalize("NFD").replace(/\p{M}/gu, "").toLowerCase();

function found() {
  const wanted = folded(filter.value.trim()), here = selected?.place ?? 0;
  const has = (string) => folded(string).includes(wanted);
  const distance = ({ place }) => (place <= here ? here - place : mentions.length + place);
  const ranked = [];
  for (const entity of entities.values()) {
    if (picking && entity === selected?.entity) continue;
    const label = labelOf(entity);
    // The best match is its number, then its label, the start of a word of that, and any letters.
    const tests = [
      () => entity.members[1] && `${entity.number}` === wanted,
      () => folded(label) === wanted,
      () => ` ${folded(label)}`.includes(` ${wanted}`),
      () => has(label) || entity.members.some((each) => has(wordsOf(each))),
    ];
    const rank = tests.findIndex((test) => test());
    if (rank >= 0) ranked.push([rank, entity.members.reduce((least, each) => Math.min(least, distance(each)), Infinity), entity]);
  }
  return ranked.sort((a, b) => a[0] - b[0] || a[1] - b[1]).slice(0, MOST_FOUND).map((each) => each[2]);
}

const entityItem = (entity) =>
  element(
    "li", { className: "sucre-text" },
    chip(entity),
    element("span", { className: entity.name ? "label named" : "label" }, element("bdi", {}, labelOf(entity))),
    element("button", { value: "move", tabIndex: -1, title: "Move the markable to this entity" }, "Move"),
    element("button", { value: "merge", tabIndex: -1, title: "Merge the markable's entity into this one" }, "Merge"),
    element("small", { title: "Mentions" }, `${entity.members.length}`),
  );

function paintList() {
  const reasons = [sheet, filter.value, picking, isSearching() && selected];
  if (reasons.some((each, place) => each !== listedFor[place])) {
    listedFor = reasons;
    listed = isSearching() ? found() : [...entities.values()].filter(({ members, name }) => members[1] || name);
    choice = 0;
    list.replaceChildren(...listed.map(entityItem));
    filter.placeholder = picking ? "Type some of its words" : `Find among ${entities.size.toLocaleString("en")} entities`;
  }
  list.querySelector(".current")?.classList.remove("current");
  const item = list.children[isSearching() ? choice : listed.indexOf(selected?.entity)];
  if (!item) return;
  item.classList.add("current");
  // scrollIntoView would move the page too.
  const [top, bottom] = [item.offsetTop, item.offsetTop + item.offsetHeight - list.clientHeight];
  list.scrollTop = Math.min(Math.max(list.scrollTop, bottom), top);
}

function endSearch() {
  picking = undefined;
  filter.value = "";
  text.focus({ preventScroll: true });
}

// Moves or merges into the entity of this mention, or with no action goes to the entity's next mention.
async function chooseEntity(id, action) {
  const target = mentionWithId.get(id);
  if (action && selected && target) return save({ action, markable: selected.id, to: id });
  const members = target?.entity.members ?? [];
  select(members.find((each) => each.place > (selected?.place ?? -1)) ?? members[0], undefined, "center");
}

function choose(id, action = picking) {
  endSearch();
  paint(false);
  enqueue(() => chooseEntity(id, action));
}

list.addEventListener("click", ({ target }) => {
  const entity = listed[[...list.children].indexOf(target.closest("li"))];
  if (entity) choose(entity.members[0].id, target.closest("button")?.value);
});

filter.addEventListener("input", paintList);
filter.addEventListener("keydown", (event) => {
  const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
  if (event.isComposing) return;
  if (step) {
    choice = Math.max(0, Math.min(listed.length - 1, choice + step));
    paintList();
  } else if (event.key === "Escape") run("cancel");
  else if (event.key !== "Enter") return;
  else if (isSearching() && listed[choice]) choose(listed[choice].members[0].id);
  event.preventDefault();
});
