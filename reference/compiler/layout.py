"""The memory that Python and the compiled kernel share.

Up to LANES runs advance together, one in each lane. A cell is one arm of one lane.
"""

import math
from enum import Enum, IntEnum
from typing import NamedTuple

import numpy as np

LANES = 64
BLOCK = 16  # arms of one run whose indices are compared at once
LINEAR_LANES = 32
COLUMNS = LINEAR_LANES + 8  # of LinUCB's rows. A power of 2 would crowd a column into few sets of the cache
BUNDLE = 5  # of those rows, which one pass over the lanes takes together
LAYERS = 1024  # of the ziggurat that draws normal variables
SPARE_BITS = 10  # of half a word of a race. The others give the cell of a radius or of an angle.
CELLS, COINS = 2 ** (32 - SPARE_BITS), 2**SPARE_BITS
BRANCH_BYTES = 2 * 8 * BLOCK  # of a tree of weights


def model_rows(features: int) -> int:
    """How many rows an arm of LinUCB has, for half of A⁻¹ and for A⁻¹b, in whole bundles."""
    return BUNDLE * math.ceil(features * (features + 3) / 2 / BUNDLE)


class Pull(NamedTuple):
    """One pull, as an invariant sees it. Every field is a float."""

    t: float
    """Completed pulls of all arms."""
    arm: float
    reward: float
    pulls: float
    """The arm's count before this pull."""
    total: float
    """The arm's reward total before this pull."""
    mean: float
    """The arm's true mean."""
    gap: float


class Arguments(Enum):
    """What a formula is called with, in terms of the stage's inputs a, b and c."""

    NONE = ""
    FIRST = "a[i]"
    SECOND = "b[i]"
    BOTH = "a[i], b[i]"
    ALL = "a[i], b[i], c"
    COUNTS = "carray(a, int(c)), carray(b, int(c))"
    MEMORY = "b[i], a.reward[i], 1.0, a.value[i] / a.whole[i], a.average[i]"
    """The pulled arm's memory, the reward, that it was pulled, its chance, and the average reward."""
    STEP = (
        "Pull(c, float(a.arm[i]), a.reward[i], a.pulls[i], a.total[i], a.mean[i], a.best_mean[i] - a.mean[i])"
    )


class IndexForm(IntEnum):
    STEADY_INDEX = 0  # only a pull changes an arm's index
    LINEAR_INDEX = 1  # estimate + level·width
    CHANGING_INDEX = 2


class RewardLaw(IntEnum):
    """A distribution of rewards or of means. `a` and `b` are the fields of `DISTRIBUTION`."""

    FIXED = 0  # means that are not drawn; `mean` is the best of them
    BERNOULLI = 1
    BETA = 2  # shapes a and b
    UNIFORM = 3  # from a to b
    FINITE = 4  # rows a to b of the plan's outcomes
    NORMAL = 5  # deviation b


class Exit(IntEnum):
    POLICY_UNDEFINED = 0
    INVARIANT_UNDEFINED = 1
    STOPPED = 2
    DONE = 3


def _record(*fields: tuple[str, np.dtype[np.generic] | str]) -> np.dtype[np.void]:
    """Each field is some names, and the type that they share."""
    return np.dtype([(name, kind) for names, kind in fields for name in names.split()], align=True)


DISTRIBUTION = _record(("law", "i8"), ("mean a b", "f8"))
STAGE = _record(("code constants", "i8"))
INVARIANT = _record(("code constants is_sum", "i8"))

PLAN = _record(
    ("seed", "u8"),
    ("first_run runs arms horizon", "i8"),
    ("lanes row peak_row", "i8"),  # cell = lane·row + arm
    ("means_row", "i8"),  # 0 where all lanes share their means
    # The policy. Each chooser says what its estimates and widths are. A stage's code is 0 if there is none.
    ("choose whole_runs", "i8"),  # the chooser's address, and whether it plays the runs by itself
    ("rule warm_start commit keeps_means", "i8"),
    ("depth fan branches first_leaf reads_average", "i8"),  # of a policy of weights
    ("default_index", "i8"),  # which the chooser has inline, and need not call
    ("estimate width level index explore memory", STAGE),
    ("initial_estimate initial_width alpha", "f8"),
    # The bandit.
    ("all_bernoulli features", "i8"),
    ("prior", DISTRIBUTION),
    ("invariant_count", "i8"),
    # The rest are addresses: of inputs,
    ("distributions outcomes weights ziggurat width_table times invariants stop", "i8"),
    # of working memory,
    ("pulls totals means estimates widths indices peaks tied scratch", "i8"),
    # and of results, which are left out where the address is 0.
    ("out_regret out_reward out_pulls out_means out_invariants out_arms out_rewards", "i8"),
    ("out_latest out_pulled_means out_gaps", "i8"),
    ("sum_pulls sum_optimal sum_reward", "i8"),
)

# Fields of fixed length lie at constant offsets, which tells LLVM that they cannot overlap.
LANE_STATE = _record(
    ("a b c counter", f"{LANES + 8}u8"),  # the generator, and a spare one
    ("arm cell", f"{LANES}i8"),  # the current arm
    ("reward pulls total mean estimate width value", f"{LANES}f8"),
    ("rivals since widest", f"{LANES}f8"),  # a bound on their indices, the level then, their largest width
    ("waiting", f"{LANES}i8"),  # how many arms tied with the current one,
    ("tied_estimate tied_width", f"{LANES}f8"),  # and what they share
    ("intent", f"{LANES}f8"),
    ("floor one other tally", f"{LANES}f4"),  # of a race of draws,
    ("leader contenders", f"{LANES}i4"),
    ("radial angular", f"{LANES}u4"),  # of the draws that it completes together,
    ("key", f"{LANES}u8"),
    ("alpha beta x y", f"{LANES}f8"),
    ("shift whole coin earned average gain slope", f"{LANES}f8"),  # and of weights
    ("node branch child left", f"{LANES}i8"),
    ("best_mean regret result", f"{LANES}f8"),  # the run
    ("times levels rates", f"{LANES}f8"),  # the coming steps, which all lanes share
)

# Some choosers keep a row for each arm, with a column for each lane.
_WORDS = "radial angular", f"{LANES}u4"
NORMAL_ROW = _record(_WORDS, ("mean deviation ceiling", f"{LANES}f4"))
BETA_ROW = _record(_WORDS, ("least most up down ceiling", f"{LANES}f4"))
WEIGHT_ROW = _record(("score weight so_far", f"{LANES}f8"), ("padding", "8f8"))
ROUND_ROW = _record(
    ("mask", f"{LANES}u8"), ("mean gap total", f"{LANES}f8"), ("retired", "i8"), ("padding", "7i8")
)
