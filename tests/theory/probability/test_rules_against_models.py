"""Whatever a trusted rule concludes from random terms must hold exactly on small models.

Nothing here looks for a witness before a rule is applied. FUZZ=30 makes the run 30 times as long.
"""

import os
import random
from contextlib import suppress
from fractions import Fraction

import pytest

from banditproof.formulas.parser import read
from banditproof.formulas.terms import FALSE, Family, build, substitute
from banditproof.reference import Elimination, Finite, Index, Weights, policy_ids, trajectories
from banditproof.theory.kernel import text
from banditproof.theory.kernel.trusted.budget import Budget, Exhausted, GiveUp
from banditproof.theory.probability.checking import ProofChecker
from banditproof.theory.probability.models import SmallModel, random_models, refute, truth
from banditproof.theory.probability.models.model import LetterAt
from banditproof.theory.probability.models.standing import standing
from banditproof.theory.probability.reading import read_setting, read_statement
from banditproof.theory.probability.script import ProofLine
from banditproof.theory.probability.trusted import instances, policies, rules
from banditproof.theory.probability.trusted.definitions import named_policy
from banditproof.theory.probability.trusted.instances import Lemma

pytestmark = pytest.mark.slow

LENGTH = int(os.environ.get("FUZZ", 1))
SIZES = ["K == 2", "T == 3", "0 <= t <= 2", "1 <= a <= 2", "1 <= n <= 2"]
RUN = [
    "X[1, 1]",
    "X[2, 1]",
    "X[a, n]",
    "X[a, 3]",
    "Xbar[1, 2]",
    "Xbar[2, n]",
    "Xbar[a, N[t, a]]",
    "Y[0]",
    "Y[t]",
]
RUN += ["I[0]", "I[t]", "I[t+1]", "N[t, a]", "N[t+1, 1]", "X[I[0], 1]", "X[a, N[t, a] + 1]", "Y[t-1]", "R"]
RUN += ["Sum(X[a, i], (i, 1, N[t, a]))", "Sum(Y[i], (i, 0, t))", "Sum(X[i, 2], (i, 1, a))", "mu[I[t]]"]
# Each has the setting, its random terms, and its constant ones.
WORLDS = {
    "letters": (
        read_setting(
            random="V, J",
            independent=["X, Z", "Z, V"],
            integer="J, n, t",
            assume=["1 <= J <= 2", *SIZES[2::2]],
        ),
        [
            "X[1]",
            "X[2]",
            "X[n]",
            "X[t]",
            "X[J]",
            "Z",
            "V",
            "J",
            "Sum(X[i], (i, 1, n))",
            "Sum(X[i], (i, 2, J + 1))",
        ],
        ["1", "2", "n", "t", "c", "E[Z]"],
    ),
    "any policy": (
        read_setting(bandit=True, integer="t, a, n", assume=SIZES),
        RUN,
        ["1", "2", "a", "t", "n"],
    ),
    "coins": (
        read_setting(bandit="epsilon-greedy", integer="t, a, n", assume=SIZES),
        [*RUN[:1], *RUN[7:14], "Coin[2]", "Coin[t]", "Draw[2]", "Draw[t]", "I[2]", "N[3, a]", "N[2, a]"],
        ["1", "2", "a", "t"],
    ),
    "weights": (
        read_setting(bandit="exp3", integer="t, a, n", assume=SIZES),
        [*RUN[:1], *RUN[6:14], *RUN[15:18], "I[t-1]", "Chance[t, a]", "Chance[t+1, 1]", "Chance[1, I[0]]"],
        ["1", "2", "a", "t"],
    ),
}
FORMS = [
    "{r}",
    "{r}",
    "{r}",
    "{x}*{x}",
    "{x} + {c}",
    "{c}*{x}",
    "{x} - {x}",
    "{x}/2",
    "{x}^2",
    "ind({x} >= {c})",
]
FORMS += ["Sum(k*{x}, (k, 1, 2))", "ind({r} > 0 and {r} < {c})", "ind({r} >= k for some k in 1..2)"]
# Some of these have no value on some outcomes, or for some constants.
FORMS += ["{x}/{c}", "{c}/{r}", "{x}/(1 + {r}^2)", "{r}/{r}", "log({r})", "log(1 + {x}^2)", "{x}*log({c})"]
FORMS += ["sqrt({r})", "sqrt(abs({x}))", "sqrt({c} - 1)*{x}", "ind({r} > 0 and 1/{r} > {c})", "0*log({r})"]
FUNCTIONS = [
    "y",
    "y^2",
    "ind(y > 0)",
    "y*{r}",
    "y + {c}",
    "E[y*{r}]",
    "sqrt(y)",
    "log(y)",
    "y/{c}",
    "1/(1 + y)",
]
LEMMAS = [
    ({"independent": "A, B"}, "E[A*B] == E[A]*E[B]"),
    ({"independent": "F"}, "E[F[1]*F[2]] == E[F[1]]*E[F[2]]"),
    ({"random": "A"}, "E[c*A] == c*E[A]"),
    ({"random": "A", "assume": "A >= c"}, "E[A] >= c"),
    ({"random": "A, B", "assume": ["A >= 0", "c >= 1"]}, "c*E[A] + B >= E[A] + B"),
    ({"random": "A", "assume": ["A >= 1", "c > 0"]}, "E[c/A] <= c and E[log(A)] >= 0"),
    ({"assume": "c > 0"}, "sqrt(c)^2/c == 1"),
    ({"integer": "c", "assume": "c > 0"}, "c >= 1"),
    ({"random": "A", "integer": "A", "assume": "1 <= A <= 2"}, "f[A] <= max(f[1], f[2])"),
]


class Dice:
    def __init__(self, world, seed):
        self.setting, self.randoms, self.constants = WORLDS[world]
        self.pick = random.Random(f"{world} {seed}").choice

    def fill(self, form, depth=2):
        for key, make in (
            ("{x}", lambda: self.fill(self.pick(FORMS if depth > 1 else FORMS[:1]), depth - 1)),
            ("{r}", lambda: self.pick(self.randoms)),
            ("{c}", lambda: self.pick(self.constants)),
        ):
            while key in form:
                form = form.replace(key, f"({make()})", 1)
        return form

    def term(self, form=None):
        return read(self.fill(form or self.pick(FORMS), depth=1 + self.pick((0, 0, 1))))

    def mostly_constant(self):
        return self.term(self.pick(["{c}"] * 4 + ["{r}"]))

    def function(self):
        return substitute(self.term(self.pick(FUNCTIONS)), {"y": rules.REWARD})

    def instance(self):
        declared, statement = self.pick(LEMMAS)
        setting = read_setting(**declared)
        lemma = Lemma(setting, read_statement(setting, statement))
        member = self.pick([x for x in self.randoms if "[" in x]).replace("[1", "[p").replace("1]", "p]")
        values = {"A": self.term(), "B": self.term(), "c": self.mostly_constant()}
        values |= {
            "F": Family(("p",), read(member)),
            "f": Family(("p",), read(f"E[p*{self.pick(self.randoms)}]")),
        }
        guards = self.pick([(), (build(">", self.term("{r}"), 0),)])
        return instances.instance, lemma, {x: values[x] for x in lemma.statement.free}, guards

    def application(self):
        def time():
            return self.pick([read("t")] * 3 + [self.mostly_constant()])

        def comparison():
            return build(self.pick(["<=", "<", "==", "!="]), self.term(), self.term())

        anywhere = [
            lambda: (rules.independence, self.term(), self.term()),
            lambda: (rules.independence, self.term("{r}"), self.term("{r}")),
            lambda: (rules.expectation, comparison()),
            self.instance,
            self.instance,
        ]
        on_arms = [
            lambda: (rules.fresh_draw, self.term(), time(), self.mostly_constant(), self.function()),
            lambda: (rules.same_law, self.mostly_constant(), self.mostly_constant(), self.function()),
        ]
        on_weights = [lambda: (rules.choice, self.term(), time(), self.mostly_constant())] * 2
        return self.pick(
            anywhere + on_arms * bool(self.setting.bandit) + on_weights * self.setting.weighted
        )()


def begun(setting):
    checker = ProofChecker(setting, {})
    assert not checker.check(ProofLine(0, "step", read("0 < 1"), read("0 < 1"))).failure
    return checker


def nearly(formula):
    """No ball confirms an equation between irrationals, so one at the top may be off by 10^-30."""
    if formula.op in ("forall", "=>"):
        return formula.with_args(*formula.args[:-1], nearly(formula.args[-1]))
    return (
        build("<", build("abs", build("-", *formula.args)), read("1e-30")) if formula.op == "==" else formula
    )


def is_borne_out(setting, formula, has_a_value=False):
    """Whether some model shows the formula to hold. None may show it false.

    A rule may speak of a mean whose term lacks a value somewhere, but a statement that is proved may not.
    """
    answers = [truth(setting, nearly(formula), model) for model in random_models(setting, formula, count=4)]
    witness = refute(setting, formula)
    assert False not in answers and not (witness and (has_a_value or witness.verdict == "refuted")), text(
        formula
    )
    return True in answers


@pytest.mark.parametrize("world", WORLDS)
def test_each_conclusion_of_a_rule_is_true(world):
    checker, confirmed = begun(WORLDS[world][0]), 0
    for seed in range(70 * LENGTH):
        checker.budget.left = 1_500_000
        with checker.algebra.briefly(), suppress(Exhausted):
            if conclusion := checker.root.inner().infer(*Dice(world, seed).application()):
                confirmed += is_borne_out(checker.setting, conclusion)
    print(confirmed, "confirmed")
    assert confirmed >= 5 * LENGTH


@pytest.mark.parametrize("world", WORLDS)
def test_means_that_are_encoded_alike_are_equal(world):
    checker, confirmed = begun(WORLDS[world][0]), 0
    laws = [
        "E[{0} + {1}] == E[{0}] + E[{1}]",
        "E[{0}*{1}] == {0}*E[{1}]",
        "E[{1}/(1 + {0}^2)] == E[{1}]/(1 + {0}^2)",
    ]
    laws += [
        "E[Sum({1}, (m, 1, floor(abs({0}))))] == Sum(E[{1}], (m, 1, floor(abs({0}))))",
        "E[{0}] == E[{1}]",
    ]
    laws += [
        "P({0} > {1}) == P({1} < {0})",
        "P({0} > {1}) == P({1} <= {0})",
        "P(not {0} > 0) == 1 - P({0} > 0)",
    ]
    for seed in range(25 * LENGTH):
        dice, checker.budget.left = Dice(world, seed), 1_500_000
        claim = read(
            dice.pick(laws).format(
                f"({text(dice.pick([dice.term, dice.mostly_constant])())})", f"({text(dice.term())})"
            )
        )
        with suppress(Exhausted, GiveUp):
            if checker.root.inner().deduce(claim, checker.algebra.at_once):
                confirmed += is_borne_out(checker.setting, claim)
    print(confirmed, "confirmed")
    assert confirmed >= 3 * LENGTH


TEMPTING = [
    "E[{0}*{1}] == E[{0}]*E[{1}]",
    "E[{0}/{1}] == E[{0}]/E[{1}]",
    "E[{0}]^2 <= E[{0}^2]",
    "E[sqrt({0})] <= sqrt(E[{0}])",
    "E[log({0})] <= log(E[{0}])",
    "E[1/{0}] >= 1/E[{0}]",
    "P({0} >= {c}) <= E[{0}]/{c}",
    "P({0} > {c} | {1} > 0) <= 1",
    "E[{0} | {1} > 0] == E[{0}]",
    "{0} >= {c} => E[{0}] >= {c}",
    "Var[{0} + {1}] == Var[{0}] + Var[{1}]",
]


@pytest.mark.parametrize("world", WORLDS)
def test_whatever_the_whole_search_proves_is_defined_and_true(world):
    checker, confirmed = begun(WORLDS[world][0]), 0
    checker.work = 1_000_000
    for seed in range(12 * LENGTH):
        dice, forms = Dice(world, seed), ["{r}", "1 + {r}^2", None]
        terms = [f"({text(dice.term(dice.pick(forms)))})" for _ in range(2)]
        written = dice.pick(TEMPTING).replace("{0}", terms[0]).replace("{1}", terms[1])
        claim = read(written.replace("{c}", dice.pick(dice.constants)))
        if not checker.check(ProofLine(0, "step", claim, claim, using=())).failure:
            confirmed += is_borne_out(checker.setting, claim, has_a_value=True)
    print(confirmed, "confirmed")
    assert confirmed >= LENGTH


# Their parameters are named like the indices and the short names in the facts.
OWN_RULES = [
    Index("mean + a/N - b*S + n*t"),
    Index("S - w*N", warm_start=2, explore="1/(t + 1)"),
    Index("mean + t0*ind(N == 0)", warm_start=0, initial="index"),
    Index("-S", warm_start=2, commit=True),
    Weights("exp(a*G - b*M)", memory={"G": "G + pulled*reward/chance", "M": "M + pulled"}),
    Elimination("abs(b*mean - n)/N"),
]


@pytest.mark.parametrize(
    "policy", ["any", *(id for id in policy_ids() if named_policy(id).rule), *OWN_RULES], ids=str
)
def test_each_fact_about_a_bandit_is_true(policy):
    checker = begun(setting := read_setting(bandit=policy))
    rule = setting.policy and setting.policy.rule
    own = policies.choices(rule).facts if rule else checker.model
    assert own.keys() <= checker.model.keys()
    assert sum(is_borne_out(setting, checker.model[name]) for name in own) > len(own) / 2
    assert not checker.root.follows(FALSE, checker.algebra.glance)


def test_the_facts_of_elimination_hold_on_runs_that_drop_arms():
    """No small model is long enough to drop an arm."""
    setting = read_setting(bandit="successive-elimination")
    facts = begun(setting).model
    arms = tuple(((Fraction(1), Fraction(reward)),) for reward in ("0", "1", "1/20"))
    model = SmallModel({LetterAt("K"): Fraction(3), LetterAt("T"): Fraction(130)}, arms=arms)
    [run] = trajectories(
        "successive-elimination", [Finite((float(x),), (1,)) for ((_, x),) in arms], 130, runs=1
    )
    counts = [f"N[T, {arm + 1}] == {list(run.arms).count(arm)}" for arm in range(3)]
    for fact in (facts["rule"], facts["dropped"], *map(read, counts), read("N[T, 1] < N[T, 3] < N[T, 2]")):
        assert standing(setting, fact, model, Budget(10**7)) == "holds"
