"""What the text supposes lasts only as long as the text means it."""

import pytest

TAIL = r"\[ P(\hat\mu_{a,n} - \mu_a \ge \epsilon) \le e^{-2n\epsilon^2} \]"
LOOSER_TAIL = r"\[ P(\hat\mu_{a,n} - \mu_a \ge \epsilon) \le 2 e^{-2n\epsilon^2} \]"
UNIT = r"Rewards lie in $[0, 1]$. "
SMALL = r"If $x \le 1$, then \[ 2x \le 2. \] "


@pytest.mark.parametrize(
    "source",
    [
        SMALL + r"If $x > 1$, then \[ 2x \le 3. \]",
        SMALL + r"Otherwise \[ 2x \le 3. \]",
        SMALL + r"For $x \ge 0$, \[ 2x \le 3. \]",
        SMALL + r"For all real $x$, \[ 2x \le 3. \]",
        SMALL + "That is all.\n\nLater we get \\[ 2x \\le 3. \\]",
        SMALL + r"\section{Next} Here \[ 2x \le 3. \]",
        r"If $x \le 1$, then $y \le 2$. Otherwise \[ y \le 3. \]",
        r"If $x \le 1$, then $y = 0$. Otherwise \[ y \le 3. \]",
        r"Suppose $x \le 1$. Then \[ 2x \le 2. \] Now suppose $x > 5$. Then \[ 2x \le 3. \]",
        r"Suppose $x \le 1$. Then \[ 2x \le 2. \] Now suppose $x \le 5$. Then \[ 2x \le 3. \]",
        r"Let $x \in [0, 1]$. Then \[ x^2 \le x. \] For every $x$ we get \[ x^2 \le x + 1. \]",
        r"Suppose $x > 2y$. Then \[ x - y > y. \] This is a contradiction. Therefore \[ x \ge 2y. \]",
        r"\begin{lemma} If $x \le 1$, then \[ y \le 2. \] If $x > 1$, then \[ z \le 2. \] \end{lemma}"
        r" Suppose $x > 1$. Then \[ y \le 3. \]",
    ],
)
def test_a_result_does_not_outlive_its_condition(judged, source):
    assert judged(source)[-1].verdict != "proved"


@pytest.mark.parametrize(
    "source",
    [
        SMALL + r"In either case, \[ 2x \le 3. \]",
        SMALL + r"Hence, in both cases, \[ 2x \le 3. \]",
        SMALL + r"So every arm has \[ 2x \le 3. \]",
        r"\textbf{Lemma.} \[ R \le 2\sqrt{KT} \] \textit{Proof.} Omitted. QED \[ R \le 3\sqrt{KT} \]",
        SMALL + r"Whatever happens, \[ 2x \le 3. \]",
        r"Small gaps: $x \le 1$. Then \[ 2x \le 2. \] Overall \[ 2x \le 3. \]",
        r"An arm that survives has \[ x \le 1. \] An arm that is dropped has \[ 2x \le 3. \]",
        r"On the good event, $x \le 1$. Off the good event, \[ 2x \le 3. \]",
        r"Let $G$ be the event that $|Z| \le r$. On the bad event, \[ Z \le 2r. \]",
    ],
)
def test_a_step_needs_what_the_text_may_have_left(judged, source):
    assert judged(source)[-1].verdict == "needs"


@pytest.mark.parametrize(
    "source",
    [
        "Suppose $x \\le 1$. % banditproof: assume x \\le 1\nWhatever happens, \\[ 2x \\le 3. \\]",
        r"\begin{lemma} Let $x \le 1$. \end{lemma} \begin{proof} Observe that \[ 2x \le 3. \] \end{proof}",
        r"Let $G$ be the event that $|Z| \le r$. Observe this. On the good event, \[ Z \le 2r. \]",
        SMALL + r"Hence \[ 2x \le 3. \]",
        r"Suppose $x > 0$. Suppose also that $x < 1$. Then \[ x^2 \le x. \]",
        r"If $x \ge 2$ and $x \le y$, then \[ y^2 \ge 4. \]",
        UNIT + "Then " + TAIL,
        "Take Bernoulli rewards. Then " + TAIL,
    ],
)
def test_a_condition_that_still_holds_is_used(judged, source):
    assert judged(source)[-1].verdict == "proved"


@pytest.mark.parametrize(
    "law",
    [
        "",
        r"Rewards lie in $[-1, 1]$. ",
        "Rewards are Gaussian with variance 4. ",
        UNIT + "Now the rewards are 2-subgaussian. ",
        UNIT + r"The rewards now lie in $[-1, 1]$. ",
        UNIT + r"Now rewards lie in $[0, 10]$. ",
        UNIT + r"Now $X_t \sim \mathcal{N}(\mu, 4)$. ",
    ],
)
def test_a_tail_bound_needs_the_law_that_it_rests_on(judged, law):
    [step] = judged(f"{law} Then {TAIL}")
    assert step.verdict == "needs" and "in [0, 1]" in step.reason


@pytest.mark.parametrize("step", [TAIL, r"\[ r_t^2 \le 1 \]"])
def test_a_result_does_not_outlive_its_law(judged, step):
    steps = judged(rf"{UNIT} Then {step} \section{{Next}} Now the rewards are Gaussian. Then {step}")
    assert [each.verdict == "proved" for each in steps] == [True, False]


def test_a_case_that_the_text_has_left_gives_no_slip(judged):
    first = r"For an arm with $\Delta_a > \epsilon$, \[ 1/\Delta_a \le 1/\epsilon. \] "
    assert judged(first + r"For the rest, \[ \Delta_a N_a \le \epsilon N_a. \]")[-1].verdict != "slip"


def test_rewards_are_bounded_only_until_the_text_names_another_law(judged):
    step = r"Then \[ 2 r_t \le 2. \]"
    assert judged(UNIT + step)[-1].verdict == "proved"
    assert judged(UNIT + "Now they are Gaussian. " + step)[-1].verdict != "proved"


@pytest.mark.parametrize(
    "source",
    [
        UNIT + "For a fixed count, " + TAIL + "Now let $n = N_a(t)$. Then " + LOOSER_TAIL,
        UNIT + "For a fixed count, " + TAIL + "Now let $n$ be the number of pulls. Then " + LOOSER_TAIL,
        UNIT + "For a fixed count, " + TAIL.replace("n", "s") + "Let $n = N_a(t)$. Then " + TAIL,
        UNIT + "Let $n = N_a(t)$. Then " + TAIL,
        r"The rate $\eta_t$ depends on the past. Then \[ E[\eta_t \ell_t] = \eta_t E[\ell_t] \]",
        r"The means $\mu_a$ are drawn from a prior. Then \[ E[\Delta_a N_a(T)] = \Delta_a E[N_a(T)] \]",
    ],
)
def test_a_letter_that_the_text_makes_random_is_no_constant(judged, source):
    assert judged(source)[-1].verdict != "proved"


def test_a_letter_that_is_taken_out_of_a_mean_is_listed(judged):
    [step] = judged(r"\[ E[w_t \ell_t] = w_t E[\ell_t] \]")
    assert step.verdict == "proved" and "not random: t, w" in step.assumed


@pytest.mark.parametrize(
    ("words", "is_a_slip"),
    [
        (r"Let $X$ and $Y$ be random variables in $[0, 1]$.", False),
        (r"Let $X \sim \mathrm{Bernoulli}(p)$.", False),
        ("The outcome $X$ is binary.", False),
        ("Let $X$ be a random variable.", True),
    ],
)
def test_a_letter_described_in_unread_words_gives_no_slip(judged, words, is_a_slip):
    [step] = judged(words + r" Then \[ E[X^2] \le E[X]. \]")
    assert (step.verdict == "slip") == is_a_slip


TUNED = r"Take $m = @$. Then \[ m \Delta = \Delta @. \] So \[ \frac{4}{\Delta} \le 4\sqrt{T}. \]"


def test_the_usual_range_of_a_defined_letter_is_no_hypothesis(judged):
    step = judged(TUNED.replace("@", r"\frac{4}{\Delta^2}\log\frac{T\Delta^2}{4}"))[-1]
    assert step.verdict == "needs" and "m >= 1" in step.reason


def test_a_range_that_the_definition_keeps_costs_no_proof(judged):
    source = r"Take $m = 1 + x^2$. Suppose $y \ge m$. So \[ y \ge 1. \]"
    assert judged(source)[-1].verdict == "proved"


def test_a_step_that_follows_from_its_own_passage_needs_no_earlier_one(judged):
    section = (
        r"\section{A} Here $\sum_{i=1}^K N_T(i) = T$. So \[ \sum_{i=1}^K @\sqrt{N_T(i)} \le @\sqrt{KT}. \]"
    )
    steps = judged(section.replace("@", "2") + section.replace("@", "3"))
    assert [step.verdict for step in steps] == ["proved", "proved"]
    assert {place.line for place in steps[1].using} == {steps[1].place.line}
