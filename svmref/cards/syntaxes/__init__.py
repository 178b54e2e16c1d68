"""One module for each way of marking cards. Each has `evidence(source)` and `entries(source)`."""

NAMES = ("svmref", "qa", "obsidian", "headings")
