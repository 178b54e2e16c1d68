"""Counts what has been learnt, how well it is retained, and what is coming."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field

from svmref.cards.review.events import Moment
from svmref.cards.review.record import Record

FORECAST_DAYS = 14
RETENTION_DAYS = 30


@dataclass
class Progress:
    cards: int = 0
    started: int = 0
    suspended: int = 0
    today: int = 0  # ratings given today
    tested: int = 0  # recent ratings that came a day or more after the card's previous one
    recalled: int = 0  # those of them that were not "Again"
    forecast: list[int] = field(default_factory=list)  # cards due today, tomorrow, ...


def measure(records: Iterable[Record], now: Moment) -> Progress:
    records, today = list(records), now.day
    progress = Progress(cards=len(records))
    for record in records:
        progress.started += bool(record.ratings)
        progress.suspended += record.suspended
        previous = None
        for rating in record.ratings:
            day = rating.moment.day
            progress.today += day == today
            if previous is not None and day > max(previous, today - RETENTION_DAYS):
                progress.tested += 1
                progress.recalled += rating.value > 1
            previous = day
    due = due_by_day(records, now)
    progress.forecast = [due[ahead] for ahead in range(FORECAST_DAYS)]
    return progress


def due_by_day(records: Iterable[Record], now: Moment) -> Counter[int]:
    """How many cards fall due so many days from today. Overdue cards count as today's."""
    today = now.day
    return Counter(
        0 if record.mistakes else max(0, record.due_day - today)
        for record in records
        if (record.ratings or record.mistakes) and not record.suspended
    )
