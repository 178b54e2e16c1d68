"""Small notes and pictures for the tests of cards."""

import io
from pathlib import Path

from PIL import Image

from svmref.cards.parsing import parse_notes

OURS = r"""# Circles
<!-- deck: Geometry -->

A circle of radius $r$ is the set where

$$
x^2 + y^2 = r^2
$$
<!-- role: definition -->

<!-- card: area; tasks: area, sector -->
> **Q:** What is the area of a disc of radius $r$?
>
> **A:** $\pi r^2$ <!-- role: proved; given r > 0 -->
>
> Add up rings of length $2 \pi t$.

<!-- card: length; blanks: name, factor -->
> **Fill in:** The <ins>circumference</ins> is
>
> $$\boxed{2 \pi} r$$
> <!-- role: cited -->

<!-- card: wrong-area -->
> **Spot the error:** A half disc has area
>
> $$\pi r^2 / 4$$
> <!-- role: refuted -->
>
> **A:** Divide by 2.

> An ordinary quotation.

<!-- card: chord -->
> **Q:** What is this line called?
>
> ![A line across a circle](pictures/chord.png)
>
> **A:** A chord.
"""


def parsed(text, syntax=None):
    return parse_notes(text, Path("notes.md"), Path(), syntax)


def sides(text, syntax=None):
    return [(card.front, card.back) for card in parsed(text, syntax).cards]


def png(colour="red"):
    picture = io.BytesIO()
    Image.new("RGB", (8, 8), colour).save(picture, "PNG")
    return picture.getvalue()


def write(file, content):
    file.parent.mkdir(parents=True, exist_ok=True)
    file.write_bytes(content.encode() if isinstance(content, str) else content)
    return file


def circles(folder):
    write(folder / "pictures/chord.png", png())
    return write(folder / "01-circles.md", OURS)
