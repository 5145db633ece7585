"""What the words around a formula say of it. They choose what may be assumed, and each use is shown."""

import re
from enum import Enum, auto


class Role(Enum):
    STATED = auto()
    SUPPOSED = auto()  # for the rest of the section
    CONDITION = auto()  # for the rest of the paragraph
    AIMED_AT = auto()  # still to be shown, or denied
    EVENT = auto()  # true only on an event that the text names


CUES = {
    Role.STATED: r"then|ha(?:ve|s)|gets?|gives?|giving|so|thus|hence|therefore|impl\w+|obtain\w*"
    r"|follows|yields?|since|because|recall|know|note|becomes?|leads?|satisf\w+",
    Role.SUPPOSED: r"suppos\w+|assum\w+|let(?:ting)?|fix|defin(?:e|ing)|denot\w+|cho(?:ose|osing|ice)|pick\w*"
    r"|set(?:ting)?|put|tak(?:e|ing)(?! (?:the |an? )?(?:expect|log|union|sum))"
    r"|write|given|consider|abbreviate|equating|solv\w+|budget|throughout",
    Role.CONDITION: r"if|when(?:ever)?|for|where|with|such that|provided|case|as long as"
    r"|once|until|at|requir\w+",
    Role.AIMED_AT: r"(?:show|prove|claim|establish|verify|bound)(?: that)?(?= *$| *[:⟨])"
    r"|to (?:show|prove)|want|suffices|goal|need|unless|not|cannot|whether|either|or|ensure|guarantee",
    Role.EVENT: r"event(?: that| where| in which)|probability that|w\.p\."
    r"|w\.h\.p\.|with (?:high )?probability",
}
ANY_CUE = re.compile(
    "|".join(rf"(?P<{role.name}>\b(?:{CUES[role]})(?![a-z]))" for role in reversed(Role)), re.IGNORECASE
)
FULL_STOP = re.compile(
    r"(?<!\bi\.e)(?<!\be\.g)(?<!w\.p)(?<!\bi\.i\.d)(?<!w\.h\.p)[.?!](?:\s+(?=[A-Z⟨])|\s*$)"
)
EVERY = re.compile(r"\b(?:all|every|each|any)\b|∀", re.IGNORECASE)
AFTERTHOUGHT = re.compile(
    r"[\s,]*(?:where|since|because|for|with|provided|if|as|whenever|when|using|by|[Hh]ere|Where"
    r"|choosing|setting|taking|in which)\b"
)
ON_THE_EVENT = re.compile(
    r"\b(?:suppos\w+|assum\w+|condition\w+|on|under)\b[^.]{0,60}\b(?:event|holds?|happens?|occurs?)\b",
    re.IGNORECASE,
)
INDEPENDENT = re.compile(
    r"(?<!not )(?<!pairwise )(?<!necessarily )(?<!conditionally )\b(?:independent(?! of)|i\.?i\.?d)", re.I
)
RANDOM = re.compile(
    r" (?:be|is|are|denotes?|an?) (?:[^.,;]{0,30}\b)?"
    r"(?:random|stopping|number of (?:pulls|times|plays)|first (?:time|round)|drawn|sampled|adaptive)"
    r"| (?:may |can )?depends? on (?:the )?(?:past|history|data|observ|previous|earlier|reward|loss)",
    re.I,
)
DESCRIBES = re.compile(  # says more of a letter than that it is some number or random variable
    r"(?:,? (?:and )?⟨⟩)* (?:be|is|are|ha(?:s|ve)|takes?|lies?|follows?)\b"
    r"(?!(?: (?:an?|any|two|arbitrary|real|random|variables?|numbers?|independent))*\W*$)"
)
FOR_ALL = re.compile(r"\bfor (?:all|every|any|each|general|arbitrary)(?: \w+){0,2} $", re.IGNORECASE)
NAMES_AN_EVENT = re.compile(
    r"⟨⟩ (?:be|is|denotes?|for) the [\w -]{0,25}event,? (?:that|where|in which)[^⟨.]{0,30}$"
)
CHANCY = re.compile(r"\bevents?\b|with (?:high )?probability|w\.(?:h\.)?p\b|high.probability", re.I)
TAKING_MEANS = re.compile(r"\b(?:tak\w+|in) (?:the |an )?expect", re.I)
COUNTING = re.compile(
    r"number of (?:times|pulls|plays|rounds)|\bcounts?\b|(?:pulled|played|chosen) ⟨⟩ times", re.I
)
A_REWARD = re.compile(r"\breward,? $", re.I)
NOT_NEGATIVE = re.compile(
    r"non-?negative (?:random variable|r\.v\.),? ⟨!⟩|⟨!⟩ (?:which )?(?:is|be) (?:an? )?non-?negative", re.I
)
BEFORE = re.compile(r"\b(?:before|prior to|start of|beginning of)\b", re.I)
A_LIST_OF_HYPOTHESES = re.compile(r"\b(?:suppose|assume)\b[^.]*\bfollowing\b(?:(?!\bthen\b).)*$", re.I)
A_FEW_WORDS = re.compile(r"(?:\s+(?!(?:and|or)\b)[a-z]+){1,4}\s+")
ANOTHER_BASE = re.compile(r"\bbase[- ](?:2|two|10|ten)\b|\bbinary logarithm|\bin bits\b", re.I)
VECTORS = re.compile(r"(?:,? (?:and )?⟨⟩)* (?:be|is|are) (?:[\w-]+ ){0,4}(?:matri|vectors?\b)")
UP_TO = re.compile(r" *(?:up )?(?:to|through|until) +(?:⟨|\d|[A-Za-z]\b(?! [a-z]))")
POLICIES = {"UCB-?1": "ucb1", "(?:KL|kl)-UCB": "kl-ucb", "MOSS": "moss"}
OTHERWISE = re.compile(
    r"\b(?:otherwise|contradict\w*|impossible|absurd|if not|else|conversely"
    r"|(?:other|remaining|opposite|second) case)\b",
    re.I,
)
OFF_THE_EVENT = re.compile(r"\b(?:bad|off|outside|complement\w*|fail\w*|not)\b", re.IGNORECASE)
FORMULA = "⟨⟩"  # stands for a formula in a sentence


def policy_in(prose: str) -> str | None:
    """The policy that the words name, if they name one alone. Plain "UCB" is too many rules to count."""
    named = {POLICIES[name] for name in POLICIES if re.search(rf"(?<![\w-]){name}(?![\w-])", prose)}
    return named.pop() if len(named) == 1 and "regret" in prose.lower() else None


def is_on_the_event(was: bool, words: str, sentence: str) -> bool:
    """Whether the text supposes its good event, after these words and in the sentence that they end in."""
    latest = next(filter(CHANCY.search, reversed(FULL_STOP.split(words))), "")
    for each in (latest, sentence):
        if (says_so := bool(ON_THE_EVENT.search(each))) or CHANCY.search(each):
            was = (was or says_so) and not OFF_THE_EVENT.search(each)
    return was


def last_sentence(prose: str) -> str:
    return FULL_STOP.split(prose)[-1]


def first_sentence(prose: str) -> str:
    return FULL_STOP.split(prose)[0]


def role_of_display(sentence: str) -> Role | None:
    """In "for x > 0, ⟨⟩" the cue governs the first formula, and the display is a claim."""
    role, clause = role_after(sentence), re.split(f"{FORMULA}|[,;]", sentence)[-1]
    if role not in (Role.SUPPOSED, Role.CONDITION) or re.fullmatch(r"\W*(and|as|by|to be|be)\W*", clause):
        return role
    return role_after(
        re.sub(r"\b(for|at|with)\b", "", clause.split(": ")[-1] if clause.split(": ")[-1].strip() else clause)
    )


def role_after(sentence: str) -> Role | None:
    """The role that the last cue gives to what follows. An event or an aim lasts through a mere condition."""
    role = None
    for cue in ANY_CUE.finditer(sentence):
        found = Role[str(cue.lastgroup)]
        if not (found is Role.CONDITION and role in (Role.EVENT, Role.AIMED_AT, Role.SUPPOSED)):
            role = found if not (role is Role.EVENT and found is Role.STATED) else role
    return role
