"""The slips of an author that could make a false derivation pass."""

import pytest

from svmref.symbolic.derivations.derivation import Derivation
from svmref.symbolic.derivations.optimising import Dual, Gradient, Lagrangian, Primal, Solve
from svmref.symbolic.derivations.steps import Cancel, Case, Cited, Claim, Function, Given, Let
from svmref.symbolic.setting import Setting

NOTATION = Setting(symbols={"L": "", "s": ""})
NEAREST = (
    Primal("", r"\min_t \frac{1}{2} t^2 \text{ s.t. } t \ge 1"),
    Lagrangian("", r"L = \frac{1}{2} t^2 - s (t - 1)", multipliers=("s",)),
    Gradient("", r"\nabla_t L = t - s"),
    Solve("", "t = s"),
)


def derived(*steps, notation=NOTATION):
    return Derivation("trial", "A trial", "Covered.", steps, notation)


def test_the_dual_of_a_problem_from_outside_the_course():
    dual = Dual("", r"\max_s s - \frac{s^2}{2} \text{ s.t. } s \ge 0")
    assert derived(*NEAREST, dual).verdict == "proved"


@pytest.mark.parametrize(
    ("steps", "complaint"),
    [
        ([Given("", "t > 1, t < 0")], "No numbers"),
        ([Given("", "t = 1"), Given("", "t = 2")], "No numbers"),
        ([Case("", "t = 1", ()), Claim("", "t = 1")], "not proved"),
        ([Claim("", "R = 7")], "not a symbol"),
        ([Claim("", "t + 1")], "claims nothing"),
        ([Given("", r"t > 0 \implies b > 0")], "as a case"),
        ([Claim("", r"\frac{t}{t} = \frac{2t}{2t}")], "may divide by 0"),
        ([Claim("", r"\sqrt{t} \ge 0")], "negative's root"),
        ([Claim("", r"\sum_i \alpha_i \xi_i^2 \ge 0")], "not proved"),
        ([Claim("", r"\min(t^2, t) \ge 0")], "not proved"),
        ([Claim("", r"t^2 + (N - 1)(N - 2)(N - 3)(N - 4)(N - 5) = t^2")], "not proved"),
        ([Let("", "t = t + 1")], "new symbol"),
        ([Let("", "C = 1")], "new symbol"),
        ([Let("", "y_i = 1")], "new symbol"),
        ([Let("", "t^2 = 1")], "symbol = formula"),
        ([Given("", "t > b"), Let("", "t = b")], "new symbol"),
        ([Let("", "s = 1 / t")], "may divide by 0"),
        ([Given("", "m_i = 1"), Function("", "f(x) = 0")], "already in use"),
        ([Function("", "t + 1")], "new function"),
        ([Given("", "K_{ij} > 0"), Function("", "k(u, v) = 1")], "already in use"),
        ([Given("", "t b = 0"), Cancel("", "t = 0", factor="b")], "may be 0"),
        ([Given("", "b > 0"), Cancel("", "t = 0", factor="b")], "not proved"),
        ([Cited("", "t = t", examples=())], "numeric check"),
        ([Let("", "L = |t|"), Gradient("", r"\nabla_t L = sign(t)")], "polynomial"),
        ([Let("", "L = b"), Gradient("", r"\nabla_t L = 0")], "depend on t"),
        (
            [Let("", "L = b t^2"), Gradient("", r"\nabla_t L = 2 b t"), Solve("", "t = 0")],
            "may be 0",
        ),
        ([Solve("", "t = 0")], "needs a gradient"),
        ([Primal("", r"\min t^2")], "variables"),
        ([NEAREST[0], Lagrangian("", "L = t^2 / 2 - t (t - 1)", ("t",))], "new symbol"),
        ([NEAREST[0], Lagrangian("", "L = t^2 / 2", ())], "per constraint"),
        ([NEAREST[0], Lagrangian("", r"L = t^2 / 2 - \mu_i (t - 1)", (r"\mu_i",))], "does not fit"),
        ([*NEAREST, Dual("", r"\max_s s - t^2 / 2 \text{ s.t. } s \ge 0")], "still holds t"),
        ([*NEAREST[:2], Dual("", r"\max_s s - s^2 / 2 \text{ s.t. } s \ge 0")], "∂L/∂t"),
    ],
)
def test_the_last_step_is_refused(steps, complaint):
    found = derived(*steps)
    assert found.verdict == "failed"
    assert found.message.startswith(f"Step {len(steps)}: ")
    assert complaint in found.message


def test_no_gradient_is_taken_through_an_unknown_feature_map():
    steps = Let("", r"L = \|x\|^2 + k(x, x)"), Gradient("", r"\nabla_x L = 2x")
    found = derived(*steps, notation=Setting(symbols={"L": ""}, kernel="general"))
    assert "polynomial" in found.message


def test_nothing_after_a_failure_is_shown_as_proved():
    case = Case("", "t > 0", (Claim("", "t > 0"), Claim("", "t > 1"), Claim("", "t = t")))
    lines = derived(case, Claim("", "b = b")).lines
    assert [(line.number, line.basis) for line in lines] == [
        ("1", "given"),
        ("1.1", "proved"),
        ("1.2", "FAILS"),
        ("1.3", "not reached"),
        ("2", "not reached"),
    ]
