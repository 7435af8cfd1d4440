// One markable's explanation, from the arrays that panels.py packs.
// `link(side, row, text)` gives a way to a markable of the open document.

function reasonTable(packed, strings) {
  const reasons = [];
  for (let i = 0; i < packed.length; i += 3) reasons.push(packed.slice(i, i + 3));
  const largest = Math.max(1, ...reasons.map(([, , share]) => Math.abs(share)));
  const rows = reasons.map(([name, value, share]) => {
    const bar = element("i", { className: share < 0 ? "against" : "for" });
    bar.style.width = `${(50 * Math.abs(share)) / largest}%`;
    const amount = share === null ? "decides" : (share < 0 ? "−" : "+") + (Math.abs(share) / 1000).toFixed(3);
    return element(
      "tr", { className: strings[name].startsWith("(") ? "apart" : "" },
      element("th", { scope: "row" }, strings[name]),
      element("td", {}, quotation(strings[value])),
      element("td", { className: "share" }, bar),
      element("td", {}, amount),
    );
  });
  return element("table", { className: "reasons" }, element("tbody", {}, rows));
}

function candidateItem(packed, place, strings, link) {
  const [row, text, sentence, confidence, chosen, correct, reasons, path] = packed;
  const tag = (name) => element("b", { className: `tag ${name}` }, name);
  const line = element(
    "div", { className: "candidate" },
    element("span", {}, link("response", row, strings[text]), " ", element("small", {}, `sentence ${sentence}`)),
    chosen && tag("chosen"),
    correct && tag("gold"),
    element("b", {}, confidence.toFixed(3)),
  );
  const tests = path.map((test) => element("li", {}, strings[test]));
  const grounds = (reasons.length || tests.length) && element(
    "details", { open: place === 0 || correct },
    element("summary", {}, "Why: each value, and its share of the score"),
    reasonTable(reasons, strings),
    tests.length && element("ol", { className: "path", ariaLabel: "Path through the tree" }, tests),
  );
  return element("li", {}, line, grounds);
}

const fact = (name, ...content) => [element("dt", {}, name), element("dd", {}, content.flat(2))];

const heading = (id, words, sentence, verdict, className) => [
  element("h3", {}, "“", quotation(words), "” ", verdict && element("b", { className: `tag ${className}` }, verdict)),
  element("small", {}, `Markable ${id}, sentence ${sentence}`),
];

// What the other run did with a markable that only one of the two has right.
function changeFact([error, antecedent], broken, { strings, against }) {
  const link = antecedent === null ? "no antecedent" : ["linked to “", quotation(strings[antecedent]), "”"];
  return fact(
    "Other run",
    element("b", { className: "tag change" }, broken ? "broken" : "fixed"),
    " In “", element("bdi", {}, against), "”: ", link, `, which is ${broken ? "right" : `wrong (${strings[error]})`}.`,
  );
}

function explanationParts(packed, data, link) {
  const [id, text, sentence, wrong, verdict, fate, title, decision, gold, nearest, change, candidates] = packed;
  const { strings } = data;
  const inKey = ([row, words, sentence]) => [link("key", row, strings[words]), ` in sentence ${sentence}. `];
  const linked = Array.isArray(decision) && ['Linked to "', quotation(strings[decision[0]]), '".'];
  const items = candidates.map((each, place) => candidateItem(each, place, strings, link));
  return [
    ...heading(id, strings[text], sentence, strings[verdict], wrong ? "error" : "verdict"),
    element(
      "dl", {},
      fact("Decision", linked || strings[decision]),
      fact("Gold antecedent", gold && inKey(gold), strings[fate], nearest && [" The nearest is ", inKey(nearest)]),
      change && changeFact(change, wrong, data),
    ),
    ...(items.length ? [element("h4", {}, strings[title]), element("ol", {}, items)] : []),
  ];
}

function otherRunParts([id, text, sentence, change], data) {
  return [
    ...heading(id, data.strings[text], sentence, "right", "verdict"),
    element(
      "dl", {},
      fact("Decision", "None: only the other run has this false markable."),
      changeFact(change, false, data),
    ),
  ];
}

// Paper has no way to open the reasons.
addEventListener("beforeprint", () => {
  const closed = document.querySelectorAll("#panel details:not([open])");
  for (const each of closed) each.open = true;
  addEventListener("afterprint", () => closed.forEach((each) => (each.open = false)), { once: true });
});
