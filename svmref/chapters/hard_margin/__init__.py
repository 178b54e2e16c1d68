"""Chapter 2: the hard-margin problem and its support vectors."""

from svmref.chapters.hard_margin import problem, programme, support

TASKS = (*problem.TASKS, *programme.TASKS, *support.TASKS)
