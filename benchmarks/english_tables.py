"""Write the English model's noun-classes.tsv, hypernyms.tsv and name-kinds.tsv from WordNet 3.0.

    python benchmarks/english_tables.py features/english

A word stands for its commonest sense. How familiar it is, is judged from WordNet alone: by how
often it was tagged, and how often the glosses use it.
"""

import argparse
import re
from collections import Counter
from functools import cache
from pathlib import Path
from typing import Any

from sucre.preprocess.annotators.senses import open_wordnet

CLASS_ROOTS = {
    "person": "person.n.01 spiritual_being.n.01 imaginary_being.n.01 operator.n.02",
    "group": """social_group.n.01 people.n.01 committee.n.01 team.n.01 family.n.01 crew.n.01
        gang.n.01 musical_organization.n.01 dance_band.n.01 jury.n.01 work_force.n.01""",
    "organization": "organization.n.01 legislature.n.01 court.n.01",
    "place": "location.n.01 road.n.01 geological_formation.n.01 body_of_water.n.01 airfield.n.01",
    "building": """building.n.01 housing.n.01 building_complex.n.01 place_of_business.n.01
        establishment.n.04 room.n.01 tower.n.01 stadium.n.01 bridge.n.01 station.n.01
        depository.n.01 fortification.n.01""",
    "vehicle": "vehicle.n.01 public_transport.n.01",
    "food": "food.n.01 food.n.02",
    "substance": "drug.n.01",
    "event": "event.n.01 storm.n.01 geological_phenomenon.n.01 meeting.n.01 social_gathering.n.01",
    "work": """writing.n.02 publication.n.01 show.n.03 musical_composition.n.01 message.n.01
        art.n.01 picture.n.01 print_media.n.01 report.n.01 report.n.03 story.n.02 narrative.n.01
        address.n.03 software.n.01 ad.n.01 web_site.n.01""",
}
CLASS_OF = {root: kind for kind, roots in CLASS_ROOTS.items() for root in roots.split()}
SAME_AS_FILE = "person animal plant artifact food substance body time quantity"
CHOSEN_SENSES = """agent.2 bank.2 bass.4 cake.3 calculator.2 chicken.2 club.2 crane.4 drone.4 kite.3
    minister.2 monitor.4 pointer.2 printer.3 processor.3 queen.2 ram.5 ring.3 router.2 scanner.2
    server.3 setter.2 table.2 tiger.2 toaster.2 van.5 village.2 whale.2 taco.2 plant.2 mixer.4
    hammer.2"""
"""Where WordNet's first sense is not today's commonest."""
EMPTY = """entity object whole abstraction thing unit matter part being organism cause agent
    relation attribute state act action activity group grouping kind form sort type artifact
    artefact instrumentality instrumentation individual someone somebody mortal soul person people
    adult communication content cognition knowledge measure amount quantity property quality
    location vertebrate invertebrate chordate mammal carnivore placental ungulate ruminant canine
    feline beast brute fauna flora conveyance transport means medium creation creator construction
    covering portion constituent component happening occurrence phenomenon possession body solid
    fluid nutrient nutriment foodstuff green point line way set system arrangement stuff writing
    implement intellect communicator larva arthropod passerine male female creature commodity
    unfortunate protoctist assemblage representation papers integer intellectual entry warfare tract
    land ground works"""
ALSO = {
    "dog.n.01": "dog animal pet",
    "domestic_cat.n.01": "cat animal pet",
    "car.n.01": "car vehicle",
    "disease.n.01": "disease illness",
    "novel.n.01": "book story work",
    "business.n.01": "company business firm",
    "company.n.01": "company firm business",
    "musical_instrument.n.01": "instrument",
    "movie.n.01": "film movie picture",
    "airplane.n.01": "plane aircraft",
    "ship.n.01": "ship vessel boat",
    "child.n.01": "child kid youngster",
    "male_child.n.01": "child kid youngster",
    "doctor.n.01": "doctor physician",
    "shop.n.01": "shop store business",
    "depository_financial_institution.n.01": "bank lender institution",
    "national_capital.n.01": "city capital",
    "state_capital.n.01": "city capital",
    "city.n.01": "city",
    "town.n.01": "town city",
    "country.n.02": "country nation",
    "state.n.04": "country nation",
    "american_state.n.01": "state",
    "river.n.01": "river",
    "tool.n.01": "tool",
    "fruit.n.01": "fruit",
    "edible_fruit.n.01": "fruit",
    "document.n.01": "document paper",
    "team.n.01": "team side squad",
    "song.n.01": "song tune track",
    "port.n.01": "port",
    "web_site.n.01": "site page",
    "telephone.n.01": "phone telephone device",
    "terrorist_organization.n.01": "group organization",
    "mountain_peak.n.01": "mountain peak",
    "range.n.04": "range mountain",
}
"""Everyday words for a synset, in place of its own."""
LAST = """car.n.01 city.n.01 town.n.01 country.n.02 state.n.04 american_state.n.01 river.n.01
    web_site.n.01"""
"""Nothing above these is of use."""
SURNAMES_OF_ONE = """aristotle bach beethoven brahms cervantes cezanne chaucer chekhov chopin
    churchill confucius copernicus dickens dostoevsky einstein freud galileo gandhi goethe
    gorbachev goya handel haydn hemingway hitler ibsen kafka kant lenin mandela matisse
    michelangelo monet mozart mussolini napoleon nietzsche orwell picasso plato proust puccini
    rembrandt renoir rodin schubert shakespeare socrates stalin stravinsky tchaikovsky tolkien
    tolstoy verdi vermeer vivaldi voltaire"""
"""The one-word names of people that are kept: WordNet cannot tell which others are common."""
LEAST_FAMILIARITY = {"abstract": 10, "event": 8, "substance": 6, "body": 6, "work": 2, "person": 1}
"""For a noun of this class to be given more general words."""
OTHER_SPELLINGS = {
    "app": "application.n.04",
    "labrador": "labrador_retriever.n.01",
    "smartphone": "cellular_telephone.n.01",
    "startup": "company.n.01",
    "website": "web_site.n.01",
}
EMPTY_WORDS = set(EMPTY.split())
Sense = Any


@cache
def gloss_counts() -> Counter[str]:
    glosses = (" ".join([s.definition(), *s.examples()]) for s in open_wordnet().all_synsets())
    return Counter(word for gloss in glosses for word in re.findall(r"[A-Za-z-]+", gloss))


@cache
def lemmas(word: str) -> list[Any]:
    """The common noun's senses, the commonest first."""
    found = open_wordnet().lemmas(word, "n")
    return [each for each in found if each.name() == word and not is_name(each.synset())]


def is_name(sense: Sense) -> bool:
    return bool(sense.instance_hypernyms())


@cache
def familiarity(word: str) -> int:
    tagged = sum(each.count() for each in lemmas(word))
    return 2 * tagged + gloss_counts()[word] + gloss_counts()[word + "s"]


@cache
def ancestry(sense: Sense) -> list[Sense]:
    """The sense and then its hypernyms, the nearest first."""
    found = [sense]
    for each in found:
        above = sorted(each.hypernyms() + each.instance_hypernyms(), key=lambda s: s.offset())
        found += [parent for parent in above if parent not in found]
    return found


def descends(sense: Sense, roots: str) -> bool:
    return any(each.name() in roots.split() for each in ancestry(sense))


@cache
def class_of(sense: Sense) -> str:
    file = sense.lexname().removeprefix("noun.")
    if file in ("person", "animal", "plant", "body", "time"):
        return str(file)
    rooted = (CLASS_OF[each.name()] for each in ancestry(sense) if each.name() in CLASS_OF)
    name = sense.name().split(".")[0] if file == "Tops" else file
    return next(rooted, name if name in SAME_AS_FILE.split() else "abstract")


@cache
def commonest(word: str) -> Sense:
    """The first sense, unless another that is about as frequent is likelier in everyday text."""
    if chosen := re.search(rf"(?<!\S){re.escape(word)}\.(\d+)", CHOSEN_SENSES):
        return open_wordnet().lemmas(word, "n")[int(chosen[1]) - 1].synset()
    first, *others = lemmas(word)
    kind = class_of(first.synset())
    for other in others[:3]:
        sense, rival = other.synset(), class_of(other.synset())
        own_word = sense.lemma_names()[0] == word
        if rival == "plant" and descends(first.synset(), "wood.n.01"):
            return sense
        if other.count() + 1 < first.count():
            break
        role = kind in ("artifact", "abstract") and re.search("(er|or|ist|ant|ent)$", word)
        if rival == "person" and role and other.count():
            return sense
        if (kind, rival) == ("plant", "food") and own_word:
            return sense
        if (kind, rival) == ("person", "animal") and own_word and not first.count():
            return sense
    return first.synset()


def everyday_words(sense: Sense) -> list[str]:
    """Its frequent words, of those that are readily understood in this sense."""
    if sense.name() in ALSO:
        return ALSO[sense.name()].split()
    return [
        word
        for rank, each in enumerate(sense.lemmas())
        if (word := each.name()).isalpha() and word.islower() and word not in EMPTY_WORDS
        if lemmas(word) and familiarity(word) >= 15
        if (commonest(word) == sense and (not rank or each.count() > 1))
        or (not rank and (each.count() > 2 or class_of(commonest(word)) == class_of(sense)))
    ]


def general_words(word: str, sense: Sense) -> str:
    words: list[str] = []
    shallow = class_of(sense) in ("abstract", "event", "quantity", "time")
    for each in ancestry(sense):
        near = each in ancestry(sense)[:3] or not shallow or each.name() in ALSO
        if near and (class_of(each) == class_of(sense) or each in ancestry(sense)[:2]):
            words += everyday_words(each)[:3]
        if each.name() in LAST.split():
            break
    words = [each for each in dict.fromkeys(words) if each != word]
    if (kind := class_of(sense)) in ("animal", "plant", "vehicle") and kind not in words[:4]:
        words = words[:3] + [kind] * (kind != word)
    elif kind == "group" and word != kind:
        words = [*words[:3], kind]
    return " ".join(words[:4])


def is_known(word: str) -> bool:
    sense = commonest(word)
    kind, heads = class_of(sense), sense.lemma_names()[0] == word
    if descends(sense, "dog.n.01 domestic_cat.n.01"):
        return True
    if descends(sense, "microorganism.n.01 invertebrate.n.01 archosaur.n.01"):
        return familiarity(word) > 0
    if kind in ("person", "animal", "food", "vehicle", "building", "artifact") and heads:
        return True
    return familiarity(word) >= (4 if kind in ("abstract", "event", "substance", "body") else 1)


def is_major(sense: Sense) -> bool:
    """Countries, capitals and planets go first: WordNet begins with the Cairo in Illinois."""
    capital = descends(sense, "national_capital.n.01") and len(sense.lemmas()) > 1
    return capital or descends(sense, "country.n.02 state.n.04 planet.n.01")


def name_kinds(key: str) -> str:
    """Nothing for a name that is mostly a common word, or that many people bear."""
    found = open_wordnet().lemmas(key, "n")
    names = [each for each in found if is_name(each.synset())]
    if not names or familiarity(key) > 5 + 3 * gloss_counts()[key.title()]:
        return ""
    sense = max(names, key=lambda n: (is_major(n.synset()), n.count())).synset()
    mentioned = key in SURNAMES_OF_ONE.split() or gloss_counts()[key.split("_")[-1].title()]
    if key.startswith("capital_of") or not (mentioned or class_of(sense) == "place"):
        return ""
    if class_of(sense) == "person":
        if key.count("_") > 1 or "." in key:
            return ""
        if "_" not in key and key not in SURNAMES_OF_ONE.split():
            return ""
        return " ".join(general_words(key, sense).split()[:3])
    borne = any(class_of(each.synset()) == "person" for each in names)
    if borne and "_" not in key and not any(each.count() for each in names):
        return ""
    if key.count("_") > 2 or descends(sense, "battle.n.01 constellation.n.02"):
        return ""
    if descends(sense, "national_capital.n.01"):
        if any(descends(each.synset(), "country.n.02") for each in names):
            return "country nation city"
        return "city capital"
    parents = (each for each in sense.instance_hypernyms() if each.name() not in ALSO)
    heads = sorted(each.lemma_names()[0].split("_")[-1].lower() for each in parents)
    known = [each for each in heads if familiarity(each) >= 15 and each not in EMPTY_WORDS]
    return " ".join([*dict.fromkeys(general_words(key, sense).split()[:3] + known)][:4])


def main() -> None:
    parser = argparse.ArgumentParser(description="Write the English tables from WordNet 3.0.")
    parser.add_argument("folder", type=Path, help="where to write the three tables")
    folder = parser.parse_args().folder
    keys = list(open_wordnet().all_lemma_names("n"))
    words = [key for key in keys if re.fullmatch("[a-z]{2,}(-[a-z]+)*", key) and lemmas(key)]
    nouns = {word: commonest(word) for word in words if is_known(word)}
    nouns |= {word: open_wordnet().synset(name) for word, name in OTHER_SPELLINGS.items()}
    tables = {
        "noun-classes": {word: class_of(sense) for word, sense in nouns.items()},
        "hypernyms": {
            word: general_words(word, sense)
            for word, sense in nouns.items()
            if familiarity(word) >= LEAST_FAMILIARITY.get(class_of(sense), 0)
            or word in OTHER_SPELLINGS
        },
        "name-kinds": {
            key.removeprefix("the_").replace("_", " "): name_kinds(key)
            for key in sorted(keys)
            if len(key) > 2
        },
    }
    folder.mkdir(parents=True, exist_ok=True)
    for name, table in tables.items():
        lines = [f"{key}\t{value}\n" for key, value in sorted(table.items()) if value]
        (folder / f"{name}.tsv").write_text("".join(lines), encoding="utf-8", newline="\n")


if __name__ == "__main__":
    main()
