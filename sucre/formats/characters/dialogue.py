"""A document's characters and quotations, worked out together so that they agree."""

from collections import Counter

import numpy as np

from sucre.corpus.document import NO_ROW, Document
from sucre.corpus.quotations import Dialogue, Speech, quotation_table, speeches_of
from sucre.corpus.table import Table, integers, objects
from sucre.corpus.turns import label_key
from sucre.formats.characters.people import People
from sucre.formats.characters.referents import Referent, Referents
from sucre.formats.text.aligned import aligned_text

NAME_SEPARATOR = " | "


def describe_dialogue(document: Document) -> Dialogue:
    """The characters are the named people, the narrator, and all who speak or are spoken to."""
    speeches, people = speeches_of(document), People(document)
    referents = Referents(document, people, speeches)
    speakers = [referents.find(each.speaker, each.speaker_label) for each in speeches]
    addressees = [referents.find(each.addressee, each.addressee_label) for each in speeches]
    spoken, addressed = Counter(speakers), set(addressees)
    narrators = referents.narrators(speeches)

    names: dict[Referent, list[str]] = {}
    main_names: dict[Referent, str] = {}
    for each in sorted(referents.all, key=lambda each: (-len(each.rows), -spoken[each])):
        converses = (spoken[each] or each in addressed) and not people.is_anonymous(each.rows)
        if each.label or converses or each in narrators or people.is_named_person(each.rows):
            found = people.names(each.rows)
            if label := each.label:
                found = [label, *(name for name in found if label_key(name) != label_key(label))]
            names[each] = found
            main_names[each] = (found or [people.description(each.rows, each in narrators)])[0]

    entities = document.markables["entity"]

    def entity(referent: Referent | None) -> str | None:
        return entities[referent.rows[0]] if referent and referent.rows else None

    characters = {
        "entity": objects(map(entity, names)),
        "name": objects(main_names.values()),
        "names": objects(NAME_SEPARATOR.join(each) or None for each in names.values()),
        "gender": objects(people.gender(each.rows) for each in names),
        "mentions": integers(len(each.rows) for each in names),
        "quotations": integers(spoken[each] for each in names),
    }
    quotations = quotation_table(speeches)
    for party, found_parties in (("speaker", speakers), ("addressee", addressees)):
        rows, labels = quotations[party].tolist(), quotations[f"{party}_label"].tolist()
        for place, bearer in enumerate(found_parties):
            if bearer and labels[place]:  # each label gets one spelling and one markable
                rows[place], labels[place] = [*bearer.rows[:1], NO_ROW][0], bearer.label
        pairs = zip(found_parties, labels, strict=True)
        quotations[party], quotations[f"{party}_label"] = integers(rows), objects(labels)
        quotations[f"{party}_name"] = objects(
            main_names.get(a) if a else label for a, label in pairs
        )
        quotations[f"{party}_entity"] = objects(map(entity, found_parties))
    attributed = quotations["speaker_name"].astype(bool)
    quotations["confidence"] = np.where(attributed, quotations["confidence"].round(3), np.nan)
    quotations["text"] = objects(_texts(document, speeches))
    return Dialogue(Table(len(names), characters), quotations)


def _texts(document: Document, speeches: list[Speech]) -> list[str]:
    if not speeches:
        return []
    text, begins, ends = aligned_text(document)[:3]
    return [text[begins[each.begin] : ends[each.end]] for each in speeches]
