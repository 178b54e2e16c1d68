"""Times `svmref deck` on 10,000 cards, beside genanki alone on the same cards ready-made.

python benchmarks/deck_speed.py
"""

import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

CARDS, FILES, TARGET = 10_000, 20, 10.0

QUESTION = r"What is the **norm** of $x_{{{0}}} \in \mathbb R^n$?"
ANSWER = r"It is $\sqrt{{\sum_k x_{{{0},k}}^2}}$, the distance from the origin."
FORMS = (
    f"> **Q:** {QUESTION}\n>\n> **A:** {ANSWER}\n\n",
    f"Q: {QUESTION}\nA: {ANSWER}\n\n",
    f"{QUESTION}::{ANSWER}\n\n",
    f"## {QUESTION}?\n{ANSWER}\n\n",
)
PEER = f"""
import genanki
deck = genanki.Deck(1, "peer")
for n in range({CARDS}):
    deck.add_note(genanki.Note(genanki.BASIC_MODEL, [{QUESTION!r}.format(n), {ANSWER!r}.format(n)]))
deck.write_to_file("peer.apkg")
"""


def timed(name: str, folder: Path, *arguments: str) -> float:
    environment = os.environ | {"SVMREF_HOME": str(folder / "home"), "TMPDIR": str(folder)}
    start, cpu = time.perf_counter(), sum(os.times()[2:4])
    command = [sys.executable, *arguments]
    subprocess.run(command, cwd=folder, env=environment, check=True, stdout=subprocess.DEVNULL)
    seconds = time.perf_counter() - start
    print(f"{name:<34}{seconds:6.2f} s  ({sum(os.times()[2:4]) - cpu:.2f} s of CPU)")
    return seconds


def main() -> int:
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        (folder / "notes").mkdir()
        for file in range(FILES):
            cards = (FORMS[file % len(FORMS)].format(n) for n in range(file, CARDS, FILES))
            (folder / f"notes/{file}.md").write_text("".join(cards), encoding="utf-8")
        deck = ("-m", "svmref", "deck", "notes", "-o")
        slowest = max(
            timed("svmref deck, first .apkg", folder, *deck, "deck.apkg"),
            timed("svmref deck, .apkg again", folder, *deck, "deck.apkg"),
            timed("svmref deck, .tsv", folder, *deck, "deck.tsv"),
        )
        timed("genanki alone, no Markdown to read", folder, "-c", PEER)
        rows = (folder / "deck.tsv").read_text(encoding="utf-8").count("\n<p>")
    print(f"{rows:,} cards; the target is {TARGET:g} s.")
    return 0 if rows == CARDS and slowest < TARGET else 1


if __name__ == "__main__":
    sys.exit(main())
