"""What the layers of a loaded XMI file say: its tokens and their tags, spans and relations."""

from collections import defaultdict
from collections.abc import Iterator

from sucre.formats.standoff import dkpro
from sucre.formats.standoff.annotations import Annotations, Range, Relation, TextSpan, Token
from sucre.formats.standoff.vocabulary import label_among, layer_name, link_type
from sucre.formats.xmi.cas import LoadedCas, Structure, name_of


def annotations_in(cas: LoadedCas) -> Annotations:
    layers: dict[str, list[Structure]] = defaultdict(list)
    for structure in cas.structures:
        if hasattr(structure, "begin"):
            layers[cas.base(structure)].append(structure)
    others = [each for each in cas.structures if cas.base(each) not in dkpro.READ_TYPES]
    spans = [each for each in others if hasattr(each, "begin") and not _is_relation(each)]
    relations = [*_chain_links(cas, spans), *_arcs(cas, others), *_slots(cas, spans, others)]
    linked = {key for relation in relations for key in relation.members}
    spans += layers[dkpro.NAMED_ENTITY] + [
        each for each in layers[dkpro.TOKEN] if each.xmiID in linked
    ]
    return Annotations(
        cas.text,
        {each.xmiID: _span(cas, each) for each in spans},
        relations,
        _tokens(cas, layers),
        sentences=list(map(_range, layers[dkpro.SENTENCE])),
        paragraphs=list(map(_range, layers[dkpro.PARAGRAPH])),
        names=[
            (_range(each), value)
            for each in layers[dkpro.NAMED_ENTITY]
            if (value := cas.features(each).get("value"))
        ],
        multiwords=list(map(_range, layers[dkpro.SURFACE_FORM])),
    )


def _range(annotation: Structure) -> Range:
    return annotation.begin, annotation.end


def _span(cas: LoadedCas, annotation: Structure) -> TextSpan:
    base, ranges = cas.base(annotation), (_range(annotation),)
    return TextSpan(layer_name(base), ranges, dkpro.layer_likelihood(base), cas.line(annotation))


def _is_relation(structure: Structure) -> bool:
    return hasattr(structure, name_of("Governor")) or hasattr(structure, name_of("Dependent"))


def _chain_links(cas: LoadedCas, spans: list[Structure]) -> Iterator[Relation]:
    """A link's `referenceRelation` is the label of its arc to the next."""
    links = [each for each in spans if hasattr(each, name_of("next"))]
    chains = {layer_name(cas.base(each)) for each in links}
    for link in links:
        if (following := cas.target(link, "next")) is not None:
            label = cas.features(link).get("referenceRelation")
            name, is_identity = link_type(layer_name(cas.base(link)), label, chains)
            yield Relation(name, (link.xmiID, following.xmiID), is_identity)


def _arcs(cas: LoadedCas, structures: list[Structure]) -> Iterator[Relation]:
    """Those of relation layers."""
    for arc in filter(_is_relation, structures):
        first, second = cas.target(arc, "Governor"), cas.target(arc, "Dependent")
        if first is not None and second is not None:
            label = label_among(cas.features(arc))
            name, is_identity = link_type(layer_name(cas.base(arc)), label)
            yield Relation(name, (first.xmiID, second.xmiID), is_identity)


def _slots(cas: LoadedCas, spans: list[Structure], others: list[Structure]) -> Iterator[Relation]:
    """INCEpTION names the type of a slot's links after its layer and feature: `FrameRolesLink`."""
    slots = {str(each.xmiID): each for each in others if cas.target(each, "target") is not None}
    for span in spans if slots else ():
        for feature, value in cas.features(span).items():
            links = [slots[each] for each in (value or "").split() if each in slots]
            for link in links:
                if cas.base(link).lower() == f"{cas.base(span)}{feature}link".lower():
                    name, is_identity = link_type(feature, cas.features(link).get("role"))
                    members = span.xmiID, getattr(link, name_of("target")).xmiID
                    yield Relation(name, members, is_identity and len(links) == 1)


def _tokens(cas: LoadedCas, layers: dict[str, list[Structure]]) -> list[Token]:
    """A tag belongs to the token that refers to it, or else to the one with its offsets."""
    tokens = {}
    by_range = {base: {_range(each): each for each in layers[base]} for base in dkpro.WORD_COLUMNS}
    for each in layers[dkpro.TOKEN]:
        tokens[each.xmiID] = token = Token(_range(each), cas.line(each))
        for feature, base in dkpro.TOKEN_FEATURES.items():
            if (tag := cas.target(each, feature)) is None:
                tag = by_range[base].get(token.range)
            if tag is not None:
                values = cas.features(tag)
                token.columns |= {c: values.get(f) for f, c in dkpro.WORD_COLUMNS[base].items()}
    for arc in layers[dkpro.DEPENDENCY]:
        values, ends = (
            cas.features(arc),
            (cas.target(arc, end) for end in ("Governor", "Dependent")),
        )
        governor, dependent = (tokens.get(getattr(each, "xmiID", None)) for each in ends)
        if governor and dependent and values.get("flavor") != "enhanced":
            dependent.governor = governor
            dependent.columns["deprel"] = values.get("DependencyType")
    return list(tokens.values())
