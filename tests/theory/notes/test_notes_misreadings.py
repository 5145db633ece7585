"""A step is not proved under a reading that empties it, or that leaves part of it out."""

import pytest


def test_a_reading_under_which_a_root_has_no_value_is_not_the_authors(judged):
    [step] = judged(r"\[ T\sqrt{\log K/T} \le \frac12\sqrt{T\log K} \]")
    assert step.verdict == "slip" and "log(K)/T" in step.reading


def test_the_root_of_a_negative_proves_nothing(judged):
    [step] = judged(r"\[ \sqrt{2\log\delta} \ge 100 \]")
    assert step.verdict == "undecided" and "never positive" in step.reason


@pytest.mark.parametrize("sign", [r"\iff", r"\Longleftrightarrow"])
@pytest.mark.parametrize(("bound", "holds"), [("2", True), ("1", False)])
def test_an_equivalence_is_checked_both_ways(judged, sign, bound, holds):
    steps = judged(rf"\[ 2x \ge 4 {sign} x \ge {bound} \]")
    assert all(step.verdict in ("proved", "definition") for step in steps) == holds


@pytest.mark.parametrize("number", ["10,000", "10{,}000", r"10\,000"])
def test_a_long_number_is_read_whole(judged, read, number):
    assert read(rf"\[ x \le {number} \]") == [(1, "x <= 10000")]
    assert judged(rf"Let $T = {number}$. Then \[ \log T \le 3. \]")[-1].verdict == "slip"


def test_a_range_keeps_its_comma(judged):
    assert judged(r"Let $x \in [1,100]$. Then \[ x \le 100. \] So \[ 2x \le 200. \]")[-1].verdict == "proved"


def test_a_number_is_not_cut_at_a_decimal_comma(judged):
    assert judged(r"Let $x = 0,5$. Then \[ 2x \le 0. \]")[-1].verdict != "proved"


@pytest.mark.parametrize(
    "source",
    [
        r"Let $W^1 = K$. Then \[ \log W^{T+1} \ge T\log K. \]",
        r"Let $\Delta_a = \max_a \mu_a - \mu_a$. Then \[ \sum_{a=1}^K \Delta_a N_a \le 0. \]",
        r"Let $\psi(x) = x^2/2$. Then \[ \psi^{-1}(2) = 1/2. \]",
        r"Let $V$ and $W$ be positive definite matrices. \[ (V + W)^2 = V^2 + 2VW + W^2 \]",
        r"Let $x, \theta \in \mathbb{R}^d$. \[ (x \cdot \theta)^2 = |x|^2 |\theta|^2 \]",
        r"For any real $c$, \[ c\max(x, y) = \max(cx, cy). \]",
        r"Let $\Delta = \hat\mu_1 - \hat\mu_2$. Then \[ |\Delta| = \hat\mu_1 - \hat\mu_2. \]",
        r"\[ 2\tfrac12 = 1 \]",
    ],
)
def test_notation_is_not_taken_for_plainer_arithmetic(judged, source):
    assert judged(source)[-1].verdict != "proved"


def test_a_comma_in_braces_is_a_decimal_point(read):
    assert read(r"\[ 0{,}125 \le x \]") == [(1, "0.125 <= x")]


def test_a_proof_from_the_ends_of_a_chain_names_each_of_its_steps(judged):
    steps = judged("\\begin{align} x &\\le y \\\\\n&\\le y + 1 \\end{align}\nHence \\[ 2x \\le 2y + 2. \\]")
    assert steps[-1].verdict == "proved" and 1 in [place.line for place in steps[-1].using]


@pytest.mark.parametrize(("sign", "holds"), [(r"\ge", True), (r"\le", False)])
def test_a_maximum_does_not_leave_its_mean(judged, sign, holds):
    total = r"\sum_{t=1}^n X_{t,i}"
    [step] = judged(rf"\[ E\left[\max_i {total}\right] {sign} \max_i E\left[{total}\right] \]")
    assert (step.verdict == "proved") == holds
