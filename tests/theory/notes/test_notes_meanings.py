"""No verdict rests on a meaning that a letter may have lost."""

import pytest

BOUND = r"Let $B = \epsilon T + K/\epsilon$. Take $\epsilon = \sqrt{K/T}$. Then \[ B \le 2\sqrt{KT}. \] "
STATED = (
    "% banditproof: assume R \\le \\epsilon T + K/\\epsilon\n"
    r"Let $\epsilon = \sqrt{K/T}$. Then \[ R \le 2\sqrt{KT}. \] "
)
RADIUS = r"Let \[ r = \sqrt{2 x}. \] "
CONFIDENCE = r"Let $\delta = 1/T$. Then \[ \log(1/\delta) = \log T. \] "
NEW_RADIUS = ["We now use", "Here the radius is", "Redefine", "So this gives the new radius", r"\section{B}"]
NEW_CONFIDENCE = [
    r"Now set $\delta$ to $1/T^2$.",
    r"Replace $\delta$ by $1/T^2$.",
    r"We use $1/T^2$ in place of $\delta$.",
    r"Let $\delta \leftarrow 1/T^2$.",
]


@pytest.mark.parametrize(
    "source",
    [
        BOUND + r"Let $\epsilon = 1/2$. Then \[ B \le 3\sqrt{KT}. \]",
        BOUND + r"\section{Next} Let $\epsilon = 1/2$. Then \[ B \le 3\sqrt{KT}. \]",
        STATED + r"Let $\epsilon = 1/2$. Then \[ R \le 3\sqrt{KT}. \]",
        STATED + r"\section{Next} Let $\epsilon = 1/2$. Then \[ R \le 3\sqrt{KT}. \]",
        *(RADIUS + words + r" \[ r = \sqrt{x}. \] Then \[ r^2 = 2x. \]" for words in NEW_RADIUS[:2]),
        *(RADIUS + words + r" $r = \sqrt{x}$. Then \[ r^2 = 2x. \]" for words in NEW_RADIUS),
        *(CONFIDENCE + words + r" Then \[ \delta T \ge 1. \]" for words in NEW_CONFIDENCE),
    ],
)
def test_an_old_value_proves_nothing(judged, source):
    assert judged(source)[-1].verdict != "proved"


@pytest.mark.parametrize(
    "source",
    [
        *(CONFIDENCE + words + r" Then \[ \log(1/\delta) = 2\log T. \]" for words in NEW_CONFIDENCE),
        r"Let $S > 0$ and $\rho = \sqrt{\lambda} S + 1$. With $\lambda = 4$, \[ \rho = S + 1. \]"
        r" Hence \[ \rho - 1 = 2S. \]",
    ],
)
def test_a_value_in_doubt_makes_no_slip(judged, source):
    assert judged(source)[-1].verdict != "slip"


def test_a_result_of_the_old_value_does_not_hide_a_slip(judged):
    source = (
        r"Let $\mu_1 = 0.9$, $\mu_2 = 0.6$ and $\Delta = \mu_1 - \mu_2$. Then \[ \Delta = 0.3. \]"
        r" Now let $\mu_2 = 0.8$. Then \[ \Delta \ge 0.2. \]"
    )
    assert [step.verdict for step in judged(source)] == ["proved", "slip"]


@pytest.mark.parametrize(
    "source",
    [
        BOUND + r"Let $\epsilon = 1/2$. Then \[ B = T/2 + 2K. \]",
        STATED + r"Hence \[ R \le 3\sqrt{KT}. \]",
        RADIUS + r"Then \[ r = \sqrt{2}\sqrt{x}. \] The radius $r$ grows. So \[ r^2 = 2x. \]",
        CONFIDENCE + r"Replace $\delta$ by $1/T^2$. Let $\delta = 1/T$. Then \[ \delta T \ge 1. \]",
    ],
)
def test_a_meaning_that_holds_still_proves(judged, source):
    assert judged(source)[-1].verdict == "proved"
