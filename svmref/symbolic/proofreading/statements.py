"""Gathers each optimisation problem from the formula that opens it and from those that follow."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import accumulate, takewhile

from svmref.symbolic.limits import MAX_CHARACTERS, MAX_CLAUSES, MAX_NESTING
from svmref.symbolic.proofreading.clauses import (
    REMARK,
    SUBJECT_TO,
    THEREFORE,
    Clause,
    Part,
    is_a_relation,
    parts_of,
    plain,
    sides_of,
)
from svmref.symbolic.proofreading.passages import Passage

NEAR = 400  # characters of prose
MOST_NEIGHBOURS = 12

_NORM = (
    r"\||\\[lr]?[Vv]ert|\\parallel|\\norm|\^\s*\{?\s*(?:T|\\top|\\intercal|2)|'|\\cdot|\\langle"
    r"|w\s*[.*]\s*w"
)
_WEIGHTS = r"(?<![\\A-Za-z])[wW]|\\(?:beta|theta|omega)"
_MULTIPLIERS = r"\\(?:alpha|lambda|mu|beta)|(?<![\\A-Za-z])[ac](?![A-Za-z])"
_SENSE_IN_WORDS = re.compile(
    r"(?:\b(?P<word>min|max)(?:imi[sz](?:es?|ing))?\b|(?P<chinese>最小|最大)化)"
    r"(?:\s+(?:the|this|following|objective|function|dual|primal|quantity|cost|expression))*"
    r"[\s:：*_{}>\\]*$",
    re.IGNORECASE,
)
_LEADS_TO_CONSTRAINTS = re.compile(
    r"""(?:(?:\bsubject(?:ed)?\s+to|\bs\.\s?t\b\.?|\bsuch\s+that)
        (?:\s+(?:the|following|two|linear|box|constraints?|conditions?|that))*
    | (?:\b(?:under|with)(?:\s+(?:the|following))*\s+|(?:^|\n)\W*)
        (?:constraints?|conditions)(?:\s+that)?
    | 约束(?:条件)?[为是]? )[\W_]*$""",
    re.VERBOSE | re.IGNORECASE,
)
_MARKUP = re.compile(
    r"\\(?:begin|end|label)\{[^{}]*\}|\\[a-z]+|</?\w[^<>]*>|\(\d[\d.]*\)|\n\s*\d\."
)
_ONLY_JOINS = re.compile(r"(?i)(?:[\W_]|\b(?:and|also|for|all|each|every|i)\b)*+")
_NAMES_A_CLASS = re.compile(r"[\s,]*+(?:if|when|for)\s++\$\s*y[^=]{0,12}=[-+\s]*+1\W*")
_INTRODUCES = re.compile(r"\W*(?:where|with|given|provided(?: that)?|over\b[^.]*satisfying)\W*")
# After a word as weak as "where", only a margin, or a bound and then a balance, is a constraint.
_PLAINLY_CONSTRAINS = re.compile(
    r"\W*[yt]\s*[_^][^=]*x[^=<>]*(?:\\[lg]e|[<>]=)\w*\s*1"
    r"|\W*(?:[0C]\s*\\[lg]eq?\s*)?\\(?:alpha|lambda)[^=<>]{0,9}\\[lg]e[^=]*\\sum.*=\s*0"
)
_SENSE_AFTERWARDS = re.compile(r"\s*(?:is|be)\s+(?:to\s+be\s+)?(min|max)imi[sz]ed\b")
_HEADING = re.compile(r"(?im)^\W?#+ (?!.*(?:constraint|subject to))|\\(?:sub)*section|^-{3,}$")


@dataclass
class Stated:
    """A problem as its author wrote it, in plain TeX."""

    line: int
    objective: str
    sense: str = ""  # "min" or "max", if the notes say
    variables: list[str] = field(default_factory=list)
    constraints: list[str] = field(default_factory=list)
    # Relations close by, which may supply a constraint but are not held against the problem.
    nearby: list[str] = field(default_factory=list)
    prose: str = ""  # just before it
    surroundings: str = ""  # the prose on both sides, which may name a variant of the problem
    places: set[int] = field(default_factory=set)  # of the passages that it is made of


def statements_in(passages: list[Passage]) -> list[Stated]:
    parts = [parts_of(plain(p.tex)) if _is_within_limits(p.tex) else [] for p in passages]
    opened = [list(_opened(*both)) for both in zip(passages, parts, strict=True)]
    notes = _Notes(passages, parts, [bool(problems) for problems in opened])
    for place, problems in enumerate(opened):
        for stated in problems:
            stated.places.add(place)
        if problems:
            notes.look_behind(problems[-1], place)
            notes.look_ahead(problems[-1], place)
    return [stated for problems in opened for stated in problems]


def _is_within_limits(tex: str) -> bool:
    depths = accumulate(1 if bracket in "{(" else -1 for bracket in re.findall(r"[{}()]", tex))
    return len(tex) <= MAX_CHARACTERS and max(depths, default=0) <= MAX_NESTING


def _opened(passage: Passage, parts: list[Part]) -> Iterator[Stated]:
    for before, part in zip([None, *parts], parts, strict=False):
        is_inner = before is not None and before.sense and not before.clauses  # max min L
        if not part.clauses or is_inner:
            continue
        first, *rest = part.clauses
        objective = sides_of(first.tex)[-1]
        if SUBJECT_TO in first.after or not _may_be_an_objective(objective):
            continue
        sense = part.sense or _sense_in(passage.prose)
        if not sense and (afterwards := _SENSE_AFTERWARDS.match(passage.following)):
            sense = afterwards[1]
        if not sense and (len(parts) > 1 or not re.search(r"[-+]", objective)):
            continue
        stated = Stated(passage.line, objective, sense, part.under, prose=passage.prose[-NEAR:])
        stated.surroundings = f"{stated.prose} {_HEADING.split(passage.following)[0]}"
        stated.constraints += filter(is_a_relation, part.under)
        _add(stated, rest, firmly=bool(part.sense) or any(SUBJECT_TO in c.after for c in rest))
        yield stated


def _may_be_an_objective(tex: str) -> bool:
    has_norm = re.search(_WEIGHTS, tex) and re.search(_NORM, tex)
    is_quadratic = len(re.findall(_MULTIPLIERS, tex)) > 1 and re.search(
        r"\\sum|\\Sigma|T|top|'", tex
    )
    is_score = re.search(r"(?<![\\A-Za-z])x", tex) and not re.search(r"\\sum|\\Sigma", tex)
    return bool(has_norm or is_quadratic) and not is_score and not is_a_relation(tex)


def _sense_in(prose: str) -> str:
    found = _SENSE_IN_WORDS.search(prose[-120:])
    if not found:
        return ""
    return found["word"].lower() if found["word"] else {"最小": "min"}.get(found["chinese"], "max")


def _add(stated: Stated, clauses: list[Clause], firmly: bool) -> None:
    for place, clause in enumerate(clauses[: 2 * MAX_CLAUSES]):
        if THEREFORE in clause.after:
            return
        firmly = SUBJECT_TO in clause.after or (firmly and REMARK not in clause.after)
        if not place and stated.sense and REMARK in clause.after and not _has_constraints(stated):
            firmly = firmly or _plainly_constrains(clauses)
        if is_a_relation(clause.tex):
            (stated.constraints if firmly else stated.nearby).append(clause.tex)


@dataclass
class _Notes:
    passages: list[Passage]
    parts: list[list[Part]]
    opens_a_problem: list[bool]
    taken: set[int] = field(default_factory=set)

    def clauses(self, place: int) -> list[Clause]:
        return self.parts[place][0].clauses if self.parts[place] else []

    def is_free(self, place: int) -> bool:
        return not self.opens_a_problem[place] and place not in self.taken

    def look_behind(self, stated: Stated, place: int) -> None:
        prose = ""
        for earlier in takewhile(self.is_free, range(place - 1, -1, -1)[:MOST_NEIGHBOURS]):
            prose = self.passages[earlier + 1].prose + prose
            if len(prose) > NEAR or _HEADING.search(prose):
                return
            passage = self.passages[earlier]
            stated.surroundings += f" {passage.prose[-NEAR:]} ${passage.tex}$"
            stated.nearby += [c.tex for c in self.clauses(earlier) if is_a_relation(c.tex)]

    def look_ahead(self, stated: Stated, place: int) -> None:
        prose = gap = ""
        listing = False  # whether a "subject to" is still in force
        ahead = range(place + 1, len(self.passages))[:MOST_NEIGHBOURS]
        for later in takewhile(self.is_free, ahead):
            passage, clauses = self.passages[later], self.clauses(later)
            prose, gap = prose + passage.prose, gap + passage.prose
            if len(prose) > NEAR or _HEADING.search(prose):
                return
            words = _MARKUP.sub(" ", gap)
            is_announced = bool(clauses and SUBJECT_TO in clauses[0].after)
            is_announced |= bool(_LEADS_TO_CONSTRAINTS.search(words))
            is_announced |= SUBJECT_TO in plain(self.passages[later - 1].tex[-60:]).rstrip()[-1:]
            is_joined = bool(_ONLY_JOINS.fullmatch(words)) and "." not in words
            is_joined |= listing and bool(_NAMES_A_CLASS.fullmatch(f"{words} ${passage.tex}"))
            if _INTRODUCES.fullmatch(words):
                coming = self.clauses(later) + self.clauses(min(later + 1, ahead[-1]))
                is_announced |= _plainly_constrains(coming)
            if is_announced and (listing or not _has_constraints(stated)):
                listing = True
            elif not (is_joined and (listing or (passage.display and later == place + 1))):
                listing = False
            else:
                listing = True
            if any(is_a_relation(clause.tex) for clause in clauses):
                _add(stated, clauses, firmly=listing)
                gap = "" if listing else gap + " formula "
                if listing:
                    stated.places.add(later)
                    self.taken.add(later)


def _plainly_constrains(clauses: list[Clause]) -> bool:
    return bool(_PLAINLY_CONSTRAINS.match(" , ".join(c.tex[:200] for c in clauses[:4])))


def _has_constraints(stated: Stated) -> bool:
    return any(constraint not in stated.variables for constraint in stated.constraints)
