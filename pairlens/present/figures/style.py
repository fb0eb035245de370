"""The colours of every figure, and users' text made short enough to draw."""

from collections.abc import Iterable
from unicodedata import east_asian_width

BETTER, WORSE, NEUTRAL = "#1b7fdc", "#e8640c", "#8a8f98"
INK = "#31333f"  # on the page, charts.css turns this into the text colour of the theme
OUTCOME_COLOURS = {1: BETTER, -1: WORSE, 0: NEUTRAL}
VERDICT_COLOURS = {"better": BETTER, "worse": WORSE}
PIXELS_PER_CELL = 7.2  # a Latin letter at the figures' font size; a Korean one is two cells wide


def shade_colour(shade: float) -> str:
    """From -1 to 1. Translucent, so that 0 is nearly the page's own colour, light or dark."""
    opacity = 0.04 + 0.76 * min(abs(shade), 1)
    return f"{OUTCOME_COLOURS[(shade > 0) - (shade < 0)]}{round(255 * opacity):02x}"


def text_cells(text: str) -> int:
    return max(sum(1 + (east_asian_width(c) in "WF") for c in line) for line in text.split("\n"))


def widest(texts: Iterable[str]) -> int:
    return max(map(text_cells, texts))


def wrapped(text: str, cells: int, most_lines: int = 4) -> str:
    """Breaks after spaces and punctuation where it can, since names seldom have spaces."""
    lines = [""]
    for character in " ".join(text[: 2 * cells * most_lines].split()):
        if text_cells(lines[-1] + character) > cells:
            cut = max(lines[-1].rfind(mark) for mark in " _-/") + 1
            cut = cut if cut > len(lines[-1]) / 3 else len(lines[-1])
            lines[-1:] = [lines[-1][:cut].rstrip(), lines[-1][cut:]]
        lines[-1] += character
    if len(lines) > most_lines:
        lines[most_lines - 1 :] = [f"…{lines[-1]}"]
    return "\n".join(line.strip() for line in lines)
