// One markable's explanation, from the arrays that report/sections.py packs.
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
      element("td", {}, strings[value]),
      element("td", { className: "share" }, bar),
      element("td", {}, amount),
    );
  });
  return element("table", { className: "reasons" }, element("tbody", {}, rows));
}

function candidateItem(packed, place, strings, link) {
  const [row, text, sentence, confidence, chosen, correct, reasons, path] = packed;
  const tag = (name) => element("b", { className: `tag ${name}` }, name);
  const heading = element(
    "div", { className: "candidate" },
    element("span", {}, link("response", row, strings[text]), " ", element("small", {}, `sentence ${sentence}`)),
    chosen && tag("chosen"),
    correct && tag("gold"),
    element("b", {}, confidence.toFixed(3)),
  );
  const tests = path.map((test) => element("li", {}, strings[test]));
  const grounds = (reasons.length || tests.length) && element(
    "details", { open: place === 0 || correct },
    element("summary", {}, "Why"),
    reasonTable(reasons, strings),
    tests.length && element("ol", { className: "path", ariaLabel: "Path through the tree" }, tests),
  );
  return element("li", {}, heading, grounds);
}

function explanationParts(packed, strings, link) {
  const [id, text, sentence, error, decision, fate, heading, gold, candidates] = packed;
  const fact = (name, ...content) => [element("dt", {}, name), element("dd", {}, ...content)];
  const antecedent = gold ? [link("key", gold[0], strings[gold[1]]), ` in sentence ${gold[2]}. `] : [];
  const items = candidates.map((each, place) => candidateItem(each, place, strings, link));
  return [
    element("h3", {}, `“${strings[text]}” `, strings[error] && element("b", { className: "tag error" }, strings[error])),
    element("small", {}, `Markable ${id}, sentence ${sentence}`),
    element("dl", {}, fact("Decision", strings[decision]), fact("Gold antecedent", antecedent, strings[fate])),
    ...(items.length ? [element("h4", {}, strings[heading]), element("ol", {}, items)] : []),
  ];
}
