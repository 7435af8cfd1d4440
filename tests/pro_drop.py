"""A made-up Spanish corpus in which subjects are dropped."""

import random

NAMES = {"Ana": "Fem", "Eva": "Fem", "Luis": "Masc", "Pablo": "Masc"}
PAST = "Mood=Ind|Number=Sing|Person=3|Tense=Past|VerbForm=Fin"
VERBS = {"llegó": "llegar", "cantó": "cantar", "salió": "salir", "sonrió": "sonreír"}


def sentence(name, rows):
    """A row is an id, form, lemma, tag, features, head, relation and entity, with spaces."""
    lines = [row.split() for row in rows]
    text = " ".join(cells[1] for cells in lines if "." not in cells[0])
    out = [f"# sent_id = {name}", f"# text = {text}"]
    for number, form, lemma, tag, feats, head, relation, entity in lines:
        basic = ("_", "_") if "." in number else (head, relation)
        misc = "_" if entity == "_" else f"Entity={entity}"
        out.append(
            "\t".join([number, form, lemma, tag, "_", feats, *basic, f"{head}:{relation}", misc])
        )
    return "\n".join(out) + "\n\n"


def story(number, zeros=True, after=False):
    """People act in turn, each first by name and then with no subject. It rains for nobody."""
    choice, sentences = random.Random(number), []
    for place, name in enumerate(choice.sample(sorted(NAMES), 3)):
        entity = f"(e{number}{place}--1)"
        for step in range(choice.randint(2, 4)):
            verb, lemma = choice.choice(sorted(VERBS.items()))
            if not step:
                gender = f"Gender={NAMES[name]}|Number=Sing"
                rows = [f"1 {name} {name} PROPN {gender} 2 nsubj {entity}"]
                rows += [f"2 {verb} {lemma} VERB {PAST} 0 root _", "3 . . PUNCT _ 2 punct _"]
            else:
                rows = [f"1 {verb} {lemma} VERB {PAST} 0 root _", "2 . . PUNCT _ 1 punct _"]
                rows[after:after] = [f"{int(after)}.1 _ _ PRON _ 1 nsubj {entity}"] * zeros
            sentences.append(rows)
        sentences.append([f"1 llovió llover VERB {PAST} 0 root _", "2 . . PUNCT _ 1 punct _"])
    header = f"# newdoc id = story{number}\n# global.Entity = eid-etype-head-other\n"
    return header + "".join(sentence(f"{number}-{n}", rows) for n, rows in enumerate(sentences))


def write_stories(path, numbers, **options):
    path.write_text("".join(story(number, **options) for number in numbers), "utf-8")
    return path
