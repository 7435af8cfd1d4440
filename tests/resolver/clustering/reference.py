"""The rule engine by its definition: one markable at a time, in plain Python."""

from sucre.resolver.clustering.rule_engine import MARGIN

RULES = """
access near: m2.mrknum - m1.mrknum <= 4 || m1h.lemma == m2h.lemma
order larger: count(e1)
demolish other_gender: m1h.gender != m2h.gender
demolish full: count(e1) >= 6 && m2h.lemma == "d"
certify name: m1h.lemma == "a" && m2h.lemma == "a"
certify neighbour: m2h.lemma == "a" && m1h.lemma == "b" && m2.mrknum == m1.mrknum + 1
promote known 1.5: m2h.lemma in e1h.lemma
promote later 2: count(e2) > 1 && seqmatch(e1h.gender, e2h.gender) > 0
promote closeness 0.125: 6 - (m2.mrknum - m1.mrknum)
demote new 0.375: true
"""


class Reference:
    """RULES, over words of these lemmas and genders. `scores` are a model's, by link."""

    def __init__(self, lemmas, genders, window, scores=None):
        self.lemmas, self.genders, self.window, self.scores = lemmas, genders, window, scores
        self.antecedents = [-1] * len(lemmas)

    def first(self, m):
        return m if self.antecedents[m] < 0 else self.first(self.antecedents[m])

    def entity(self, m):
        return [each for each in range(len(self.lemmas)) if self.first(each) == self.first(m)]

    def clash(self, a, b):
        return {self.genders[a], self.genders[b]} == {"masculine", "feminine"}

    def full(self, e1, m2):
        return len(e1) >= 6 and self.lemmas[m2] == "d"

    def ranked(self, m2):
        """(certified, score, order, m1) for each antecedent that could be chosen, best first."""
        found, lemmas, e2 = [], self.lemmas, self.entity(m2)
        for m1 in range(max(m2 - self.window, 0), m2):
            e1, apart = [m for m in self.entity(m1) if m < m2], m2 - m1
            if any(self.clash(m, m2) for m in e1) or self.full(e1, m2):
                continue
            pair = lemmas[m1] + lemmas[m2]
            certified = pair == "aa" or (pair == "ba" and apart == 1)
            if self.scores is not None:
                score = self.scores.get((m1, m2), -1)
                found += [(certified, score, 0, m1)] * (certified or score >= 0.5)
            elif apart <= 4 or lemmas[m1] == lemmas[m2]:
                shared = {self.genders[m] for m in e1} & {self.genders[m] for m in e2} - {None}
                score = 1.5 * (lemmas[m2] in [lemmas[m] for m in e1]) + 0.125 * (6 - apart) - 0.375
                score += 2 * (len(e2) > 1 and bool(shared))
                found += [(certified, score, len(e1), m1)] * (certified or score > 0)
        return sorted(found, reverse=True)

    def may_merge(self, a, b):
        ours, theirs = self.entity(a), self.entity(b)
        return ours != theirs and not any(
            self.clash(x, y) or self.full([m for m in ours + theirs if m < max(x, y)], max(x, y))
            for x in ours
            for y in theirs
        )

    def resolve(self):
        postponed, certified_links = [], []
        for m2 in range(len(self.lemmas)):
            if not (ranked := self.ranked(m2)):
                continue
            certified, best, _, chosen = ranked[0]
            rivals = [score for _, score, _, m1 in ranked if self.first(m1) != self.first(chosen)]
            if self.scores is None and not certified and rivals and best - rivals[0] < MARGIN:
                postponed.append(m2)
            else:
                self.antecedents[m2] = chosen
            certified_links += sorted((m1, m2) for sure, *_, m1 in ranked if sure)
        for m2, ranked in [(m2, self.ranked(m2)) for m2 in postponed]:
            self.antecedents[m2] = next((m1 for *_, m1 in ranked if self.may_merge(m1, m2)), -1)
        for ends in certified_links:
            if self.may_merge(*ends):
                older, younger = sorted(map(self.first, ends))
                self.antecedents[younger] = max(m for m in self.entity(older) if m < younger)
        return self.antecedents
