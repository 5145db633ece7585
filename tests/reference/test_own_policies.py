"""Policies that users write as classes, and the bandits whose means change."""

import random
from dataclasses import dataclass
from functools import cache, partial

import numpy as np
import pytest

from banditproof.reference import (
    Drifting,
    Gaussian,
    IndexPolicy,
    Instance,
    Invariant,
    LinearContexts,
    NormalPrior,
    Policy,
    RewardTable,
    SamplingPolicy,
    Stepper,
    Switching,
    Weights,
    definition_of,
    exact,
    fit_policy,
    make_policy,
    policies,
    policy_ids,
    replay,
    simulate,
    trajectories,
)
from banditproof.reference.simulator.engines import general_seconds
from banditproof.runtime.errors import BadInput
from banditproof.runtime.executor import Local

SIGMAS = 6.2  # a normal variable strays this far with probability under 1e-9
NO_PRIOR = np.zeros(3)
NEW_FILE = '''
from ..checks import POSITIVE
from ..rules.definition import Parameter, policy
from ..rules.written import Weights


@policy("cautious-softmax", tau=Parameter("the temperature", POSITIVE, 0.2))
def cautious_softmax() -> Weights:
    """Pull each arm once, then each with a chance in proportion to exp(mean / τ)."""
    return Weights("exp(mean/tau)", warm_start=1)
'''


class EpsilonGreedy:
    """As a student would write it, on the global generators."""

    def __init__(self, n_arms, epsilon=0.1):
        self.epsilon, self.totals, self.counts = epsilon, np.zeros(n_arms), np.zeros(n_arms)

    def choose(self):
        if self.counts.min() == 0:
            return self.counts.argmin()
        means = self.totals / self.counts
        explores = random.random() < self.epsilon
        return np.random.choice(np.flatnonzero(explores | (means == means.max())))

    def update(self, arm, reward):
        self.totals[arm] += reward
        self.counts[arm] += 1


class Oracle:
    def __init__(self, features, cap=np.inf, prior=NO_PRIOR):
        assert features == 3

    def choose(self, context):
        return context.argmax()

    def update(self, arm, reward):
        pass


@dataclass(frozen=True, kw_only=True)
class WinStay(Policy):
    """Keep an arm that paid, and otherwise move on with some probability."""

    shift: float = 1.0

    def start(self, runs):
        return super().start(runs).remembering(next=np.tile(np.eye(self.arms)[0], (runs, 1)))

    def chances(self, state):
        return state.memory["next"]

    def update(self, state, arm, reward):
        same, moves = np.eye(self.arms)[arm], self.shift * (1 - reward[:, None])
        return (
            super()
            .update(state, arm, reward)
            .remembering(next=(1 - moves) * same + moves * np.roll(same, 1, 1))
        )


def answering(answer):
    class Answering(EpsilonGreedy):
        def choose(self):
            return answer() if self.counts.sum() == 3 else 0

    return Answering


def giving(chances):
    class Giving(Policy):
        def chances(self, state):
            return np.where(state.t[:, None] < 3, [1, 0], chances)

    return Giving


class Crashing(Policy):
    def chances(self, state):
        return [[1, 0]] * len(state.t) if state.t[0] < 3 else 1 / 0


class Uncounting(Policy):
    def chances(self, state):
        return [1, 0]

    def update(self, state, arm, reward):
        return super().update(state, arm, reward) if state.t[0] < 3 else state


class Overwriting(Policy):
    def chances(self, state):
        counts = state.pulls
        counts += 1
        return counts / counts.sum(axis=1, keepdims=True)


@dataclass(frozen=True, kw_only=True)
class Fixed(Policy):
    arm: int

    def chances(self, state):
        return np.eye(self.arms)[self.arm]


def test_a_class_has_the_regret_of_the_policy_that_it_implements():
    found = simulate(EpsilonGreedy, [0.8, 0.3], 25, runs=600, params={"epsilon": 0.5}).summary
    right, wrong = (exact("epsilon-greedy", [0.8, 0.3], 25, params={"epsilon": e}).regret for e in (0.5, 0.3))

    assert abs(found.regret - right) < SIGMAS * found.stderr < abs(found.regret - wrong)
    assert str(found.policy) == "EpsilonGreedy (epsilon=0.5)"


def test_a_class_on_the_global_generators_depends_on_the_seed_alone_and_leaves_them_be():
    before = random.getstate(), np.random.get_state()[1].tolist()
    many = simulate(EpsilonGreedy, NormalPrior(3), 20, runs=150, executor=Local(3))

    assert many.replay(140).rewards.sum() == pytest.approx(many.reward[140])
    assert np.array_equal(simulate(EpsilonGreedy, NormalPrior(3), 20, runs=3).reward, many.reward[:3])
    assert (random.getstate(), np.random.get_state()[1].tolist()) == before


@pytest.mark.parametrize(
    "factory",
    [
        lambda epsilon=0.1, n_arms=2: EpsilonGreedy(n_arms, epsilon),
        lambda epsilon=0.1, k=10: EpsilonGreedy(k, epsilon),
        lambda *, num_actions, epsilon=0.1: EpsilonGreedy(num_actions, epsilon),
        lambda seed, arms, k=10: EpsilonGreedy(arms, 1 / k),
        lambda size, /, T=10: EpsilonGreedy(size, 1 / T),
    ],
    ids=range(5),
)
def test_the_number_of_arms_reaches_the_argument_that_asks_for_it(factory):
    found, expected = (simulate(each, [0.8, 0.3, 0.5], 30, runs=5) for each in (factory, EpsilonGreedy))

    assert np.array_equal(found.pulls, expected.pulls)


def test_an_update_gets_its_arguments_by_their_names():
    class RewardFirst(EpsilonGreedy):
        def update(self, reward, action):
            super().update(action, reward)

    class ContextFirst(EpsilonGreedy):
        def update(self, context, action, payoff):
            assert context.shape == (3,)
            super().update(action, payoff)

    expected, *found = (
        simulate(each, LinearContexts(np.eye(3)), 30, runs=5).pulls
        for each in (EpsilonGreedy, RewardFirst, ContextFirst)
    )

    assert np.array_equal(found, [expected] * 2)


def test_a_class_with_a_generator_of_its_own_is_seeded_or_else_reported(recwarn):
    class Own(EpsilonGreedy):
        def __init__(self, arms, random_state=42):
            super().__init__(arms)
            self.choose = partial(np.random.default_rng(random_state).integers, arms)

    assert simulate(Own, [0.8, 0.3], 60, runs=9).regret.std() > 0.1
    assert not recwarn
    with pytest.warns(UserWarning, match="no seed repeats its results"):
        simulate(lambda arms: Own(arms, None), [0.8, 0.3], 60, runs=1)


def test_a_field_without_a_default_is_a_parameter_and_a_whole_one_stays_whole():
    assert exact(Fixed, [0.75, 0.25], 8, params={"arm": 1}).regret == 4


def test_a_rule_is_named_by_all_that_it_does():
    for text in ("mean + 1/N", "Index('mean', explore='1/t', window='5')", "BetaDraws('1 + S', '1')"):
        assert str(make_policy(text, 2, 9)) == text


@pytest.mark.parametrize(
    ("kind", "method"),
    [(IndexPolicy, "chances"), (IndexPolicy, "scores"), (SamplingPolicy, "update"), (Weights, "build")],
)
def test_a_method_that_an_engine_would_pass_over_is_refused(kind, method):
    mixin = type("Mixin", (), {method: lambda *_: None})
    with pytest.raises(BadInput, match=f"Mine changes `{method}` of {kind.__name__}"):
        type("Mine", (mixin, kind), {})


def test_a_subclass_may_change_a_default():
    @dataclass(frozen=True, kw_only=True)
    class Patient(IndexPolicy):
        warm_start: int = 3

    assert exact(Patient, [1, 0], 10).regret == pytest.approx(3)


def test_a_field_means_only_what_its_own_class_makes_of_it():
    @dataclass(frozen=True, kw_only=True)
    class InTurn(Policy):
        warm_start: int = 2
        commit: int = 6

        def chances(self, state):
            return np.eye(self.arms)[np.where(state.t < self.commit, state.t % self.arms, 1).astype(int)]

    assert simulate(InTurn, [1, 0], 9, runs=2).regret.tolist() == [6, 6]
    assert exact(InTurn, [1, 0], 9).regret == pytest.approx(6)


@pytest.mark.parametrize("letter", ["reward", "N", "t", "G"])
def test_a_value_cannot_stand_for_a_letter_that_varies(letter):
    with pytest.raises(BadInput, match=f"The letter {letter} has a meaning"):
        Weights("exp(G)", memory={"G": "G + pulled*reward"}, values={letter: 1})


def test_a_class_sees_the_context():
    assert not simulate(Oracle, LinearContexts(np.eye(3)), 20, runs=5).regret.any()


def test_a_subclass_of_policy_runs_in_every_engine():
    stays, expected = 1.0, 0.0  # the chance of being on the better arm
    for _ in range(12):
        expected += 0.4 * (1 - stays)
        stays = stays * (1 - 0.5 * 0.2) + (1 - stays) * 0.5 * 0.6
    found = simulate(WinStay, [0.8, 0.4], 12, runs=4000, params={"shift": 0.5}).summary

    assert exact(WinStay, [0.8, 0.4], 12, params={"shift": 0.5}).regret == pytest.approx(expected)
    assert abs(found.regret - expected) < SIGMAS * found.stderr
    assert Stepper(make_policy(WinStay, 3, 9), history=[(0, 1), (0, 0)]).permitted() == [1]


@pytest.mark.parametrize(
    ("policy", "message"),
    [
        *((answering(lambda bad=bad: bad), f"chose {bad!r}") for bad in (2, -1, 1.0, None, "0")),
        (answering(lambda: 1 / 0), "failed"),
        (Crashing, "failed"),
        (Uncounting, "did not count the pull"),
        (giving([0.5, 0.4]), r"gave the chances \(0.5, 0.4\)"),
        (giving([1.5, -0.5]), r"gave the chances \(1.5, -0.5\)"),
        (giving([np.nan, 1]), r"gave the chances \(nan, 1\)"),
    ],
)
def test_a_bad_answer_is_reported_with_its_state(policy, message):
    with pytest.raises(
        BadInput, match=rf"{message}.* after 3 pulls, with counts \(3, 0\) and reward totals \(3, 0\)"
    ):
        simulate(policy, [1, 0], 9, runs=2)


@pytest.mark.parametrize("policy", [giving([0.5, 0.4]), Uncounting])
def test_the_exact_engine_names_the_state_too(policy):
    with pytest.raises(BadInput, match=r"after 3 pulls, with counts \(3, 0\)"):
        exact(policy, [1, 0], 9)


@pytest.mark.parametrize(
    ("attempt", "message"),
    [
        (lambda: exact(EpsilonGreedy, [0.6, 0.4], 9), "does not give the chance of each arm"),
        (lambda: simulate(EpsilonGreedy(2), [0.6, 0.4], 9), "each run can make its own"),
        (lambda: simulate(cache(lambda: Oracle(3)), LinearContexts(np.eye(3)), 9), "same object"),
        (lambda: simulate(lambda arms: 7, [0.6, 0.4], 9), "give an object with choose"),
        (lambda: simulate(lambda arms, c: 7, [0.6, 0.4], 9), "needs a value for its parameter c"),
        (lambda: simulate("Weights(exp(mean))", [0.6, 0.4], 9), "put each formula in quotes"),
        (lambda: simulate("Weights('exp(mean)', stepp=1)", [0.6, 0.4], 9), "did you mean 'step'"),
        (lambda: simulate("weights('exp(mean)')", [0.6, 0.4], 9), "did you mean 'Weights'"),
        (lambda: simulate("BetaDraws('1 + S')", [0.6, 0.4], 9), "missing a required argument: 'beta'"),
        (lambda: simulate("Index('mean', commit='no')", [0.6, 0.4], 9), "like commit=True"),
        (lambda: simulate("Index('mean', rewards='binary')", [0.6, 0.4], 9), "like rewards=Rewards.UNIT"),
        (lambda: simulate("Index('mean', rewards=Rewards.UNIT)", NormalPrior(), 99), "needs rewards in"),
        (lambda: simulate("mu + sqrt(log(t)/n)", [0.6, 0.4], 9), "The letter mu .* has no value"),
        (lambda: simulate("Weights('mean')", [0.6, 0.4], 9), "weights must be .* not all 0"),
        (lambda: simulate(Overwriting, [0.6, 0.4], 9), "read-only"),
        (lambda: exact(Overwriting, [0.6, 0.4], 9), "read-only"),
        (lambda: exact("BetaDraws('10^9 + S', '10^9')", [0.6, 0.4], 9), "out of reach"),
        (lambda: exact("gradient", [0.6, 0.4], 1000), "too much memory or time"),
        (lambda: simulate("linucb", LinearContexts.drawn(99, 999), 99), "too much memory"),
        (lambda: simulate("ucb1", RewardTable(np.ones((5, 2))), 6), "only 5 rounds"),
        (lambda: simulate("exp3", RewardTable([[0, 2]] * 3)), r"needs rewards in \[0, 1\]"),
        (lambda: RewardTable([[0, np.nan]]), "each entry a number"),
        (lambda: exact("ucb1", Drifting([0.6, 0.4]), 9), "means that stay as they are"),
        (lambda: Stepper(make_policy("linucb", 2, 9), history=[(0, 1)]).choose([1, 2]), "no context here"),
    ],
)
def test_bad_input_is_named(attempt, message):
    with pytest.raises(BadInput, match=message):
        attempt()


def test_a_rule_is_read_from_text():
    assert definition_of("Weights('exp(mean/tau)', step=0.1)").build() == Weights("exp(mean/tau)", step=0.1)
    assert (
        exact("mean + sqrt(c*ln(t)/N)", [0.6, 0.4], 20, params={"c": 2}).regret
        == exact("ucb1", [0.6, 0.4], 20).regret
    )


def test_regret_on_a_table_is_against_the_best_arm_in_hindsight():
    table = RewardTable([[1, 0], [0, 0.5], [0, 1], [0, 1], [0.25, 0]])

    run = replay("greedy", table, run=0)

    assert (run.arms.tolist(), run.rewards.tolist()) == (
        [0, 1, 0, run.arms[3], run.arms[4]],
        table.table[range(5), run.arms].tolist(),
    )
    assert run.regret.tolist() == ([1, 1, 1.5, 2.5, 2.5] - run.rewards.cumsum()).tolist()


def test_regret_on_switching_arms_is_against_each_round_s_best():
    late = Invariant(lambda step: step.gap * step.t, "sum")
    result = simulate(
        "explore-then-commit", Switching([[1, 0], [0, 1]], 3), 10, params={"n": 1}, invariants={"late": late}
    )

    assert result.replay(0).regret.tolist() == [0, 1, 1, 2, 3, 4, 4, 4, 4, 5]
    assert (result.regret[0], result.invariants["late"][0]) == (5, 1 + 3 + 4 + 5 + 9)
    assert result.means[0] == pytest.approx([0.6, 0.4])


def test_means_drift_by_their_deviation_and_bernoulli_means_stay_in_range():
    runs = trajectories(
        "explore-then-commit", Drifting([Gaussian(0, 0)] * 2, 0.1), 52, runs=400, params={"n": 26}
    )
    steps = np.diff([run.rewards[:26] for run in runs]).ravel()
    bounced = replay("greedy", Drifting([0, 1], 0.7), 300, run=0).steps.mean

    assert abs((steps**2).mean() / 0.01 - 1) < SIGMAS * (2 / len(steps)) ** 0.5
    assert 0 <= bounced[2:].min() < 0.1 < 0.9 < bounced[2:].max() <= 1


def test_linucb_learns_the_contexts_that_ucb1_ignores():
    bandit = LinearContexts.drawn(4, 3)
    linear, blind = (simulate(id, bandit, 300, runs=40) for id in ("linucb", "ucb1"))

    assert linear.regret.max() < blind.regret.min() / 2
    assert linear.replay(39).regret[-1] == pytest.approx(linear.regret[39])


def test_a_slow_class_is_known_to_be_slow_without_a_clock():
    class Slow(EpsilonGreedy):
        def update(self, arm, reward):
            super().update(arm, reward + sum(abs(0) for _ in range(2000)))

    bandit = Instance([0.6, 0.4])
    quick, slow = (
        general_seconds(fit_policy(kind, bandit, 100), bandit, 100) for kind in (EpsilonGreedy, Slow)
    )

    assert slow > 20 * quick


def test_one_new_file_adds_a_policy(tmp_path, monkeypatch, request):
    (tmp_path / "cautious_softmax.py").write_text(NEW_FILE, encoding="utf-8")
    monkeypatch.setattr(policies, "__path__", [*policies.__path__, str(tmp_path)])
    policy_ids.cache_clear()
    request.addfinalizer(policy_ids.cache_clear)
    found = simulate("cautious-softmax", [0.8, 0.3], 12, runs=4000).summary

    assert "cautious-softmax" in policy_ids()
    assert abs(found.regret - exact("cautious-softmax", [0.8, 0.3], 12).regret) < SIGMAS * found.stderr
