"""A proof as its author writes it: chains of comparisons, each with its reasons."""

import re
from collections.abc import Generator, Iterator, Mapping, Set
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from typing import Literal

from ...formulas.parser import parse_term
from ...formulas.printer import text
from ...formulas.terms import OPPOSITE, Family, Formula, Node, Term, build, conjuncts, is_formula, var
from ...runtime.errors import BadInput
from ..kernel.api import names
from ..kernel.problems import plain_names
from ..kernel.tactics.hints import Hint, read_hint
from .reading import as_written, read_statement, with_let
from .setting import Setting

# With a comparison after it, such a word is the label of a step. But a policy's rule may hold one.
CHANCE = (
    r"bandit(?= \w|\W+\w+ ?\( ?['\"])"
    r"|(?:random|independent|bandit|sub-?gaussian)(?!.*(?:[<>=≤≥≠∈]|\\[lgn]eq?\b))"
)
DECLARATION = re.compile(
    rf"(assume|let|integers?|format|{CHANCE})"
    r"(?:\s*:\s*(?!=)|\s+(?=[^\s=<>≤≥≠+*/^:])|(?<=bandit)(?=\.?$))(.*)",
    re.IGNORECASE,
)
STEP = re.compile(
    r"(?:(?:\((?P<number>\d+)\)|(?P<item>\d+)[.)])\s+(?=[^\s+*/^])|(?P<label>\w[\w-]*)\s*:(?!=)\s*)?"
    r"(?P<formula>.*?)(?:\s+using\s+(?P<using>.*?))?(?:\s+by\s+(?P<hints>.*?))?[.,;]?",
    re.IGNORECASE,
)
CONTINUATION = re.compile(r"(?:[<>≤≥⩽⩾]|=(?!=?>)|\\[lg]eq?\b)")
_WRAPPED = re.compile(r"(?:by|using|with|for|and|or)\s|=>|\+ ")
_HINT = re.compile(r"(?:induction|taylor|cases|have)\s", re.IGNORECASE)


@dataclass(frozen=True)
class Reference:
    """`by NAME with n = k, u = 2*c for k in 1..t`."""

    name: str
    values: Mapping[str, Term | Family] = field(default_factory=dict[str, Term | Family])
    ranges: tuple[tuple[str, Term, Term], ...] = ()


@dataclass(frozen=True)
class ProofLine:
    """`written` keeps the names that `let` gives, and `formula` has them expanded.

    A line that `continues` a chain starts from the right side of the line above, and shares its label.
    """

    number: int
    kind: Literal["step", "assume", "let"]
    written: Formula
    formula: Formula
    label: str = ""
    comment: str = ""
    continues: bool = False
    using: tuple[str, ...] | None = None
    hints: tuple[Hint, ...] = ()
    references: tuple[Reference, ...] = ()


@contextmanager
def at_line(number: int) -> Generator[None]:
    try:
        yield
    except BadInput as error:
        raise BadInput(f"Line {number}: {error}") from None


def logical_lines(content: str) -> Iterator[tuple[int, str, str]]:
    """Each line's number, text and comment. A comment alone goes with the next line.

    A line goes on below while a bracket is open, or if the next begins with a word such as `by` or `for`.
    """
    number, line, comment, waiting = 0, "", "", ""
    for position, raw in enumerate(content.splitlines(), 1):
        code, _, remark = (" ".join(part.split()) for part in raw.partition("#"))
        is_open = sum(map(line.count, "([")) > sum(map(line.count, ")]"))
        if code and line and (is_open or _WRAPPED.match(code) or line.endswith((" and", " or", "=>", "+"))):
            line, comment = f"{line} {code}", f"{comment} {remark}"
        elif code:
            yield from [(number, line, comment.strip())] if line else ()
            number, line, comment, waiting = position, code, f"{waiting} {remark}", ""
        else:
            waiting = f"{waiting} {remark}".strip()
    yield from [(number, line, comment.strip())] if line else ()


def definition(rest: str) -> tuple[str, str]:
    """The name and the meaning in `let b[n] = …`."""
    if not (parts := re.fullmatch(r"([^=:]+?)\s*(?::=|==?(?!>)|:)\s*(.+)", rest)):
        raise BadInput(f"Cannot read 'let {rest[:60]}'; write it like 'let b[n] = sqrt(L/n)'.")
    return parts[1], parts[2]


def read_proof(setting: Setting, lines: list[tuple[int, str, str]]) -> tuple[Setting, list[ProofLine]]:
    """The lines, and the setting with the integers and the names that they add."""
    variables = set[str]()
    for number, line, _ in lines:
        with at_line(number):
            variables |= plain_names([line])
    read: list[ProofLine] = []
    head: tuple[str, str, str] | None = None  # a term on a line of its own, its label and its comment
    for number, line, comment in lines:
        with at_line(number):
            if declared := DECLARATION.fullmatch(line):
                setting, made = _declare(setting, declared[1].lower(), declared[2].rstrip(".,;"), variables)
                read += [replace(made, number=number, comment=comment)] if made else []
                continue
            parts = STEP.fullmatch(line)
            assert parts  # every part of the pattern is optional
            statement, label = parts["formula"], parts["label"] or parts["number"] or parts["item"] or ""
            if label and label in (each.label for each in read):
                raise BadInput(f"Two steps are named {label!r}; rename one.")
            if head and CONTINUATION.match(statement):
                statement, label, comment, head = (
                    f"{head[0]} {statement}",
                    label or head[1],
                    f"{head[2]} {comment}",
                    None,
                )
            elif head:
                break
            if continues := bool(CONTINUATION.match(statement)):
                written, label = _continued(setting, read, statement, variables), label or read[-1].label
            elif not is_formula(written := as_written(setting, statement, variables)):
                if read and statement.startswith("- "):
                    raise BadInput("The line may go on from the one above; join the two, or add brackets.")
                head = statement, label, comment
                continue
            step = ProofLine(
                number, "step", written, read_statement(setting, written), label, comment.strip(), continues
            )
            read.append(_with_reasons(setting, step, parts["using"], parts["hints"] or "", variables))
    if head:
        raise BadInput(
            f"{head[0]!r} states nothing; write a comparison, or go on below with a sign such as <=."
        )
    return setting, read


def single_step(setting: Setting, claim: Formula | str, reasons: list[str], variables: Set[str]) -> ProofLine:
    formula = read_statement(setting, claim, variables)
    step = ProofLine(0, "step", formula, formula)
    return _with_reasons(setting, step, None, ";".join(reasons), set(variables))


def _declare(
    setting: Setting, keyword: str, rest: str, variables: set[str]
) -> tuple[Setting, ProofLine | None]:
    if keyword.startswith("integer"):
        return replace(setting, integers=setting.integers | names(rest)), None
    if keyword == "assume":
        written = as_written(setting, rest, variables)
        return setting, ProofLine(0, "assume", written, read_statement(setting, rest, variables))
    if keyword != "let":
        raise BadInput(f"'{keyword}' describes the whole setting, so it belongs above the first step.")
    name, meaning = definition(rest)
    written = build("==", parse_term(name), as_written(setting, meaning, variables))
    return with_let(setting, name, meaning, variables), ProofLine(0, "let", written, written)


def chain_end(formula: Formula) -> tuple[list[Node], Formula]:
    """The ranges and conditions in front of a formula, and the comparison that it ends in."""
    around: list[Node] = []
    while formula.op in ("forall", "=>"):
        around.append(formula)
        formula = formula.args[-1]
    return around, formula


def wrapped(around: list[Node], core: Formula) -> Formula:
    for outer in reversed(around):
        core = outer.with_args(*outer.args[:-1], core)
    return core


def _continued(setting: Setting, read: list[ProofLine], statement: str, variables: set[str]) -> Formula:
    """The whole step, under the conditions of the line above, and under its ranges unless it has its own."""
    around, above = chain_end(read[-1].written) if read and read[-1].kind != "let" else ([], var("nothing"))
    if (last := conjuncts(above)[-1]).op not in OPPOSITE:
        raise BadInput(
            "The line starts with a comparison sign, but there is no comparison above to continue."
        )
    own, core = chain_end(as_written(setting, f"{text(last.args[1])} {statement}", variables))
    return wrapped([*own, *(each for each in around if each.op == "=>" or not own)], core)


def _with_reasons(
    setting: Setting, step: ProofLine, using: str | None, by: str, variables: set[str]
) -> ProofLine:
    def reader(source: str) -> Node:
        return setting.expand(as_written(setting, source, variables))

    reasons = [reason.strip() for reason in by.split(";") if reason.strip()]
    hints = tuple(read_hint(reason, reader) for reason in reasons if _HINT.match(reason))
    references = [each for x in reasons if not _HINT.match(x) for each in _references(setting, x, variables)]
    named = (
        None
        if using is None
        else tuple(x for x in re.findall(r"[\w-]+", using) if x not in ("and", "nothing"))
    )
    return replace(step, using=named, hints=hints, references=tuple(references))


def _references(setting: Setting, reason: str, variables: set[str]) -> list[Reference]:
    cited, _, given = reason.partition(" with ")
    *plain, name = [each for each in re.split(r"[\s,]+", cited.strip()) if each != "and"] or [cited]
    given, *tail = _outside_brackets(given, " for ")
    values: dict[str, Term | Family] = {}
    for item in filter(str.strip, _outside_brackets(given, ",")):
        letter, meaning = definition(item.strip())
        head, value = parse_term(letter), setting.expand(as_written(setting, meaning, variables))
        if is_formula(value) or head.op not in ("var", "at") or any(x.op != "var" for x in head.args):
            raise BadInput(f"Cannot read {item.strip()!r}; write it like 'n = k + 1' or 'x[i] = X[a, i]'.")
        values[head.name] = Family(tuple(index.name for index in head.args), value) if head.args else value
    around, _ = chain_end(setting.expand(as_written(setting, " for ".join(["0 < 1", *tail]), variables)))
    ranges = tuple((each.name, each.args[0], each.args[1]) for each in around)
    return [*map(Reference, plain), Reference(name, values, ranges)]


def _outside_brackets(source: str, separator: str) -> list[str]:
    pieces = [""]
    for k, piece in enumerate(source.split(separator)):
        is_open = sum(map(pieces[-1].count, "([")) > sum(map(pieces[-1].count, ")]"))
        pieces[-1:] = [pieces[-1] + separator * bool(k) + piece] if is_open or not k else [pieces[-1], piece]
    return pieces
