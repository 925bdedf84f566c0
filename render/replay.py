"""A whole game as an animation that fits an upload limit, or as a page to step through."""

from base64 import b64encode
from collections.abc import Iterable, Iterator, Sequence
from html import escape
from io import BytesIO
from statistics import fmean

from PIL import Image

from engine.core.scene import Event, Fallen, Kind, Scene
from render.paint.palette import NIGHT
from render.picture import HEIGHT, WIDTH, draw, picture
from render.words import Names, alt_text, roll_in_words

HEADER_BYTES = 44
FRAME_BYTES = 24  # besides the still
_ANIMATED = 0b10
_REPLACES_THE_LAST = 0b10

# A frame is a picture reduced so many times. Beyond three, its text is under 10 px.
LEGIBLE = (2, 3)
LAST_RESORTS = (6, 12, 24)
QUALITY = 60
SAMPLES = 8
TURNING_POINTS: frozenset[Kind] = frozenset(
    ("lava", "explosion", "blockade-wrecked", "orbital-strike", "run-over", "fling", "mishap")
)
TALK: frozenset[Kind] = frozenset(("notice", "declare", "suggestion", "board", "preview"))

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


def _webp_file(frames: Iterable[tuple[bytes, int]], size: tuple[int, int]) -> bytes:
    """A file that loops over stills of one size, each shown for so many milliseconds.

    Pillow's own writer wants every frame in memory at once, and cannot drop one afterwards.
    """
    extent = _number(size[0] - 1) + _number(size[1] - 1)
    chunks = [
        _chunk(b"VP8X", _number(_ANIMATED, 4) + extent),
        _chunk(b"ANIM", b"\0\0\0\xff" + _number(0, 2)),
    ]
    for bitstream, duration in frames:
        header = bytes(6) + extent + _number(duration) + _number(_REPLACES_THE_LAST, 1)
        chunks.append(_chunk(b"ANMF", header + bitstream))
    return _chunk(b"RIFF", b"".join([b"WEBP", *chunks]))


def _chunk(name: bytes, content: bytes) -> bytes:
    return name + _number(len(content), 4) + content + bytes(len(content) % 2)


def _number(value: int, width: int = 3) -> bytes:
    return value.to_bytes(width, "little")


def animation(scenes: Sequence[Scene], names: Names, limit: int) -> bytes:
    """An animated WebP of at most `limit` bytes.

    It is made smaller to fit, and then loses its least important events. Raises ValueError if
    there are no scenes, or the limit is too small for even a thumbnail.
    """
    if not scenes:
        raise ValueError("there are no scenes to animate")
    room, ranking = limit - HEADER_BYTES, _by_importance(scenes)
    for attempt in (_reduction(scenes, names, room), *LAST_RESORTS):
        stills: dict[int, bytes] = {}
        left = room
        for n in ranking:
            frame = _frame(scenes[n], names, attempt)
            left -= len(frame) + FRAME_BYTES
            if left < 0:
                break
            stills[n] = frame
        if stills:
            last = max(stills)
            frames = ((stills[n], 5000 if n == last else _pause(scenes[n])) for n in sorted(stills))
            return _webp_file(frames, _size(attempt))
    raise ValueError(f"{limit} bytes cannot hold one frame")


def _reduction(scenes: Sequence[Scene], names: Names, room: int) -> int:
    """The larger size if a sample says that every scene will fit at it."""
    larger, smaller = LEGIBLE
    sample = scenes[:: max(len(scenes) // SAMPLES, 1)]
    typical = fmean(len(_frame(scene, names, larger)) + FRAME_BYTES for scene in sample)
    return larger if typical * len(scenes) * 1.05 <= room else smaller


def _by_importance(scenes: Sequence[Scene]) -> list[int]:
    def rank(n: int) -> tuple[int, float]:
        scene = scenes[n]
        if n in (0, len(scenes) - 1):
            return 0, -n
        if scene.kind in TURNING_POINTS:
            tier = 1
        elif scene.kind == "turn" or any(isinstance(mark, Fallen) for mark in scene.marks):
            tier = 2
        else:
            tier = 4 if scene.kind in TALK else 3
        # By the golden ratio, however many of a tier are kept, they are spread over the game.
        return tier, n * 0.6180339887 % 1

    return sorted(range(len(scenes)), key=rank)


def _pause(scene: Scene) -> int:
    """Milliseconds, more where there is more to read."""
    return 1600 if scene.rolls or scene.kind in TURNING_POINTS else 900


def _size(reduction: int) -> tuple[int, int]:
    return WIDTH // reduction, HEIGHT // reduction


def _frame(scene: Scene, names: Names, reduction: int) -> bytes:
    """A picture as a lossy bitstream chunk, without the file around it."""
    image = draw(scene, names).image().convert("RGB").reduce(reduction)
    width, height = _size(reduction)
    if image.height > height + 1:
        image = image.resize((width * height // image.height, height), Image.Resampling.BILINEAR)
    frame = Image.new("RGB", (width, height), NIGHT)
    frame.paste(image, ((width - image.width) // 2, 0))
    file = BytesIO()
    frame.save(file, "WEBP", quality=QUALITY, method=0)
    return file.getvalue()[12:]


def slides(events: Sequence[Event], names: Names) -> str:
    """One web page, with its pictures inside it."""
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
