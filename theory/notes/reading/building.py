"""Build atoms from tokens, and drop all that is mere looks."""

import re
from collections.abc import Sequence
from dataclasses import replace

from ..documents.tokens import BROKEN, Place, Stream, Token, joined
from . import spellings as spelt
from .atoms import PROSE, ROW_END, Atom, Row, as_tex, has, split, with_bars
from .numerals import with_whole_numerals

DEEPEST = 40
WORDS = re.compile("|".join((*spelt.FUNCTION_WORDS, *spelt.NAME_WORDS, "[A-Za-z]")))
CLOSERS = set(spelt.BRACKETS.values())
MARKS = {"*": ("star", "^*"), "'": ("prime", "'"), "+": ("plus", "^+")}
CONNECTING = ("and", "or", "if", "for", "where", "with", "since", "when", "otherwise", "else", "not", "so")


def atoms(run: Sequence[Token]) -> Row:
    return _Builder(Stream(with_whole_numerals(run)), 0).row("")[0]


class _Builder:
    def __init__(self, stream: Stream, depth: int) -> None:
        self.stream, self.depth = stream, depth

    def row(self, opener: str) -> tuple[Row, str]:
        """The atoms up to the opener's closer, and that closer, or "" if it never came."""
        found: list[Atom] = []
        while self.stream:
            token = self._next()
            sign = spelt.SIGNS.get(token.text, token.text)
            if opener and sign in CLOSERS:
                return with_bars(found), sign
            if opener and sign == ROW_END and self._relation_follows():
                self.stream.push([token])
                break
            if sign in ("_", "^", "'"):
                self._script(found, token, sign)
            elif not (opener and sign in (ROW_END, "&", "&&", r"\quad")):
                found += self._atoms(token, sign)
        return with_bars(found), ""

    def _next(self) -> Token:
        """The next token, with its size dropped and a sign of two characters joined."""
        token = self.stream.take()
        if token.text in (r"\left", r"\right", r"\middle", *spelt.SIZES):
            side, bracket = token.text, joined(self.stream.argument())
            if bracket in ("|", r"\vert") and side.endswith(("left", "l", "right", "r", "middle", "m")):
                bracket = r"\lvert" if side.endswith(("left", "l")) else r"\rvert"
                bracket = r"\mid" if side.endswith(("middle", "m")) else bracket
            return Token(" " if bracket in (".", "") else bracket, token.place)
        if pair := spelt.PAIRS.get(token.text + self.stream.peek()):
            self.stream.take()
            while pair == r"\dots" and self.stream.peek() == ".":
                self.stream.take()
            return Token(pair, token.place)
        return token

    def _relation_follows(self) -> bool:
        passed: list[Token] = []
        while self.stream.peek() in (" ", "&"):
            passed.append(self.stream.take())
        sign = spelt.SIGNS.get(self.stream.peek(), self.stream.peek())
        self.stream.push(passed)
        return sign in spelt.RELATIONS

    def _range_follows(self) -> bool:
        """Whether a capital sigma is typed for a sum."""
        if self.stream.peek() != "_":
            return False
        mark, below = self.stream.take(), self.stream.argument()
        self.stream.push([mark, Token("{", mark.place), *below, Token("}", mark.place)])
        return any(token.text in ("=", r"\in", ":", "|", ">") for token in below)

    def _inner(self, run: list[Token]) -> Row:
        if self.depth > DEEPEST:
            return (Atom(r"\deep", run[0].place, r"\dots"),) if run else ()
        return _Builder(Stream(run), self.depth + 1).row("")[0]

    def _argument(self) -> Row:
        """The next group or atom, as in x_\\text{max} or \\hat\\mu."""
        if self.stream.accept("{"):
            return self._inner(self.stream.until("}"))
        run = self.stream.argument()
        while run and run[-1].text in (*spelt.FONTS, *spelt.ACCENTS) and len(run) < DEEPEST:
            inner = self.stream.argument()
            is_command = len(inner) == 1 and inner[0].text in (*spelt.FONTS, *spelt.ACCENTS)
            run += inner if is_command else [Token("{", run[0].place), *inner, Token("}", run[0].place)]
        return self._inner(run)

    def _script(self, found: list[Atom], token: Token, sign: str) -> None:
        script = (Atom("'", token.place, r"\prime"),) if sign == "'" else self._argument()
        if script and script[0].text == "{" and not script[0].inside:  # a prime, as in x^{\prime}
            script = (*script[0].sup, *script[1:])
        base = found.pop() if found else Atom("{", token.place, "", ((),), closer="}")
        while base.is_name and script and script[0].text in MARKS and script[0].is_bare:
            mark, tex = MARKS[script[0].text]
            if mark == "plus" and script[1:]:
                break
            base = replace(base, text=f"{base.text}_{mark}", tex=f"{{{base.tex}{tex}}}")
            script = script[2:] if has(script[1:2], ",") else script[1:]
        scripts = {"sub": (*base.sub, *script)} if sign == "_" else {"sup": (*base.sup, *script)}
        if base.text in (r"\or", r"\and") and sign == "_":
            base = replace(base, text=r"\bigcup" if base.text == r"\or" else r"\bigcap")
        if script and (base.sub if sign == "_" else base.sup):  # TeX would refuse a second script
            found.append(Atom(BROKEN, token.place, ""))
        found.append(replace(base, **scripts))

    def _atoms(self, token: Token, sign: str) -> Row:
        stream, place, text = self.stream, token.place, token.text
        if text in spelt.SILENT:
            return ()
        if text in spelt.SILENT_WITH_ARGUMENT:
            stream.skip("*{")
            return ()
        if text.isascii() and text.isalpha():
            return self._letters(token)
        if spelt.LETTERS.get(text) == "Sigma" and self._range_follows():
            return (Atom(r"\sum", place, r"\sum"),)
        if text in spelt.LETTERS:
            return (Atom(spelt.LETTERS[text], place, r"\epsilon" if text == r"\eps" else text),)
        if sign in spelt.BRACKETS and self.depth <= DEEPEST:
            inner, closer = _Builder(stream, self.depth + 1).row(sign)
            shown = "|" if sign == r"\lvert" else sign
            if not closer:
                return (Atom(BROKEN, place, shown), *inner)
            return (
                Atom(
                    "|" if sign == r"\lvert" else sign,
                    place,
                    shown,
                    (inner,),
                    closer=closer.replace(r"\rvert", "|"),
                ),
            )
        if text == "{":
            return self._group(stream.until("}"), place)
        if text in (*spelt.FONTS, *spelt.ACCENTS):
            return self._styled(token)
        if text in (r"\begin", r"\end"):
            return self._environment(token)
        if sign == ROW_END and stream.peek() == "[":
            stream.option()
        return self._command(token, sign)

    def _letters(self, token: Token) -> Row:
        """Adjacent letters multiply, but for the usual words and for a long run in lower case."""
        word = token.text
        while self.stream.peek().isascii() and self.stream.peek().isalpha():
            word += self.stream.take().text
        pieces = WORDS.findall(word)
        if len(pieces) == len(word) > 3 and word[1:].islower():
            pieces = [word]
        return tuple(
            _word(piece, token.place) if piece[1:] else Atom(piece, token.place, piece) for piece in pieces
        )

    def _group(self, run: list[Token], place: Place) -> Row:
        if run and run[0].text in spelt.OLD_FONTS:
            run = [Token(spelt.OLD_FONTS[run[0].text], place), Token("{", place), *run[1:], Token("}", place)]
        inner = self._inner(run)
        if has(inner, r"\over", r"\choose") and len(parts := split(inner, r"\over", r"\choose")) == 2:
            command = r"\frac" if has(inner, r"\over") else r"\binom"
            return (Atom(command, place, command, tuple(parts)),)
        if self.stream.peek() == "^" and (len(inner) > 1 or (inner and inner[0].sup)):
            return (Atom("{", place, "", (inner,), closer="}"),)
        return inner  # braces show nothing, so they group nothing

    def _styled(self, token: Token) -> Row:
        place = token.place
        if accent := spelt.ACCENTS.get(token.text):
            inner = self._argument()
            if len(inner) == 1 and inner[0].is_name:
                return (
                    replace(
                        inner[0], text=f"{inner[0].text}_{accent}", tex=rf"{token.text}{{{inner[0].tex}}}"
                    ),
                )
            return (Atom(f"\\{accent}", place, token.text, (inner,)),)
        self.stream.accept("*")
        font, run = spelt.FONTS[token.text], self.stream.argument()
        written = re.sub(r"\\[,;!: ]|~", " ", joined(run))
        word = re.sub(r"[\s{}]", "", written)
        if word in spelt.OPERATORS and (font != "cal" or word == "P") and (font, word) != ("text", "1"):
            return (Atom(spelt.OPERATORS[word], place, _operator_tex(word)),)
        if re.fullmatch("[A-Za-z]", word) and font != "text":
            name = word if font == "upright" else f"{font}{word}"
            return (Atom(name, place, rf"{token.text}{{{word}}}".replace("mathds", "mathbb")),)
        if font == "upright" and re.fullmatch("[A-Za-z][A-Za-z0-9-]*", written.strip()):
            return (_word(word, place),)
        if font not in ("text", "upright") or (font == "upright" and not re.search("[A-Za-z] ", written)):
            return self._inner(run)
        if re.fullmatch("[A-Za-z][A-Za-z0-9-]*", written) and written not in CONNECTING:
            return (_word(word, place),)
        return self._prose(run, place)

    def _prose(self, run: list[Token], place: Place) -> Row:
        """Words, and any mathematics between dollars among them."""
        found: list[Atom] = []
        pieces: list[list[Token]] = [[]]
        for token in run:
            pieces.append([]) if token.text == "$" else pieces[-1].append(token)
        for position, piece in enumerate(pieces):
            if position % 2:
                found += self._inner(piece)
            elif words := re.sub(r"\\[A-Za-z]*|[{}#%&_^]", "", joined(piece)).strip():
                found.append(Atom(PROSE, place, rf"\text{{ {words} }}"))
        return tuple(found)

    def _environment(self, token: Token) -> Row:
        name = joined(self.stream.argument()).rstrip("*")
        if token.text == r"\end":
            return ()
        if name in spelt.LAYOUTS:
            self.stream.skip("[" * (self.stream.peek() == "[") + "{" * (name in ("array", "alignedat")))
            return ()
        inner = self.stream.until(r"\end")
        self.stream.argument()
        return (Atom(r"\begin", token.place, name.replace("dcases", "cases"), (self._inner(inner),)),)

    def _command(self, token: Token, sign: str) -> Row:
        stream, place = self.stream, token.place
        match sign:
            case r"\frac" | r"\binom":
                return (Atom(sign, place, sign, (self._argument(), self._argument())),)
            case r"\sqrt":
                degree = stream.option()
                return (
                    Atom(sign, place, sign, (self._argument(), *([self._inner(degree)] if degree else []))),
                )
            case r"\underbrace" | r"\overbrace":
                inner = self._argument()
                if stream.accept("_") or stream.accept("^"):
                    self._argument()
                return inner
            case r"\stackrel" | r"\overset" | r"\underset" | r"\textcolor":
                label, base = self._argument(), self._argument()
                if len(base) == 1 and base[0].text == "=" and re.search("def|Delta|triangle", as_tex(label)):
                    return (Atom(":=", place, ":="),)
                if sign == r"\underset" and base and base[-1].text not in (*spelt.RELATIONS, r"\to"):
                    return (*base[:-1], replace(base[-1], sub=label))
                return base
            case r"\intertext" | r"\shortintertext":
                stream.argument()
                return (Atom(ROW_END, place, ROW_END),)
            case r"\only" | r"\onslide" | r"\uncover" | r"\visible" | r"\alert" if stream.accept("<"):
                stream.until(">")
                return ()
            case _ if sign in spelt.FENCING:
                stream.accept("*")
                opener, closer = spelt.FENCING[sign]
                return (Atom(opener, place, opener, (self._argument(),), closer=closer),)
            case _ if sign in spelt.WRAPPERS:
                return self._argument()
            case r"\E" | r"\Pr" | r"\Var" | r"\arg" | r"\argmax" | r"\argmin":
                return (Atom(sign, place, _operator_tex(sign[1:])),)
            case _:
                shown = {"<=": r"\le", ">=": r"\ge", "!=": r"\ne", ":=": ":=", r"\limits": ""}.get(
                    sign, token.text
                )
                return (Atom(sign, place, shown),)


def _word(word: str, place: Place) -> Atom:
    if word in spelt.FUNCTION_WORDS:
        return Atom(spelt.OPERATORS[word], place, _operator_tex(word))
    return Atom(word.replace("-", ""), place, rf"\mathrm{{{word}}}")


def _operator_tex(word: str) -> str:
    return rf"\mathbb{{{word}}}" if len(word) == 1 else rf"\operatorname{{{word}}}"
