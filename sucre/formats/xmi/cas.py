"""Loading an XMI file with dkpro-cassis, whether or not its type system is at hand.

Cassis needs every type and feature declared. They are declared here from the file's own elements,
so any version of DKPro and any custom layer will do. TypeSystem.xml adds only the supertypes.
"""

import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from io import BytesIO
from typing import Any, TypeAlias

from sucre.corpus.errors import SucreError
from sucre.formats.source import DOCUMENT_CHARACTERS, Source
from sucre.formats.standoff.characters import Ruler, utf16_widths
from sucre.formats.standoff.dkpro import READ_TYPES, TOKEN, TOKEN_FEATURES, base_type
from sucre.formats.standoff.xml import Element, local_name, named

Structure: TypeAlias = Any
"""A feature structure of cassis: an annotation, a chain, or the link of a slot."""

_XMI, _CAS = "{http://www.omg.org/XMI}", "{http:///uima/cas.ecore}"
_ID = f"{_XMI}id"
_TAG = re.compile(r"\{http:///([\w/]+)\.ecore\}(\w+)", re.ASCII)
_BUILT_IN = ("sofa", "begin", "end")
_INTERNAL = re.compile(
    r"uima\.t?cas\.|org\.dkpro\.core\.api\.(xml|pdf)\.|"
    r"de\.tudarmstadt\.ukp\.(clarin|inception|dkpro\.core\.api\.metadata)\."
)
"""The types with which the tools keep their own books."""
_NUMBER = re.compile(r"[0-9]{1,10}")


@dataclass
class LoadedCas:
    text: str
    structures: list[Structure]
    elements: dict[int, Element]
    """By XMI id."""
    bases: dict[str, str]
    """For each type of cassis, the DKPro type that it is a kind of, or else its own name."""

    def base(self, structure: Structure) -> str:
        return self.bases[structure.type.name]

    def line(self, structure: Structure) -> int:
        return int(self.elements[structure.xmiID].sourceline)

    def features(self, structure: Structure) -> dict[str, str | None]:
        """Those that are text, by their names in the file."""
        values = self.elements[structure.xmiID].items()
        return {
            name: value.strip()
            for name, value in values
            if name not in _BUILT_IN and name != _ID and not hasattr(structure, name_of(name))
        }

    def target(self, structure: Structure, feature: str) -> Structure | None:
        """What a feature refers to."""
        return getattr(structure, name_of(feature), None)


def name_of(feature: str) -> str:
    """Its name in cassis, where it must not hide an attribute such as `type`."""
    return f"to_{feature}"


def supertypes_in(type_system: Element) -> dict[str, str]:
    return {
        each.findtext("{*}name", "").strip(): each.findtext("{*}supertypeName", "").strip()
        for each in named(type_system, "typeDescription")
    }


def load_cas(source: Source, root: Element, supertypes: dict[str, str]) -> LoadedCas:
    """The annotations of the first text. One with bad offsets or references is a broken mention."""
    from cassis import TypeSystem, load_cas_from_xmi
    from lxml import etree

    sofa = _sofa(source, root)
    text, elements = sofa.get("sofaString"), dict(_elements(source, root, sofa))
    names = {tag: _type_name(tag) for tag in {each.tag for each in elements.values()}}
    bases = {tag: _base(name, supertypes) for tag, name in names.items()}
    numbers = {tag: number for number, tag in enumerate(sorted(names))}
    link_tags = {elements[id_].tag for id_ in _first_links(elements)}
    features = defaultdict(set)
    annotations = {each.tag for each in elements.values() if _is_annotation(each)}
    copy, sofa_id = etree.Element(f"{_XMI}XMI"), str(max(elements, default=0) + 1)
    for id_, element in elements.items():
        values, tag = {_ID: str(id_)}, element.tag
        for feature in _references(element, bases[tag], tag in link_tags):
            features[tag].add(name_of(feature))
            if (target := _number(element.get(feature))) in elements:
                values[name_of(feature)] = str(target)
            elif element.get(feature) != "0" and bases[tag] != TOKEN:  # 0 is UIMA's null
                cause = f"the {feature} of this {local_name(element)} is missing or broken"
                source.leave_out(element.sourceline, cause)
        if tag in annotations:
            values |= {"sofa": sofa_id, **{end: element.get(end, "0") for end in ("begin", "end")}}
        etree.SubElement(copy, f"{{http:///file.ecore}}Type{numbers[tag]}", values)
    described = {"sofaNum": "1", "sofaID": "_InitialView", "sofaString": text}
    etree.SubElement(copy, f"{_CAS}Sofa", {_ID: sofa_id, **described})
    etree.SubElement(copy, f"{_CAS}View", sofa=sofa_id, members=" ".join(map(str, elements)))
    types = TypeSystem()
    for tag, number in numbers.items():
        supertype = "uima.tcas.Annotation" if tag in annotations else "uima.cas.TOP"
        declared = types.create_type(f"file.Type{number}", supertype)
        for feature in sorted(features[tag]):
            types.create_feature(declared, feature, "uima.cas.TOP")
    cas = load_cas_from_xmi(BytesIO(etree.tostring(copy, encoding="utf-8")), types, trusted=True)
    structures = sorted(cas.select_all_fs(), key=lambda each: each.xmiID)
    return LoadedCas(
        text, structures, elements, {f"file.Type{numbers[t]}": bases[t] for t in names}
    )


def _sofa(source: Source, root: Element) -> Element:
    """The element that has the text."""
    sofas = [each for each in root.iterchildren(f"{_CAS}Sofa") if each.get("sofaString")]
    if not sofas:
        cause = "it has no text" if root.tag == f"{_XMI}XMI" else "it is not UIMA's XMI"
        raise SucreError(f"{source.path}: {cause}: no cas:Sofa element has a sofaString")
    sofa = next((each for each in sofas if each.get("sofaID") == "_InitialView"), sofas[0])
    if len(sofas) > 1:
        source.selection.remark("Files with several views, of which one is read", source.path)
    if len(sofa.get("sofaString")) > DOCUMENT_CHARACTERS:
        raise SucreError(
            f"{source.path}: the limit for a text is {DOCUMENT_CHARACTERS:,} characters"
        )
    return sofa


def _elements(source: Source, root: Element, sofa: Element) -> Iterator[tuple[int, Element]]:
    """Those of this text that are read, each with its id."""
    ruler, lines = Ruler(utf16_widths(sofa.get("sofaString"))), dict[int, int]()
    names = {tag: _type_name(tag) for tag in {each.tag for each in root}}
    read = {tag for tag, name in names.items() if name and not _INTERNAL.match(name)}
    for element in root:
        if element.tag not in read or element.get("sofa", sofa.get(_ID)) != sofa.get(_ID):
            continue
        line, id_ = element.sourceline, _number(element.get(_ID))
        if id_ is None or id_ in lines:
            cause = "has no number as its xmi:id" if id_ is None else f"repeats the xmi:id {id_}"
            raise source.error(line, f"this {local_name(element)} {cause}")
        lines[id_] = line
        begin, end = (_number(element.get(each, "0")) for each in ("begin", "end"))
        if begin is None or end is None or not ruler.range(begin, end):
            offsets = "-".join(element.get(each, "0")[:20] for each in ("begin", "end"))
            cause = f"has the offsets {offsets}, which are no range of the text in UTF-16 units"
            source.leave_out(line, f"the {local_name(element)} with the id {id_} {cause}")
        else:
            yield id_, element


def _number(value: str | None) -> int | None:
    return int(value) if value and _NUMBER.fullmatch(value) else None


def _type_name(tag: str) -> str:
    found = _TAG.fullmatch(str(tag))
    return f"{found[1].replace('/', '.')}.{found[2]}" if found else ""


def _base(name: str, supertypes: dict[str, str]) -> str:
    lineage = [name]
    while (above := supertypes.get(lineage[-1])) and above not in lineage:
        lineage.append(above)
    return next((each for each in map(base_type, lineage) if each in READ_TYPES), name)


def _is_annotation(element: Element) -> bool:
    return element.get("end") is not None or element.get("begin") is not None


def _first_links(elements: dict[int, Element]) -> set[int]:
    firsts = (_number(each.get("first")) for each in elements.values() if not _is_annotation(each))
    return {each for each in firsts if each in elements}


def _references(element: Element, base: str, is_link: bool) -> list[str]:
    """The features that it has and that refer to another structure."""
    names = ["Governor", "Dependent"]
    if base == TOKEN:
        names += TOKEN_FEATURES
    elif not _is_annotation(element):
        names += ["first", "target"]
    elif is_link or base.endswith("Link"):
        names.append("next")
    return [name for name in names if element.get(name) is not None]
