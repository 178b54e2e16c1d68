"""The derivation tasks of every chapter."""

from svmref.checking.derivation import DerivationTask, Form
from svmref.checking.task import Mistake
from svmref.symbolic.setting import Setting

# Pieces that several chapters' formulas share.
W_FROM_ALPHA_HOLDS = r"w = \sum_i \alpha_i y_i \phi(x_i)"
BALANCED = r"\sum_i \alpha_i y_i = 0"
PAIRS = r"\sum_{i,j} \alpha_i \alpha_j y_i y_j x_i^T x_j"
PAIRS_I_WITH_I = r"\sum_{i,j} \alpha_i \alpha_j y_i y_j x_i^T x_i"
PAIRS_UNLABELLED = r"\sum_{i,j} \alpha_i \alpha_j x_i^T x_j"
PRIMAL_VARIABLES = ("w", "b", "xi", "mu", "f", "m", "E")
# A student may write the quadratic term with a matrix, after saying what its entries are.
OWN_MATRICES = {"Q": "NN", "H": "NN", "G": "NN", "P": "NN"}
DUAL_NOTATION = Setting(given=(r"\alpha_i \ge 0",), symbols=OWN_MATRICES, aliases={"a": "alpha"})

# Chapter 1

_POINT_AND_PLANE = (r"w \ne 0",)
_NEAREST = ("z = x - t w", r"t = (w^T x + b) / \|w\|^2")

CLOSEST_POINT = DerivationTask(
    id="closest_point",
    title="The closest point on a hyperplane",
    hints=(
        "Set the Lagrangian's gradient in z to zero. That gives z in terms of x, w and t.",
        "z lies on the hyperplane, so its score is zero. Put your z into that and solve for t.",
    ),
    reference=r"x - \frac{w^T x + b}{\|w\|^2} w",
    setting=Setting(
        given=_POINT_AND_PLANE, aliases={"x_0": "x", "lambda": "t", "alpha": "t", "nu": "t"}
    ),
    working=_NEAREST,
    subject="z",
    form=Form("Use x, w and b only: eliminate z and the multiplier t.", without=("z", "t")),
    cards=("closest-point",),
    mistakes=(
        Mistake(
            "multiplier-left-in",
            "Stationarity gives only the direction of the step. The constraint gives its length.",
            "x - t w",
            ("closest-point",),
        ),
        Mistake(
            "norm-not-squared",
            "You step along w, which is not a unit vector, so divide out its length again.",
            r"x - \frac{w^T x + b}{\|w\|} w",
            ("closest-point", "point-distance"),
        ),
        Mistake(
            "step-reversed",
            "You step away from the hyperplane: your point's score is twice that of x, not zero.",
            r"x + \frac{w^T x + b}{\|w\|^2} w",
            ("closest-point",),
        ),
        Mistake(
            "unsigned-step",
            "The direction of the step depends on which side x is on, so the score keeps its sign.",
            r"x - \frac{|w^T x + b|}{\|w\|^2} w",
            ("closest-point", "score"),
        ),
        Mistake(
            "not-normalised",
            "Scaling w and b leaves the hyperplane where it is, but it moves your point.",
            "x - (w^T x + b) w",
            ("closest-point", "scaling-invariance"),
        ),
        Mistake(
            "no-bias",
            "You project onto the parallel hyperplane through the origin.",
            r"x - \frac{w^T x}{\|w\|^2} w",
            ("closest-point", "hyperplane"),
        ),
        Mistake(
            "bias-subtracted",
            "Some books subtract the bias. In this course it is added.",
            r"x - \frac{w^T x - b}{\|w\|^2} w",
            ("score",),
            convention=True,
        ),
    ),
)

DISTANCE = DerivationTask(
    id="distance",
    title="The distance to a hyperplane",
    hints=(
        "The distance is the length of the step from x to its closest point z.",
        "A number comes out of a norm as its absolute value. Then one power of ‖w‖ cancels.",
    ),
    reference=r"\frac{|w^T x + b|}{\|w\|}",
    also_right=(r"\frac{|w^T x_i + b|}{\|w\|}",),
    setting=Setting(
        given=_POINT_AND_PLANE,
        aliases={"x^*": "x", "x_0": "x", "lambda": "t", "alpha": "t", "nu": "t"},
    ),
    working=_NEAREST,
    form=Form("Use x, w and b only: eliminate z and the multiplier t.", without=("z", "t")),
    cards=("point-distance",),
    mistakes=(
        Mistake(
            "signed-distance",
            "Yours is negative on one side of the hyperplane. A distance never is.",
            r"\frac{w^T x + b}{\|w\|}",
            ("point-distance",),
        ),
        Mistake(
            "not-normalised",
            "Scaling w and b leaves the hyperplane where it is, but it changes your distance.",
            "|w^T x + b|",
            ("point-distance", "scaling-invariance"),
            also=("w^T x + b",),
        ),
        Mistake(
            "norm-squared",
            "That is the size of the multiplier t. The step is t times w, and w has a length too.",
            r"\frac{|w^T x + b|}{\|w\|^2}",
            ("point-distance", "closest-point"),
        ),
        Mistake(
            "distance-squared",
            "The Lagrangian minimises a squared length, but the question asks for the length.",
            r"\frac{(w^T x + b)^2}{\|w\|^2}",
            ("point-distance",),
        ),
        Mistake(
            "bias-outside",
            "The bias is part of the score, so whatever is done to the score is done to it too.",
            r"\frac{|w^T x| + b}{\|w\|}",
            ("point-distance", "score"),
            also=(r"\frac{|w^T x|}{\|w\|} + b", r"\frac{|w^T x| + |b|}{\|w\|}"),
        ),
        Mistake(
            "no-bias",
            "You measure to the parallel hyperplane through the origin.",
            r"\frac{|w^T x|}{\|w\|}",
            ("point-distance", "hyperplane"),
        ),
        Mistake(
            "one-norm",
            "Lengths here are Euclidean. The sum of absolute values agrees only in one dimension.",
            r"\frac{|w^T x + b|}{\|w\|_1}",
            ("point-distance",),
        ),
        Mistake(
            "bias-subtracted",
            "Some books subtract the bias. In this course it is added.",
            r"\frac{|w^T x - b|}{\|w\|}",
            ("score",),
            convention=True,
        ),
    ),
)

# Chapter 2

BAND_WIDTH = DerivationTask(
    id="band_width",
    title="The width of the band",
    hints=(
        "Take x₊ with score +1 and x₋ with score −1. Subtract one equation from the other.",
        "The width is the part of x₊ − x₋ that lies along the unit normal.",
    ),
    reference=r"\frac{2}{\|w\|}",
    setting=Setting(given=(r"w \ne 0",), symbols={"x_+": "D", "x_-": "D"}),
    working=("w^T x_+ + b = 1", "w^T x_- + b = -1"),
    form=Form("Use w only: eliminate the two points.", without=("x_+", "x_-", "f")),
    cards=("band-width",),
    mistakes=(
        Mistake(
            "half-band",
            "Some books call the distance from the boundary to one margin line the width. Here "
            "the band runs from one margin line to the other.",
            r"\frac{1}{\|w\|}",
            ("band-width", "geometric-margin"),
            convention=True,
        ),
        Mistake(
            "norm-squared",
            "A unit normal is w divided by its length, not by its squared length.",
            r"\frac{2}{\|w\|^2}",
            ("band-width", "point-distance"),
        ),
        Mistake(
            "not-normalised",
            "That is the difference in score between the two lines, which is not yet a distance.",
            "2",
            ("band-width", "functional-margin"),
        ),
        Mistake(
            "upside-down",
            "A longer w makes the score change faster, so the band gets narrower, not wider.",
            r"\frac{\|w\|}{2}",
            ("band-width",),
            also=(r"2 \|w\|",),
        ),
    ),
)

_SEPARATED = r"\text{ subject to } y_i (w^T x_i + b) \ge 1"
_WIDEST = rf"\max_{{w,b}} \frac{{1}}{{\|w\|}} {_SEPARATED}"

HARD_PRIMAL = DerivationTask(
    id="hard_primal",
    title="The hard margin as a minimisation",
    points=2,
    hints=(
        "A positive quantity is greatest where its reciprocal is least.",
        "Squaring a length, or multiplying it by a constant, does not move its minimum.",
        "Only the objective changes. Which constant makes its gradient exactly w?",
    ),
    reference=rf"\min_{{w,b}} \frac12 \|w\|^2 {_SEPARATED}",
    start=_WIDEST,
    cards=("hard-primal",),
    mistakes=(
        Mistake(
            "question-restated",
            "That is the problem you were given. A solver needs a quadratic to minimise.",
            _WIDEST,
            ("hard-primal",),
            also=(rf"\max_{{w,b}} \frac{{2}}{{\|w\|}} {_SEPARATED}",),
        ),
        Mistake(
            "norm-not-squared",
            "This has the right solution, but a length is not quadratic and has a kink at zero.",
            rf"\min_{{w,b}} \frac12 \|w\| {_SEPARATED}",
            ("hard-primal", "why-half"),
            also=(rf"\min_{{w,b}} \|w\| {_SEPARATED}",),
        ),
        Mistake(
            "no-half",
            "It has the same solution, but its gradient is 2w, which doubles every multiplier.",
            rf"\min_{{w,b}} \|w\|^2 {_SEPARATED}",
            ("why-half",),
            convention=True,
        ),
        Mistake(
            "still-maximising",
            "Taking a reciprocal turns the greatest value into the least.",
            rf"\max_{{w,b}} \frac12 \|w\|^2 {_SEPARATED}",
            ("hard-primal",),
        ),
        Mistake(
            "no-constraints",
            "With no constraints the least value is at w = 0, which separates nothing.",
            r"\min_{w,b} \frac12 \|w\|^2",
            ("hard-primal",),
        ),
        Mistake(
            "margin-zero",
            "Your constraints let w shrink to zero. They must fix its scale.",
            r"\min_{w,b} \frac12 \|w\|^2 \text{ s.t. } y_i (w^T x_i + b) \ge 0",
            ("canonical-scaling", "hard-primal"),
            also=(r"\min_{w,b} \frac12 \|w\|^2 \text{ s.t. } y_i (w^T x_i + b) > 0",),
        ),
        Mistake(
            "strict-inequality",
            "The support vectors lie exactly on the margin, and your constraints forbid that.",
            r"\min_{w,b} \frac12 \|w\|^2 \text{ s.t. } y_i (w^T x_i + b) > 1",
            ("hard-support-vectors",),
        ),
        Mistake(
            "bias-outside-label",
            "The label must flip the whole score, and the bias is part of the score.",
            r"\min_{w,b} \frac12 \|w\|^2 \text{ s.t. } y_i w^T x_i + b \ge 1",
            ("functional-margin",),
        ),
        Mistake(
            "labels-lost",
            "Your constraints put both classes on the same side.",
            r"\min_{w,b} \frac12 \|w\|^2 \text{ s.t. } w^T x_i + b \ge 1",
            ("functional-margin",),
        ),
        Mistake(
            "bias-subtracted",
            "Some books subtract the bias. In this course it is added.",
            r"\min_{w,b} \frac12 \|w\|^2 \text{ s.t. } y_i (w^T x_i - b) \ge 1",
            ("score",),
            convention=True,
        ),
    ),
)

# Chapter 3

SOFT_PRIMAL_OBJECTIVE = DerivationTask(
    id="soft_primal_objective",
    title="Repair the soft-margin objective",
    hints=(
        "With every slack at zero, this must be the hard margin's objective.",
        "A quadratic programme needs a quadratic. Look at each term's degree.",
    ),
    reference=r"\frac12 \|w\|^2 + C \sum_i \xi_i",
    setting=Setting(given=(r"\xi_i \ge 0",)),
    working=(r"y_i (w^T x_i + b) \ge 1 - \xi_i",),
    sense="min",
    cards=("soft-objective",),
    mistakes=(
        Mistake(
            "norm-not-squared",
            "The fault is still there. Beside a penalty, a length and its square no longer have "
            "the same minimum.",
            r"\frac12 \|w\| + C \sum_i \xi_i",
            ("soft-objective", "hard-primal"),
            also=(r"\|w\| + C \sum_i \xi_i",),
        ),
        Mistake(
            "no-half",
            "Your first term has gradient 2w, so your C is twice the course's.",
            r"\|w\|^2 + C \sum_i \xi_i",
            ("why-half", "c-conventions"),
            convention=True,
        ),
        Mistake(
            "half-c",
            "You charge C/2 for a unit of slack. This course charges C, to match the dual's box.",
            r"\frac12 \|w\|^2 + \frac{C}{2} \sum_i \xi_i",
            ("c-conventions",),
            convention=True,
        ),
        Mistake(
            "mean-for-sum",
            "You average the slacks, so your C is N times the course's.",
            r"\frac12 \|w\|^2 + \frac{C}{N} \sum_i \xi_i",
            ("c-conventions",),
            convention=True,
        ),
        Mistake(
            "slack-rewarded",
            "Your objective falls as the slacks grow, so it has no minimum.",
            r"\frac12 \|w\|^2 - C \sum_i \xi_i",
            ("soft-objective",),
        ),
        Mistake(
            "slack-squared",
            "That is the squared-slack SVM of chapter 7, which has other solutions.",
            r"\frac12 \|w\|^2 + C \sum_i \xi_i^2",
            ("soft-objective", "squared-primal"),
            also=(r"\frac12 \|w\|^2 + \frac{C}{2} \sum_i \xi_i^2",),
        ),
        Mistake(
            "no-c",
            "Nothing in your objective sets the price of slack against the width of the band.",
            r"\frac12 \|w\|^2 + \sum_i \xi_i",
            ("soft-objective",),
        ),
        Mistake(
            "bias-penalised",
            "The band's width does not depend on b. Penalising b pulls the boundary to the origin.",
            r"\frac12 (\|w\|^2 + b^2) + C \sum_i \xi_i",
            ("bias-not-penalised",),
        ),
    ),
)

_SOFT = r"\min_{w,b,\xi} \frac12 \|w\|^2 + C \sum_i \xi_i \text{ subject to }"
_SLACKENED = r"\text{ subject to } y_i (w^T x_i + b) \ge 1 - \xi_i, \xi_i \ge 0"
_SLACK_UNUSED = rf"{_SOFT} y_i (w^T x_i + b) \ge 1, \xi_i \ge 0"

SOFT_PRIMAL = DerivationTask(
    id="soft_primal",
    title="Repair the soft-margin problem",
    points=2,
    hints=(
        "In the faulty problem, what would any point gain from having slack?",
        "A slack is the amount by which a point may fall short of its margin.",
    ),
    reference=rf"\min_{{w,b,\xi}} \frac12 \|w\|^2 + C \sum_i \xi_i {_SLACKENED}",
    start=_SLACK_UNUSED,
    cards=("soft-primal",),
    mistakes=(
        Mistake(
            "slack-unused",
            "The fault is still there. Every slack would be zero, so this is the hard margin, and "
            "overlapping classes make it infeasible.",
            _SLACK_UNUSED,
            ("soft-constraint", "hard-infeasible"),
        ),
        Mistake(
            "slack-tightens",
            "Your slack makes a point's constraint harder to meet, not easier.",
            rf"{_SOFT} y_i (w^T x_i + b) \ge 1 + \xi_i, \xi_i \ge 0",
            ("soft-constraint",),
        ),
        Mistake(
            "negative-slack-allowed",
            "Points far beyond the margin could take negative slack, and be paid for it.",
            rf"{_SOFT} y_i (w^T x_i + b) \ge 1 - \xi_i",
            ("soft-primal", "optimal-slack"),
        ),
        Mistake(
            "strict-slack",
            "Most points need no slack at all, and your constraints forbid that.",
            rf"{_SOFT} y_i (w^T x_i + b) \ge 1 - \xi_i, \xi_i > 0",
            ("soft-primal", "slack-regions"),
        ),
        Mistake(
            "bias-outside-label",
            "The label must flip the whole score, and the bias is part of the score.",
            rf"{_SOFT} y_i w^T x_i + b \ge 1 - \xi_i, \xi_i \ge 0",
            ("functional-margin",),
        ),
        Mistake(
            "norm-not-squared",
            "Beside a penalty, a length and its square no longer have the same minimum.",
            rf"\min_{{w,b,\xi}} \frac12 \|w\| + C \sum_i \xi_i {_SLACKENED}",
            ("soft-objective",),
        ),
        Mistake(
            "half-c",
            "You charge C/2 for a unit of slack. This course charges C, to match the dual's box.",
            rf"\min_{{w,b,\xi}} \frac12 \|w\|^2 + \frac{{C}}{{2}} \sum_i \xi_i {_SLACKENED}",
            ("c-conventions",),
            convention=True,
        ),
        Mistake(
            "no-half",
            "Your first term has gradient 2w, so your C is twice the course's.",
            rf"\min_{{w,b,\xi}} \|w\|^2 + C \sum_i \xi_i {_SLACKENED}",
            ("why-half", "c-conventions"),
            convention=True,
        ),
        Mistake(
            "bias-subtracted",
            "Some books subtract the bias. In this course it is added.",
            rf"{_SOFT} y_i (w^T x_i - b) \ge 1 - \xi_i, \xi_i \ge 0",
            ("score",),
            convention=True,
        ),
    ),
)

_HINGES = r"\sum_i \max(0, 1 - y_i (w^T x_i + b))"

HINGE_OBJECTIVE = DerivationTask(
    id="hinge_objective",
    title="Eliminate the slack",
    points=2,
    hints=(
        "Fix w and b. The constraints give each slack two lower bounds. What are they?",
        "Slack costs money, so each is as small as both of its bounds allow. Substitute that.",
    ),
    reference=rf"\frac12 \|w\|^2 + C {_HINGES}",
    working=(r"\xi_i = \max(0, 1 - y_i (w^T x_i + b))",),
    setting=Setting(symbols={"lambda": ""}),
    sense="min",
    form=Form("No slack may be left: use w, b, C and the data only.", without=("xi",)),
    cards=("hinge-objective",),
    mistakes=(
        Mistake(
            "slack-left-in",
            "That is the objective you started from. Replace each slack by its best value.",
            r"\frac12 \|w\|^2 + C \sum_i \xi_i",
            ("optimal-slack",),
        ),
        Mistake(
            "half-c",
            "You charge C/2 for a unit of slack. Substituting does not change the price, C.",
            rf"\frac12 \|w\|^2 + \frac{{C}}{{2}} {_HINGES}",
            ("c-conventions",),
            convention=True,
        ),
        Mistake(
            "no-half",
            "Your first term has gradient 2w, so your C is twice the course's.",
            rf"\|w\|^2 + C {_HINGES}",
            ("why-half", "c-conventions"),
            convention=True,
        ),
        Mistake(
            "mean-for-sum",
            "You average the losses, so your C is N times the course's.",
            rf"\frac12 \|w\|^2 + \frac{{C}}{{N}} {_HINGES}",
            ("c-conventions",),
            convention=True,
        ),
        Mistake(
            "norm-not-squared",
            "Eliminating the slack leaves the first term alone, and it has lost its square.",
            rf"\frac12 \|w\| + C {_HINGES}",
            ("soft-objective",),
        ),
        Mistake(
            "lambda-for-c",
            "Other books weight the first term, by λ or 1/C. This course weights the losses, by C.",
            rf"\frac\lambda2 \|w\|^2 + \frac1N {_HINGES}",
            ("c-conventions",),
            convention=True,
            also=(
                rf"\lambda \|w\|^2 + \frac1N {_HINGES}",
                rf"\frac\lambda2 \|w\|^2 + {_HINGES}",
                rf"\frac1{{2C}} \|w\|^2 + {_HINGES}",
            ),
        ),
        Mistake(
            "regulariser-lost",
            "That is only the price of the slack. Nothing in it asks for a wide band.",
            f"C {_HINGES}",
            ("hinge-objective",),
            also=(_HINGES,),
        ),
        Mistake(
            "hinge-squared",
            "That comes from the squared slack of chapter 7. Here slack is charged as it is.",
            rf"\frac12 \|w\|^2 + C {_HINGES}^2",
            ("hinge-loss", "squared-primal"),
        ),
        Mistake(
            "no-max",
            "Points beyond the margin get a negative slack from you, which is not allowed.",
            r"\frac12 \|w\|^2 + C \sum_i (1 - y_i (w^T x_i + b))",
            ("optimal-slack", "hinge-loss"),
        ),
        Mistake(
            "perceptron-loss",
            "You charge only for being on the wrong side. Being inside the margin costs too.",
            r"\frac12 \|w\|^2 + C \sum_i \max(0, -y_i (w^T x_i + b))",
            ("hinge-loss", "slack-not-misclassified"),
        ),
        Mistake(
            "max-outside-sum",
            "Each point has a slack of its own. One point's room to spare cannot pay for another.",
            r"\frac12 \|w\|^2 + C \max(0, \sum_i (1 - y_i (w^T x_i + b)))",
            ("optimal-slack",),
        ),
        Mistake(
            "min-for-max",
            "A slack must meet both of its lower bounds, and the smaller one is not enough.",
            r"\frac12 \|w\|^2 + C \sum_i \min(0, 1 - y_i (w^T x_i + b))",
            ("optimal-slack",),
        ),
        Mistake(
            "bias-outside-label",
            "The label must flip the whole score, and the bias is part of the score.",
            r"\frac12 \|w\|^2 + C \sum_i \max(0, 1 - y_i w^T x_i - b)",
            ("functional-margin",),
            also=(r"\frac12 \|w\|^2 + C \sum_i \max(0, 1 - y_i w^T x_i + b)",),
        ),
        Mistake(
            "bias-subtracted",
            "Some books subtract the bias. In this course it is added.",
            r"\frac12 \|w\|^2 + C \sum_i \max(0, 1 - y_i (w^T x_i - b))",
            ("score",),
            convention=True,
        ),
    ),
)

# Chapter 4

_HARD_LAGRANGIAN = r"\frac12 \|w\|^2 - \sum_i \alpha_i (y_i (w^T x_i + b) - 1)"

HARD_LAGRANGIAN = DerivationTask(
    id="hard_lagrangian",
    title="The hard margin's Lagrangian",
    hints=(
        "First write each constraint in the form g ≤ 0.",
        "Add one multiplier times one g for each point. A broken constraint must raise the total.",
    ),
    reference=_HARD_LAGRANGIAN,
    cards=("hard-lagrangian",),
    mistakes=(
        Mistake(
            "constraint-sign",
            "With α ≥ 0, breaking a constraint lowers your Lagrangian. It must raise it.",
            r"\frac12 \|w\|^2 + \sum_i \alpha_i (y_i (w^T x_i + b) - 1)",
            ("lagrangian-sign",),
        ),
        Mistake(
            "margin-lost",
            "Your constraints say only that each margin is at least zero.",
            r"\frac12 \|w\|^2 - \sum_i \alpha_i y_i (w^T x_i + b)",
            ("hard-lagrangian",),
        ),
        Mistake(
            "bracket-misplaced",
            "A multiplier multiplies the whole of its constraint, the constant included.",
            r"\frac12 \|w\|^2 - \sum_i \alpha_i y_i (w^T x_i + b) - 1",
            ("hard-lagrangian",),
            also=(
                r"\frac12 \|w\|^2 - \sum_i (\alpha_i y_i (w^T x_i + b) - 1)",
                r"\frac12 \|w\|^2 - \sum_i \alpha_i y_i (w^T x_i + b - 1)",
            ),
        ),
        Mistake(
            "norm-not-squared",
            "The Lagrangian starts from the primal objective, which has lost its square here.",
            r"\frac12 \|w\| - \sum_i \alpha_i (y_i (w^T x_i + b) - 1)",
            ("hard-primal",),
        ),
        Mistake(
            "no-half",
            "Your first term has gradient 2w, which would double every multiplier.",
            r"\|w\|^2 - \sum_i \alpha_i (y_i (w^T x_i + b) - 1)",
            ("why-half",),
            convention=True,
        ),
        Mistake(
            "bias-subtracted",
            "Some books subtract the bias. In this course it is added.",
            r"\frac12 \|w\|^2 - \sum_i \alpha_i (y_i (w^T x_i - b) - 1)",
            ("score",),
            convention=True,
        ),
    ),
)

W_FROM_ALPHA = DerivationTask(
    id="w_from_alpha",
    title="Stationarity in w",
    hints=(
        "Only two parts of the Lagrangian involve w: a quadratic one and a linear one.",
        "The gradient of w·v in w is v. Set the whole gradient to zero and solve for w.",
    ),
    reference=r"\sum_i \alpha_i y_i x_i",
    also_right=(r"\sum_i \alpha_i y_i x_{ik}", r"\sum_i \alpha_i y_i x_{ij}"),
    setting=Setting(
        given=(r"\alpha_i \ge 0", r"\nabla_w L = w - \sum_i \alpha_i y_i x_i"),
        symbols={"d/dw": "D"},
    ),
    working=(W_FROM_ALPHA_HOLDS,),
    subject="w",
    form=Form("Give w in terms of the multipliers and the data.", without=("w", "d/dw")),
    cards=("w-from-alpha",),
    mistakes=(
        Mistake(
            "labels-lost",
            "In yours both classes pull w the same way. They must pull against each other.",
            r"\sum_i \alpha_i x_i",
            ("w-from-alpha",),
        ),
        Mistake(
            "multipliers-lost",
            "In yours every point counts alike, although only the support vectors should.",
            r"\sum_i y_i x_i",
            ("w-from-alpha", "support-vectors"),
        ),
        Mistake(
            "negated",
            "Your w points towards the negative class. Check the sign as you move the sum across.",
            r"-\sum_i \alpha_i y_i x_i",
            ("w-from-alpha", "lagrangian-sign"),
        ),
        Mistake(
            "mean-for-sum",
            "Nothing in the Lagrangian is averaged, so N cannot appear in its gradient.",
            r"\frac1N \sum_i \alpha_i y_i x_i",
            ("w-from-alpha",),
        ),
        Mistake(
            "no-half",
            "This comes from an objective with no ½, whose gradient is 2w.",
            r"\frac12 \sum_i \alpha_i y_i x_i",
            ("why-half",),
            convention=True,
        ),
        Mistake(
            "sum-split",
            "Each multiplier belongs to one point. A sum of products is not a product of sums.",
            r"\sum_i \alpha_i \sum_j y_j x_j",
            ("w-from-alpha",),
        ),
        Mistake(
            "sum-lost",
            "That is one point's share. Every point's constraint involves w.",
            r"\alpha_i y_i x_i",
            ("w-from-alpha",),
        ),
    ),
)

BIAS_STATIONARITY = DerivationTask(
    id="bias_stationarity",
    title="Stationarity in b",
    hints=(
        "Multiply out the Lagrangian and collect the terms that contain b.",
        "It is linear in b, so its derivative has no b in it. You get a condition on α.",
    ),
    reference=BALANCED,
    setting=Setting(
        given=(r"\alpha_i \ge 0", r"\partial L / \partial b = -\sum_i \alpha_i y_i"),
        symbols={"d/db": ""},
    ),
    working=(BALANCED,),
    form=Form("Work the derivative out, in α and y.", without=("d/db", "w", "b")),
    cards=("bias-stationarity",),
    mistakes=(
        Mistake(
            "labels-lost",
            "The multipliers are never negative, so yours would force every one to be zero.",
            r"\sum_i \alpha_i = 0",
            ("bias-stationarity",),
        ),
        Mistake(
            "sum-lost",
            "All the points share one b, so its derivative is one equation and not N of them.",
            r"\alpha_i y_i = 0",
            ("bias-stationarity",),
        ),
        Mistake(
            "bias-kept",
            "Differentiating a term that is linear in b leaves only its coefficient.",
            r"b \sum_i \alpha_i y_i = 0",
            ("bias-stationarity",),
        ),
        Mistake(
            "bias-penalised",
            "That would follow if the objective penalised b, but it does not.",
            r"b = \sum_i \alpha_i y_i",
            ("bias-not-penalised", "bias-stationarity"),
        ),
    ),
)

HARD_DUAL = DerivationTask(
    id="hard_dual",
    title="The hard margin's dual objective",
    points=2,
    hints=(
        "Multiply out the Lagrangian into four terms. One vanishes by stationarity in b.",
        "By stationarity in w, two of the others are multiples of ‖w‖². Combine them first.",
        "To multiply a sum by itself, give the second copy an index of its own.",
    ),
    reference=rf"\sum_i \alpha_i - \frac12 {PAIRS}",
    setting=DUAL_NOTATION,
    working=(W_FROM_ALPHA_HOLDS, BALANCED),
    start=_HARD_LAGRANGIAN,
    sense="max",
    own_names=tuple(OWN_MATRICES),
    form=Form("A dual has no w or b in it: use α and the data only.", without=PRIMAL_VARIABLES),
    cards=("hard-dual",),
    mistakes=(
        Mistake(
            "question-restated",
            "That is the Lagrangian you started from. Substitute both stationarity conditions.",
            _HARD_LAGRANGIAN,
            ("dual-recipe",),
        ),
        Mistake(
            "i-paired-with-i",
            "You pair each point with itself. The two copies of w have different indices.",
            rf"\sum_i \alpha_i - \frac12 {PAIRS_I_WITH_I}",
            ("dual-pairs",),
            also=(r"\sum_i \alpha_i - \frac12 \sum_{i,j} \alpha_i \alpha_j y_i y_j x_j^T x_j",),
        ),
        Mistake(
            "cross-terms-lost",
            "The square of a sum is not the sum of the squares: every pair of points contributes.",
            r"\sum_i \alpha_i - \frac12 \sum_i \alpha_i^2 x_i^T x_i",
            ("dual-pairs",),
        ),
        Mistake(
            "half-lost",
            "Two terms of the Lagrangian are multiples of ‖w‖², and you kept only one of them.",
            rf"\sum_i \alpha_i - {PAIRS}",
            ("hard-dual",),
        ),
        Mistake(
            "quadratic-sign",
            "Yours grows without limit as α does. A dual objective is concave.",
            rf"\sum_i \alpha_i + \frac12 {PAIRS}",
            ("hard-dual", "dual-concave"),
        ),
        Mistake(
            "linear-sign",
            "The constraints' constant is subtracted inside a sum that is itself subtracted.",
            rf"-\sum_i \alpha_i - \frac12 {PAIRS}",
            ("hard-dual", "lagrangian-sign"),
        ),
        Mistake(
            "linear-term-lost",
            "Yours is greatest at α = 0. The constant in each constraint leaves a term behind.",
            rf"-\frac12 {PAIRS}",
            ("hard-dual",),
        ),
        Mistake(
            "labels-lost",
            "Your dual does not know the points' classes. The labels come in with w.",
            rf"\sum_i \alpha_i - \frac12 {PAIRS_UNLABELLED}",
            ("hard-dual", "w-from-alpha"),
        ),
        Mistake(
            "negated",
            "Solvers minimise the negated dual. The question asks for the one that is maximised.",
            rf"\frac12 {PAIRS} - \sum_i \alpha_i",
            ("hard-dual",),
            convention=True,
        ),
        Mistake(
            "no-half",
            "This is the dual of a primal whose objective has no ½.",
            rf"\sum_i \alpha_i - \frac14 {PAIRS}",
            ("why-half",),
            convention=True,
        ),
    ),
)

# Chapter 5

BOX_CONSTRAINT = DerivationTask(
    id="box_constraint",
    title="The box",
    hints=(
        "Three terms of the Lagrangian contain a given slack. Set their derivative to zero.",
        "Solve that for μ. Then use what you know about the sign of each multiplier.",
    ),
    reference=r"0 \le \alpha_i \le C",
    setting=Setting(
        given=(BALANCED, r"\partial L / \partial \xi_i = C - \alpha_i - \mu_i"),
        symbols={"d/dxi": "N"},
        aliases={"beta": "mu", "r": "mu", "nu": "mu"},
    ),
    working=(r"\mu_i = C - \alpha_i", r"\mu_i \ge 0", r"\alpha_i \ge 0"),
    form=Form("Eliminate μ: the condition is on α and C alone.", without=("mu", "xi", "d/dxi")),
    cards=("box-constraint",),
    mistakes=(
        Mistake(
            "mu-left-in",
            "That is stationarity. Now use the signs of the multipliers to get rid of μ.",
            r"\alpha_i + \mu_i = C",
            ("box-constraint", "kkt-dual-feasibility"),
        ),
        Mistake(
            "no-upper-bound",
            "That is the hard margin's condition. The slack's multiplier has a sign too.",
            r"\alpha_i \ge 0",
            ("box-constraint",),
        ),
        Mistake(
            "no-lower-bound",
            "That is half of it. α multiplies an inequality, which restricts it as well.",
            r"\alpha_i \le C",
            ("box-constraint", "kkt-dual-feasibility"),
        ),
        Mistake(
            "strict-inequality",
            "A multiplier may be zero, whether it is α or μ, and yours forbids that.",
            r"0 < \alpha_i < C",
            ("box-constraint", "three-cases"),
            also=(r"0 < \alpha_i \le C", r"0 \le \alpha_i < C"),
        ),
        Mistake(
            "other-price",
            "Your bound belongs to a primal that charges C/2 or C/N for a unit of slack.",
            r"0 \le \alpha_i \le C / 2",
            ("c-conventions",),
            convention=True,
            also=(r"0 \le \alpha_i \le C / N",),
        ),
    ),
)

_SLACKNESS = r"\alpha_i (y_i (w^T x_i + b) - 1 + \xi_i) = 0"

REPAIR_SLACKNESS = DerivationTask(
    id="repair_slackness",
    title="Repair complementary slackness",
    hints=(
        "Try the faulty equation on a point far beyond the margin, whose α and ξ are zero.",
        "Complementary slackness says that one of two things is zero. Which two?",
    ),
    reference=_SLACKNESS,
    working=(_SLACKNESS,),
    cards=("soft-slackness",),
    mistakes=(
        Mistake(
            "bracket-missing",
            "The fault is still there. The equation must hold whenever a point's α is zero.",
            r"\alpha_i y_i (w^T x_i + b) - 1 + \xi_i = 0",
            ("soft-slackness", "kkt-complementary-slackness"),
            also=(r"\alpha_i (y_i (w^T x_i + b) - 1) + \xi_i = 0",),
        ),
        Mistake(
            "slack-lost",
            "That is the hard margin's condition. Here a support vector may lie inside the band.",
            r"\alpha_i (y_i (w^T x_i + b) - 1) = 0",
            ("soft-slackness",),
        ),
        Mistake(
            "slack-sign",
            "Yours puts a point with slack beyond its margin, when it should fall short of it.",
            r"\alpha_i (y_i (w^T x_i + b) - 1 - \xi_i) = 0",
            ("soft-slackness", "soft-constraint"),
        ),
        Mistake(
            "label-outside",
            "The label multiplies the score only, not the rest of the constraint.",
            r"\alpha_i y_i (w^T x_i + b - 1 + \xi_i) = 0",
            ("soft-slackness", "functional-margin"),
        ),
        Mistake(
            "multiplier-lost",
            "Yours makes every constraint tight. Only those of the support vectors must be.",
            r"y_i (w^T x_i + b) = 1 - \xi_i",
            ("kkt-complementary-slackness", "support-vectors"),
        ),
        Mistake(
            "summed",
            "The question asks for the condition on one point. It holds for each separately.",
            r"\sum_i \alpha_i (y_i (w^T x_i + b) - 1 + \xi_i) = 0",
            ("kkt-complementary-slackness",),
        ),
    ),
)

# Chapter 6

_SQUARES = "u_1^2 v_1^2 + u_2^2 v_2^2"

POLY2_EXPANSION = DerivationTask(
    id="poly2_expansion",
    title="Multiply out the quadratic kernel",
    points=2,
    hints=(
        "Write the inner product in coordinates. The bracket then holds three terms.",
        "The square of a sum has each term's square, and each pair of terms twice.",
    ),
    reference="(u^T v + 1)^2",
    setting=Setting(
        sizes={"D": 2}, aliases={"x_i": "u", "x_j": "v"}, functions=("k(u, v) = (u^T v + 1)^2",)
    ),
    start="(u^T v + 1)^2",
    form=Form(
        "Multiply everything out, so that each term is one product of coordinates.",
        multiplied_out=True,
    ),
    cards=("poly2-expansion",),
    mistakes=(
        Mistake(
            "not-multiplied-out",
            "This has the right value, but the features cannot be read off it yet.",
            "(u_1 v_1 + u_2 v_2 + 1)^2",
            ("poly2-expansion",),
        ),
        Mistake(
            "squared-termwise",
            "The square of a sum is not the sum of the squares: every pair of terms contributes.",
            f"{_SQUARES} + 1",
            ("poly2-expansion",),
        ),
        Mistake(
            "cross-term-lost",
            "Three terms make three pairs, and you have only two of them.",
            f"{_SQUARES} + 2 u_1 v_1 + 2 u_2 v_2 + 1",
            ("poly2-expansion",),
        ),
        Mistake(
            "pairs-counted-once",
            "Each pair of different terms arises in both orders.",
            f"{_SQUARES} + u_1 u_2 v_1 v_2 + u_1 v_1 + u_2 v_2 + 1",
            ("poly2-expansion",),
        ),
        Mistake(
            "root-two-for-two",
            "That coefficient belongs in the feature map. The kernel multiplies two features.",
            rf"{_SQUARES} + \sqrt2 (u_1 u_2 v_1 v_2 + u_1 v_1 + u_2 v_2) + 1",
            ("quadratic-features",),
        ),
        Mistake(
            "indices-crossed",
            "An inner product pairs each coordinate of u with the same coordinate of v.",
            f"{_SQUARES} + 2 u_1 u_2 v_1 v_2 + 2 u_1 v_2 + 2 u_2 v_1 + 1",
            ("poly2-expansion",),
        ),
        Mistake(
            "constant-lost",
            "Try u = 0. The constant in the bracket gives terms of its own.",
            f"{_SQUARES} + 2 u_1 u_2 v_1 v_2",
            ("poly2-expansion", "polynomial-kernel"),
            also=(f"{_SQUARES} + 2 u_1 u_2 v_1 v_2 + 2 u_1 v_1 + 2 u_2 v_2",),
        ),
    ),
)

DECISION_FUNCTION = DerivationTask(
    id="decision_function",
    title="The score from kernel values",
    points=2,
    hints=(
        "In feature space, w is a combination of the training points' features.",
        "Move the inner product inside the sum. What is an inner product of two feature vectors?",
    ),
    reference=r"\sum_i \alpha_i y_i k(x_i, x) + b",
    setting=Setting(
        kernel="general", given=(r"\alpha_i \ge 0",), aliases={"x^*": "x", "x_new": "x", "z": "x"}
    ),
    working=(W_FROM_ALPHA_HOLDS,),
    start=r"w^T \phi(x) + b",
    form=Form(
        "Use kernel values only: w and φ may have infinitely many entries.",
        without=("w", "f", "m", "E"),
        better_without=("phi",),
    ),
    cards=("kernel-decision",),
    mistakes=(
        Mistake(
            "question-restated",
            "That is the score you started from. Write w in terms of the multipliers.",
            r"w^T \phi(x) + b",
            ("kernel-decision", "w-from-alpha"),
        ),
        Mistake(
            "linear-kernel-only",
            "That holds for the linear kernel only. In general w is made of the points' features, "
            "not of the points.",
            r"\sum_i \alpha_i y_i x_i^T x + b",
            ("kernel-decision",),
        ),
        Mistake(
            "no-bias",
            "The bias drops out of the dual, but not out of the score.",
            r"\sum_i \alpha_i y_i k(x_i, x)",
            ("kernel-decision", "score"),
        ),
        Mistake(
            "bias-inside-sum",
            "The bias is inside your sum, so it counts once for every training point.",
            r"\sum_i (\alpha_i y_i k(x_i, x) + b)",
            ("kernel-decision",),
            also=(r"\sum_i \alpha_i y_i (k(x_i, x) + b)",),
        ),
        Mistake(
            "labels-lost",
            "In yours both classes vote the same way. The labels come in with w.",
            r"\sum_i \alpha_i k(x_i, x) + b",
            ("kernel-decision", "w-from-alpha"),
        ),
        Mistake(
            "i-paired-with-i",
            "You pair each training point with itself, so your score does not depend on x.",
            r"\sum_i \alpha_i y_i k(x_i, x_i) + b",
            ("kernel-decision",),
        ),
        Mistake(
            "sign-for-score",
            "That is the predicted label. The question asks for the score, before its sign.",
            r"sign(\sum_i \alpha_i y_i k(x_i, x) + b)",
            ("score",),
        ),
        Mistake(
            "bias-subtracted",
            "Some books subtract the bias. In this course it is added.",
            r"\sum_i \alpha_i y_i k(x_i, x) - b",
            ("score",),
            convention=True,
        ),
    ),
)

_KERNEL_DUAL = r"\sum_i \alpha_i - \frac12 \sum_{i,j} \alpha_i \alpha_j y_i y_j K_{ij}"
_SIGNED = r"(\alpha \odot y)"

HADAMARD_DUAL = DerivationTask(
    id="hadamard_dual",
    title="The dual in vector notation",
    hints=(
        "A double sum of vᵢ Kᵢⱼ vⱼ is a quadratic form. Which vector plays the part of v?",
        "A plain sum of entries is an inner product with a very simple vector.",
    ),
    reference=rf"\mathbf{{1}}^T \alpha - \frac12 {_SIGNED}^T K {_SIGNED}",
    setting=Setting(kernel="general", given=(r"\alpha_i \ge 0",), symbols=OWN_MATRICES),
    start=_KERNEL_DUAL,
    sense="max",
    own_names=tuple(OWN_MATRICES),
    form=Form(
        "Use whole vectors and the matrix K, with no Σ.",
        without=(*PRIMAL_VARIABLES, "k", "phi"),
        without_sums=True,
    ),
    cards=("hadamard-dual",),
    mistakes=(
        Mistake(
            "sums-left-in",
            "This has the right value, but it is not yet in vector notation.",
            _KERNEL_DUAL,
            ("hadamard-dual",),
        ),
        Mistake(
            "labels-lost",
            "K holds kernel values only, so the labels must come in with the multipliers.",
            r"1^T \alpha - \frac12 \alpha^T K \alpha",
            ("hadamard-dual", "gram-matrix"),
        ),
        Mistake(
            "labels-on-one-side",
            "Both points of a pair bring their label.",
            rf"1^T \alpha - \frac12 {_SIGNED}^T K \alpha",
            ("hadamard-dual", "dual-pairs"),
        ),
        Mistake(
            "labels-in-linear-term",
            "The linear term has no labels. With them it would be zero at every feasible α.",
            rf"y^T \alpha - \frac12 {_SIGNED}^T K {_SIGNED}",
            ("hadamard-dual", "bias-stationarity"),
        ),
        Mistake(
            "half-lost",
            "A quadratic form is the whole double sum, so the factor in front of it stays.",
            rf"1^T \alpha - {_SIGNED}^T K {_SIGNED}",
            ("hadamard-dual",),
        ),
        Mistake(
            "quadratic-sign",
            "Yours grows without limit as α does. A dual objective is concave.",
            rf"1^T \alpha + \frac12 {_SIGNED}^T K {_SIGNED}",
            ("dual-concave",),
        ),
        Mistake(
            "negated",
            "Solvers minimise the negated dual. The question asks for the one that is maximised.",
            rf"\frac12 {_SIGNED}^T K {_SIGNED} - 1^T \alpha",
            ("hadamard-dual",),
            convention=True,
        ),
    ),
)

# Chapter 7

_SQUARED_COST = r"\frac12 \|w\|^2 + \frac{C}{2} \sum_i \xi_i^2"
_PRICED_CONSTRAINTS = r"\sum_i \alpha_i (y_i (w^T x_i + b) - 1 + \xi_i)"
_SQUARED_STATIONARITY = (W_FROM_ALPHA_HOLDS, BALANCED, r"\xi_i = \alpha_i / C")
_HARD_PART = rf"\sum_i \alpha_i - \frac12 {PAIRS}"
_RIDGE = r"\frac{1}{2C} \sum_i \alpha_i^2"

SQUARED_LAGRANGIAN = DerivationTask(
    id="squared_lagrangian",
    title="The squared-slack Lagrangian",
    hints=(
        "One constraint is left for each point. Write it in the form g ≤ 0.",
        "Start from the whole objective, and add one multiplier times one g for each point.",
    ),
    reference=f"{_SQUARED_COST} - {_PRICED_CONSTRAINTS}",
    cards=("squared-lagrangian",),
    mistakes=(
        Mistake(
            "constraint-sign",
            "With α ≥ 0, breaking a constraint lowers your Lagrangian. It must raise it.",
            f"{_SQUARED_COST} + {_PRICED_CONSTRAINTS}",
            ("lagrangian-sign",),
        ),
        Mistake(
            "slack-not-in-constraint",
            "Your constraints are the hard margin's, so the slacks would buy nothing.",
            rf"{_SQUARED_COST} - \sum_i \alpha_i (y_i (w^T x_i + b) - 1)",
            ("squared-lagrangian", "soft-constraint"),
        ),
        Mistake(
            "slack-sign",
            "The slack changes sign as it crosses the inequality. Yours tightens the constraint.",
            rf"{_SQUARED_COST} - \sum_i \alpha_i (y_i (w^T x_i + b) - 1 - \xi_i)",
            ("squared-lagrangian", "soft-constraint"),
        ),
        Mistake(
            "square-lost",
            "Your penalty is linear in the slack, as the hinge's is.",
            rf"\frac12 \|w\|^2 + \frac{{C}}{{2}} \sum_i \xi_i - {_PRICED_CONSTRAINTS}",
            ("squared-primal",),
            also=(rf"\frac12 \|w\|^2 + C \sum_i \xi_i - {_PRICED_CONSTRAINTS}",),
        ),
        Mistake(
            "extra-multiplier",
            "The constraint ξ ≥ 0 was dropped, so it needs no multiplier.",
            rf"{_SQUARED_COST} - {_PRICED_CONSTRAINTS} - \sum_i \mu_i \xi_i",
            ("squared-drop-nonnegativity",),
        ),
        Mistake(
            "c-for-half-c",
            "Some books, and scikit-learn, charge C for a squared slack. This course charges half.",
            rf"\frac12 \|w\|^2 + C \sum_i \xi_i^2 - {_PRICED_CONSTRAINTS}",
            ("c-conventions", "squared-primal"),
            convention=True,
        ),
    ),
)

SLACK_FROM_ALPHA = DerivationTask(
    id="slack_from_alpha",
    title="Stationarity in the slack",
    hints=(
        "A given slack occurs in one term of each sum. The other terms are constants.",
        "Set the derivative to zero and solve for that slack.",
    ),
    reference=r"\alpha_i / C",
    also_right=(r"\alpha / C", r"\alpha_j / C", r"\alpha_k / C", r"\alpha_n / C"),
    setting=Setting(
        given=(r"\partial L / \partial \xi_i = C \xi_i - \alpha_i",), symbols={"d/dxi": "N"}
    ),
    working=(r"\xi_i = \alpha_i / C",),
    subject="xi",
    form=Form("Give the slack in terms of its multiplier and C.", without=("xi", "d/dxi")),
    cards=("squared-slack-from-alpha",),
    mistakes=(
        Mistake(
            "c-for-half-c",
            "This comes from charging C for a squared slack. This course charges half.",
            r"\frac{\alpha_i}{2C}",
            ("c-conventions", "squared-slack-from-alpha"),
            convention=True,
        ),
        Mistake(
            "factor-two-lost",
            "Differentiating a square brings down a factor of 2.",
            r"2 \alpha_i / C",
            ("squared-slack-from-alpha",),
        ),
        Mistake(
            "multiplied-by-c",
            "In yours a higher price buys more slack. It should buy less.",
            r"C \alpha_i",
            ("squared-slack-from-alpha",),
            also=(r"C / \alpha_i",),
        ),
        Mistake(
            "negated",
            "Your slacks are negative. Check the sign of the multiplier's term.",
            r"-\alpha_i / C",
            ("squared-slack-from-alpha", "lagrangian-sign"),
        ),
        Mistake(
            "sum-kept",
            "You differentiate by one slack, so only one term of each sum survives.",
            r"\sum_i \alpha_i / C",
            ("squared-slack-from-alpha",),
        ),
    ),
)

SQUARED_SLACK_DUAL = DerivationTask(
    id="squared_slack_dual",
    title="The squared-slack dual objective",
    points=2,
    hints=(
        "The terms without a slack are the hard margin's, and you have done those already.",
        "Two terms contain the slack. Substitute for it in both, and combine them.",
        "Replace ξ, not C: dividing by a slack fails wherever that slack is zero.",
    ),
    reference=f"{_HARD_PART} - {_RIDGE}",
    setting=DUAL_NOTATION,
    working=_SQUARED_STATIONARITY,
    start=f"{_SQUARED_COST} - {_PRICED_CONSTRAINTS}",
    sense="max",
    own_names=tuple(OWN_MATRICES),
    form=Form(
        "A dual has no w, b or ξ in it: use α, C and the data only.", without=PRIMAL_VARIABLES
    ),
    cards=("squared-dual",),
    mistakes=(
        Mistake(
            "question-restated",
            "That is the Lagrangian you started from. Substitute the stationarity conditions.",
            f"{_SQUARED_COST} - {_PRICED_CONSTRAINTS}",
            ("dual-recipe",),
        ),
        Mistake(
            "hard-dual",
            "The slack's terms cancel under the hinge. With a squared slack they do not.",
            _HARD_PART,
            ("squared-dual", "squared-slack-from-alpha"),
        ),
        Mistake(
            "slack-term-sign",
            "You kept the slack's penalty, but the constraints contain the slack as well.",
            f"{_HARD_PART} + {_RIDGE}",
            ("squared-dual", "squared-lagrangian"),
        ),
        Mistake(
            "penalty-lost",
            "You kept the slack from the constraints, but the objective contains it as well.",
            rf"{_HARD_PART} - \frac1C \sum_i \alpha_i^2",
            ("squared-dual", "squared-lagrangian"),
        ),
        Mistake(
            "c-for-half-c",
            "This is the dual when a squared slack costs C. This course charges half.",
            rf"{_HARD_PART} - \frac{{1}}{{4C}} \sum_i \alpha_i^2",
            ("c-conventions",),
            convention=True,
        ),
        Mistake(
            "multiplied-by-c",
            "As C grows this must approach the hard margin's dual, and yours moves away from it.",
            rf"{_HARD_PART} - \frac{{C}}{{2}} \sum_i \alpha_i^2",
            ("squared-slack-from-alpha", "squared-as-hard-margin"),
        ),
        Mistake(
            "square-lost",
            "A square is lost: each slack is proportional to its multiplier.",
            rf"{_HARD_PART} - \frac{{1}}{{2C}} \sum_i \alpha_i",
            ("squared-dual",),
        ),
        Mistake(
            "square-outside-sum",
            "Each slack is squared by itself, so this term has no pairs of different points.",
            rf"{_HARD_PART} - \frac{{1}}{{2C}} (\sum_i \alpha_i)^2",
            ("squared-dual",),
        ),
        Mistake(
            "i-paired-with-i",
            "You pair each point with itself. The two copies of w have different indices.",
            rf"\sum_i \alpha_i - \frac12 {PAIRS_I_WITH_I} - {_RIDGE}",
            ("dual-pairs",),
        ),
        Mistake(
            "half-lost",
            "Two terms of the Lagrangian are multiples of ‖w‖², and you kept only one of them.",
            rf"\sum_i \alpha_i - {PAIRS} - {_RIDGE}",
            ("hard-dual",),
        ),
        Mistake(
            "labels-lost",
            "Your dual does not know the points' classes. The labels come in with w.",
            rf"\sum_i \alpha_i - \frac12 {PAIRS_UNLABELLED} - {_RIDGE}",
            ("squared-dual", "w-from-alpha"),
        ),
        Mistake(
            "negated",
            "Solvers minimise the negated dual. The question asks for the one that is maximised.",
            rf"\frac12 {PAIRS} + {_RIDGE} - \sum_i \alpha_i",
            ("squared-dual",),
            convention=True,
        ),
    ),
)

_SQUARED_PRIMAL = (
    rf"\min_{{w,b,\xi}} {_SQUARED_COST} \text{{ s.t. }} y_i (w^T x_i + b) \ge 1 - \xi_i"
)
_BEST_DUAL = rf"\max_\alpha {_HARD_PART} - {_RIDGE}"
_DUAL_FEASIBLE = rf"\text{{ subject to }} \alpha_i \ge 0, {BALANCED}"

SQUARED_DUAL_PROBLEM = DerivationTask(
    id="squared_dual_problem",
    title="The squared-slack dual problem",
    points=2,
    hints=(
        "The multipliers belong to inequalities. What does that say about them?",
        "One stationarity condition had no primal variable to solve for. It stays as a constraint.",
        "The hinge's upper bound came from the multiplier of ξ ≥ 0. Is there one here?",
    ),
    reference=f"{_BEST_DUAL} {_DUAL_FEASIBLE}",
    setting=Setting(symbols=OWN_MATRICES),
    working=(*_SQUARED_STATIONARITY, r"\alpha_i \ge 0"),
    start=_SQUARED_PRIMAL,
    own_names=tuple(OWN_MATRICES),
    form=Form(
        "A dual has no w, b or ξ in it: use α, C and the data only.", without=PRIMAL_VARIABLES
    ),
    cards=("squared-dual",),
    mistakes=(
        Mistake(
            "question-restated",
            "That is the primal problem. The dual chooses the multipliers.",
            _SQUARED_PRIMAL,
            ("dual-recipe",),
            also=(rf"{_SQUARED_PRIMAL}, \xi_i \ge 0",),
        ),
        Mistake(
            "box-kept",
            "The upper bound came from the hinge's second multiplier. Here a large slack needs a "
            "large α, without limit.",
            rf"{_BEST_DUAL} \text{{ s.t. }} 0 \le \alpha_i \le C, {BALANCED}",
            ("squared-no-box",),
        ),
        Mistake(
            "hinge-dual",
            "That is the hinge's dual. A squared slack changes both the objective and the bounds.",
            rf"\max_\alpha {_HARD_PART} \text{{ s.t. }} 0 \le \alpha_i \le C, {BALANCED}",
            ("squared-dual", "squared-no-box"),
        ),
        Mistake(
            "hard-dual",
            "That is the hard margin's dual: C plays no part in it.",
            rf"\max_\alpha {_HARD_PART} {_DUAL_FEASIBLE}",
            ("squared-dual",),
        ),
        Mistake(
            "equality-lost",
            "The bias dropped out only under a condition, and the dual must keep that condition.",
            rf"{_BEST_DUAL} \text{{ s.t. }} \alpha_i \ge 0",
            ("bias-stationarity", "dual-recipe"),
        ),
        Mistake(
            "sign-constraint-lost",
            "Multipliers of inequalities are not free. Yours would belong to equalities.",
            rf"{_BEST_DUAL} \text{{ s.t. }} {BALANCED}",
            ("kkt-dual-feasibility",),
        ),
        Mistake(
            "minimised",
            "Each α gives a lower bound on the primal, and the dual looks for the best of them.",
            rf"\min_\alpha {_HARD_PART} - {_RIDGE} {_DUAL_FEASIBLE}",
            ("weak-duality", "dual-recipe"),
        ),
        Mistake(
            "linear-sign-kept",
            "Turning max into min negates every term, the linear one too.",
            rf"\min_\alpha \sum_i \alpha_i + \frac12 {PAIRS} + {_RIDGE} {_DUAL_FEASIBLE}",
            ("squared-dual",),
        ),
        Mistake(
            "i-paired-with-i",
            "You pair each point with itself. The two copies of w have different indices.",
            rf"\max_\alpha \sum_i \alpha_i - \frac12 {PAIRS_I_WITH_I} - {_RIDGE} {_DUAL_FEASIBLE}",
            ("dual-pairs",),
        ),
        Mistake(
            "negated",
            "Solvers minimise the negated dual. The question asks for a maximisation.",
            rf"\min_\alpha \frac12 {PAIRS} + {_RIDGE} - \sum_i \alpha_i {_DUAL_FEASIBLE}",
            ("squared-dual",),
            convention=True,
        ),
    ),
)

# Chapter 8

_CURVATURE = "(K_{ii} + K_{jj} - 2 K_{ij})"

SMO_OPTIMUM = DerivationTask(
    id="smo_optimum",
    title="The best move for one pair",
    points=2,
    hints=(
        "Add yⱼt to αⱼ and take yᵢt from αᵢ. Along that line the dual is a parabola in t.",
        "The slope at t = 0 is a difference of two errors, in which the bias cancels.",
        "The curvature is minus the squared distance between the two points in feature space.",
    ),
    reference=rf"\alpha_j + y_j (E_i - E_j) / {_CURVATURE}",
    also_right=(r"\alpha_2 + y_2 (E_1 - E_2) / (K_{11} + K_{22} - 2 K_{12})",),
    setting=Setting(
        kernel="general",
        fixed="ij",
        given=(f"{_CURVATURE} > 0",),
        symbols={"alpha^*": "N"},
        aliases={"alpha^old": "alpha", "E^old": "E"},
    ),
    subject="alpha",
    own_names=("eta", "t"),
    cards=("smo-optimum",),
    mistakes=(
        Mistake(
            "errors-swapped",
            "Your step goes downhill. Check the sign of the slope at t = 0.",
            rf"\alpha_j + y_j (E_j - E_i) / {_CURVATURE}",
            ("smo-optimum", "smo-error"),
        ),
        Mistake(
            "label-lost",
            "Raising a multiplier moves the scores up or down according to its point's class.",
            rf"\alpha_j + (E_i - E_j) / {_CURVATURE}",
            ("smo-optimum",),
        ),
        Mistake(
            "other-label",
            "You use the label of the other point of the pair.",
            rf"\alpha_j + y_i (E_i - E_j) / {_CURVATURE}",
            ("smo-optimum", "smo-partner"),
        ),
        Mistake(
            "step-only",
            "That is the change in the multiplier. The question asks for its new value.",
            rf"y_j (E_i - E_j) / {_CURVATURE}",
            ("smo-optimum",),
        ),
        Mistake(
            "cross-term",
            "The pair occurs twice in the double sum, and its two points move against each other.",
            r"\alpha_j + y_j (E_i - E_j) / (K_{ii} + K_{jj} - K_{ij})",
            ("smo-optimum", "dual-pairs"),
            also=(
                r"\alpha_j + y_j (E_i - E_j) / (K_{ii} + K_{jj} + 2 K_{ij})",
                r"\alpha_j + y_j (E_i - E_j) / (K_{ii} + K_{jj})",
            ),
        ),
        Mistake(
            "multiplied-by-curvature",
            "The more sharply a parabola bends, the nearer its top is.",
            rf"\alpha_j + y_j (E_i - E_j) {_CURVATURE}",
            ("smo-optimum",),
        ),
    ),
)
