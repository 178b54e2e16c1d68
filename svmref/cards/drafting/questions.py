"""Finds the questions in unmarked notes, with the setting before each and the answer after it."""

import re
from collections import Counter
from dataclasses import dataclass, replace

from svmref.cards.drafting.pieces import Piece
from svmref.cards.source import MATHS

_ASIDE = r"[*_]*(?:(?:now|hence|also|please|\w+ly),?[ ])?"
_ORDER = re.compile(
    rf"""{_ASIDE}(?:(?:derive|prove|define(?![ ]{MATHS})|explain|describe|justify|discuss
    |summari[sz]e|distinguish|show[ ](?:that|how|why)|write[ ]down)[ ]
    |(?:state|list|name|give|outline|sketch|compare|contrast|identify)[ ]
      (?:the|an?|and|all|some|one|two|three|four|five|six|\d+|how|why|what|(?-i:[A-Z]\w*)|{MATHS})
      (?![a-z]))""",
    re.IGNORECASE | re.VERBOSE,
)
# These begin the steps of an answer as often as they begin an exercise.
_TASK = re.compile(rf"{_ASIDE}(?:find|compute|calculate|solve|evaluate|determine) ", re.IGNORECASE)
_SETTING = re.compile(r"(?:Suppose|Consider|Let|Given|Assume|Imagine|Recall)\b")
_CONCLUSION = re.compile(r"(?:So|Hence|Thus|Therefore|Finally)\b")
_CONNECTIVE = re.compile(r"(?:Then|Note|But|And|This|These|It)\b")
_CONTINUATION = re.compile(r"(?:and|where|which|with|for|such|subject|s\.t\.|so|then)\b")
_LOOKS_BACK = re.compile(r"\b(?:this|these|its|above|here)\b", re.IGNORECASE)
_LOOKS_AHEAD = re.compile(
    r"\b(?:following|below)\b|\b(?:derive|prove|show|solve|evaluate|compute)\b[^.?]*$",
    re.IGNORECASE,
)
_GUIDANCE = re.compile(r"\(?Hint\b|(?:Give|Justify|Show|Include|Use) (?:an?|your)\b|\(.*\)\.?$")
_EXERCISES = re.compile(r"exercise|question|problems|homework|practi[cs]e|revision", re.IGNORECASE)
_SENTENCE = re.compile(r"\S.*?(?:(?<!\b[ie]\.[eg])[.?!]+[)\"”*_]*(?=\s|$)|[。？]|$)")
_QUESTION_MARK = re.compile(r"[?？][\"”*_]*$")


@dataclass(frozen=True)
class Question:
    start: int  # pieces[start:answer] ask, and pieces[answer:end] answer
    answer: int
    end: int


def split_off_answers(pieces: list[Piece]) -> list[Piece]:
    """Mark the pieces that ask, and make a piece of an answer that shares its question's line."""
    result: list[Piece] = []
    for piece in pieces:
        if piece.kind in ("formula", "code") or piece.asks:
            result.append(piece)
            continue
        sentences = list(_SENTENCE.finditer(piece.words))
        asking = _asking(
            piece, [sentence[0] for sentence in sentences], result[-1] if result else None
        )
        start = 0
        for number, sentence in enumerate(sentences):
            last = number + 1 == len(sentences)
            ends_question = asking[number] and (last or not asking[number + 1])
            # What stands between one question's answer and the next question is that answer.
            ends_answer = start > 0 and not asking[number] and not last and asking[number + 1]
            if last or ends_question or ends_answer:
                text = piece.text[start : sentence.end()].strip()
                part = replace(piece, kind="prose", after_gap=False, bullet="") if start else piece
                result.append(replace(part, text=text, asks=asking[number]))
                start = sentence.end()
    return result


def _asking(piece: Piece, sentences: list[str], previous: Piece | None) -> list[bool]:
    step = previous is not None and _is_step(piece, previous)
    asking: list[bool] = []
    for number, sentence in enumerate(sentences):
        opens = number == 0 or _SETTING.match(sentences[number - 1])
        asks = (
            _QUESTION_MARK.search(sentence)
            or (_ORDER.match(sentence) and not (step and piece.kind == "item"))
            or (_TASK.match(sentence) and opens and not step and piece.kind != "heading")
            or (number and asking[-1] and _GUIDANCE.match(sentence))
        )
        asking.append(bool(asks))
    return asking


def _is_step(piece: Piece, previous: Piece) -> bool:
    """Whether an imperative here would say how a thing is done, rather than set an exercise."""
    if piece.bullet and previous.bullet and _indent(piece) == _indent(previous):
        return not previous.asks
    if previous.asks:
        return bool(piece.bullet or _QUESTION_MARK.search(previous.words))
    return previous.text.endswith(":") and not _EXERCISES.search(previous.text)


def _indent(item: Piece) -> int:
    return len(item.bullet) - len(item.bullet.lstrip())


def find_questions(pieces: list[Piece]) -> list[Question]:
    """Each answer runs to the next question or heading; the caller may cut it shorter."""
    prompts = [number for number, piece in enumerate(pieces) if piece.asks]
    said = Counter(piece.text for piece in pieces if len(piece.text.split()) > 5)
    starts = [
        _start_of_setting(pieces, prompt, previous, said)
        for previous, prompt in zip([-1, *prompts], prompts, strict=False)
    ]
    questions = []
    for start, prompt, limit in zip(starts, prompts, [*starts[1:], len(pieces)], strict=False):
        answer = prompt + 1
        end = next((n for n in range(answer, limit) if pieces[n].kind == "heading"), limit)
        shown = answer + 1 < end and pieces[answer].kind in ("formula", "code")
        if shown and pieces[prompt].kind != "heading" and _LOOKS_AHEAD.search(pieces[prompt].words):
            answer += 1  # "Derive the following:" and its formula
        questions.append(Question(start, answer, end))
    return questions


def _start_of_setting(pieces: list[Piece], prompt: int, previous: int, said: Counter[str]) -> int:
    """Walk back over pairs of lead-in and formula for as long as the question needs them."""
    start = position = prompt
    while position - 1 > previous and pieces[prompt].kind != "heading":
        shown = pieces[position - 1].kind in ("formula", "code")
        position -= 2 if shown else 1
        lead_in = pieces[position]
        if position <= previous or lead_in.kind != "prose" or _CONCLUSION.match(lead_in.text):
            break
        whole_answer = previous >= 0 and position == previous + 1
        if not shown and (whole_answer or not _SETTING.match(lead_in.text)):
            break
        if _CONTINUATION.match(lead_in.text) or _CONNECTIVE.match(lead_in.text):
            continue
        interrupted = start == position + 2 and _CONTINUATION.match(pieces[start].text)
        set_apart = previous >= 0 and pieces[prompt].after_gap and not lead_in.after_gap
        # A sentence that the notes repeat sets the scene for several questions.
        if interrupted or (said[lead_in.text] > 1 and not set_apart):
            start = position
        elif not set_apart:
            belongs = _closer_to(
                lead_in, pieces[prompt], pieces[previous] if previous >= 0 else None
            )
            signs = belongs + bool(_SETTING.match(lead_in.text))
            # It takes both signs to leave the question before with no answer at all.
            start = position if signs > whole_answer else start
    return start


def _closer_to(lead_in: Piece, question: Piece, previous: Piece | None) -> bool:
    def shared(other: Piece | None) -> int:
        return len(_terms(lead_in) & _terms(other)) if other else 0

    return bool(_LOOKS_BACK.search(question.words)) or shared(question) > shared(previous)


def _terms(piece: Piece) -> set[str]:
    common = {"what", "which", "that", "this", "with", "from", "give", "given", "have", "does"}
    return set(re.findall(r"\w{4,}", piece.words.lower())) - common


def answer_seems_missing(answer: list[Piece]) -> bool:
    """Nothing, only an aside, or the rest of a sentence whose beginning is gone."""
    if not answer:
        return True
    words = answer[0].words
    only_an_aside = len(answer) == 1 and words.startswith("(") and words.rstrip(".").endswith(")")
    put_off = re.fullmatch(r"\W*(?:todo|tbd|tba)?\W*", answer[0].text, re.IGNORECASE)
    return bool(only_an_aside or put_off or re.match(r"(?:and|where|which)\b", words))
