"""A game as one web page to step through, with its pictures inside it."""

from base64 import b64encode
from collections.abc import Iterator, Sequence
from html import escape

from engine.core.scene import Event
from render.names import Names
from render.picture import picture
from render.words import alt_text, roll_in_words

STYLE = """
body { background: #111217; color: #eee; font: 16px/1.4 system-ui; max-width: 640px; margin: auto }
nav { display: flex; gap: 8px; padding: 8px } input { flex: 1 } button { font-size: 20px }
img { width: 100% } p { margin: 4px 8px }
"""
SCRIPT = """
const slides = document.querySelectorAll("section"), at = document.querySelector("input");
function step(by) {
  at.value = Number(at.value) + by;
  slides.forEach((slide, number) => slide.hidden = number != at.value);
}
at.max = slides.length - 1;
onkeydown = event => {
  if (event.target != at) step({ArrowLeft: -1, ArrowRight: 1}[event.key] ?? 0);
};
step(0);
"""


def slides(events: Sequence[Event], names: Names) -> str:
    sections: list[list[str]] = []
    for event in events:
        if event.pictured or not sections:
            png = b64encode(picture(event.scene, names)).decode()
            alt = escape(alt_text(event.scene, names))
            sections.append([f'<img src="data:image/png;base64,{png}" alt="{alt}">'])
        sections[-1] += (f"<p>{escape(names.fill(line))}</p>" for line in _lines(event))
    title = escape(f"{events[0].scene.title}: {names.west} v {names.east}")
    return (
        '<!doctype html><html lang="en"><meta charset="utf-8">'
        '<meta name="viewport" content="width=device-width, initial-scale=1">'
        f"<title>{title}</title><style>{STYLE}</style>"
        '<nav><button onclick="step(-1)" aria-label="Back">◀</button>'
        '<input type="range" min="0" value="0" oninput="step(0)" aria-label="Event">'
        '<button onclick="step(1)" aria-label="Next">▶</button></nav>\n'
        + "\n".join(f"<section hidden>{''.join(parts)}</section>" for parts in sections)
        + f"<script>{SCRIPT}</script>"
    )


def _lines(event: Event) -> Iterator[str]:
    yield ": ".join(filter(None, (event.scene.headline, event.scene.outcome)))
    yield from [f"“{event.story}”"] if event.story else []
    yield from map(roll_in_words, event.scene.rolls)
    yield from event.details
