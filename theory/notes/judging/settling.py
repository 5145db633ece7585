"""A verdict changes what other steps may use, so those are judged again until nothing changes."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import replace

from ..outline.links import Link
from ..reading.symbols import Symbols
from .bench import Bench
from .cases import StepCase, bare_case, case_of
from .findings import Finding
from .usable import usable_facts

ROUNDS_SIDE_BY_SIDE = 3


class Settlement:
    """`found` begins with the findings that need no kernel, and gains one for each of the `links`."""

    def __init__(
        self, links: Mapping[int, Link], symbols: Symbols, found: Mapping[int, Finding], bench: Bench
    ) -> None:
        self._links, self._symbols, self._bench = links, symbols, bench
        self.found, self.cases = dict(found), dict[int, StepCase]()
        self._sources = {k: {x for fact in link.facts for x in fact.steps} for k, link in links.items()}
        self._readers = defaultdict[int, set[int]](set)
        for k, sources in self._sources.items():
            for source in sources:
                self._readers[source].add(k)
        self._stale = set(links)

    def reach(self) -> None:
        """A hasty round comes first, so that the hard steps are seldom judged twice.

        A few rounds settle most documents. A long chain of changes would take a round for each link, so
        what is left then goes one step at a time, each after those that it reads.
        """
        self._judge_hastily()
        for _ in range(ROUNDS_SIDE_BY_SIDE):
            self._judge(sorted(self._stale))
        in_order = sorted(self._links, key=lambda k: (max([k, *self._sources[k]]), -k))
        for _ in self._links:  # one pass is enough, unless steps read each other
            for k in in_order if self._stale else ():
                if k in self._stale:
                    self._judge([k])

    def _cases(self, steps: Iterable[int]) -> dict[int, StepCase]:
        """A step that its definitions prove needs no more of the text, and stays proved as that changes."""
        links, known = self._links, (self._symbols, self.found)
        usable = {k: usable_facts(links[k], *known) for k in steps}
        bare = {k: case for k, facts in usable.items() if (case := bare_case(links[k], facts, *known))}
        proved = {k for k, x in self._bench.findings(bare, "Reading steps").items() if x.verdict == "proved"}
        return {
            k: bare[k] if k in proved else case_of(links[k], facts, *known) for k, facts in usable.items()
        }

    def _judge_hastily(self) -> None:
        cases = self._cases(self._links)
        hasty = {k: replace(case, is_hasty=True) for k, case in cases.items()}
        for k, finding in self._bench.findings(hasty, "Reading steps").items():
            if finding.verdict != "undecided":
                self.cases[k], self.found[k] = cases[k], finding

    def _judge(self, steps: Iterable[int]) -> None:
        cases = self._cases(steps)
        self._stale.difference_update(cases)
        changed = {k: case for k, case in cases.items() if case != self.cases.get(k)}
        self.cases |= changed
        for k, finding in self._bench.findings(changed, "Checking steps").items():
            if finding != self.found.get(k):
                self._stale |= self._readers[k]
            self.found[k] = finding
