"""A claim: a statement, its proof, the evidence to gather, and the false twins that must fail."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import KW_ONLY, dataclass, field, replace
from functools import cached_property
from typing import Literal

from ..formulas.typesetting import Math
from ..reference import Described
from ..runtime.errors import BadInput
from .assertion import Assertion, Measurable
from .evidence.checks import Check, Evidence, Symbolic

TWIN_SEPARATOR = "/"


@dataclass(frozen=True, eq=False, kw_only=True)
class Theorem(Assertion):
    """A published result that is not derived here. A proof that uses one ends as `cited`."""

    name: str
    """Reads after the word "given"."""


@dataclass(frozen=True)
class Twin:
    """A nearby false statement: its claim, but for the fields that are given here."""

    name: str
    says: str = ""
    _: KW_ONLY
    statement: str | None = None
    let: Mapping[str, str] = field(default_factory=dict[str, str])
    """Abbreviations to add or to change."""
    assume: Sequence[str] | None = None
    integer: Sequence[str] = ()
    """More integers."""
    random: Sequence[str] | None = None
    independent: Sequence[str] | None = None
    bandit: Described | None = None
    """Another policy, or "" for no bandit at all."""
    evidence: Sequence[Evidence | Symbolic] | None = None
    disproof: str = ""
    """Steps from which the kernel proves the statement false, wherever `assume` holds.

    They are for limits, so they alone decide. A violation that `evidence` finds only adds to the witness.
    """


@dataclass(frozen=True)
class Printed(Twin):
    """What the source prints, where that is false as it stands."""

    name: str = field(default="printed", init=False)
    _: KW_ONLY
    slip: Literal["wrong formula", "missing condition", "informal shorthand"]
    correction: str
    formula: Math | None = None
    """The source's own notation, to show in place of the statement that stands for it."""


@dataclass(frozen=True, eq=False, kw_only=True)
class Claim(Measurable):
    """A statement to check. The proof and the evidence read the same text."""

    title: str = ""
    topic: str = "Your claims"
    proof: str = ""
    """The lines of a derivation. The statement itself is the last step, and need not be written."""
    uses: Sequence["Claim | Theorem"] = ()
    """What the proof may cite by id, besides the catalogue."""
    evidence: Sequence[Evidence | Symbolic] = ()
    twins: Sequence[Twin] = ()
    printed: Printed | None = None
    disproof: str = ""

    def __post_init__(self) -> None:
        if not self.id or (TWIN_SEPARATOR in self.id and not self.is_twin):
            raise BadInput(
                f"{self.id!r} cannot be a claim's id; use a short name without {TWIN_SEPARATOR!r}."
            )
        super().__post_init__()
        self._as_tuple("uses", (Claim, Theorem), "claims and theorems")
        for false in (each for each in self.uses if isinstance(each, Claim) and each.disproof):
            raise BadInput(f"The claim {self} cannot use {false}, which has a disproof.")
        self._as_tuple("evidence", (Evidence, Symbolic), "checks")
        if not all(isinstance(getattr(self, name), str) for name in ("proof", "disproof")):
            raise BadInput(f"In the claim {self}, a proof must be text, with one step on each line.")
        self._as_tuple("twins", Twin, "twins")
        names = [twin.name for twin in (*self.twins, self.printed) if twin]
        if len(set(names)) < len(names):
            raise BadInput(f"Two twins of the claim {self} have the same name; rename one.")

    @property
    def rests_on_words(self) -> bool:
        """Whether code or a cited theorem gives some letters a meaning, so that they are not free."""
        measured = any(isinstance(each, Check) and each.kind != "measured" for each in self.evidence)
        cites = any(isinstance(each, Theorem) and each.id in self.words for each in self.uses)
        return measured or (cites and bool(self.where))

    @cached_property
    def words(self) -> tuple[str, ...]:
        """The words of the proof outside its comments. The id of each lemma is among them."""
        steps = re.sub("#.*", "", self.disproof or self.proof)
        return tuple(dict.fromkeys(re.findall(r"[\w-]+", steps)))

    @cached_property
    def false_statements(self) -> dict[str, "Claim"]:
        """Each twin, and the printed statement, as a claim in its own right."""
        twins = (*self.twins, self.printed) if self.printed else self.twins
        return {twin.name: self._changed_into(twin) for twin in twins}

    def _changed_into(self, twin: Twin) -> "Claim":
        changed = {
            name: value
            for name in ("statement", "assume", "random", "independent", "bandit", "evidence")
            if (value := getattr(twin, name)) is not None
        }
        free = [Symbolic()] * bool(self.proof and not self.rests_on_words)  # as its proof shows them to be
        inherited = {"evidence": () if twin.disproof else self.evidence or free}
        return replace(
            self,
            id=f"{self.id}{TWIN_SEPARATOR}{twin.name}",
            title=f"{self.title or self.id}: {twin.name}",
            says=twin.says,
            let={**self.let, **twin.let},
            integer=(*self.integer, *([twin.integer] if isinstance(twin.integer, str) else twin.integer)),
            disproof=twin.disproof,
            trivial=None,
            proof="",
            twins=(),
            printed=None,
            is_twin=True,
            **(inherited | changed),
        )
