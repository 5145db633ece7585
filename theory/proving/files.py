"""Derivations as text files, one step a line."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from ...formulas.parser import parse
from ...formulas.printer import text
from ...formulas.terms import OPPOSITE, conjuncts
from ...runtime.errors import BadInput, unknown
from ..kernel.api import Statement, names
from ..kernel.problems import MOST_STATEMENTS, Problem, plain_names, read_problem, refuse_captured_definitions
from ..kernel.results import Derivation, Step
from ..kernel.tactics.hints import read_hint
from ..probability.declarations import Declarations
from ..probability.script import CHANCE, CONTINUATION, DECLARATION, STEP, at_line, logical_lines, read_proof
from .guarded import RandomProblem
from .readings import Respell, check_every_reading

if TYPE_CHECKING:
    from ...reference import Described

LARGEST_FILE = 1_000_000
NO_STEP = "The derivation has no step to check; write one comparison on each line."


@dataclass(frozen=True)
class CheckedFile:
    problem: Problem | RandomProblem
    line_numbers: tuple[int, ...]  # of each step
    derivation: Derivation


def prove_file(
    path: Path | str,
    assume: Iterable[Statement] = (),
    integer: Iterable[str] = (),
    *,
    random: Iterable[str] = (),
    independent: Iterable[str] = (),
    bandit: "Described | bool | None" = None,
    subgaussian: Mapping[str, str] | None = None,
) -> CheckedFile:
    """Check each step of a derivation, and stop at the first that fails. The options are those of `prove`."""
    content = _contents(Path(path))
    declared = Declarations.of(assume, integer, random, independent, bandit, subgaussian)
    lines = list(_lines(content).values())
    chance = declared.has_chance or any(map(_declares_chance, lines))
    reader = read_random_derivation if chance else read_derivation

    def read(respell: Respell) -> Problem | RandomProblem:
        return reader("\n".join(map(respell, lines)), declared.respelled(respell))[0]

    line_numbers = reader(content, declared.respelled(str))[1]
    texts = [*lines, *declared.assume, *declared.subgaussian.values()]
    problem, derivation = check_every_reading(read, texts, is_file=True)
    return CheckedFile(problem, line_numbers, derivation)


def _declares_chance(line: str) -> bool:
    return bool(DECLARATION.fullmatch(line) and re.match(CHANCE, line, re.IGNORECASE))


def _contents(path: Path) -> str:
    try:
        with path.open("rb") as file:
            data = file.read(LARGEST_FILE + 1)
        if len(data) > LARGEST_FILE:
            raise BadInput(f"{path} is larger than {LARGEST_FILE:,} bytes; split the derivation up.")
        return data.decode("utf-8-sig")
    except OSError as error:
        raise BadInput(f"Cannot read {path} ({error.strerror}).") from None
    except UnicodeDecodeError:
        raise BadInput(f"{path} is not UTF-8 text; save it with that encoding.") from None


def _lines(content: str) -> dict[int, str]:
    return {
        number: " ".join(line.partition("#")[0].split())
        for number, line in enumerate(content.splitlines(), 1)
    }


def read_random_derivation(content: str, declared: Declarations) -> tuple[RandomProblem, tuple[int, ...]]:
    lines, variables = list(logical_lines(content)), set[str]()
    if len(lines) + len(declared.assume) > MOST_STATEMENTS:
        raise BadInput(f"There are more than {MOST_STATEMENTS} lines; split the problem up.")
    for number, line, _ in lines:
        with at_line(number):
            names_the_policy = _declares_chance(line) and line.lower().startswith("bandit")
            variables |= plain_names([] if names_the_policy else [line])
    rest = declared.take(lines)
    setting, read = read_proof(declared.setting(variables), rest)
    steps = tuple(line for line in read if line.kind != "let")
    if all(line.kind == "assume" for line in steps):
        raise BadInput(NO_STEP)
    assumed = [*setting.assumptions, *(line.formula for line in steps if line.kind == "assume")]
    refuse_captured_definitions(assumed, [line.formula for line in steps])
    return RandomProblem(setting, steps), tuple(line.number for line in steps)


def read_derivation(content: str, declared: Declarations) -> tuple[Problem, tuple[int, ...]]:
    """A derivation with nothing random, in which a `let` is an assumption."""
    lines = _lines(content)
    assumptions, integers, steps = declared.assume, set(names(declared.integer)), dict[int, Step]()
    variables = set(plain_names(assumptions))
    for number, line in lines.items():
        with at_line(number):
            variables |= plain_names([line])
    for number, line in lines.items():
        with at_line(number):
            if not (declaration := DECLARATION.fullmatch(line)):
                steps |= {number: _step(line, list(steps.values()), variables)} if line else {}
                continue
            keyword, rest = declaration[1].lower(), declaration[2].rstrip(".,;")
            if keyword == "format" and rest != "1":
                raise BadInput(f"This release reads format 1, not {rest!r}; upgrade banditproof.")
            if keyword.startswith("integer"):
                integers |= names(rest)
            elif keyword != "format" and steps:
                steps[number] = Step(parse(rest, variables), assumed=True)
            elif keyword != "format":
                assumptions.append(parse(rest, variables))
    if all(step.assumed for step in steps.values()):
        raise BadInput(NO_STEP)
    return read_problem(list(steps.values()), assumptions, integers), tuple(steps)


def _step(line: str, earlier: list[Step], variables: set[str]) -> Step:
    parts = STEP.fullmatch(line)
    assert parts  # every part of the pattern is optional
    statement, labels = parts["formula"], [step.name for step in earlier if step.name]
    if CONTINUATION.match(statement):
        statement = f"{_last_side(earlier)} {statement}"
    if (name := parts["label"] or parts["number"] or parts["item"] or "") in labels:
        raise BadInput(f"Two steps are named {name!r}; rename one.")
    using = parts["using"] and [each for each in re.findall(r"\w[\w-]*", parts["using"]) if each != "and"]
    if missing := [each for each in using or () if each not in labels]:
        raise unknown("earlier step", missing[0], labels)
    hints = [hint.strip() for hint in (parts["hints"] or "").split(";") if hint.strip()]
    for hint in hints:
        read_hint(hint)
    return Step(parse(statement, variables), name, using or None, hints)


def _last_side(earlier: list[Step]) -> str:
    """A line that starts with a comparison sign continues from the right side of the line above."""
    last = conjuncts(parse(earlier[-1].formula))[-1] if earlier else None
    if last is None or last.op not in OPPOSITE:
        raise BadInput(
            "The line starts with a comparison sign, but there is no comparison above to continue."
        )
    return text(last.args[1])
