"""A made-up language with a rule that no shipped feature knows: a noun refers within its clan."""

import random
from pathlib import Path

BASE = "distance: m2.mrknum - m1.mrknum\nsame_number: m1h.number == m2h.number\n"
RULE = "m1h.feats.Clan == m2h.feats.Clan"
_NOUNS = ("tam", "ori", "velu", 'k"an', "su\\b", "ne#po")


def write_corpus(path, documents, seed, marked=True):
    """Unless it is `marked`, a noun's clan says nothing of its entity."""
    choose, lines = random.Random(seed).choice, []
    for document in range(documents):
        lines += [f"# newdoc id = tale-{seed}-{document}", "# global.Entity = eid-etype-head-other"]
        for _ in range(30):
            entity, noun, number = choose(range(6)), choose(_NOUNS), choose(["Sing", "Plur"])
            feats = f"Clan=C{entity if marked else choose(range(6))}|Number={number}"
            mention = f"Entity=(d{document}e{entity}-person-1)"
            lines += [
                f"1\t{noun}\t{noun}\tNOUN\t_\t{feats}\t2\tnsubj\t_\t{mention}",
                "2\tgo\tgo\tVERB\t_\t_\t0\troot\t_\t_\n",
            ]
    Path(path).write_text("\n".join(lines) + "\n", encoding="utf-8")


def prepare(sucre, marked=True):
    """In the current folder: corpora `train` and `dev`, base.sucre, and its run on each."""
    Path("base.fdl").write_text(BASE)
    for seed, name in enumerate(("train", "dev")):
        write_corpus(f"{name}.conllu", 16, seed, marked)
        sucre.ok(f"load {name}.conllu --corpus {name}")
    sucre.ok("train --corpus train --features base.fdl --classifier maxent --out base.sucre")
    for name in ("train", "dev"):
        sucre.ok(f"decode --corpus {name} --model base.sucre --run {name}")
