"""LinUCB on linear contexts. It draws each round's context too, and sets the lanes' means from it.

Every number has a row, with a column for each lane. An arm's model is the lower triangle of A⁻¹, then A⁻¹b.
After the models come a copy of the pulled one, the context x, the products of its features, A⁻¹x, a row
for each arm's score, and later its mean, and a row for each arm's average mean.
"""

import math
from collections.abc import Callable

import numpy as np

from ...compiler.layout import BUNDLE, COLUMNS, model_rows
from ...compiler.machine import Record, address, floats, fma, inlined, larger
from ..loop.draws import normal_row, tie_break
from ..loop.lanes import put_back_counts, take_up_all

ROW = 8 * COLUMNS
_model_rows = inlined(model_rows)


def choose(plan: Record, lanes: Record, live: int, t: int) -> bool:
    if t == 0:
        _begin(plan, live)
    else:
        _learn(plan, lanes, live)
    _draw_context(plan, lanes, live)
    put_back_counts(plan, lanes, live)
    if not _pick(plan, lanes, live):
        return False
    take_up_all(plan, lanes, live)
    _set_means(plan, lanes, live, t)
    return True


@inlined
def _places(plan: Record) -> tuple[int, int, int, int, int, int]:
    """The rows in a triangle and in a model, and the addresses of what follows the models."""
    triangle = plan.features * (plan.features + 1) // 2
    model = _model_rows(plan.features)
    pulled = plan.scratch + ROW * model * plan.arms
    context = pulled + ROW * model
    return triangle, model, pulled, context, context + ROW * plan.features, context + ROW * model


@inlined
def _begin(plan: Record, live: int) -> None:
    _, model, _, _, _, _ = _places(plan)
    for arm in range(plan.arms):
        numbers = floats(plan.scratch + ROW * model * arm)
        for at in range(COLUMNS * model):
            numbers[at] = 0.0
        for i in range(live):
            for j in range(plan.features):
                numbers[COLUMNS * (j * (j + 3) // 2) + i] = 1.0


def _sum_of_products(down: int, across: int) -> Callable[[int, int, int, int, int], None]:
    """A function that sets `out` to the sum of the products of some rows of `left` and `right`.

    The next row of `left` is `down` floats away, and the next lane `across`.
    """

    @inlined
    def add(out: int, left: int, right: int, rows: int, live: int) -> None:
        total, bundled = floats(out), rows - rows % BUNDLE
        for first in range(0, bundled, BUNDLE):
            a, b = floats(left + 8 * down * first), floats(right + ROW * first)
            for i in range(live):
                some = total[i] if first else 0.0
                for row in range(BUNDLE):
                    some = fma(a[down * row + across * i], b[COLUMNS * row + i], some)
                total[i] = some
        for row in range(bundled, rows):
            a, b = floats(left + 8 * down * row), floats(right + ROW * row)
            for i in range(live):
                total[i] = fma(a[across * i], b[i], total[i] if row else 0.0)

    return add


_dot, _weigh = _sum_of_products(COLUMNS, 1), _sum_of_products(1, 0)


@inlined
def _add_multiples(out: int, left: int, factor: int, rows: int, live: int) -> None:
    """Add the rows of `left`, each times the one row `factor`, to those of `out`."""
    times, bundled = floats(factor), rows - rows % BUNDLE
    for first in range(0, bundled, BUNDLE):
        to, a = floats(out + ROW * first), floats(left + ROW * first)
        for i in range(live):
            each = times[i]
            for row in range(BUNDLE):
                to[COLUMNS * row + i] = fma(a[COLUMNS * row + i], each, to[COLUMNS * row + i])
    for row in range(bundled, rows):
        to, a = floats(out + ROW * row), floats(left + ROW * row)
        for i in range(live):
            to[i] = fma(a[i], times[i], to[i])


@inlined
def _learn(plan: Record, lanes: Record, live: int) -> None:
    """By the formula of Sherman and Morrison."""
    triangle, model, pulled, context, _, solved = _places(plan)
    features, entry = plan.features, pulled
    for i in range(live):
        lanes.branch[i] = plan.scratch + ROW * model * lanes.arm[i] + 8 * i
    _copy_pulled(lanes, pulled, model, live, False)
    for j in range(features):
        _dot(solved + ROW * j, entry, context, j + 1, live)
        _add_multiples(solved, entry, context + ROW * j, j, live)
        entry += ROW * (j + 1)
    _dot(address(lanes.value), solved, context, features, live)
    _dot(address(lanes.estimate), entry, context, features, live)
    for i in range(live):
        lanes.slope[i] = -1 / (1 + lanes.value[i])
        lanes.gain[i] = (lanes.estimate[i] - lanes.reward[i]) * lanes.slope[i]
    _add_multiples(pulled + ROW * triangle, solved, address(lanes.gain), features, live)
    for j in range(features):
        for i in range(live):
            lanes.value[i] = lanes.slope[i] * floats(solved + ROW * j)[i]
        _add_multiples(pulled + ROW * (j * (j + 1) // 2), solved, address(lanes.value), j + 1, live)
    _copy_pulled(lanes, pulled, model, live, True)


@inlined
def _copy_pulled(lanes: Record, pulled: int, rows: int, live: int, back: bool) -> None:
    """Copy each lane's pulled model out, or back. Back begins with the last rows, which are still cached."""
    for done in range(0, rows, BUNDLE):
        offset = ROW * (rows - BUNDLE - done if back else done)
        for i in range(live):  # by addresses, or LLVM would use gathers and scatters, which are slower
            own, copy = floats(lanes.branch[i] + offset), floats(pulled + offset + 8 * i)
            to, source = (own, copy) if back else (copy, own)
            for row in range(BUNDLE):
                to[COLUMNS * row] = source[COLUMNS * row]


@inlined
def _draw_context(plan: Record, lanes: Record, live: int) -> None:
    """A product off the diagonal counts twice, as it stands for both halves of A⁻¹."""
    _, _, _, context, products, _ = _places(plan)
    for j in range(plan.features):
        normal_row(floats(context + ROW * j), lanes, live, floats(plan.ziggurat))
    _dot(address(lanes.value), context, context, plan.features, live)
    for i in range(live):
        lanes.value[i] = 1 / math.sqrt(lanes.value[i])
    for j in range(plan.features):
        own = floats(context + ROW * j)
        for i in range(live):
            own[i] *= lanes.value[i]
        for k in range(j + 1):
            product, other, times = floats(products), floats(context + ROW * k), 2.0 - (k == j)
            for i in range(live):
                product[i] = times * own[i] * other[i]
            products += ROW


@inlined
def _pick(plan: Record, lanes: Record, live: int) -> bool:
    """False if a score was undefined."""
    triangle, model, _, context, products, solved = _places(plan)
    scores, alpha, defined = solved + ROW * plan.features, plan.alpha, True
    for i in range(live):
        lanes.rivals[i], lanes.waiting[i], lanes.arm[i] = -np.inf, 0, 0
    for arm in range(plan.arms):
        own, score = plan.scratch + ROW * model * arm, floats(scores + ROW * arm)
        _dot(address(lanes.width), own, products, triangle, live)
        _dot(address(lanes.estimate), own + ROW * triangle, context, plan.features, live)
        for i in range(live):
            score[i] = bound = lanes.estimate[i] + alpha * math.sqrt(larger(lanes.width[i], 0.0))
            lanes.rivals[i] = larger(lanes.rivals[i], bound)
            defined &= bound == bound
    for arm in range(plan.arms):
        for i in range(live):
            lanes.waiting[i] += floats(scores + ROW * arm)[i] == lanes.rivals[i]
    for i in range(live):
        lanes.waiting[i] = tie_break(lanes, i, lanes.waiting[i])
    for arm in range(plan.arms):
        for i in range(live):
            lanes.waiting[i] -= floats(scores + ROW * arm)[i] == lanes.rivals[i]
            lanes.arm[i] += lanes.waiting[i] >= 0
    return defined


@inlined
def _set_means(plan: Record, lanes: Record, live: int, t: int) -> None:
    """In the end, a cell's mean is its average over the rounds."""
    _, _, _, context, _, solved = _places(plan)
    means, share = floats(solved + ROW * plan.features), 1 / plan.horizon
    for i in range(live):
        lanes.best_mean[i] = -np.inf
    for arm in range(plan.arms):
        row = solved + ROW * (plan.features + arm)
        _weigh(row, plan.weights + 8 * arm * plan.features, context, plan.features, live)
        mean = floats(row)
        for i in range(live):
            lanes.best_mean[i] = larger(lanes.best_mean[i], mean[i])
        average = floats(solved + ROW * (plan.features + plan.arms + arm))
        for i in range(live):
            average[i] = fma(share, mean[i], average[i] if t else 0.0)
        for i in range(live if t == plan.horizon - 1 else 0):
            floats(plan.means)[i * plan.row + arm] = average[i]
    for i in range(live):
        lanes.mean[i] = means[COLUMNS * lanes.arm[i] + i]
