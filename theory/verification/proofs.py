"""Give a claim's proof to the kernel, with the lemmas and theorems that it may cite."""

from dataclasses import dataclass, replace

from ...formulas.forks import refuse_forks
from ...formulas.typesetting import typeset
from ..catalogue import lemmas_of
from ..claim import Claim, Theorem
from ..kernel import same
from ..probability import checking
from ..probability.models import refute
from ..probability.reading import as_written, read_statement
from ..probability.script import ProofLine, logical_lines, read_proof
from ..probability.trusted.instances import Lemma
from ..results import StepResult, Witness
from ..statement import definition
from .examination import witness_of


@dataclass(frozen=True)
class Proof:
    """The steps as checked. The statement follows if they are complete and every lemma is proved."""

    steps: tuple[StepResult, ...] = ()
    complete: bool = False
    lemmas: tuple[str, ...] = ()
    """The ids of the claims and theorems that the steps rest on."""
    hypotheses: tuple[str, ...] = ()
    """Sentences on the means that are taken to exist."""
    witness: Witness | None = None
    """A small model in which the statement is false, which is looked for once a step has failed."""


def check_proof(claim: Claim, wary: bool = True) -> Proof:
    """The proof of the statement or, if the claim has a disproof, of its negation.

    A `wary` check first looks for a false line, on which the kernel would spend its whole budget.
    """
    cited = lemmas_of(claim)
    lemmas = {
        id: Lemma(each.setting, read_statement(each.setting, each.statement), id, _has_free_laws(each))
        for id, each in cited.items()
    }
    goal = f"not ({claim.statement})" if claim.disproof else claim.statement
    text = claim.disproof or claim.proof
    if wary and (false := _first_false_line(claim, goal)):
        above = "\n".join(text.splitlines()[: false.line.number - 1]) if false.line.number else text
        before = checking.check_proof(claim.setting, above, None, lemmas).lines
        stopped = bool(before and before[-1].failure)
        checked = checking.CheckedProof(before if stopped else (*before, false))
    else:
        checked = checking.check_proof(claim.setting, text, goal, lemmas)
    lines = list(checked.lines)
    if checked.proved and len(lines) > 1 and same(lines[-1].line.formula, lines[-2].line.formula):
        lines.pop()
    steps = [_step(line, cited) for line in lines]
    used = tuple(id for id in checked.lemmas if id in cited)
    if checked.proved:
        return Proof(tuple(steps), True, used, checked.hypotheses)
    if claim.disproof or any(isinstance(each, Theorem) for each in cited.values()):
        return Proof(tuple(steps))
    return _with_witnesses(claim, lines[-1], steps)


def read_through(claim: Claim) -> None:
    """Raise `BadInput` if the proof cannot be read, or the claim has two readings."""
    for written in (claim.statement, *claim.assume, *claim.let.values(), *claim.subgaussian.values()):
        refuse_forks(str(written))
    read_proof(claim.setting, list(logical_lines(claim.disproof or claim.proof)))


def _first_false_line(claim: Claim, goal: str) -> checking.CheckedLine | None:
    """The first line of the proof, or else its goal, that a quick search of small models refutes."""
    if not claim.setting.random or claim.rests_on_words or claim.disproof:
        return None
    setting, lines = read_proof(claim.setting, list(logical_lines(claim.proof)))
    last = ProofLine(0, "step", as_written(setting, goal), read_statement(setting, goal))
    for line in (*lines, last):
        if line.kind == "step" and (example := refute(setting, line.formula)):
            return checking.CheckedLine(line, failure=witness_of(example).summary)
    return None


def _has_free_laws(lemma: Claim | Theorem) -> bool:
    """Whether its proof may have needed means that exist only if its random letters have light tails."""
    return bool(lemma.random or lemma.independent)


def _step(checked: checking.CheckedLine, cited: dict[str, Claim | Theorem]) -> StepResult:
    line, failure = checked.line, checked.failure or None
    shown = typeset(line.written)
    if line.kind == "let":
        return StepResult(definition(*line.written.args), "definition", "by definition", line.comment)
    lemma = next((cited[id] for id in checked.lemmas if id in cited), None)
    step = StepResult(shown, "kernel", checked.method, line.comment, failure=failure, line=line.number)
    if lemma is None:
        return step
    others = ", ".join(name for name in checked.method.split(", ") if name != lemma.id)
    if isinstance(lemma, Theorem):
        return replace(step, kind="theorem", justification=lemma.name, method=others, uses=lemma.id)
    return replace(step, kind="lemma", justification=lemma.id, method=others, uses=lemma.id)


def _with_witnesses(claim: Claim, failed: checking.CheckedLine, steps: list[StepResult]) -> Proof:
    """The failed proof, with a small model against the statement, and one against the step."""
    if claim.rests_on_words or (claim.where and not claim.setting.random):
        return Proof(tuple(steps))
    whole = refute(claim.setting, read_statement(claim.setting, claim.statement), thorough=True)
    own = refute(claim.setting, failed.line.formula, thorough=True) if failed.line.number else None
    if own:
        steps[-1] = replace(steps[-1], failure=witness_of(own).summary)
    return Proof(tuple(steps), witness=whole and witness_of(whole))
