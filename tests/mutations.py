"""Small valid files, damaged at random."""

import random
import re


def mutations(text, scraps, count):
    """Each has up to three of its pieces or lines dropped, repeated, swapped or replaced."""
    chance = random.Random(0)
    for _ in range(count):
        mutant = text
        for _ in range(chance.randint(1, 3)):
            pieces = re.findall(chance.choice([r"\w+|\W", r"[^\s]+|\s", r".*\n|.+"]), mutant) or [
                ""
            ]
            here, there = (chance.randrange(len(pieces)) for _ in range(2))
            scrap = chance.choice(scraps)
            match chance.randrange(12):
                case 0 | 1:
                    pieces[here] = ""
                case 2:
                    pieces[here] *= 2
                case 3 | 4:
                    pieces[here], pieces[there] = pieces[there], pieces[here]
                case 5:
                    del pieces[here:]
                case 6 | 7:
                    pieces[here] += scrap
                case _:
                    pieces[here] = scrap
            mutant = "".join(pieces)
        yield mutant
