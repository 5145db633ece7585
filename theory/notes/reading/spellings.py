"""The many ways in which notes spell one sign. Each table maps a spelling to the one that we use."""

from ....formulas.tokens import GREEK
from ..documents.tokens import listed


def _spelt(spellings: dict[str, str]) -> dict[str, str]:
    return {spelling: sign for sign, several in spellings.items() for spelling in several.split()}


LETTERS = {
    **GREEK,
    **{f"\\{name}": name for name in (*GREEK.values(), "ell", "Sigma", "Pi", "Upsilon", "upsilon")},
    **{f"\\var{name}": f"var{name}" for name in ("theta", "phi", "rho")},
    **_spelt({"epsilon": r"\varepsilon \eps ϵ", "ell": "ℓ", "Delta": "∆"}),
}
SIGNS = _spelt(
    {
        "<=": r"≤ \le \leq \leqslant \leqq",
        ">=": r"≥ \ge \geq \geqslant \geqq",
        "<": r"\lt",
        ">": r"\gt",
        "!=": r"≠ \ne \neq",
        ":=": r"≔ \triangleq \coloneqq \doteq \equiv \defeq",
        "=:": r"\eqqcolon",
        "~~": r"≈ \approx \simeq \lesssim \gtrsim \ll \gg \propto \asymp \cong \lessapprox \gtrapprox",
        r"\sim": "∼",
        r"\to": r"→ \rightarrow \longrightarrow \mapsto",
        r"\gets": r"← \leftarrow",
        "=>": r"⇒ ⟹ ⇔ ⟺ \implies \Rightarrow \Longrightarrow \iff \Leftrightarrow \Longleftrightarrow"
        r" \Longleftrightarrow \therefore",
        r"\in": "∈",
        r"\subset": r"⊆ ⊂ \subseteq",
        "-": "− –",
        r"\cdot": r"× · ⋅ \times",
        "*": r"∗ \star \ast",
        "'": r"′ \prime",
        r"\and": r"∧ ∩ \land \wedge \cap \&",
        r"\or": r"∨ ∪ \lor \vee \cup",
        r"\neg": r"¬ \lnot",
        r"\forall": "∀",
        r"\exists": "∃",
        r"\dots": r"… \ldots \cdots \dotsc \dotsb",
        r"\infty": "∞",
        r"\sum": "∑",
        r"\prod": "∏",
        r"\frac": r"\dfrac \tfrac \cfrac \nicefrac \sfrac",
        r"\binom": r"\dbinom \tbinom",
        r"\log": r"\ln",
        r"\Pr": r"\P \Prob ℙ",
        r"\E": "𝔼",
        "|": r"\vert",
        r"\|": r"\Vert \lVert \rVert \parallel",
        r"\{": r"\lbrace",
        r"\}": r"\rbrace",
        "[": r"\lbrack",
        "]": r"\rbrack",
        ":": r"\colon",
        "\\\\": r"\cr \newline",
        r"\quad": r"\qquad \hfill",
    }
)
PAIRS = {
    "<=": "<=",
    ">=": ">=",
    ":=": ":=",
    "=:": "=:",
    "==": "=",
    "&&": "&&",
    "=>": "=>",
    r"\not=": "!=",
    "||": r"\|",
    r"\|\|": r"\|",
    "..": r"\dots",
}
BRACKETS = {
    "(": ")",
    "[": "]",
    r"\{": r"\}",
    r"\lfloor": r"\rfloor",
    r"\lceil": r"\rceil",
    r"\lvert": r"\rvert",
    r"\langle": r"\rangle",
    r"\llbracket": r"\rrbracket",
}
FENCING = {  # as packages and sites define them, outside the document
    r"\abs": ("|", "|"),
    r"\norm": (r"\|", r"\|"),
    r"\ceil": (r"\lceil", r"\rceil"),
    r"\floor": (r"\lfloor", r"\rfloor"),
}
COMPARISONS = {"<=": "<=", ">=": ">=", "<": "<", ">": ">", "!=": "!=", "=": "==", ":=": "==", "=:": "=="}
RELATIONS = {*COMPARISONS, "~~", r"\subset"}

FUNCTION_WORDS = (
    "argmax",
    "argmin",
    "limsup",
    "liminf",
    "lim",
    "arg",
    "log",
    "exp",
    "max",
    "min",
    "sup",
    "inf",
    "ln",
    "Pr",
    "Var",
)
NAME_WORDS = ("Regret", "regret", "UCB", "LCB", "Reg", "KL", "kl")
OPERATORS = {  # as set in any upright font
    **{word: f"\\{word}" for word in FUNCTION_WORDS},
    **_spelt({r"\log": "ln", r"\Pr": "P Prob", r"\E": "E", r"\Var": "var", r"\ind": "1 I"}),
}
ACCENTS = _spelt(
    {
        "hat": r"\hat \widehat",
        "bar": r"\bar \overline",
        "tilde": r"\tilde \widetilde",
        "low": r"\underline",
        "vec": r"\vec",
        "check": r"\check",
        "dot": r"\dot",
    }
)
FONTS = _spelt(
    {
        "bb": r"\mathbb \mathds \mathbbm \Bbb",
        "cal": r"\mathcal \mathscr \mathfrak",
        "bold": r"\mathbf \boldsymbol \bm \pmb",
        "upright": r"\mathrm \operatorname \mathsf \mathit \mathtt",
        "text": r"\text \textrm \mbox \textit \textbf \textsf \textsc \texttt \textnormal"
        r" \textup \hbox \emph",
    }
)
OLD_FONTS = {r"\cal": r"\mathcal", r"\bf": r"\mathbf", r"\rm": r"\mathrm"}
SIZES = {f"\\{size}{side}" for size in ("big", "Big", "bigg", "Bigg") for side in ("", "l", "r", "m")}
SILENT = listed(
    r"\, \; \: \! ~ $ \displaystyle \textstyle \nonumber \notag \limits \nolimits \qedhere \pause \par "
    r"\relax \xspace \enspace \thinspace \small \allowbreak \mathopen \mathclose \protect \qed "
    r"\space \scriptstyle \footnotesize \normalsize \large \Large \medspace \thickspace \negthinspace "
) | {" ", "\\ ", "\\"}
SILENT_WITH_ARGUMENT = listed(r"\label \tag \hspace \vspace \phantom \vphantom \hphantom \color \eqref \ref ")
WRAPPERS = listed(r"\boxed \mathop \ensuremath \mathrel \mathbin \smash \mathclap \substack \lefteqn \alert ")
LAYOUTS = ("aligned", "split", "gathered", "align", "equation", "eqnarray", "alignedat", "array", "multlined")
