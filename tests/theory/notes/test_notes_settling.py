"""Verdicts settle in work that grows as the document does, however they depend on each other."""

from collections import Counter

from banditproof.theory.notes.documents.loading import load
from banditproof.theory.notes.judging.findings import Finding
from banditproof.theory.notes.judging.settling import Settlement
from banditproof.theory.notes.outline.walking import outline


class Contrary:
    """A bench that calls a step a slip just if it may use the one before."""

    def __init__(self):
        self.asked = Counter()

    def findings(self, cases, doing):
        self.asked.update(k for k, case in cases.items() if not case.is_hasty)
        return {k: Finding(self.verdict(k, case)) for k, case in cases.items()}

    def verdict(self, k, case):
        follows = any(fact.steps == (k - 1,) for fact in case.facts)
        return "slip" if follows and not case.is_hasty else "undecided"


def test_a_long_chain_of_changes_judges_each_step_a_few_times(saved):
    walked = outline(load(saved("\n\n".join(rf"\[ x \le {100 - k} y \]" for k in range(40)))).passages)
    settlement = Settlement(dict(enumerate(walked.links)), walked.symbols, {}, bench := Contrary())
    settlement.reach()
    assert [settlement.found[k].verdict for k in range(40)] == ["undecided", "slip"] * 20
    assert max(bench.asked.values()) <= 4
