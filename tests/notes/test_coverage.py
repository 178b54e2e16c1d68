"""The notes cover the syllabus, and every card is tied to the notebooks."""

import re
from collections import Counter

import pytest

from svmref import bundled
from svmref.cards.loading import read_deck
from svmref.chapters import CHAPTERS
from svmref.mathtext import find_maths

DECK = read_deck([])
IDS = {card.note_id for card in DECK.cards}
TASKS = {task.id: task for tasks in CHAPTERS.values() for task in tasks}

SYLLABUS = {
    (1, "linear classifier"): "score prediction",
    (2, "hyperplane"): "hyperplane hyperplane-parts picture-foot",
    (3, "separability"): "separable",
    (4, "one sign condition"): "separation-condition functional-margin",
    (5, "rescaling"): "canonical-scaling scaling-needs-finite separable-with-one",
    (6, "distance"): "point-distance",
    (7, "closest point"): "closest-direction closest-step closest-point",
    (8, "a point's margin"): "point-margin",
    (9, "distance without bars"): "signed-distance",
    (10, "a classifier's margin"): "geometric-margin band-width",
    (11, "maximum margin"): "maximum-margin",
    (12, "the floor on distances"): "widest-margin-problem floor-is-attained margin-at-optimum",
    (13, "hard primal"): "hard-primal",
    (14, "the half"): "why-half",
    (15, "hard support vectors"): "hard-support-vectors margin-point-zero-alpha",
    (16, "soft primal"): "soft-primal soft-objective soft-constraint",
    (17, "optimal slack"): "optimal-slack optimal-slack-why",
    (18, "hinge loss"): "hinge-loss picture-losses",
    (19, "hinge objective"): "hinge-objective hinge-coefficient",
    (20, "reading a slack"): "slack-regions slack-landmarks slack-not-misclassified picture-slacks",
    (21, "convexity"): "primal-is-convex",
    (22, "Lagrangian"): "general-lagrangian lagrangian-sign",
    (23, "min-max"): "primal-dual-order weak-duality strong-duality",
    (24, "primal feasibility"): "kkt-primal-feasibility",
    (25, "dual feasibility"): "kkt-dual-feasibility",
    (26, "complementary slackness"): "kkt-complementary-slackness",
    (27, "stationarity"): "kkt-stationarity kkt-when",
    (28, "recipe"): "dual-recipe",
    (29, "hard Lagrangian"): "hard-lagrangian",
    (30, "stationarity in b"): "derivative-in-b bias-stationarity",
    (31, "stationarity in w"): "gradient-in-w w-from-alpha",
    (32, "hard dual"): "dual-minus-half dual-pairs hard-dual hard-dual-constraints",
    (33, "soft dual"): "soft-dual derivative-in-slack box-why box-constraint",
    (34, "what the dual gains"): "dual-size dual-simple-constraints dual-sees-inner-products",
    (35, "what the dual costs"): "dual-price",
    (36, "squared-slack primal"): "squared-primal squared-variables",
    (37, "a redundant constraint"): "squared-drop-nonnegativity hinge-keeps-nonnegativity",
    (38, "its Lagrangian"): "squared-lagrangian",
    (39, "its stationarity"): "squared-derivative squared-slack-from-alpha squared-conditions-used",
    (40, "its dual"): "squared-slack-terms squared-dual squared-no-box squared-as-hard-margin",
    (41, "score from multipliers"): "dual-score",
    (42, "zero multipliers"): "zero-multiplier",
    (43, "soft slackness"): "soft-slackness slack-slackness slackness-brackets",
    (44, "support vectors"): "support-vectors support-vector-is-tight",
    (45, "free support vectors"): "three-cases picture-staircase",
    (46, "bias"): "bias-label-step bias-from-weights bias-free-vector bias-interval",
    (47, "feature space"): "feature-boundary nothing-maps-back picture-lifted-rings",
    (48, "kernel"): "kernel-definition",
    (49, "kernel trick"): "kernel-trick",
    (50, "polynomial kernel"): "polynomial-kernel polynomial-conditions",
    (51, "RBF kernel"): "rbf-kernel",
    (52, "degree 2 multiplied out"): "poly2-expansion",
    (53, "its features"): "quadratic-features kernel-not-bilinear",
    (54, "kernel dual"): "kernel-dual",
    (55, "kernel score"): "weights-in-feature-space kernel-decision infinite-features",
    (56, "Gram matrix"): "gram-matrix hadamard-dual",
    (57, "Mercer"): "mercer dual-concave alpha-not-unique",
}


def test_each_item_of_the_syllabus_has_cards():
    assert [number for number, _ in SYLLABUS] == list(range(1, 58))
    missing = {item: set(cards.split()) - IDS for item, cards in SYLLABUS.items()}
    assert {item: cards for item, cards in missing.items() if cards} == {}


def test_the_notes_have_the_notebooks_chapters():
    assert [notes.file.stem for notes in DECK.notes] == list(CHAPTERS)


def test_there_are_enough_cards_of_every_kind():
    kinds = Counter(card.kind for card in DECK.cards)
    assert kinds.total() >= 140
    assert min(kinds[kind] for kind in ("question", "blank", "picture", "error")) >= 10


def test_every_card_names_tasks_and_every_task_is_named():
    assert [card.id for card in DECK.cards if not card.tasks] == []
    assert {task for card in DECK.cards for task in card.tasks} == set(TASKS)


def test_each_card_that_a_mistake_names_is_one_whole_card():
    named = {card for task in TASKS.values() for mistake in task.mistakes for card in mistake.cards}
    assert named and named <= {card.id for card in DECK.cards}


@pytest.mark.parametrize("notes", DECK.notes, ids=lambda notes: notes.file.stem)
def test_even_an_equation_in_a_cards_sentence_has_a_role(notes):
    lines = notes.text.splitlines()
    in_cards = [span for span in find_maths(notes.text) if lines[span.line - 1].startswith(">")]
    claims = [span for span in in_cards if re.search(r"=|\\[lg][et]\b|\\sum", span.tex)]
    followed = (re.match(r"[\s>.,?]*<!-- role", notes.text[span.end :]) for span in claims)
    assert [span.line for span, role in zip(claims, followed, strict=True) if not role] == []


def test_every_id_is_written_down_and_no_question_is_asked_twice():
    assert [card.line for card in DECK.cards if card.clues] == []
    assert len({card.front for card in DECK.cards}) == len(DECK.cards)


@pytest.mark.parametrize("notes", DECK.notes, ids=lambda notes: notes.file.stem)
def test_the_maths_survives_github(notes):
    """GitHub reads Markdown before maths: it eats `\\,` and `\\{`, and takes `*` for emphasis."""
    for span in find_maths(notes.text):
        assert not re.search(r"\\[^A-Za-z]|[*<>|]|\}_|\\operatorname", span.tex), span.line
        before, after = notes.text[span.start - 1], notes.text[span.end]
        assert before in " \n(" and not after.isalnum(), span.line
        assert span.display or "\n" not in span.tex, span.line


@pytest.mark.parametrize("notes", DECK.notes, ids=lambda notes: notes.file.stem)
def test_links_and_pictures_lead_somewhere(notes):
    targets = re.findall(r"\]\(([^)]+)\)", notes.text)
    assert targets
    assert [name for name in targets if not (bundled.folder("flashcards") / name).is_file()] == []
