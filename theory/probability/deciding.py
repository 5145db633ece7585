"""Verdicts about random variables. Each rests on a checked proof or on a confirmed small model."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from string import ascii_uppercase

from ...formulas.printer import text
from ...formulas.terms import FALSE
from ..kernel.results import Decision, Derivation, Verdict
from .checking import CheckedLine, ProofChecker
from .models import Example, inhabit, refute
from .rule_wording import rule_in_words
from .script import ProofLine
from .setting import Setting
from .trusted.means import under_a_mean

WORK_ON_VACUITY = 3_000_000
NO_MODEL = (
    "It follows from the assumptions, but no small model meets them all with random letters that vary. "
    "Check that they can all hold."
)


def decide_lines(setting: Setting, lines: Sequence[ProofLine]) -> Derivation:
    """A decision on each step and each later assumption, up to the first that fails."""
    return _Decider(setting).derive(lines)


def declarations(setting: Setting) -> dict[str, str]:
    """What the setting says of chance, by heading."""
    own = setting.random.difference(setting.bandit_letters)
    rewards = (
        "sub-Gaussian" if "X" in setting.subgaussian else "0 or 1" if "X" in setting.integers else "in [0, 1]"
    )
    described = {
        "bandit": f"{setting.policy or 'any policy'}, K >= 1 arms, T >= 1 pulls, rewards {rewards}"
        * setting.bandit,
        "rule": rule_in_words(setting.policy) if setting.policy else "",
        "random": ", ".join(sorted(own)),
        "independent": "; ".join(", ".join(sorted(line)) for line in setting.independent),
        "subgaussian": "; ".join(f"{name} with {text(sigma)}" for name, sigma in setting.subgaussian.items()),
    }
    return {heading: words for heading, words in described.items() if words}


def _constants(setting: Setting, line: ProofLine) -> list[str]:
    """A note on each capital under a mean that is not declared random, as that is easy to forget."""
    names = under_a_mean(line.formula) - setting.random - {*setting.bandit_letters, "K", "T"}
    return [
        f"{name} is constant, as it is not declared random." for name in sorted(names) if _is_capital(name)
    ]


def _is_capital(name: str) -> bool:
    return name.partition("_")[0] in set(ascii_uppercase)


@dataclass
class _Decider:
    setting: Setting

    def derive(self, lines: Sequence[ProofLine]) -> Derivation:
        checker, decisions = ProofChecker(self.setting, {}), list[Decision]()
        unmet = True  # whether the assumptions so far still need a model
        for line in lines:
            known = len(checker.hypotheses)
            decision = self._decide(checker, line)
            unmet |= line.kind == "assume"
            if decision.verdict == "proved" and unmet:
                decision, unmet = self._vetted(checker, decision), False
            notes = tuple(f"The proof assumes that {each}" for each in list(checker.hypotheses)[known:])
            notes = (*notes, *_constants(self.setting, line)) if decision.verdict == "proved" else ()
            decisions.append(replace(decision, assumptions=checker.setting.assumptions, notes=notes))
            if decision.verdict != "proved":
                return Derivation(decision.verdict, tuple(decisions), len(decisions) - 1)
        return Derivation("proved", tuple(decisions))

    def _decide(self, checker: ProofChecker, line: ProofLine) -> Decision:
        setting, searching = checker.setting, line.kind == "step"
        if searching and (witness := refute(setting, line.formula)):
            return self._refuted(line, witness)
        checked: CheckedLine = checker.check(line)
        if not checked.failure:
            return self._decision(line, "proved", method=checked.method)
        if searching and (witness := refute(setting, line.formula, thorough=True)):
            return self._refuted(line, witness)
        return self._decision(line, "inconclusive", reason=checked.failure)

    def _vetted(self, checker: ProofChecker, decision: Decision) -> Decision:
        """Anything follows from assumptions that clash, so a proof counts only if a model meets them."""
        if inhabit(checker.setting):
            return decision
        absurd = ProofChecker(checker.setting, {}, work=WORK_ON_VACUITY)
        if absurd.check(ProofLine(0, "step", FALSE, FALSE)).failure:
            return replace(decision, verdict="inconclusive", method="", reason=NO_MODEL)
        return replace(
            decision, verdict="vacuous", method="", reason="The assumptions contradict each other."
        )

    def _refuted(self, line: ProofLine, witness: Example) -> Decision:
        verdict = "undefined" if witness.verdict == "undefined" else "refuted"
        return replace(self._decision(line, verdict, reason=witness.reason), witness=witness.values)

    def _decision(self, line: ProofLine, verdict: Verdict, method: str = "", reason: str = "") -> Decision:
        setting = self.setting
        integers = setting.integers.difference(setting.bandit_letters)
        return Decision(verdict, line.formula, (), integers, method, reason, declared=declarations(setting))
