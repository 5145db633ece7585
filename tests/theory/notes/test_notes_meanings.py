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


def test_a_result_of_the_old_value_does_not_hide_a_witness(judged):
    source = (
        r"Let $\mu_1 = 0.9$, $\mu_2 = 0.6$ and $\Delta = \mu_1 - \mu_2$. Then \[ \Delta = 0.3. \]"
        r" Now let $\mu_2 = 0.8$. Then \[ \Delta \ge 0.2. \]"
    )
    first, second = judged(source)
    assert first.verdict == "proved" and second.reason.startswith("It is false if")


@pytest.mark.parametrize(
    "source",
    [
        r"Let $n = T/K$. For $K = 2$, \[ n = T/2. \]" + "\n\n" + r"For $K = 5$, \[ 2n = T. \]",
        r"Let $v = p(1 - p)$. For a fair coin $p = 1/2$ and \[ v = 1/4. \] For any coin, \[ v \ge 1/5. \]",
        r"Small gaps, $\Delta \le c$: \[ 2\Delta \le 2c. \] Large gaps: \[ 3\Delta \le 3c. \]",
        r"Suppose $n > 8\log T$. Then \[ 2n > 16\log T. \] This is impossible. Hence \[ 3n > 24\log T. \]",
        CONFIDENCE + r"Let $\delta \in (0, 1)$ be arbitrary. Then \[ \delta T \ge 1. \]",
        CONFIDENCE + r"Let $1/\delta = T^2$. Then \[ \delta T \ge 1. \]",
        CONFIDENCE + r"If we are twice as careful, \[ \delta T \ge 1. \]",
        r"Let $c \in [-1, 1]$. Then \[ |c| = c. \]",
        r"Let $\epsilon \in \mathbb{R}$. Then \[ |\epsilon| = \epsilon. \]",
        CONFIDENCE + r"So we square $\delta$. Then \[ \delta T \ge 1. \]",
        r"If $x \le y$ then \[ 2x \le 2y, \] while for larger ones \[ 3x \le 3y. \]",
        r"Let $L = \log T$. \section{Next} Let $L$ be the Lipschitz constant. Then \[ L \le T. \]",
        r"For $\lambda \in \mathbb{R} \setminus \{0\}$, \[ (e^\lambda - 1)/\lambda \ge 1. \]",
        r"Let $\epsilon \sim N(0, 1)$. Then \[ x + \epsilon \ge x. \]",
        r"Let $\epsilon = x - y$. Then \[ |\epsilon| = \epsilon. \]",
        r"Logarithms are to base $2$. Then \[ \log 4 \le 3/2. \]",
    ],
)
def test_what_the_text_has_ended_or_ruled_out_proves_nothing(judged, source):
    assert judged(source)[-1].verdict != "proved"


@pytest.mark.parametrize(("words", "verdict"), [("Then", "slip"), ("With twice the rate,", "undecided")])
def test_a_slip_rests_only_on_its_own_passage(judged, words, verdict):
    [step] = judged(rf"Let $r_s = 1/s$. {words} \[ s r_s = 2. \]")
    assert step.verdict == verdict and step.witness


def test_a_slip_stands_if_an_earlier_passage_has_no_part_in_it(judged):
    source = r"We saw \[ K T \le R. \] Quite apart from that, \[ 2\sqrt{2KT} \le 2\sqrt{KT}. \]"
    assert judged(source)[-1].verdict == "slip"


@pytest.mark.parametrize(
    "source",
    [
        BOUND + r"Let $\epsilon = 1/2$. Then \[ B = T/2 + 2K. \]",
        r"Entropy is in bits. Then \[ \ln 4 \le \log_2 4. \]",
        CONFIDENCE + r"By Hoeffding's inequality and the union bound, we get \[ \delta T \ge 1. \]",
        r"\[ \eta = 0.1 \implies \eta^2 = 0.01 \] \[ \eta = 0.2 \implies \eta^2 = 0.04 \]",
        STATED + r"Hence \[ R \le 3\sqrt{KT}. \]",
        RADIUS + r"Then \[ r = \sqrt{2}\sqrt{x}. \] The radius $r$ grows. So \[ r^2 = 2x. \]",
        CONFIDENCE + r"Replace $\delta$ by $1/T^2$. Let $\delta = 1/T$. Then \[ \delta T \ge 1. \]",
    ],
)
def test_a_meaning_that_holds_still_proves(judged, source):
    assert judged(source)[-1].verdict == "proved"
