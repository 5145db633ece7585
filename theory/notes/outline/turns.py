"""Whether the text goes on from its last formula. Any word that we do not know may change the subject."""

import re

from .cues import FULL_STOP

_SWEEPING = (
    r"\b(?:cases?|events?|general|always|regardless|either|any|all|every|arbitrary|not|instead|longer)\b"
)
SUPPOSES = re.compile(
    rf"(?:Let|Suppose|Assume|Define|Choos(?:e|ing)|Set(?:ting)?|Here|Proof)\b(?!.*{_SWEEPING})"
    r"|(?:If|For|When) *$",
    re.DOTALL,
)
INFERS = re.compile(
    r"(?:Then|Hence|So|Thus|Therefore|Consequently|This|It follows|By|Since|Because|Using|Summing|Taking"
    r"|We (?:get|have|obtain|find|know|see|pull|play|pick|choose)|Combining|Substituting|Plugging"
    r"|Rearranging|Applying|Dividing|Multiplying|Adding|Solving|Moreover|Furthermore|Also|And)\b"
)
# The stems of the words that only say how a step is made. A name, such as Hoeffding's, does so too.
_STEMS = """
a an the this that these those it its we us our which where of in into on to by from with for as at
and or so then hence thus therefore consequently since because also again finally moreover furthermore i e s
is are be has have can must both side left right hand first second last term factor above previous back
together two result follow get give yield obtain find know see mean impl(?:y|ies) show lead conclude deduce
hold equivalent(?:ly)? directly immediately simply desired claimed required over through out up using use
sum(?:ming)? tak(?:e|ing) combin(?:e|ing) substitut(?:e|ing) plug(?:ging)? put(?:ting)? rearrang(?:e|ing)
apply applie divid(?:e|ing) multiply add solv(?:e|ing) simplif(?:y|ies) expand subtract cancel giv(?:e|ing)
inequality inequalities bound union lemma theorem equation identity definition assumption hypothesis fact
linearity expectation logarithm exponential root independence convexity concavity monotonicity triangle
tower rule property induction symmetry algebra choice value formula expression estimate regret
pull play pick choose
"""
REASONING = re.compile(rf"(?:{'|'.join(_STEMS.split())})(?:s|ing|ed)?|[A-Z].*")


def turns(words: str, follows_a_display: bool) -> bool:
    """Whether the words between two formulas do not plainly go on from the first."""
    first, *later = (each.strip().lstrip("*_-•( ") for each in FULL_STOP.split(words))
    if first[:1].isupper():
        later.append(first)
    elif follows_a_display and not _only_reasons(first):
        return True
    return any(
        each and not (SUPPOSES.match(each) or (INFERS.match(each) and _only_reasons(each))) for each in later
    )


def _only_reasons(words: str) -> bool:
    return all(map(REASONING.fullmatch, re.findall(r"[^\W\d_]+", words)))
