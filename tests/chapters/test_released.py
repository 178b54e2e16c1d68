"""Task ids and each key's numbers are promises: work in progress depends on them."""

import json
from pathlib import Path

import pytest

from svmref.chapters import chapter_of, task

RELEASED = json.loads(Path(__file__).with_name("released.json").read_bytes())


@pytest.mark.parametrize("id", RELEASED)
def test_a_released_task_keeps_its_chapter_and_its_numbers(id):
    assert chapter_of(id) == RELEASED[id]["chapter"]
    for key, numbers in RELEASED[id].get("numbers", {}).items():
        assert {
            exhibit.label: "".join(exhibit.text.split()) for exhibit in task(id).exhibits(key)
        } == numbers
