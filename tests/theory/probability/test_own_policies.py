"""A user's policy stands wherever a proof takes an id."""

import math

import pytest

from banditproof.reference import Index, IndexPolicy, Parameter, Range, Rewards, policy
from banditproof.reports.verification import write_report
from banditproof.runtime.errors import BadInput
from banditproof.runtime.files import OutputFolder
from banditproof.theory import Claim, On, Twin, prove, verify
from banditproof.theory.probability.trusted.definitions import named_policy
from banditproof.theory.proving import prove_file

EVEN = "N[t, I[t]] <= N[t, a] for t in K..T-1, a in 1..K"
TRIED = "N[T, a] >= 1 for a in 1..K"


class First:
    def __init__(self, arms):
        pass

    def choose(self):
        return 0

    def update(self, arm, reward):
        pass


def weighted(allowed):
    return policy("weighted", c=Parameter(allowed=allowed, default=1))(lambda: Index("-c*N"))


def test_the_verdict_follows_the_rule():
    assert prove(EVEN, bandit="-N").verdict == "proved"
    assert prove(EVEN, bandit=Index("N")).verdict == "refuted"
    assert "highest -N" in prove(EVEN, bandit="-N").declared["rule"]


def test_a_parameter_takes_every_value_of_its_range_and_not_only_its_default():
    assert prove(EVEN, bandit=weighted(Range(0, open=True))).verdict == "proved"
    assert prove(EVEN, bandit=weighted(Range(0))).witness["c"] == "0"


def test_values_are_numbers_and_no_letters():
    assert prove(EVEN, ["c < 0"], bandit=Index("-c*N", values={"c": 2})).verdict == "proved"
    assert prove(EVEN, ["c > 0"], bandit=Index("-c*N", values={"c": -2})).verdict == "refuted"


def test_a_function_that_may_write_its_arguments_into_the_rule_is_not_read():
    @policy("two-faced")
    def two_faced(arms, horizon):
        return Index(f"{math.copysign(1, arms - 2.5)}*N")

    decision = prove(EVEN, bandit=two_faced)
    assert decision.verdict == "inconclusive" and "counts as any policy" in decision.declared["rule"]


def test_a_class_gets_what_holds_for_any_policy_and_no_more():
    assert prove("R <= T", bandit=First).verdict == "proved"
    assert prove(TRIED, ["T >= K"], bandit=First).verdict == "inconclusive"


def width(pulls):
    return 1 / pulls


def test_python_formulas_of_a_test_module_reach_the_checker():
    narrow = policy("narrow")(lambda arms, horizon: IndexPolicy(width=width))
    assert prove("R <= T", bandit=narrow).verdict == "proved"


def test_no_witness_has_rewards_that_the_policy_refuses():
    whole = "Y[0]^2 == Y[0]"
    assert prove(whole, bandit=Index("mean")).verdict == "refuted"
    assert prove(whole, bandit=Index("mean", rewards=Rewards.BINARY)).verdict == "inconclusive"


@pytest.mark.parametrize("letter", ["R", "Delta", "mu_star", "Coin"])
def test_a_parameter_cannot_be_a_letter_of_the_bandit(letter):
    with pytest.raises(BadInput, match=f"{letter} has a meaning in a bandit"):
        prove("T >= 1", bandit=f"mean + {letter}/N")


def test_a_letter_that_the_definition_does_not_declare_is_named():
    with pytest.raises(BadInput, match="has the letter c; declare it"):
        prove("T >= 1", bandit=policy("loose")(lambda: Index("mean + c/N")))


def test_policies_are_equal_by_what_they_do_and_never_by_name():
    impostor = policy("thompson")(lambda arms, horizon: Index("N"))
    assert named_policy(impostor) != named_policy("thompson")
    assert named_policy(weighted(Range(0))) != named_policy(weighted(Range(1)))
    assert named_policy(weighted(Range(0))) == named_policy(weighted(Range(0)))
    assert named_policy(First) == named_policy(First)


def test_a_lemma_serves_only_its_own_policy():
    def citing(player):
        lemma = Claim("even", bandit=policy("mine")(lambda: Index("-N")), statement=EVEN)
        return Claim("main", bandit=player, statement=EVEN, proof=f"{EVEN} by even", uses=[lemma])

    assert verify(citing("-N"))["main"].verdict == "proved"
    assert verify(citing(policy("mine")(lambda: Index("N"))))["main"].verdict == "refuted"


def test_a_claim_has_evidence_twins_and_a_report_under_its_own_policy(tmp_path):
    claim = Claim(
        "even",
        bandit=weighted(Range(0, open=True)),
        statement=EVEN,
        evidence=[On((0.6, 0.4), at={"T": 6, "c": 2}, runs=20)],
        twins=[
            Twin("sticky", bandit=Index("N + ind(S < 0)"), evidence=[On((0.6, 0.4), at={"T": 6}, runs=20)])
        ],
    )
    checked = verify(claim)
    assert (checked["even"].verdict, checked["even"].twin_verdict) == ("proved", "refuted")
    write_report(checked, OutputFolder(tmp_path))
    page = (tmp_path / "index.html").read_text("utf-8")
    assert "The policy is weighted. It pulls" in page and "the policy N + ind(S &lt; 0)" in page.replace(
        "\xa0", " "
    )


@pytest.mark.parametrize(
    ("line", "option", "verdict"),
    [
        ("bandit -N", None, "proved"),
        ("Bandit: Index('-N', warm_start=1).", None, "proved"),
        ("bandit K-N", None, "proved"),
        ("bandit ind(N >= 1) - N", None, "proved"),
        ("bandit UCB1", None, "refuted"),
        ("bandit", "-N", "proved"),
        ("bandit weighted", weighted(Range(1)), "proved"),
    ],
)
def test_a_derivation_names_its_policy(tmp_path, line, option, verdict):
    (path := tmp_path / "steps.txt").write_text(f"{line}\n{EVEN}\n")
    assert prove_file(path, bandit=option).derivation.verdict == verdict


def test_a_built_in_id_in_a_derivation_is_never_a_namesake(tmp_path):
    (path := tmp_path / "steps.txt").write_text(f"bandit ucb1\n{EVEN}\n")
    with pytest.raises(BadInput, match="the built-in ucb1"):
        prove_file(path, bandit=policy("ucb1")(lambda: Index("-N")))


@pytest.mark.parametrize("option", ["explore=2", "warm_start=1.5"])
def test_a_rule_that_cannot_be_played_is_refused(option):
    with pytest.raises(BadInput, match=option.partition("=")[0]):
        prove("R <= T", bandit=f"Index('mean', {option})")


def test_a_derivation_runs_no_code(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "mine.py").write_text("open('ran', 'w')")
    (tmp_path / "steps.txt").write_text("bandit mine.py\nR <= T\n")
    with pytest.raises(BadInput, match=r"pass --bandit mine\.py"):
        prove_file("steps.txt")
    assert not (tmp_path / "ran").exists()
