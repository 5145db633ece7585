from fractions import Fraction

import pytest

from banditproof.runtime.errors import BadInput
from banditproof.runtime.killable import TimedOut
from banditproof.theory.kernel import Step, check_derivation, decide, holds, parse_term
from banditproof.theory.kernel.witness.search import Found, PointSearch
from banditproof.theory.proving import guarded, prove


def verdict_on(claim, assume, *hints):
    return decide(claim, [each for each in assume.split(";") if each], "n m K T I N", hints)


@pytest.mark.parametrize(
    ("claim", "assume"),
    [
        ("log(1 + x) >= x/(1 + x)", "x > -1"),
        ("log(K)/eta + eta*T*K/2 >= sqrt(2*T*K*log(K))", "K >= 2; T >= 1; eta > 0"),
        ("ceil(8*log(T)/D^2)*D <= 8*log(T)/D + D", "T >= 1; D > 0"),
        ("w^2*n == log(1/p)", "n >= 1; 0 < p < 1; w == sqrt(-log(p)/n)"),
        ("x*log(x) >= -1/e", "x > 0"),
        ("(1 + x)*log(1 + x) - x >= x^2/(2 + 2*x/3)", "x >= 0"),
        ("(1 - p)^n <= exp(-n*p)", "0 <= p <= 1; n >= 0"),
        ("n! >= 2^(n - 1)", "n >= 1"),
        ("Sum(2/t^2, (t, 1, T)) <= pi^2/3", "T >= 1"),
        ("Sum(q^k, (k, 0, n)) <= 1/(1 - q)", "0 <= q < 1; n >= 0"),
        ("Sum(x[i], (i, 1, n))^2 <= n*Sum(x[i]^2, (i, 1, n))", "n >= 1"),
        (
            "Sum(p[i]*x[i], (i, 1, K)) <= M",
            "K >= 1; p[i] >= 0 and x[i] <= M for i in 1..K; Sum(p[i], (i, 1, K)) == 1",
        ),
        ("D[m] <= Sum(D[a], (a, 1, K))", "D[a] >= 0 for a in 1..K; 1 <= m <= K"),
        ("x > 0 => log(x) < x", ""),
        ("exp(-d)/(1 - d)^(1 - d) <= exp(-d^2/2)", "0 <= d < 1"),
        ("Sum(1/(t + c)^2, (t, 1, T)) <= 1/c", "T >= 1; c > 0"),
        ("exp(-30*log(1/d)) == d^30", "0 < d < 1"),
        ("exp(20*log(x^3 + x + 1)) >= 1", "x >= 0"),
    ],
)
def test_proves(claim, assume):
    assert verdict_on(claim, assume).verdict == "proved"


@pytest.mark.parametrize(
    ("claim", "assume"),
    [
        ("1 - exp(-x) >= x/2", "0 <= x <= 1.6"),
        ("2^n >= n^2", "n >= 1"),
        ("Sum(1/t^3, (t, 1, T)) <= 1.202", "T >= 1"),
        ("log(K)/eta + eta*T*K/2 >= 1.42*sqrt(T*K*log(K))", "K >= 2; T >= 1; eta > 0"),
        ("log(t)^2 <= 850*t^0.025", "t >= 1"),
        ("K*ceil(T/K) <= T", "K >= 2; T >= K"),
    ],
)
def test_refutes_with_a_short_witness(claim, assume):
    decision = verdict_on(claim, assume)
    assert decision.verdict == "refuted"
    assert all(holds(each, decision.witness) for each in decision.assumptions)
    assert holds(claim, decision.witness) is False
    assert all(len(value) <= 6 for value in decision.witness.values())


def test_a_witness_may_be_irrational():
    assert verdict_on("x > 0", "x^2 == 2").witness == {"x": "-sqrt(2)"}


def test_a_witness_lists_the_members_of_a_family():
    witness = verdict_on("Sum(x[i], (i, 1, n))^2 <= Sum(x[i]^2, (i, 1, n))", "n >= 1").witness
    members = [Fraction(witness[f"x[{i}]"]) for i in range(1, int(witness["n"]) + 1)]
    assert sum(members) ** 2 > sum(x**2 for x in members)


@pytest.mark.parametrize(
    ("claim", "assume", "verdict"),
    [
        ("log(log(T)) <= log(T)", "T >= 1", "undefined"),
        ("1/(3*x - 1)^2 > 0", "0 < x < 1", "undefined"),
        ("y >= 0", "y == sqrt(x)", "undefined"),
        ("Sum(1/D[a], (a, 1, K)) >= 0", "K >= 2; D[a] >= 0 for a in 1..K", "undefined"),
        ("x > 5", "x > 1; log(x) < 0", "vacuous"),
        ("n > 5", "0 < n < 1", "vacuous"),
        ("x > 5", "K >= 1; 1 < D[a] < 0 for a in 1..K", "vacuous"),
    ],
)
def test_other_verdicts(claim, assume, verdict):
    assert verdict_on(claim, assume).verdict == verdict


def test_enormous_values_get_no_wrong_verdict():
    assert verdict_on("9^(9^(9^9)) > 1", "").verdict in ("proved", "inconclusive")
    assert verdict_on("(x + y + z)^100000 < 0", "").verdict == "refuted"


def test_a_hint_strengthens_an_induction():
    hints = "have a[n] <= 2 - 1/2^n", "induction on n"
    assume = "0 <= n <= T; a[0] == 1; a[t + 1] <= a[t] + 1/2^(t + 1) for t in 0..T"
    assert verdict_on("a[n] < 2", assume, *hints).verdict == "proved"


def test_sums_are_regrouped_by_arm():
    counts = [
        "K >= 1",
        "T >= 0",
        "1 <= I[t] <= K for t in 1..T",
        "N[a] == Sum(ind(I[t] == a), (t, 1, T)) for a in 1..K",
    ]
    steps = [
        "Sum(N[a]*D[a], (a, 1, K)) == Sum(Sum(ind(I[t] == a)*D[a], (t, 1, T)), (a, 1, K))",
        "Sum(N[a]*D[a], (a, 1, K)) == Sum(D[I[t]], (t, 1, T))",
        "Sum(N[a]*D[a]^2, (a, 1, K)) == Sum(D[I[t]], (t, 1, T))",
    ]
    derivation = check_derivation(steps, counts, "K T I N")
    assert (derivation.verdict, derivation.failed) == ("refuted", 2)


def test_a_step_that_is_not_used_is_still_no_ground_for_a_witness():
    derivation = check_derivation([Step("x > 1", "cited", assumed=True), Step("x > 0", using=[])])
    assert derivation.verdict == "inconclusive"


def test_assumed_steps_must_be_defined_and_consistent():
    assert check_derivation([Step("log(x) > 0", assumed=True), "x > 0"]).verdict == "undefined"
    steps = [Step("y > 0", assumed=True), Step("x < 0", assumed=True), Step("y > 1", assumed=True), "1 > 2"]
    derivation = check_derivation(steps, ["x > 0"])
    assert (derivation.verdict, derivation.failed) == ("vacuous", 1)
    with pytest.raises(BadInput, match="no earlier step"):
        check_derivation([Step("x > 0", using=["later"]), Step("x > 0", "later")])


def test_a_point_from_the_search_is_not_taken_on_trust(monkeypatch):
    def propose(self):
        raise Found({"x": parse_term("-1")})

    monkeypatch.setattr(PointSearch, "quickly", propose)
    assert verdict_on("x > 1", "x > 0").verdict == "inconclusive"
    assert verdict_on("x < 1", "").verdict == "inconclusive"
    assert verdict_on("x > 1", "").witness == {"x": "-1"}


def test_running_out_of_time_is_inconclusive(monkeypatch):
    def overdue(*args, seconds):
        raise TimedOut

    monkeypatch.setattr(guarded, "killable", overdue)
    assert prove("x^2 >= 0").verdict == "inconclusive"


def test_an_equation_with_one_letter_on_both_sides_does_not_define_it():
    total = "Sum(N[T, i], (i, 1, K))"
    assume = [f"{total} == T", "K >= 2", "T >= K"]
    assert decide(f"2*sqrt(K*{total}) == 2*sqrt(K*T)", assume, ["K", "T", "N"]).verdict == "proved"


def test_a_long_derivation_still_uses_its_first_lines():
    between = [f"(x - {n})^2 >= 0" for n in range(20)]
    steps = ["x == x", Step("y >= 1", assumed=True), *between, "y^2 >= y", "y >= 2"]

    derivation = check_derivation(steps)

    assert [step.verdict for step in derivation.steps[-2:]] == ["proved", "refuted"]
