"""What each trusted rule demands and concludes, spelled out, with no search in between."""

import ast
from dataclasses import replace
from pathlib import Path

import pytest

from banditproof.formulas.parser import read
from banditproof.formulas.terms import Family, substitute, var
from banditproof.reference import Elimination, Index, Rewards, Weights
from banditproof.theory.kernel import text
from banditproof.theory.kernel.tactics.prover import Prover
from banditproof.theory.kernel.trusted.budget import Budget, GiveUp
from banditproof.theory.probability import trusted
from banditproof.theory.probability.reading import read_setting
from banditproof.theory.probability.trusted import bandit, instances, policies, rules
from banditproof.theory.probability.trusted.definitions import named_policy
from banditproof.theory.probability.trusted.grades import doubtful_means, grade
from banditproof.theory.probability.trusted.instances import Lemma
from banditproof.theory.probability.trusted.means import Grade
from banditproof.theory.probability.trusted.scope import Inference, Scope

LETTERS = {"random": "V, J", "independent": ["X, Z", "Z, W"], "integer": "J, n, m"}
ANY, COINS = {"bandit": True, "integer": "a, n, t"}, {"bandit": "epsilon-greedy", "integer": "a, n, t"}

EXP3 = {"bandit": "exp3", "integer": "a, n, t"}
WEIGHTS = Weights("exp(-L)", memory={"L": "L + pulled*reward/chance"}, rewards=Rewards.UNIT)


def scope_of(*facts, **declared):
    prover = Prover(Budget(10**8))
    scope = Scope(read_setting(**declared), prover.ledger, prover.glance)
    for fact in facts:
        scope.assume(read(fact))
    return scope


def spelled(declared, rule, *args):
    """The premises and then the conclusion, or None if the rule refuses."""
    terms = (substitute(read(x), {"y": rules.REWARD}) if isinstance(x, str) else x for x in args)
    try:
        made = rule(scope_of(**declared), *terms)
    except GiveUp:
        return None
    return [text(each).replace("0 < 0 or ", "") for each in (*made.premises, made.conclusion)]


def test_it_imports_no_tactic():
    for file in Path(trusted.__file__).parent.glob("*.py"):
        for node in ast.walk(ast.parse(file.read_text(encoding="utf-8"))):
            assert not isinstance(node, ast.ImportFrom) or "tactics" not in (node.module or ""), file


@pytest.mark.parametrize(
    ("term", "encoded"),
    [
        ("E[c + E[V]]", "c + E'0"),
        ("E[V - 2*X[1]/c]", "E'0 - 2*E'1[1]/c"),
        ("E[c/V] + E[V/Z]", "E'0[c] + E'1"),
        ("E[V*(c*Z)*d] - E[V*Z]", "c*d*E'0 - E'0"),
        ("E[V*(Z*W)] - E[V*Z*W]", "E'0 - E'0"),
        ("E[Sum(X[i], (i, 1, n))]", "Sum(E'0[i], (i, 1, n))"),
        ("E[Sum(c, (i, 1, J))] + E[Sum(c, (i, J, 2))]", "E'0[1, c] + E'1[2, c]"),
        ("E[X[n + 1]] + E[X[2]] + E[X[J]]", "E'0[n + 1] + E'0[2] + E'1"),
        (
            "E[exp(Sum(i*c*X[i], (i, i, n)))] - E[exp(Sum(j*d*X[j], (j, 1, m)))]",
            "E'0[i, n, c] - E'0[1, m, d]",
        ),
        ("P(V > c) + P(c < V) + P(V >= c) + P(V < c)", "E'0[c] + E'0[c] + E'1[c] + E'2[c]"),
        (
            "P(not V == c) + P(V > 0 and Z > 0) - E[ind(0 < V)*ind(Z > 0)]",
            "1 - E'0[c] + E'1[0, 0] - E'1[0, 0]",
        ),
        ("P(V > 0 or c > 1)", "E'0[0, c, 1]"),
    ],
)
def test_the_encoding_of_a_mean(term, encoded):
    assert text(scope_of(**LETTERS).encode(read(term))) == encoded


@pytest.mark.parametrize("term", ["Sum(E[V], (V, 1, 2))", "E[exp(Sum(V, (V, 1, Z)))]"])
def test_an_index_with_a_random_name_is_not_encoded(term):
    with pytest.raises(GiveUp):
        scope_of(**LETTERS).encode(read(term))


@pytest.mark.parametrize(
    ("declared", "one", "other", "premises"),
    [
        (LETTERS, "X[1]", "Z*E[V]", []),
        (LETTERS, "X[1]", "W", None),
        (LETTERS, "V", "Z", None),
        (LETTERS, "c", "2", []),
        (LETTERS, "Z", "Z", ["0 < 0"]),
        (LETTERS, "X[n]", "X[m]", ["n != m"]),
        (LETTERS, "X[Z]", "X[1]", ["0 < 0"]),
        (LETTERS, "X[1]", "X[Z]", ["0 < 0"]),
        (LETTERS, "X[J]", "Z", None),
        (LETTERS, "Sum(X[i], (i, 1, floor(Z)))", "X[n]", ["1 <= #0 => #0 != n"]),
        (LETTERS, "Sum(c, (i, 1, floor(Z)))", "Z", ["0 < 0"]),
        (ANY, "Xbar[1, n]", "X[a, t]", ["1 <= #0 => (#0 <= n => 1 != a or #0 != t)"]),
        (
            ANY,
            "Xbar[1, n]",
            "Xbar[1, t]",
            ["1 <= #0 => (#0 <= n => (1 <= #1 => (#1 <= t => 1 != 1 or #0 != #1)))"],
        ),
        (ANY, "I[0]", "X[1, 1]", ["0 < 0"]),
        (ANY, "I", "X[1, 1]", None),
        (ANY | {"random": "Coin"}, "Coin[1]", "X[1, 1]", None),
        (COINS, "I[t]", "Coin[n]", ["0 <= #0 => (#0 <= t => #0 != n)"]),
        (COINS, "N[t, a]", "Draw[n]", ["0 <= #0 => (#0 <= t - 1 => #0 != n)"]),
        (COINS, "R", "Draw[n]", ["0 <= #0 => (#0 <= T => #0 != n)"]),
        ({"independent": "I, N"}, "I[1]", "N", []),
    ],
)
def test_what_independence_demands(declared, one, other, premises):
    made = spelled(declared, rules.independence, one, other)
    assert (made and made[:-1]) == premises
    assert not made or read(f"E[({one})*({other})] == E[{one}]*E[{other}]") == read(made[-1]) or "*" in other


@pytest.mark.parametrize(
    ("before", "premises"),
    [
        ("c", []),
        ("Y[n]*I[n]*N[n, 1]*Coin[n]", ["n < t", "n <= t", "n <= t", "n <= t"]),
        ("X[2, n] + Xbar[1, 3] + R", ["n <= N[t, 2]", "3 <= N[t, 1]", "T - 1 <= t"]),
        ("Sum(Y[i], (i, 0, n))", ["0 <= #0 => (#0 <= n => #0 < t)"]),
        ("mu[I[n]]", ["n <= t"]),
        ("V", None),
    ],
)
def test_what_a_fresh_draw_needs_to_be_known(before, premises):
    made = spelled(COINS | {"random": "V"}, rules.fresh_draw, before, "t", "a", "y")
    assert (made and made[2:-1]) == premises


@pytest.mark.parametrize(
    ("declared", "rule", "args", "expected"),
    [
        (LETTERS, rules.expectation, ["V < Z"], ["V < Z", "E[V] < E[Z]"]),
        (LETTERS, rules.expectation, ["V != Z"], None),
        (LETTERS, rules.expectation, ["V < Z or Z < V"], None),
        (
            ANY,
            rules.fresh_draw,
            ["c", "t", "a", "y^2"],
            ["1 <= a", "a <= K", "E[c*ind(I[t] == a)*Y[t]^2] == E[c*ind(I[t] == a)]*E[X[a, 1]^2]"],
        ),
        (ANY, rules.fresh_draw, ["1", "N[t, a]", "a", "y"], None),
        (ANY, rules.fresh_draw, ["1", "t", "c", "y"], None),
        (ANY, rules.fresh_draw, ["1", "t", "a", "y*I[t]"], None),
        (ANY, rules.fresh_draw, ["1", "t", "a", "E[y*R]"], None),
        (ANY | {"random": "Coin"}, rules.fresh_draw, ["Coin[t]", "t", "a", "y"], None),
        (LETTERS, rules.fresh_draw, ["1", "n", "m", "y"], None),
        (ANY, rules.same_law, ["a", "n", "y^2"], ["1 <= n", "n <= T", "E[X[a, n]^2] == E[X[a, 1]^2]"]),
        (ANY, rules.same_law, ["a", "N[t, a]", "y"], None),
        (
            {"subgaussian": {"X": "v"}},
            rules.subgaussian,
            ["X[1]", "s"],
            ["E[exp(s*(X[1] - E[X[1]]))] <= exp(s^2*v^2/2)"],
        ),
        ({"subgaussian": {"X": "v"}}, rules.subgaussian, ["X[X[1]]", "s"], None),
        ({"subgaussian": {"X": "v"}}, rules.subgaussian, ["X[1]", "X[2]"], None),
        ({"subgaussian": {"X": "v"}, "random": "Z"}, rules.subgaussian, ["Z", "s"], None),
        ({"subgaussian": {"X": "v"}}, rules.subgaussian, ["Sum(X, (X, 1, 2))", "s"], None),
        (
            LETTERS,
            rules.induction,
            ["x[i] > 0 for i in m..n"],
            ["m <= n => x[m] > 0", "x[i - 1] > 0 => x[i] > 0 for i in m + 1..n", "x[i] > 0 for i in m..n"],
        ),
        (LETTERS, rules.induction, ["x > 0"], None),
        (LETTERS, rules.induction, ["P(J == i) == 1 for i in J..J"], None),
        (LETTERS, rules.at_a_slope, [substitute(read("s^2 >= 0"), {"s": rules.SLOPE}), "V"], None),
    ],
)
def test_what_a_rule_makes(declared, rule, args, expected):
    assert spelled(declared, rule, *args) == expected


def test_a_slope_is_free_only_while_nothing_is_assumed_of_it():
    scope, fact = scope_of(**LETTERS), substitute(read("s^2 >= 0"), {"s": rules.SLOPE})
    assert scope.infer(rules.at_a_slope, fact, var("c")) == read("c^2 >= 0")
    positive = substitute(read("s > 0"), {"s": rules.SLOPE})
    assert scope.infer(rules.at_a_slope, positive, var("c")) is None
    assert scope.supposing(positive).infer(rules.at_a_slope, positive, var("c")) is None


def lemma(statement, **declared):
    return Lemma(read_setting(**declared), read(statement))


def values(**given):
    return {
        name: Family(("p",), read(term)) if name.isupper() and name != "A" and name != "B" else read(term)
        for name, term in given.items()
    }


SCALED = lemma("E[c*A] >= d", random="A", assume=["A >= b", "d < 0"])
PAIR, FAMILY = lemma("E[A*B] > 0", independent="A, B"), lemma("E[F[1]*F[2]] > 0", independent="F")
NOISY = lemma("E[X] > 0", subgaussian={"X": "v"})


@pytest.mark.parametrize(
    ("declared", "cited", "given", "expected"),
    [
        (LETTERS, SCALED, values(A="Z", d="V"), ["Z >= b", "Z > 1 => V < 0", "Z > 1 => E[c*Z] >= V"]),
        (LETTERS, SCALED, values(c="V"), None),
        (LETTERS, SCALED, values(b="V"), None),
        (LETTERS, SCALED, values(z="1"), None),
        (LETTERS, SCALED, {"A": Family(("p",), var("V"))}, None),
        (LETTERS, SCALED, {"A": Family((), var("V"))}, None),
        (LETTERS, SCALED, {"d": read("V > 0")}, None),
        ({"random": "c"}, SCALED, {}, None),
        (LETTERS, PAIR, values(A="X[n]", B="X[m]"), ["n != m", "Z > 1 => E[X[n]*X[m]] > 0"]),
        (LETTERS, PAIR, values(A="X[n]", B="W"), None),
        (LETTERS, FAMILY, values(F="X[2*p]"), ["%0 != %1 => 2*%0 != 2*%1", "Z > 1 => E[X[2*1]*X[2*2]] > 0"]),
        (LETTERS, FAMILY, {"F": var("Z")}, None),
        (LETTERS, lemma("k > 0", integer="k"), values(k="J + n"), ["Z > 1 => J + n > 0"]),
        (LETTERS, lemma("k > 0", integer="k"), values(k="V"), None),
        (LETTERS, lemma("F[c] > 0", integer="F"), {"F": Family(("n",), var("n"))}, None),
        (LETTERS, lemma("F[c] > 0"), values(F="E[X[p]]", c="J"), None),
        (LETTERS, lemma("F[c] > 0"), values(F="E[X[p]]", c="2"), ["Z > 1 => E[X[2]] > 0"]),
        (LETTERS, lemma("F[c] > 0"), values(F="X[p]", c="J"), ["Z > 1 => X[J] > 0"]),
        ({"subgaussian": {"X": "w"}}, NOISY, values(v="2"), ["w^2 <= 2^2", "Z > 1 => E[X] > 0"]),
        ({"subgaussian": {"X": "w"}}, NOISY, values(v="X"), None),
        ({"subgaussian": {"X": "w"}}, NOISY, {"X": read("2*X")}, None),
        ({"random": "X"}, NOISY, {}, None),
        (COINS, lemma("R > c", bandit=True), values(c="R"), ["Z > 1 => R > R"]),
        (COINS, lemma("R > 0", bandit="greedy"), {}, None),
        ({"bandit": True}, lemma("R > 0", bandit=True), {}, ["Z > 1 => R > 0"]),
        (
            LETTERS,
            lemma("E[F[1, 2]] > 0", independent="F"),
            {"F": Family(("p", "q"), read("X[p]"))},
            ["%0 != %2 or %1 != %3 => %0 != %2", "Z > 1 => E[X[1]] > 0"],
        ),
        (LETTERS, lemma("R > 0", bandit=True), {}, None),
        (ANY, lemma("R > T", bandit=True), {"T": var("K")}, None),
        (COINS, lemma("R > epsilon", bandit="epsilon-greedy"), values(epsilon="1"), None),
        (ANY, lemma("R > 0", bandit=True, integer="X"), {}, None),
        (ANY | {"subgaussian": {"X": "1"}}, lemma("R > 0", bandit=True), {}, None),
    ],
)
def test_what_an_instance_demands(declared, cited, given, expected):
    assert spelled(declared, instances.instance, cited, given, (read("Z > 1"),)) == expected


def test_an_instance_lists_the_grades_that_its_lemma_needs():
    cited = replace(lemma("Sum(E[F[i]], (i, 1, 2)) > c", random="F"), free_laws=True)
    [(term, guards, needed)] = instances.instance(scope_of(**LETTERS), cited, values(F="X[p]")).needs
    assert (text(term), list(map(text, guards)), needed) == ("X[#0]", ["1 <= #0", "#0 <= 2"], Grade.LIGHT)


@pytest.mark.parametrize(
    ("rule", "name", "expected"),
    [
        (Index("mean"), "warm", ["1 >= 1", "I[t] == t + 1 for t in 0..min(K, T) - 1"]),
        (Index("mean", warm_start="n"), "tried", ["n >= 1", "N[t, a] >= n for t in K*n..T, a in 1..K"]),
        (Index("mean", warm_start="c"), "tried", None),
        (Index("mean", commit=True), "kept", ["1 >= 1", "I[t] == I[K] for t in K..T - 1"]),
        (Index("t/N"), "rule", ["1 >= 1", "t/N[t, a] <= t/N[t, I[t]] for t in K..T - 1, a in 1..K"]),
        (Index("N", warm_start=0), "rule", ["N[t, a] <= N[t, I[t]] for t in 0..T - 1, a in 1..K"]),
        (
            Elimination("1/N"),
            "rule",
            [
                "Xbar[a, n] - 1/n <= Xbar[a, n] + 1/n for a in 1..K, n in 1..T",
                "1 <= N[t, I[t]] <= N[t, a] => Xbar[a, N[t, I[t]]] - 1/N[t, I[t]] "
                "<= Xbar[I[t], N[t, I[t]]] + 1/N[t, I[t]] for t in 0..T - 1, a in 1..K",
            ],
        ),
        (WEIGHTS, "chances", None),
        (
            Index("mean", explore="c/t"),
            "rate",
            ["1 >= 1", "0 <= c/t <= 1 for t in K..T - 1", "P(Coin[t] == 1) == c/t for t in K..T - 1"],
        ),
    ],
)
def test_a_policy_s_facts_come_from_its_formulas(rule, name, expected):
    assert spelled(COINS, lambda scope: policies.fact(scope, policies.choices(rule), name)) == expected


def test_a_chance_is_a_share_of_the_weights():
    total = "exp(-Sum(ind(I[k0] == {0})*Y[k0]/Chance[k0, {0}], (k0, 0, t - 1)))"
    assert spelled(EXP3, lambda scope: policies.fact(scope, policies.choices(WEIGHTS), "weights")) == [
        f"Chance[t, a] == {total.format('a')}/Sum({total.format('b')}, (b, 1, K)) "
        "for t in 0..T - 1, a in 1..K"
    ]
    assert not read_setting(**EXP3, subgaussian={"X": "1"}).weighted


@pytest.mark.parametrize(
    ("declared", "before", "t", "known"),
    [
        (EXP3, "I[n]*Y[n]*N[n, 1]*Chance[n, 1]", "t", ["n < t", "n < t", "n <= t", "n <= t"]),
        (EXP3, "R*Xbar[1, n]*Draw[n]", "t", ["T - 1 < t", "n <= N[t, 1]", "n < t"]),
        (EXP3, "1", "N[1, 1]", None),
        (EXP3 | {"random": "Z"}, "Z", "t", None),
        (COINS, "1", "t", None),
    ],
)
def test_a_pull_has_its_chance_given_only_what_came_before_the_choice(declared, before, t, known):
    equal = f"E[{before}*ind(I[t] == a)] == E[{before}*Chance[t, a]]"
    assert spelled(declared, rules.choice, before, t, "a") == (known and ["1 <= a", "a <= K", *known, equal])


def test_a_chance_is_bounded_away_from_zero_and_reads_every_reward():
    assert grade(scope_of(**EXP3), read("1/Chance[t, a]"), ()) == Grade.BOUNDED
    assert grade(scope_of(**COINS, random="Chance"), read("1/Chance[t, a]"), ()) == Grade.UNKNOWN
    assert spelled(EXP3, rules.independence, "Chance[t, a]", "X[1, 1]")[0] == "0 < 0"


def test_an_untried_arm_has_its_initial_mean():
    known = policies.choices(Index("mean", warm_start=0, initial="q"))
    [fact] = spelled(COINS, lambda scope: policies.fact(scope, known, "rule"))
    assert fact.startswith("Xbar[a, N[t, a]] + q*ind(N[t, a] == 0) <= ")
    assert not policies.choices(Index("mean", warm_start=0)).facts
    assert "(a-1)*w" in policies.choices(Index("N", warm_start=2)).facts["warm"]


def test_which_policies_have_a_rule_and_what_their_parameters_are():
    ids = ["ucb", "exp3", "successive-elimination", "thompson", "softmax", "gradient", "sliding-window-ucb"]
    assert [id for id in ids if named_policy(id).rule] == ids[:3]
    ranges = {"ucb": "0 < delta < 1", "epsilon-greedy": "0 <= epsilon <= 1", "explore-then-commit": "1 <= n"}
    for policy, limit in ranges.items():
        assert text(list(bandit.model(read_setting(bandit=policy)).values())[-1]) == limit
    assert "rewards" not in bandit.model(read_setting(bandit=True, subgaussian={"X": "1"}))
    assert bandit.model(read_setting(random="X")) == {}
    assert bandit.fixed_letters(read_setting(random="X")) == frozenset()


@pytest.mark.parametrize(
    ("rule", "is_read"),
    [
        (Index("mean", explore="1/2"), True),
        (Index("mean", commit=True), True),
        (Index("mean", commit=True, explore="1/2"), False),
        (Index("mean + greedy"), False),
        (WEIGHTS, True),
        (replace(WEIGHTS, rewards=Rewards.REAL), True),
        (replace(WEIGHTS, warm_start=1), False),
        (replace(WEIGHTS, explore="1/2"), False),
        (replace(WEIGHTS, warm_start=1, explore=1), False),
        (replace(WEIGHTS, weight="abs(L)"), False),
        (replace(WEIGHTS, weight="exp(1/L)"), False),
        (replace(WEIGHTS, weight="exp(L*t)"), False),
        (replace(WEIGHTS, memory={"L": "L*reward"}), False),
        (replace(WEIGHTS, memory={"L": "1 + reward"}), False),
        (replace(WEIGHTS, memory={"L": "L + L"}), False),
        (replace(WEIGHTS, memory={"L": "L + 1/reward"}), False),
        (replace(WEIGHTS, memory={"L": "L + 1", "M": "M + average"}), False),
        (Elimination("1/N"), True),
        (Elimination("t/N"), False),
        (Elimination("1/N", warm_start=1), False),
    ],
)
def test_a_rule_is_read_only_if_all_of_it_is_understood(rule, is_read):
    assert named_policy(rule).rule == (rule if is_read else None)


def test_a_scope_adds_only_what_is_defined_and_follows():
    scope = scope_of("V >= 1", **LETTERS)
    assert scope.deduce(read("V > 0")) and not scope.deduce(read("V > 2"))
    assert not scope.knows(read("V > 0 and V > 2"))
    assert scope.infer(rules.expectation, read("V > 2")) is None
    assert scope.infer(lambda _: Inference("", read("1/c > 0"))) is None
    assert scope.infer(rules.expectation, read("V >= 1")) in scope.facts
    assert not scope.inner([read("V > 5")]).facts


def test_an_inner_scope_supposes_only_of_constants_and_hands_back_under_its_condition():
    scope = scope_of("V >= 1", **LETTERS)
    refused = [
        lambda: scope.supposing(read("V > 2")),
        lambda: scope.supposing(read("1/c > 2")),
        lambda: scope.ranging(read("1"), read("J")),
        lambda: scope.ranging(read("1"), read("c")),
        lambda: scope.ranging(read("1"), read("floor(1/c)")),
        lambda: scope.inner().assume(read("V > 2")),
        lambda: scope.inner().conclude(read("V > 2")),
    ]
    for attempt in refused:
        with pytest.raises(GiveUp):
            attempt()
    supposed = scope.supposing(read("c > 2"))
    supposed.infer(rules.expectation, read("V >= 1"))
    assert text(supposed.conclude(read("c > 2"))) == "c > 2 => c > 2" and len(scope.inferences) == 1
    outer, index = scope.ranging(read("1"), read("n"))
    assert outer.ranging(read("1"), read("m"))[1] != index
    assert text(outer.conclude(*outer.facts[-2:])) == "1 <= k0 <= n for k0 in 1..n"


@pytest.mark.parametrize(
    ("formula", "doubt"),
    [
        ("c > 0 => E[V/c] > 0", None),
        ("c == 0 or E[exp(V/c)] > 0", None),
        ("c > 0 and E[exp(V/c)] > 0", None),
        ("V > 0 => E[1/V] > 0", "V != 0"),
        ("E[1/(V*V + i)] > 0 for i in 1..n", None),
        ("E[1/(V*V + i)] > 0 for i in 0..n", "V*V + #0 != 0"),
        ("E[V*E[1/Z]] > 0", "Z != 0"),
        ("1/c > E[V]", "c != 0"),
    ],
)
def test_a_term_under_a_mean_needs_a_value_on_every_outcome(formula, doubt):
    left = scope_of(**LETTERS).doubt(read(formula))
    assert (left and text(left.claim)) == doubt


GRADES = {
    Grade.FINITE: ["c", "ind(V > 0)", "J", "c[J]", "log(J)", "N[t, a]", "mu[I[t]]", "ceil(B)"],
    Grade.BOUNDED: [
        "B",
        "F[2]",
        "X[1, 1]",
        "B*B/J",
        "exp(B)",
        "B^2",
        "1/B",
        "log(B)",
        "Sum(B, (i, 1, J))",
        "A",
    ],
    Grade.LIGHT: ["G[J]", "abs(G[1]) + B", "B*G[1]", "G[1]/J", "Sum(G[i], (i, 1, n))"],
    Grade.MOMENTS: ["G[1]*G[2]", "exp(G[1])", "G[1]^2", "Prod(G[i], (i, 1, n))"],
    Grade.UNKNOWN: [
        *(
            "V",
            "H",
            "F[3]",
            "c[V]",
            "G[ceil(V)]",
            "V*V",
            "V^2",
            "exp(G[1]^2)",
            "1/F[1]",
            "B/G[1]",
            "F[1]^(-1)",
        ),
        *("Sum(B, (i, 1, ceil(V)))", "Sum(F[i], (i, 1, n))", "B^G[1]"),
    ],
}


def test_the_grade_of_a_term():
    facts = ("1 <= B <= 2", "0 <= F[i] <= b[i] for i in 1..2", "1 <= J <= 3", "H >= 0", "abs(A) <= c")
    scope = scope_of(*facts, bandit=True, random="A, B, F, H, J, V", subgaussian={"G": "1"}, integer="J, n")
    for expected, terms in GRADES.items():
        assert [term for term in terms if grade(scope, read(term), ()) != expected] == []
    assert list(map(text, doubtful_means(scope, read("E[B*E[V]] + E[H] + Sum(E[F[i]], (i, 1, 2))")))) == [
        "E[V]",
        "E[H]",
    ]
    noisy = scope_of(bandit=True, subgaussian={"X": "1"})
    assert grade(noisy, read("Y[0]"), ()) == Grade.LIGHT


@pytest.mark.parametrize(
    ("term", "needed"),
    [
        ("E[V + Z - 1]", ["E[V]", "E[Z]"]),
        ("E[c*V*Z/d]", ["E[V*Z]"]),
        ("E[V/Z]", ["E[V/Z]"]),
        ("E[Sum(X[i], (i, 1, n))]", ["E[X[#0]]"]),
        ("E[Sum(X[i], (i, 1, J))]", ["E[Sum(X[i], (i, 1, J))]"]),
    ],
)
def test_each_piece_that_linearity_takes_apart_needs_a_mean_of_its_own(term, needed):
    assert list(map(text, doubtful_means(scope_of(**LETTERS), read(term)))) == needed


def test_a_sum_from_a_random_start_stays_whole():
    term = "E[Sum(X[i], (i, J, n))]"
    assert list(map(text, doubtful_means(scope_of(**LETTERS), read(term)))) == [term]


def test_only_a_chance_is_taken_to_keep_from_zero():
    assert grade(scope_of(**EXP3), read("1/X[1, 1]"), ()) == Grade.UNKNOWN


def test_every_premise_and_every_fact_must_hold():
    scope, true, false = scope_of("V >= 1", **LETTERS), read("V >= 1"), read("V > 2")
    assert scope.infer(lambda _: Inference("", read("V > 3"), (true, false))) is None
    with pytest.raises(GiveUp):
        scope.inner().conclude(true, false)


def test_a_bound_index_is_never_one_of_which_something_is_known():
    """Inside a range the facts speak of #0, which must not pass for the index of a sum."""
    outer = scope_of("0 <= F[1] <= 1", **EXP3, random="F")
    scope, _ = outer.ranging(read("1"), read("1"))
    assert grade(scope, read("Sum(F[i], (i, 1, n))"), ()) == Grade.UNKNOWN
    assert scope.doubt(read("E[exp(F[1]/i)] > 0 for i in 0..n"))
    before, t, a = map(read, ("Sum(Y[i], (i, 0, n))", "t", "a"))
    for made in (rules.choice(scope, before, t, a), rules.fresh_draw(scope, before, t, a, rules.REWARD)):
        assert "#0" not in made.premises[-1].free
