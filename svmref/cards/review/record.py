"""What the history says about one card."""

from collections.abc import Iterable
from dataclasses import dataclass, field

from svmref.cards.review.events import DAY, Event, Moment


@dataclass
class Record:
    """Built from the card's events in order, leaving out those that were undone."""

    ratings: list[Event] = field(default_factory=list)
    mistakes: list[Event] = field(default_factory=list)  # those made since the last rating
    suspended: bool = False
    began_by_mistake: bool = False  # first shown because of a mistake, outside the daily limit
    last_action: Event | None = None  # what an undo would take back
    revision: int = 0  # changes whenever the learner does anything to the card

    @classmethod
    def of(cls, events: Iterable[Event]) -> "Record":
        events = list(events)
        undone = {event.value for event in events if event.kind == "undo"}
        record = cls()
        for event in events:
            if event.kind != "mistake":
                record.revision = event.id
            if event.id not in undone:
                record._apply(event)
        return record

    def _apply(self, event: Event) -> None:
        if event.kind == "rating":
            if not self.ratings:
                self.began_by_mistake = bool(self.mistakes)
            self.ratings.append(event)
            self.mistakes = []
            self.last_action = event
        elif event.kind in ("suspend", "resume"):
            self.suspended = event.kind == "suspend"
            self.last_action = event
        elif event.kind == "mistake" and not self.awaits(event.task, event.mistake):
            self.mistakes.append(event)

    def awaits(self, task: str, mistake: str) -> bool:
        """Whether this mistake has already made the card due."""
        return any((made.task, made.mistake) == (task, mistake) for made in self.mistakes)

    @property
    def learning(self) -> bool:
        """Whether the card comes back in minutes rather than days."""
        return bool(self.ratings) and self.ratings[-1].interval < DAY

    @property
    def due(self) -> Moment:
        """When a card that has been rated comes back."""
        last = self.ratings[-1]
        return Moment(last.moment.time + last.interval, last.moment.utc_offset)
