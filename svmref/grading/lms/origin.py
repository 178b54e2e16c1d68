"""Who a submission came from, kept in a hidden file beside it."""

import json
from dataclasses import asdict, dataclass, field
from enum import StrEnum
from pathlib import Path

from svmref.textfiles import write_whole

FORMAT = 1
SUBMITTED = Path("submitted")  # in the course, unless its nbgrader_config.py says otherwise
ORIGIN_FILE = ".svmref-origin.json"
TIMESTAMP = "timestamp.txt"  # where nbgrader looks for the time of a submission


class Lms(StrEnum):
    CANVAS = "Canvas"
    MOODLE = "Moodle"
    BLACKBOARD = "Blackboard"
    PLAIN = "plain"


@dataclass(frozen=True)
class Origin:
    lms: Lms = Lms.PLAIN
    lms_id: str = ""  # what the grade file knows this student by
    name: str = ""
    late: bool = False
    return_prefix: str = ""  # how a feedback file's name must begin for the LMS to deliver it
    remarks: list[str] = field(default_factory=list)  # sentences for the grader
    # For each kind of download, the order and digest of the last attempt taken from it.
    imported: dict[str, tuple[float, str]] = field(default_factory=dict)


def read_origin(submission: Path) -> Origin:
    """An empty origin for a submission that was not imported."""
    try:
        fields = json.loads((submission / ORIGIN_FILE).read_bytes())
        if fields.pop("format") != FORMAT:
            return Origin()
        imported = {lms: (order, digest) for lms, (order, digest) in fields["imported"].items()}
        return Origin(**fields | {"lms": Lms(fields["lms"]), "imported": imported})
    except (OSError, ValueError, KeyError, TypeError, AttributeError):
        return Origin()


def write_origin(submission: Path, origin: Origin) -> None:
    write_whole(submission / ORIGIN_FILE, json.dumps({"format": FORMAT, **asdict(origin)}))
