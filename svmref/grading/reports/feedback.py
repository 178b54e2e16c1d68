"""A student's feedback page: one file that needs no script, no network and nothing beside it."""

import re
from collections.abc import Iterator
from dataclasses import replace
from functools import cache

from svmref.cards.card import Card
from svmref.grading.reports.pages import render
from svmref.grading.reports.summary import standing
from svmref.grading.reports.typesetting import typeset
from svmref.grading.results import Mark, Result

# Escaping makes a character at most six bytes, so these two keep a page well under 8 MB.
_TEXT_CHARACTERS = 500_000
_DIAGNOSIS_BYTES = 3_000_000
_LONGEST_NOTICE, _NOTICES = 1_000, 50


def feedback_pages(assignment: str, result: Result) -> Iterator[tuple[str, bytes]]:
    """The name and the page of each notebook in the assignment."""
    notices = [_cut(text, _LONGEST_NOTICE) for text in (result.repairs + result.incidents)]
    for notebook in dict.fromkeys(mark.notebook for mark in result.marks):
        marks = [mark for mark in result.marks if mark.notebook == notebook]
        page = render(
            "feedback.html",
            assignment=assignment,
            result=result,
            notices=notices[:_NOTICES],
            marks=[_fitted(mark, len(marks)) for mark in marks],
            questions=_questions,
            standing=standing,
        )
        yield notebook, page


def _fitted(mark: Mark, sharing: int) -> Mark:
    """The mark with its maths typeset, and its text cut to its share of the page."""
    room = _TEXT_CHARACTERS // sharing // 3
    diagnosis = typeset(mark.feedback)
    if len(diagnosis.encode(errors="replace")) > _DIAGNOSIS_BYTES // sharing:
        diagnosis = "<p>The diagnosis is too long to show. Run this check in your notebook.</p>"
    answer, output, comment = (_cut(t, room) for t in (mark.answer, mark.output, mark.comment))
    return replace(mark, feedback=diagnosis, answer=answer, output=output, comment=comment)


def _cut(text: str, room: int) -> str:
    return text if len(text) <= room else f"{text[:room]} … (cut)"


@cache
def _questions(card_ids: tuple[str, ...]) -> list[tuple[str, str, str]]:
    """Each card's id, chapter and question. Its answer could be the task's solution."""
    from svmref.cards.rendering import front_html

    questions = []
    for card_id in card_ids:
        card = _cards().get(card_id)
        question = re.sub(r"<img\b[^>]*>", "", front_html(card)) if card else ""
        questions.append((card_id, card.chapter if card else "", typeset(question)))
    return questions


@cache
def _cards() -> dict[str, Card]:
    from svmref.cards.loading import load_deck

    return {card.note_id: card for card in reversed(load_deck().cards)}
