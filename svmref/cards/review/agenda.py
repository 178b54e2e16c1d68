"""Which cards are to be studied today, and which of them comes next."""

from collections.abc import Collection, Iterable
from dataclasses import dataclass, field

from svmref.cards.review.events import MINUTE, Moment, note_of
from svmref.cards.review.learner import Learner

LEARN_AHEAD = 20 * MINUTE  # with nothing else to do, nobody should wait for a ten-minute step


@dataclass
class Agenda:
    """Card keys, each list in the order of showing."""

    mistaken: list[str] = field(default_factory=list)
    learning: list[str] = field(default_factory=list)
    due: list[str] = field(default_factory=list)
    new: list[str] = field(default_factory=list)
    learning_soon: list[str] = field(default_factory=list)
    held_back: int = 0  # new cards beyond today's limit
    done: int = 0  # cards rated today that need no more today

    @property
    def next(self) -> str | None:
        queues = (self.mistaken, self.learning, self.due, self.new, self.learning_soon)
        return next((queue[0] for queue in queues if queue), None)


def plan(learner: Learner, cards: Iterable[str], deck: Collection[str], now: Moment) -> Agenda:
    """Today's work among `cards`. The limit on new cards is shared by the whole `deck`."""
    agenda, today = Agenda(), now.day
    for card in cards:
        record = learner.record(card)
        if record.suspended:
            continue
        if record.mistakes:
            agenda.mistaken.append(card)
        elif not record.ratings:
            agenda.new.append(card)
        elif record.learning and record.due_time <= now.time:
            agenda.learning.append(card)
        elif record.learning and record.due_time <= now.time + LEARN_AHEAD:
            agenda.learning_soon.append(card)
        elif not record.learning and record.due_day <= today:
            agenda.due.append(card)
        elif record.rated_day == today:
            agenda.done += 1

    agenda.mistaken.sort(key=lambda card: learner.record(card).mistakes[0].id)
    for queue in (agenda.learning, agenda.due, agenda.learning_soon):
        queue.sort(key=lambda card: learner.record(card).due_time)
    begun = [card for card in deck if learner.record(card).begun_day == today]
    room = max(0, learner.new_per_day - len(begun))
    agenda.new, agenda.held_back = agenda.new[:room], len(agenda.new[room:])
    # One blank shows the answer to the next in its sentence, so that one waits until the end.
    just_seen = set(map(note_of, begun))
    agenda.new.sort(key=lambda card: note_of(card) in just_seen)
    return agenda
