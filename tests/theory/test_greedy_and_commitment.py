"""The claims about regret, the greedy family and explore-then-commit, and that they can fail."""

from dataclasses import replace

import pytest

from banditproof.reference import Index, make_policy
from banditproof.reference.policies import (
    decaying_epsilon,
    epsilon_greedy,
    explore_then_commit,
    greedy,
    optimistic_greedy,
)
from banditproof.theory.catalogue import find_claim
from banditproof.theory.evidence.evaluation import enclose
from banditproof.theory.evidence.instances import exact
from banditproof.theory.probability.checking import ProofChecker
from banditproof.theory.probability.script import logical_lines, read_proof
from banditproof.theory.statement import Statement
from banditproof.theory.verification.examination import examine


def witness_against(claim):
    checks = [check for check in claim.evidence if check.kind != "measured"]
    return examine(replace(claim, evidence=checks, twins=(), printed=None), 0, False)[claim.id].witness


def lemma(claim, *path):
    return lemma(next(each for each in claim.uses if each.id == path[0]), *path[1:]) if path else claim


@pytest.mark.parametrize(
    ("name", "place", "observed", "bound"),
    [
        ("regret-decomposition/squared-gaps", "T = 3", 0.28, 0.056),
        ("epsilon-greedy-linear/other-arms-only", "T = 3", 0.05, 0.1),
        ("epsilon-greedy-linear/equality", "T = 3", 0.282, 0.21),
        ("optimistic-linear/higher-explores-more", "arm 1 pays 0", 1, 2),
        ("etc-choice-of-n/minimises-regret", "n = 62", 49.6, 9.329246),
        ("etc-regret/root-kt", "T = 110", 1, 0.05),
    ],
)
def test_a_witness_is_the_one_computed_independently(name, place, observed, bound):
    claim, _, twin = name.partition("/")

    witness = witness_against(find_claim(claim).false_statements[twin])

    assert place in witness.summary
    assert (witness.observed, witness.bound) == pytest.approx((observed, bound), rel=1e-6)


@pytest.mark.parametrize(
    ("name", "right", "wrong"),
    [
        ("regret-decomposition", "E[N[T, a]], (a, 1, K)", "E[N[T, a]], (a, 2, K)"),
        ("reward-regret-equivalence", "T*mu_star", "(T - 1)*mu_star"),
        ("etc-choice-of-n", "== F_star", "== 0.99*F_star"),
        ("etc-regret", "P(R > F[n])", "P(R > F[n]/20)"),
        ("epsilon-greedy-linear", "(1 + (T - K)", "(1 + (T - K + 1)"),
        ("decaying-epsilon-regret", ">= least", ">= 3*least"),
        ("greedy-linear", "X[a_star, 1] == 0", "X[a_star, 1] == 1"),
        ("explore-forever-linear", "rho*", "3*rho*"),
        ("optimistic-linear", "E[R] >= loss*(1", "E[R] >= 4*loss*(1"),
    ],
)
def test_an_edited_bound_is_refuted(name, right, wrong):
    claim = find_claim(name)
    edited = replace(claim, statement=claim.statement.replace(right, wrong), is_twin=True)

    assert witness_against(edited)


@pytest.mark.parametrize(
    ("path", "label", "module", "wrong"),
    [
        (["greedy-linear"], "best", greedy, {"index": "(S + 1)/(N + 2)"}),
        (["epsilon-greedy-linear"], "pulled", epsilon_greedy, {"explore": "epsilon/2"}),
        (["etc-regret", "wrong-commitment"], "chosen", explore_then_commit, {"index": "-mean"}),
        (
            ["optimistic-linear", "held-down"],
            "best",
            optimistic_greedy,
            {"index": "(n0*q0 + S)/(n0 + N + 1)"},
        ),
        (
            ["decaying-epsilon-regret", "no-return", "explorations"],
            "rate",
            decaying_epsilon,
            {"explore": "1/2"},
        ),
    ],
)
def test_a_changed_policy_breaks_the_step_that_reads_its_rule(path, label, module, wrong, monkeypatch):
    claim = lemma(find_claim(path[0]), *path[1:])

    def holds():  # with a copy, since a claim reads its policy once
        setting, lines = read_proof(replace(claim).setting, list(logical_lines(claim.proof)))
        checker = ProofChecker(setting, {}, work=3_000_000)
        return not any(checker.check(line).failure for line in lines if line.label == label)

    assert holds()
    monkeypatch.setattr(module, "Index", lambda *terms, **more: replace(Index(*terms, **more), **wrong))
    assert not holds()


def test_an_engine_that_miscounts_pulls_refutes_the_decomposition(monkeypatch):
    right = exact.exact

    def miscounting(*arguments):
        found = right(*arguments)
        return replace(found, count_chances=found.count_chances * (1 + 1e-9))

    monkeypatch.setattr(exact, "exact", miscounting)

    assert witness_against(find_claim("regret-decomposition"))


@pytest.mark.parametrize(
    ("arms", "horizon", "delta", "length"), [(2, 1000, 0.05, 62), (10, 25, 0.05, 2), (3, 200, 0.5, 13)]
)
def test_the_policy_explores_for_the_prescribed_length(arms, horizon, delta, length):
    prescribed = Statement(find_claim("etc-choice-of-n")).term("n_star")

    assert enclose(prescribed, {"K": arms, "T": horizon, "delta": delta}).value == length
    assert make_policy("explore-then-commit", arms, horizon, delta=delta).warm_start == length
