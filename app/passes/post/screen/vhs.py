from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from functools import partial
from typing import Any

from ....graph.nodes.symbols import Symbols
from ....media.alpha import Alpha
from ....sdk import (
    Argument,
    Builder,
    Categories,
    DisplayNode,
    Function,
    Module,
    Node,
    Rows,
    Struct,
    Texture,
    choice,
    constants,
    param,
    section,
)
from ..filters import Filters
from .video_filters import MAX_TAPS, STANDARDS, TAPE_BANDWIDTHS, Taps, decoder_filters, source_filters, tape_filters

_TAPS = Struct("Taps", first="i32", count="i32", weights=f"array<vec4f, {MAX_TAPS}>")
_GENERATION = Struct("Generation", index="u32", is_dubbed="u32")
_OF_THE_TAPE = "generations transport search_speed chroma_delay jitter head_switching tracking dropouts".split()


class Vhs(
    DisplayNode,
    type="vhs",
    category=Categories.SCREEN,
    keywords=(
        "analogue video",
        "glitch",
        "tape",
        "vcr",
        "ntsc",
        "pal",
        "composite",
        "camcorder",
        "analog damage",
        "retro",
        "tv",
    ),
):
    """Analogue video: simulates an NTSC or PAL composite signal, and its recording on VHS tape.

    It gives dot crawl, rainbows, colour bleed, ringing, noise, jitter, head switching, tracking noise and dropouts.
    """

    animated = True

    standard: str = choice(
        *STANDARDS,
        structural=True,
        doc="The television standard. ntsc has 480 lines and 60 fields a second, and pal has 576 and 50.",
    )
    connection: str = choice(
        "notch",
        "comb",
        "s_video",
        structural=True,
        labels=("Composite (notch)", "Composite (comb)", "S-Video"),
        doc="How luma and chroma are separated. A notch filter leaves dot crawl on vertical edges and rainbows on fine "
        "detail, a comb filter leaves dots on horizontal edges, and S-Video never mixes the two.",
    )
    speed: str = choice(
        *TAPE_BANDWIDTHS,
        "none",
        structural=True,
        label="Tape speed",
        labels=("SP", "LP", "EP", "No tape"),
        doc="The tape speed, from sp, the sharpest, to ep. none is a broadcast, without a tape or its faults.",
    )
    generations: int = param(
        1,
        range=(1, 8),
        structural=True,
        doc="How many times the picture was recorded. Each copy of a copy adds its own blur, noise and faults.",
    )
    fields: str = choice(
        "progressive",
        "interlaced",
        "single",
        structural=True,
        labels=("Progressive", "Interlaced", "Single field"),
        doc="Where a frame's two fields come from. progressive takes both from one picture, interlaced takes the first "
        "from the picture before, so that motion combs, and single shows one at a time, at half the lines.",
    )
    transport: str = choice(
        "play",
        "pause",
        "search",
        structural=True,
        doc="What the deck does. pause holds the picture, and search winds at `search_speed`. Both show noise bars.",
    )
    search_speed: float = param(
        5.0,
        range=(-15, 15),
        doc="The tape's speed in search, as a multiple of play's. 1 plays, 0 pauses and a negative speed rewinds, so "
        "keyframes can work the deck. It does not retime a clip.",
    )
    ringing: float = param(
        0.4,
        range=(0, 3),
        slider=(0, 2),
        doc="The sharpening of luma, which draws light and dark outlines beside edges.",
    )
    smear: float = param(0.0, range=(0, 1), doc="How much luma trails to the right of edges, as from worn heads.")
    ghost: float = param(
        0.0,
        range=(0, 1),
        slider=(0, 0.4),
        label="Ghosting",
        doc="The strength of an echo to the right, as from a badly aimed aerial.",
    )
    luma_noise: float = param(0.3, range=(0, 4), slider=(0, 2), doc="The strength of the fine, streaky grain in luma.")
    chroma_noise: float = param(
        0.3, range=(0, 4), slider=(0, 2), doc="The strength of coloured blotches, and of streaks in saturated colours."
    )
    chroma_delay: float = param(
        0.25,
        range=(-3, 3),
        slider=(-1, 1),
        unit="µs",
        doc="How far the tape's colour lags to the right of its luma. 1 µs is 2.6% of the picture's height.",
    )
    jitter: float = param(
        0.04,
        range=(0, 2),
        slider=(0, 0.4),
        unit="µs",
        doc="The tape's time-base error: how far lines stray sideways, which makes vertical edges ragged and wavy.",
    )
    head_switching: float = param(
        1.2,
        range=(0, 8),
        slider=(0, 4),
        unit="µs",
        doc="How far the last ten lines are torn sideways, where the deck changes from one video head to the other.",
    )
    tracking: float = param(
        0.0,
        range=(0, 1),
        label="Tracking error",
        doc="The tracking error. A band of torn lines and snow rises from the bottom edge, and above 0.5 it wanders up "
        "through the picture.",
    )
    dropouts: float = param(
        2.0,
        range=(0, 2000),
        slider=(0, 200),
        unit="per s",
        doc="The average rate of dropouts: white streaks, where the tape has lost its oxide.",
    )

    sections = (
        section("Picture", "ringing", "smear", "ghost", "luma_noise", "chroma_noise"),
        section("Tape faults", "tracking", "dropouts", "jitter", "head_switching", "chroma_delay"),
        section("Playback", "transport", "search_speed", folded=True),
        section("Signal", "connection", "fields", folded=True),
    )

    @classmethod
    def specialised(cls, values: Mapping[str, Any]) -> type[Node]:
        fields, transport = (str(values.get(name, "")).strip().lower() for name in ("fields", "transport"))
        return _VhsWithFeedback if fields == "interlaced" or transport in ("pause", "search") else cls

    def inactive(self) -> dict[str, str]:
        if self.speed == "none":
            return dict.fromkeys(_OF_THE_TAPE, "It needs a tape. Choose a Tape speed.")
        return {} if self.transport == "search" else {"search_speed": "It applies only while Transport is Search."}

    def warnings(self) -> list[str]:
        unused = [name for name in ("generations", "transport") if self.value_of(name) != self.params[name].default]
        return [f"{name} has no effect, as the speed is none." for name in unused if self.speed == "none"]

    def prepare(self, passes: Builder) -> Sequence[Argument]:
        standard, has_tape = STANDARDS[self.standard], self.speed != "none"
        signal = _Signal(self, passes)
        picture = signal.sent(signal.scanned(), partial(source_filters, standard, not has_tape))
        for index in range(self.generations if has_tape else 0):
            copy = _Signal(self, passes.part(f"copy {index + 1}"))
            is_dubbed = index < self.generations - 1
            picture = copy.taped(picture, index, is_dubbed)
            picture = copy.sent(picture, partial(tape_filters, standard, self.speed, is_dubbed))
        return [signal.displayed(picture)]


# The type of a node whose fields or whose pause need the picture before.
_VhsWithFeedback = Vhs.with_params({}, Vhs.struct.name)
_VhsWithFeedback.traits = replace(Vhs.traits, has_feedback=True)


class _Signal:
    """Declares the passes that a picture goes through. Between them it is Y'UV, with a row for each line."""

    def __init__(self, node: Vhs, passes: Builder) -> None:
        self._node, self._passes = node, passes
        self._standard = standard = STANDARDS[node.standard]
        self._has_tape = node.speed != "none"
        self._constants = constants(
            LINES=standard.lines,
            TOTAL_LINES=standard.total_lines,
            FIELD_RATE=standard.field_rate,
            SAMPLE_RATE=standard.sample_rate,
            SUBCARRIER=standard.subcarrier,
            IS_PAL=standard.alternates,
            HAS_TAPE=self._has_tape,
            IS_COMB=node.connection == "comb",
            IS_COMPOSITE=node.connection != "s_video",
            IS_SINGLE_FIELD=node.fields == "single",
        )
        speed = {"play": "1.0", "pause": "0.0", "search": "u.params.search_speed"}[node.transport]
        self._constants["tape_speed"] = Function("() -> f32", f"return {speed if self._has_tape else '1.0'};")

    def scanned(self) -> Texture:
        """Reduces the node's input to the standard's lines."""
        passes, picture = self._passes, self._texture("scan")
        reduced = self._run("reduce", {"source": passes.image(self._node.color)})
        reads: dict[str, Any] = {"source": reduced, "mean": reduced}
        if passes.alpha is not Alpha.OPAQUE:
            filters = Filters(passes, "lib/pixel")
            for rows in (48, 6, 1):  # in steps, as one thread would take long over many samples
                reads["mean"] = filters.reduced(f"mean {rows}", reads["mean"], rows)
        earlier = passes.feedback(picture) if self._node.traits.has_feedback else None
        before = "textureLoad(earlier, texel, 0)" if earlier else "vec4f()"
        reads["earlier_at"] = Function("(texel: vec2u) -> vec4f", f"return {before};")
        self._run("scan", reads | ({"earlier": earlier} if earlier else {}), picture)
        if earlier and self._node.fields == "interlaced":
            return self._run("interlace", {"source": picture, "earlier": earlier})
        return picture

    def sent(self, picture: Texture, filters_for: Callable[[int], Taps]) -> Texture:
        """Limits a picture's bandwidth with the filters for the output's height, and sends it down the connection."""
        taps = self._passes.uniform(_TAPS, lambda _, frame: filters_for(frame.size[1]).uniforms(), steady=True)
        picture = self._run("bandwidth", {"source": picture, "taps": taps})
        if self._node.connection == "s_video":
            return picture
        decoder = decoder_filters(self._standard, self._node.connection).uniforms()
        taps = self._passes.uniform(_TAPS, lambda *_: decoder, steady=True)
        return self._run("composite", {"source": picture, "taps": taps})

    def taped(self, picture: Texture, index: int, is_dubbed: bool) -> Texture:
        """Adds the noise and the faults of one generation of tape."""
        generation = self._passes.uniform(_GENERATION, lambda *_: {"index": index, "is_dubbed": is_dubbed}, steady=True)
        return self._run("tape", {"source": picture, "generation": generation})

    def displayed(self, picture: Texture) -> Texture:
        """Converts a picture to the R'G'B' that the node's own function enlarges."""
        return self._run("display", {"source": picture})

    def _texture(self, name: str) -> Texture:
        return self._passes.texture(name, "rgba16float", Rows(self._standard.lines))

    def _run(self, stage: str, reads: Symbols, result: Texture | None = None) -> Texture:
        result = result or self._texture(stage)
        shader = Module(f"#import post/filters/each_pixel\n#import post/screen/vhs/{stage}")
        symbols = [reads, self._constants, {"stage": shader}]
        self._passes.compute("stage", reads=symbols, writes={"result": result}, label=stage)
        return result
