"""A task whose answer is a formula, a relation or an optimisation problem, with optional steps."""

import re
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from svmref.checking.outcome import Outcome, State
from svmref.checking.task import Kind, Task
from svmref.symbolic.setting import STANDARD, Setting


@dataclass(frozen=True)
class Form:
    """What the last line must look like. Without this, restating the question would pass."""

    rule: str = ""  # told to a student who breaks it
    without: tuple[str, ...] = ()  # symbols and functions, such as "w", "xi" or "phi"
    better_without: tuple[str, ...] = ()  # these pass, and the rule is told as advice
    multiplied_out: bool = False
    without_sums: bool = False


@dataclass(frozen=True, kw_only=True, eq=False)
class DerivationTask(Task):
    r"""The reference decides what is asked for: a formula, a relation or a problem.

    setting: the last line must agree with the reference here.
    working: further hypotheses that the steps may use, such as `w = \sum_i \alpha_i y_i x_i`.
    also_right: other references, for an answer with another index or for the whole vector.
    start: what the question gives, with which a derivation may begin.
    subject: the symbol that the answer is a formula for, which may stand on its left.
    sense: "min" or "max", which may stand before an objective.
    own_names: symbols that the student may define and then use, such as Q.
    cards: the cards for a near miss that no declared mistake describes.
    """

    reference: str
    setting: Setting = STANDARD
    working: tuple[str, ...] = ()
    form: Form = Form()
    also_right: tuple[str, ...] = ()
    start: str = ""
    subject: str = ""
    sense: str = ""
    own_names: tuple[str, ...] = ()
    cards: tuple[str, ...] = ()

    @property
    def kind(self) -> Kind:
        return "derivation"

    @cached_property
    def working_setting(self) -> Setting:
        return self.setting.assuming(*self.working) if self.working else self.setting

    def assess_value(self, value: Any, key: object) -> Outcome:
        lines = value if isinstance(value, list) else [value]
        lines = [line for line in lines if line is not None]
        if not lines or not all(type(line) in (str, int, float) for line in lines):
            return self.outcome(
                State.NOT_JUDGED,
                'Give the formula as a string such as `r"\\frac{a}{b}"`, as a list of such '
                "strings, or as a SymPy expression.",
            )
        text = _joined([str(line) for line in lines])
        if not text.strip(". …\n"):
            return self.outcome(State.NOT_ATTEMPTED, "Put your answer in place of `...` above.")
        # SymPy and Lark are loaded only when there is a formula to judge.
        from svmref.checking.derivation_judging import judge

        return judge(self, text)


def _joined(lines: list[str]) -> str:
    """Each line is a step of its own, unless it visibly carries on from the one before."""
    text = ""
    for line in (line.strip(" ") for line in lines if line.strip()):
        carries_on = re.match(r"[\s&$]*[=+]", line) or re.search(r"[=+-][\s&$]*$", text[-20:])
        text += line if not text else f" {line}" if carries_on else f" ; {line}"
    return text
