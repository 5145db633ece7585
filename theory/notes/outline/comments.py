"""The comments by which an author corrects us: `% banditproof: assume δ ≤ 1/2`."""

from dataclasses import dataclass, replace

from ..documents.passages import Passage
from ..documents.tokens import Place, joined
from ..reading.atoms import Row, has, split
from ..reading.building import atoms
from ..reading.symbols import Corrections, Symbols
from .cues import Role
from .facts import Premise, facts_in

OF_LETTERS = {
    "function": "functions",
    "number": "numbers",
    "random": "random",
    "constant": "constants",
    "integer": "integers",
    "real": "reals",
}
VERBS = ("assume", "skip", "independent", "policy", *OF_LETTERS)


@dataclass(frozen=True)
class Comment:
    verb: str
    text: str
    row: Row


def read_comment(passage: Passage) -> Comment:
    verb, _, text = joined(passage.tokens).strip().partition(" ")
    return Comment(verb.lower().rstrip(":"), text.strip(), atoms(passage.tokens[len(verb) :]))


def assumptions(comment: Comment, symbols: Symbols, place: Place) -> list[Premise]:
    """The facts of an `assume`, or none if it cannot be read."""
    row, *general = split(comment.row, r"\forall")
    row = split(row, ",")[0] if has(row[-1:], ",") and general else row
    facts = facts_in(row, symbols, place, Role.SUPPOSED, bool(general))
    return [replace(fact, reach="throughout") for fact in facts]


def corrections(comments: list[Comment]) -> Corrections:
    found = Corrections()
    for comment in comments:
        if comment.verb in OF_LETTERS:
            getattr(found, OF_LETTERS[comment.verb]).update(x.text for x in comment.row if x.is_name)
    return found
