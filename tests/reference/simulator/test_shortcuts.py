"""No shortcut of a loop changes the law of a run. A false alarm has probability 1e-9 in each test."""

import importlib
import inspect
import math
import pkgutil
from pathlib import Path

import numpy as np
import pytest
from numba import njit
from scipy import stats

from banditproof.reference import (
    Beta,
    BetaDraws,
    BetaPrior,
    Elimination,
    Finite,
    Invariant,
    LinearContexts,
    NormalDraws,
    NormalPrior,
    Stepper,
    Weights,
    make_policy,
    simulate,
    summarise,
    trajectories,
)
from banditproof.reference.bandits import as_bandit
from banditproof.reference.compiler import store
from banditproof.reference.compiler.layout import CELLS
from banditproof.reference.lookup.registry import fit_policy
from banditproof.reference.simulator import choosers, loop
from banditproof.reference.simulator.loop import elementary
from banditproof.reference.simulator.matching import loop_of
from banditproof.runtime.errors import BadInput

pytestmark = pytest.mark.slow
ALARM = 1e-9
GRADIENT = "H + 0.4*(reward - average)*(pulled - chance)"


def spread(arms):
    return np.linspace(0.1, 0.9, arms).tolist()


def chooser_of(policy, bandit, horizon=50):
    loop = loop_of(fit_policy(policy, as_bandit(bandit), horizon, None))
    return loop and loop.chooser


@pytest.fixture
def by_both(monkeypatch):
    def run(job):
        for engine in ("general", "compiled"):
            monkeypatch.setenv("BANDITPROOF_ENGINE", engine)
            yield job()

    return run


def weighted(step):
    return step.gap * step.pulls + step.total * step.t + step.reward * step.arm


@pytest.mark.parametrize(
    ("chooser", "policy", "bandit", "horizon"),
    [
        ("index", "ucb1", spread(20), 150),
        ("index", "ucb", spread(270), 700),
        ("index", "epsilon-greedy", [0.5] * 40, 150),
        ("divergence", "kl-ucb", [0.5, 0.6], 1000),
        ("divergence", "kl-ucb", spread(40), 600),
        ("divergence", "kl-ucb", [0, 0, 0.01, 0.03], 400),
        ("divergence", "kl-ucb", [1, 1, 0.99, 0.95, 0], 400),
        ("divergence", make_policy("kl-ucb", 3, 500, c=30), [0.9, 0.97, 0.99], 500),
        ("divergence", "kl-ucb", [Beta(2, 3), Finite([0, 0.5, 1], [0.3, 0.4, 0.3]), 0.5], 300),
        ("elimination", "successive-elimination", [1, 0.05, 0.3], 401),
        ("elimination", Elimination("0.4/sqrt(N)"), BetaPrior(20), 300),
        ("elimination", Elimination("1/N"), NormalPrior(5), 100),
        ("elimination", Elimination("0"), spread(70), 90),
        ("weights", "softmax", [0.5, 0.6], 200),
        ("weights", "softmax", spread(17), 200),
        ("weights", Weights("exp(mean/0.0001)", initial=2), NormalPrior(270), 320),
        ("weights", Weights("S^2 + ind(N < 3)", warm_start=1), [Beta(2, 3), 0.3, 0.6], 100),
        ("weights", "exp3", spread(20), 300),
        ("weights", Weights("exp(G/9)", memory={"G": "G + pulled*(reward - average)"}), spread(3), 100),
        ("preferences", "gradient", spread(20), 300),
        ("preferences", Weights("exp(H)", memory={"H": GRADIENT}), NormalPrior(), 100),
        ("preferences", Weights("exp(-H/2)", memory={"H": "H + 900*reward*pulled - chance"}), spread(3), 40),
        ("beta", "thompson", [0.5, 0.6], 200),
        ("beta", "thompson", spread(35), 100),
        ("beta", BetaDraws("1/1000 + S", "1/1000 + N - S"), [Beta(2, 3), 0.3, 0.6, 0.9], 30),
        ("normal", "gaussian-thompson", NormalPrior(35), 100),
        ("normal", NormalDraws("2^20 + S/(N + 1)", "1/(N + 1)"), spread(7), 100),  # with wide intervals
        ("linear", "linucb", LinearContexts.drawn(3, 2, sigma=0.5), 100),
        ("linear", "linucb", LinearContexts.drawn(5, 7), 100),
    ],
    ids=range(29),
)
def test_a_loop_plays_the_runs_of_the_general_engine(chooser, policy, bandit, horizon, by_both):
    """They differ by their rounding, which would change one of these choices with a chance near 1e-9."""
    options = {"runs": 70, "times": [1, 7, horizon // 2], "invariants": {"sum": Invariant(weighted, "sum")}}

    general, compiled = by_both(lambda: simulate(policy, bandit, horizon, **options))
    replayed = trajectories(policy, bandit, horizon, runs=3, first=66)

    assert chooser_of(policy, bandit, horizon) == chooser
    assert np.array_equal(general.pulls, compiled.pulls)
    assert general.means == pytest.approx(compiled.means, rel=1e-13)
    assert np.array_equal(general.summary.curve.optimal, compiled.summary.curve.optimal)
    assert general.regret_at == pytest.approx(compiled.regret_at, rel=1e-13)
    assert general.summary.curve.reward == pytest.approx(compiled.summary.curve.reward, rel=1e-13)
    assert general.invariants["sum"] == pytest.approx(compiled.invariants["sum"], rel=1e-12)
    assert general.invariants["sum"][66:69] == pytest.approx([weighted(run.steps).sum() for run in replayed])
    assert np.array_equal(compiled.reward, simulate(policy, bandit, horizon, runs=70).reward)


@pytest.mark.parametrize(
    "policy",
    [
        Weights("exp(mean*t)"),
        Weights("exp(mean)", explore=0.1),
        Weights("exp(mean)", step=0.1),
        Weights("exp(H + mean)", memory={"H": GRADIENT}),
        Weights("exp(H^2)", memory={"H": GRADIENT}),
        Weights("exp(H)", memory={"H": f"0.9*{GRADIENT}"}),
        Weights("exp(H)", memory={"H": f"{GRADIENT} + reward"}),
        Weights("exp(H)", memory={"H": "H + pulled - chance*chance"}),
        Weights("exp(H)", memory={"H": "H + pulled - chance*H"}),
        Weights("exp(H)", memory={"H": GRADIENT}, warm_start=1),
        NormalDraws("mean", "log(t + 2)/(N + 1)"),
        NormalDraws("mean", "1/(N + 1)", window=5),
        Elimination("sqrt(log(t)/N)"),
        Elimination("sqrt(mean/N)"),
    ],
    ids=range(14),
)
def test_a_rule_of_another_form_is_left_to_the_general_engine(policy):
    assert chooser_of(policy, [0.5, 0.6]) is None


@pytest.mark.parametrize(
    "policy",
    [
        Weights("exp(sqrt(3 - N))"),
        Weights("3.5 - N"),
        Weights("ind(N < 3)"),
        Weights("exp(L)", memory={"L": "L + pulled*log(reward - 1/2)"}),
        Weights("exp(H)", memory={"H": "H + log(reward - 1/2)*(pulled - chance)"}),
        NormalDraws("mean", "3 - N"),
        BetaDraws("1", "3 - N"),
        Elimination("5 - N"),
    ],
    ids=range(8),
)
def test_a_rule_without_a_value_is_reported(policy):
    assert chooser_of(policy, [0.5, 0.5])
    with pytest.raises(BadInput, match="has no choice"):
        simulate(policy, [0.5, 0.5], 50, runs=20)


def certain(values):
    return [Finite([value], [1]) for value in values]


@pytest.mark.parametrize(
    ("rule", "totals"),
    [
        (BetaDraws("1 + S", "2 - S", warm_start=1), [0, 0.25, 0.5]),
        (BetaDraws("1 + S", "1", warm_start=1), [0] * 33 + [0.5, 1]),
        (BetaDraws("1/4 + S", "5/4 - S", warm_start=1), [0, 0.5, 1]),
        (BetaDraws("500 + 50*S", "300", warm_start=1), [0, 0.25, 0.5]),
        (NormalDraws("S", "(1 + 3*S)^2", warm_start=1), [0, 0.5, 1]),
        (NormalDraws("S", "1/100", warm_start=1), [0.625] * 33 + [0.875, 1]),
    ],
    ids=range(6),
)
def test_each_arm_wins_a_race_of_draws_with_its_exact_chance(rule, totals):
    arms, runs = len(totals), 10**7 // (5 + len(totals))
    chances = rule.build(arms, arms + 1).probabilities(totals, np.ones(arms))
    low, high = stats.binom.interval(1 - ALARM / arms, runs, chances)

    wins = np.rint(runs * (summarise(rule, certain(totals), arms + 1, runs=runs).pulls - 1))

    assert np.all((low <= wins) & (wins <= high))


def test_draws_that_no_float_tells_apart_favour_no_arm():
    rule, runs = BetaDraws("1/100000", "1/100000"), 3000
    low, high = stats.binom.interval(1 - ALARM / 6, runs, 1 / 3)
    player = Stepper(rule.build(3, 3), seed=0)

    simulated = summarise(rule, [0.5] * 3, 3, runs=runs // 3).pulls * runs / 3
    stepped = np.bincount([player.choose() for _ in range(runs)])

    assert all(low <= count <= high for count in (*simulated, *stepped))


@njit
def roughness(radial, angular):
    worst = 0.0
    for at in range(len(radial)):
        one, other = elementary.rough_normals(elementary.rough_square(radial[at]), angular[at])
        for corner in range(4):
            x, y = elementary.normals(radial[at] + corner // 2, angular[at] + corner % 2)
            worst = max(worst, abs(x - one), abs(y - other))
    return worst


def test_rough_normals_lie_within_their_stated_error():
    cells, ends = CELLS, np.geomspace(1, CELLS / 2, 500).astype(int) - 1
    radial, angular = np.meshgrid(
        np.r_[elementary.WIDE_CELLS + ends, cells - 1 - ends], np.linspace(0, cells - 1, 257).astype(int)
    )

    assert roughness(radial.ravel(), angular.ravel()) < 0.8 * elementary.ROUGHNESS


def test_whole_normals_are_those_of_box_and_muller():
    normals = njit(lambda radial, angular: elementary.normals(radial, angular))

    for turn in np.linspace(0, 1, 101):
        x, y = normals(CELLS * math.exp(-2), CELLS * turn)
        assert complex(x, y) == pytest.approx(2 * np.exp(2j * np.pi * (turn - 0.5)), rel=0, abs=1e-14)


def test_the_logarithm_is_right_to_rounding():
    log = njit(lambda x: elementary.log(x))

    for x in (*np.geomspace(1e-300, 1e300, 2001), *np.linspace(0.5, 2, 601), 1 - 1e-12, 1 + 1e-15):
        assert log(x) == pytest.approx(math.log(x), rel=1e-15, abs=0)


def test_the_exponentials_are_right_to_rounding():
    both = njit(lambda x: (elementary.exp(x), elementary.exp_small(x)))

    for x in np.linspace(-700, 700, 4001):
        assert both(x)[0] == pytest.approx(math.exp(x), rel=2e-15 + 4e-17 * abs(x), abs=0)
    for x in np.linspace(-elementary.SMALL, elementary.SMALL, 101):
        assert both(x)[1] == pytest.approx(math.exp(x), rel=1e-15, abs=0)
    assert both(-math.inf)[0] == 0
    assert math.isnan(both(math.nan)[0])


def test_every_loop_is_stored_as_machine_code():
    """Were one not, it would still work, but be compiled anew by every process."""
    ids = "ucb1", "kl-ucb", "thompson", "gaussian-thompson", "exp3", "gradient", "successive-elimination"
    for id in ids:
        summarise(id, [0.5, 0.6], 5, runs=1)
        assert store._path(f"choosers.{chooser_of(id, [0.5, 0.6])}").exists()


def test_stored_code_is_named_after_the_source_of_all_that_it_inlines():
    modules = [
        importlib.import_module(each.name)
        for package in (choosers, loop)
        for each in pkgutil.iter_modules(package.__path__, f"{package.__name__}.")
    ]
    used = {x for module in modules for x in vars(module).values() if inspect.isfunction(x)}
    files = {Path(inspect.getfile(x)) for x in used if x.__module__.startswith("banditproof")}
    assert any(file.parent.name == "written" for file in files)
    assert all(any(map(file.is_relative_to, store.SOURCES)) for file in files)
