"""The classic errors of bandit proofs, each argued as its author would. None may pass."""

from dataclasses import replace

import pytest

from banditproof.reference import Gaussian, Index
from banditproof.reference.policies import ucb, ucb1
from banditproof.theory import Claim, On, regret_bound, verify
from banditproof.theory.catalogue import find_claim
from banditproof.theory.claims import ucb1_regret
from banditproof.theory.verification.proofs import check_proof

pytestmark = pytest.mark.slow

ARM = {"bandit": "any", "integer": ["a", "n"]}
ONE_COUNT = ["1 <= a <= K", "1 <= n <= T", "0 < delta < 1"]
BOUND = {"u[n]": "sqrt(log(1/delta)/(2*n))", "low[a, n]": "mu[a] - Xbar[a, n] >= u[n]"}
EACH_BOUND = (
    "P(low[c, k]) <= delta for c in 1..K, k in 1..T   by hoeffding-coverage with a = c, n = k, u = u[k]"
)

FALLACIES = [
    Claim(
        "adaptive-count",
        bandit="any",
        integer=["a"],
        assume=["1 <= a <= K", "0 < delta < 1"],
        let=BOUND | {"u[n]": "sqrt(log(1/delta)/(2*max(n, 1)))"},
        statement="P(N[T, a] >= 1 and low[a, N[T, a]]) <= delta",
        proof="P(N[T, a] >= 1 and low[a, N[T, a]]) <= delta "
        "by hoeffding-coverage with n = N[T, a], u = u[N[T, a]]",
    ),
    Claim(
        "union-forgotten",
        **ARM,
        assume=ONE_COUNT[1:],
        let=BOUND,
        statement="P(low[a, n] for some a in 1..K) <= delta",
        proof=EACH_BOUND,
    ),
    Claim(
        "union-too-few",
        bandit="any",
        assume=["0 < delta < 1"],
        let=BOUND | {"u[n]": "sqrt(log(K/delta)/(2*n))"},
        statement="P(low[a, n] for some a in 1..K, n in 1..T) <= delta",
        proof="P(low[a, n] for some a in 1..K, n in 1..T) <= Sum(P(low[a, T]), (a, 1, K))",
        evidence=[On((0.5, 0.5), at={"T": 400, "delta": 0.05})],
    ),
    Claim(
        "dependent-events",
        **ARM,
        assume=[*ONE_COUNT, "n < T"],
        let=BOUND,
        statement="P(low[a, n] and low[a, n + 1]) <= delta^2",
        proof=f"{EACH_BOUND}\nP(low[a, n] and low[a, n + 1]) == P(low[a, n])*P(low[a, n + 1])",
    ),
    Claim(
        "product-of-means",
        bandit="any",
        assume=["K >= 2", "N[T, 1] >= 1"],
        statement="E[Xbar[1, N[T, 1]]] == mu[1]",
        proof="E[N[T, 1]*Xbar[1, N[T, 1]]] == E[N[T, 1]]*E[Xbar[1, N[T, 1]]]",
    ),
    Claim("jensen-backwards", random="N", assume=["1 <= N <= 100"], statement="E[1/sqrt(N)] <= 1/sqrt(E[N])"),
    Claim(
        "markov-signed",
        bandit="any",
        assume=["c > 0"],
        let={"Z": "T*mu_star - Sum(Y[t], (t, 0, T-1))"},
        statement="P(Z >= c) <= E[Z]/c",
        proof="P(Z >= c) <= E[Z]/c   by markov with X = Z",
    ),
    Claim(
        "good-event",
        **ARM,
        assume=ONE_COUNT,
        let={"u": "sqrt(log(1/delta)/(2*n))", "error": "abs(Xbar[a, n] - mu[a])"},
        statement="E[error] <= u",
        proof="error <= u => error <= u\nerror <= u => E[error] <= u",
    ),
    Claim(
        "unbounded-rewards",
        **ARM,
        subgaussian={"X": "1"},
        assume=[*ONE_COUNT[:2], "u >= 0"],
        statement="P(mu[a] - Xbar[a, n] >= u) <= exp(-2*n*u^2)",
        proof="P(mu[a] - Xbar[a, n] >= u) <= exp(-2*n*u^2)   by hoeffding-coverage",
        evidence=[On((Gaussian(0), Gaussian(1)), at={"T": 4, "a": 1, "n": 4, "u": 1}, runs=10_000)],
    ),
    Claim("max-and-mean", independent="X, Y", statement="E[max(X, Y)] <= max(E[X], E[Y])"),
    Claim(
        "expectation-brackets",
        random="X, Y",
        integer="X, Y",
        assume=["0 <= X <= 1", "0 <= Y <= 1"],
        statement="E[X*Y] == E[X]*E[Y]",
    ),
    Claim("no-variance", random="X", integer="X", assume=["0 <= X <= 1"], statement="E[X^2] == E[X]^2"),
    Claim("tower-proves-anything", bandit="greedy", statement="E[R] == 0", proof="E[R] == E[R | R == 0]"),
]


@pytest.fixture(scope="module")
def run():
    return verify(*FALLACIES)


@pytest.mark.parametrize("claim", FALLACIES, ids=str)
def test_the_proof_fails_and_the_claim_is_refuted(claim, run):
    result = run[claim.id]

    assert result.steps[-1].failure
    assert result.verdict == "refuted"


@pytest.mark.parametrize(
    "claim",
    [
        Claim(
            "in-a-bandit", bandit="any", assume=["d > 0", "Delta[a] >= d for a in 1..K"], statement="R >= d*T"
        ),
        Claim("through-a-mean", random="X", assume=["0 <= X <= 1", "E[X] == 2"], statement="E[X] > 1"),
        Claim(
            "in-plain-algebra",
            integer=["K", "T", "I"],
            assume=[
                *("K >= 2", "T >= 1", "d > 0", "1 <= I[t] <= K for t in 0..T-1"),
                *("Delta[a] >= d for a in 1..K", "Sum(ind(Delta[a] == 0), (a, 1, K)) >= 1"),
            ],
            statement="Sum(Delta[I[t]], (t, 0, T-1)) >= d*T",
        ),
    ],
    ids=str,
)
def test_contradictory_assumptions_pass_nothing(claim):
    (result,) = verify(claim).claims

    assert result.verdict == "inconclusive"
    assert "contradict" in result.note


@pytest.mark.parametrize("policy", ["greedy", "epsilon-greedy"])
def test_linear_regret_does_not_meet_a_square_root_bound(policy):
    claim = regret_bound("root-t", policy=policy, at_most="K - 1 + 4*sqrt(K*T*log(K*T/0.05))")

    assert verify(claim).claims[0].verdict == "refuted"


@pytest.mark.parametrize(
    ("module", "index", "claim"),
    [
        (ucb1, "mean + sqrt(0.02*log(t)/N)", ucb1_regret.PULLS),
        (ucb1, "mean + sqrt(3*log(t)/N)", ucb1_regret.PULLS),
        (ucb, "mean + sqrt(log(T/delta)/N)", find_claim("ucb-optimism")),
    ],
    ids=["a smaller bonus", "a larger one", "no union over the arms"],
)
def test_changing_a_policys_bonus_breaks_its_proof(module, index, claim, monkeypatch):
    assert check_proof(claim).complete

    monkeypatch.setattr(module, "Index", lambda _: Index(index))

    assert not check_proof(replace(claim)).complete  # a claim reads its policy once


def test_a_smaller_bonus_cannot_keep_its_tail(monkeypatch):
    """The proof is rewritten for the new bonus throughout, but for the chance of a miss."""
    monkeypatch.setattr(ucb1, "Index", lambda _: Index("mean + sqrt(0.02*log(t)/N)"))

    def smaller(text):
        return text.replace("8*log(T)", "0.08*log(T)").replace("2*log(t)", "0.02*log(t)")

    pulls = ucb1_regret.PULLS
    proof = check_proof(replace(pulls, statement=smaller(pulls.statement), proof=smaller(pulls.proof)))

    assert proof.steps[-1].failure
    assert proof.steps[-1].statement.text.startswith("P(low[t])")


def test_ucb1s_proof_needs_the_union_over_counts():
    rare = ucb1_regret.RARE
    direct = rare.proof.replace(
        "hoeffding-adaptive-count with p = t^(-4)", "hoeffding-coverage with n = N[t, a], u = U"
    ).replace("t*t^(-4)", "t^(-4)")

    proof = check_proof(replace(rare, proof=direct))

    assert proof.steps[-1].failure
    assert proof.steps[-1].statement.text.startswith("P(N[t, a] >= 1")
