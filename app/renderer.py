"""The public Python API, which renders presets without the editor: `render`, `measure` and `Renderer`."""

from __future__ import annotations

import os
from collections.abc import Iterable, Mapping
from dataclasses import replace
from pathlib import Path
from time import perf_counter
from typing import Any, Literal, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray

from .errors import FrameloomError, suggest, warn
from .export.inputs import input_files
from .export.statistics_log import StatisticsLog
from .gpu.device import Device, GpuEncoder, GpuTexture, GpuView, open_device
from .gpu.products import check_encoder, describe_input, output_format_for, stand_in_target, view_of_target
from .gpu.timings import NO_TIMESTAMPS, Timings
from .graph.compiler.plan import Plan
from .graph.document.model import Document
from .graph.document.validate import find_warnings
from .graph.formats import presets
from .graph.formats.preset_file import SEED
from .graph.nodes.depth_buffer import DepthBuffer, packed_projection
from .graph.nodes.node import InputNode
from .graph.nodes.params import TIME, Param
from .graph.nodes.resources import Image
from .graph.nodes.settings import Settings
from .graph.nodes.textures import plate_texture
from .media.alpha import Alpha
from .media.plate import plate_from_array
from .outputs import keeping_originals
from .preset import PathLike, to_builtin
from .profiling import measure as measuring
from .profiling.reports import Workload
from .runtime.engine import DEFAULT_SIZE, Engine, check_size
from .runtime.queries import gpu_counters
from .runtime.rehearsal import rehearse
from .runtime.reloading import LivePreset
from .runtime.source import source_size

# How many seconds `timings` waits for the timestamps of a frame that the GPU has already finished.
# A frame loop on a real GPU gets the short wait: it has little time to spare, and can use an earlier frame's timings.
_SHORT_WAIT, _LONG_WAIT = 0.002, 0.1
_ALPHAS = {"straight": Alpha.STRAIGHT, "premultiplied": Alpha.PREMULTIPLIED, "opaque": Alpha.OPAQUE}


class Renderer:
    """Renders a preset frame after frame, into its own texture or into one of the application's.

    The graph is compiled at the first `submit`, when its inputs and target are known, and again whenever their sizes or
    formats change. `warm` does that work earlier. `close`, or the end of a `with` block, frees what it holds.

    Args:
        preset: A `Preset` from `load`, the path of a TOML file, or the name of a shipped preset.
        size: The (width, height) to render at. Defaults to the size of the input or the plate, or else 1920x1080.
        device: The wgpu device to render on. By default a device is opened on the best adapter.
        scene: The scene to show in place of the preset's: "room", "town", "vases", or a glTF file's path.
        plate: An image to post-process in place of a scene: the path of an image, a sequence or a video, or an array
            of one to four channels. Floats are linear, uint16 is 16-bit sRGB, and other integers are 8-bit sRGB.
        seed: The seed of all noise. Defaults to the preset's.
        adapter: Part of the name of the adapter to open, or "cpu". Ignored if `device` is given.
        statistics: A file that receives one line of JSON, with CPU and GPU times, for each `submit`.
        linear_inputs: Whether an input in a normalized format, such as rgba8unorm, holds linear light. By default it
            is taken to hold an sRGB image that is already tone mapped.
        input_alpha: What the alpha of the input "color" means: "straight", "premultiplied", or "opaque" to ignore it.
        watch: Whether to `reload` the preset whenever its file, or one that it names, changes on disk.

    Example:
        renderer = frameloom.Renderer("tape_rewind", size=(640, 360))
        for number in range(60):
            renderer.set("tape.strength", number / 60)
            renderer.submit(time=number / 60)
        pixels = renderer.read()
    """

    def __init__(
        self,
        preset: Document | PathLike,
        size: tuple[int, int] | None = None,
        device: Device | None = None,
        *,
        scene: PathLike | None = None,
        plate: PathLike | NDArray[Any] | None = None,
        seed: int | None = None,
        adapter: str | None = None,
        statistics: PathLike | None = None,
        linear_inputs: bool = False,
        input_alpha: Literal["straight", "premultiplied", "opaque"] = "straight",
        watch: bool = False,
    ) -> None:
        if not (isinstance(input_alpha, str) and input_alpha in _ALPHAS):
            raise FrameloomError(f"input_alpha: there is no '{input_alpha}'. {suggest(str(input_alpha), _ALPHAS)}")
        self._preset = LivePreset(preset, scene, watch=watch)
        if isinstance(plate, str | os.PathLike):
            self._preset.set(f"{presets.input_of(self._document)}.plate", plate)
        self._own_seed: int | None = None if seed is None else _parse_argument("seed", SEED, seed)
        self._open_engine: Engine | None = Engine(device or open_device(adapter))
        self._size = None if size is None else check_size(size, self._engine.adapter.max_texture_side)
        self._plate: dict[str, Image] = {}
        self._settings: Settings | None = None
        self._linear_inputs, self._input_alpha = linear_inputs, _ALPHAS[input_alpha]
        self._checked_plan: Plan | None = None  # the last plan whose document was checked for warnings
        self._warned: set[str] = set()
        self._statistics: StatisticsLog | None = None
        if statistics is not None:
            with keeping_originals(input_files(self._document)):
                self._statistics = StatisticsLog(Path(statistics), self._engine)
        if plate is not None and not isinstance(plate, str | os.PathLike):
            presets.input_of(self._document)
            image = plate_from_array(np.asarray(plate))
            check_size(image.size, self._engine.adapter.max_texture_side)
            self._plate = {"color": plate_texture(image, self._engine.adapter.filters_float32)}

    def __enter__(self) -> Self:
        self._check_open()
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        """Waits for the GPU, completes the statistics file, and frees the renderer's GPU memory, files and threads.

        The device stays open, and a frame that has been recorded into an encoder can still be submitted. Closing again
        does nothing, and any other method then raises `FrameloomError`.
        """
        engine, statistics = self._open_engine, self._statistics
        self._open_engine = self._statistics = self._settings = self._checked_plan = None
        self._plate = {}
        if engine:
            engine.close()
            self._preset.close()
        if statistics:
            statistics.write_finished()

    def reload(self) -> bool:
        """Reads the preset again if its file, a linked group's or one that it names has changed on disk.

        Returns whether later frames will show a new version. What `set` has set stays, and a `FrameloomWarning` names
        any of it that no longer applies. If a file is broken or missing, a warning says why, and the last good version
        stays. With `watch=True`, `submit` and `needs_frame` do this by themselves, five times a second at most.
        """
        self._check_open()
        if not self._preset.reload():
            return False
        if (settings := self._settings) is None:
            return True
        self._preset.draw(lambda document, reread: self._load(document, reread, settings))
        return not self._preset.is_refused

    def set(self, name: str, value: object) -> None:
        """Sets the parameter called "node.param" to `value`, replacing any keyframes that it has.

        "controls.name" sets a control, "node.bypass" takes a bool, and a relative path starts at the working directory.
        Most values only update a uniform buffer. A structural one, such as a file, shader code or a shadow map's size,
        makes the next `submit` compile again. Raises `PresetError`, and changes nothing, if the name or the value is
        invalid.

        Example:
            renderer.set("tape.strength", 0.8)
        """
        self._check_open()
        self._preset.set(name, to_builtin(value))
        if name.endswith(".plate"):
            self._plate, self._settings = {}, None

    def resize(self, size: tuple[int, int]) -> None:
        """Sets the (width, height) of later frames. Raises `FrameloomError` if the size is invalid or too large."""
        self._size = check_size(size, self._engine.adapter.max_texture_side)
        self._settings = None

    def warm(
        self,
        inputs: Mapping[str, GpuTexture | GpuView] | None = None,
        target: GpuView | GpuTexture | str | None = None,
        *,
        later: Iterable[Mapping[str, object]] = (),
    ) -> None:
        """Loads files and compiles shaders now, so that no `submit` has to. It returns when they are ready.

        That includes the shaders that keyframes will switch to, and those of nodes that have no effect at present. It
        changes no setting, and nothing that has been drawn. Raises `FrameloomError` where `set` or `submit` would.

        Args:
            inputs: The textures that `submit` will be given, or others of the same sizes and formats.
            target: The target that `submit` will be given, or just its format, such as "bgra8unorm-srgb".
            later: Each combination of settings that will be made later, such as a bypass, by the names that `set`
                takes. Each applies to the present settings, and not to the combination before it.

        Example:
            renderer.warm({"color": hdr_texture}, "bgra8unorm-srgb", later=[{"bloom.bypass": True}])
        """
        target = stand_in_target(self._engine.device, target, (1, 1)) if isinstance(target, str) else target
        view = None if target is None else view_of_target(target)
        output_format, cases = output_format_for(view) if view else "rgba8unorm", []
        for changes in (*_combinations(later), {}):  # the present settings last, so that their files stay cached
            document, plate = self._document, self._plate
            for name, value in changes.items():
                document = presets.with_setting(document, name, to_builtin(value))
                plate = {} if name.endswith(".plate") else plate
            feeds = self._feeds(inputs) if inputs else plate
            cases.append((document, self._settings_for(document, feeds, output_format)))
        rehearse(self._engine, cases, inputs or {}, view.texture.format if view else None)
        if self._engine.last_frame is None:
            self._engine.load(*cases[-1])

    def submit(
        self,
        time: float | None = None,
        inputs: Mapping[str, GpuTexture | GpuView] | None = None,
        target: GpuView | GpuTexture | None = None,
        *,
        projection: ArrayLike | None = None,
        encoder: GpuEncoder | None = None,
    ) -> None:
        """Queues one frame on the GPU, or records it into an `encoder`, and returns without waiting for it.

        Args:
            time: The time to render, in seconds. Defaults to the preset's.
            inputs: Textures or views to post-process in place of the scene or the plate, each with the usage
                TEXTURE_BINDING. "color" is required: a float format holds linear light, and a normalized one sRGB
                (see `linear_inputs`). "depth" and "normal", in view space, are optional. "depth" is a depth texture,
                with its `projection`, or holds metres along the view axis in a colour format.
            target: A texture or view to draw into, such as a swapchain's, with the usage RENDER_ATTACHMENT. A
                normalized format receives sRGB, and a float format linear light. Without a target, use `read`.
            projection: The 4x4 matrix from view space to clip space that the depth texture was drawn with, as rows or
                as columns. Without a "normal", normals are reconstructed from the depth.
            encoder: A command encoder of the renderer's device, with no pass open. Submit encoders in the order in
                which they were given. One that is never submitted does no harm.

        Example:
            renderer.submit(time=now, inputs={"color": hdr_texture}, target=view)
        """
        started = perf_counter()
        engine, view = self._engine, None if target is None else view_of_target(target)
        feeds, output_format = self._feeds(inputs), output_format_for(view) if view else "rgba8unorm"
        uniforms = self._projection_for(feeds, projection)
        if encoder is not None:
            check_encoder(encoder)

        def draw(document: Document, reread: bool) -> tuple[float, int]:
            self._load(document, reread, self._wanted(document, feeds, output_format))
            moment, seed = self._time(document, time), self._seed(document)
            return moment, engine.draw(
                moment, seed, externals=inputs, projection=uniforms, target=view, encoder=encoder, started=started
            )

        moment, count = self._preset.draw(draw)
        if self._statistics:
            self._statistics.record(moment, count, presented=view is not None, started=started)

    def needs_frame(self, time: float | None = None) -> bool:
        """Returns whether a `submit` at `time` would give a different image from the last one.

        An application can use this to stop drawing while nothing changes. The result is always True after a `submit`
        with `inputs`, as their contents may have changed.
        """
        engine, settings = self._engine, self._settings
        if settings is None:
            self._time(self._document, time)
            return True

        def would_draw(document: Document, reread: bool) -> bool:
            self._load(document, reread, settings)
            return engine.would_draw(self._time(document, time), self._seed(document))

        return self._preset.draw(would_draw)

    def counters(self) -> dict[str, float]:
        """Waits for the last frame and returns its statistics by name, such as "passes" and "triangles_drawn".

        The dictionary is empty until a `submit` at the current size. docs/scale.md lists the counters.
        """
        self._engine.check_submitted()
        return (
            dict(Workload.of(self._engine).having_drawn([gpu_counters(self._engine)]).counters or {})
            if self._settings
            else {}
        )

    def flush(self) -> None:
        """Waits for the GPU to finish, so that `timings` and the statistics file include the last frame."""
        self._engine.executor.wait()
        if self._statistics:
            self._statistics.write_finished()

    def timings(self) -> Timings | None:
        """Returns the CPU and GPU times of the newest frame that the GPU has finished.

        While the GPU is busy, that frame may be one or two behind the last `submit`; call `flush` first to catch up.
        Returns None if no frame has finished yet, or if the device lacks the feature `timestamp-query`. Missing GPU
        times are explained once by a `FrameloomWarning`.
        """
        adapter, latest = self._engine.adapter, self._engine.executor.latest_timings
        timings = latest(_LONG_WAIT if adapter.is_cpu else _SHORT_WAIT) or latest(_LONG_WAIT)
        if why := (timings and timings.why_missing) if adapter.has_timestamps else NO_TIMESTAMPS:
            self._warn_once(f"GPU times are missing, as {why}.")
        return timings and replace(timings, groups=self._document.contents)

    def read(self) -> NDArray[Any]:
        """Waits for the last frame and returns it as an RGBA array of height x width x 4.

        The array holds sRGB bytes, or linear floats if the frame's target had more than 8 bits a channel. Raises
        `FrameloomError` if no frame has been submitted, or if the last is in an encoder that has not been.
        """
        return self._engine.read()

    def _settled(self, time: float | None) -> NDArray[np.uint8]:
        """Renders at `time` until temporal effects have converged, and returns the image."""
        document = self._document
        self._load(document, False, self._wanted(document, self._plate, "rgba8unorm"))
        self._engine.settle(self._time(document, time), self._seed(document))
        return self.read()

    def _measured(self, count: int | None) -> dict[str, Any]:
        self._load(self._document, False, self._wanted(self._document, self._plate, "rgba8unorm"))
        assert self._settings is not None
        return measuring.benchmark(self._engine, self._document, self._settings, count).summary

    @property
    def _document(self) -> Document:
        return self._preset.document

    @property
    def _engine(self) -> Engine:
        return self._open_engine or self._check_open()

    def _check_open(self) -> Engine:
        if self._open_engine is None:
            raise FrameloomError("this Renderer has been closed. Make a new one to draw again.")
        return self._open_engine

    def _time(self, document: Document, time: float | None) -> float:
        return document.time if time is None else float(_parse_argument("time", TIME, time))

    def _seed(self, document: Document) -> int:
        return document.seed if self._own_seed is None else self._own_seed

    def _wanted(self, document: Document, feeds: Mapping[str, Image], output_format: str) -> Settings:
        """Returns the settings for these inputs and this output format, which are usually the last ones."""
        settings = self._settings
        if settings is None or (settings.feeds, settings.output_format) != (feeds, output_format):
            return self._settings_for(document, feeds, output_format)
        return settings

    def _load(self, document: Document, reread: bool, settings: Settings) -> None:
        """Loads a document into the engine, and issues any new warnings."""
        engine, is_reloaded = self._engine, self._preset.is_on_trial
        if is_reloaded:  # its plate may have another size
            settings = self._settings_for(document, settings.feeds, settings.output_format)
        engine.load(document, settings, reread=reread)
        self._settings = settings
        if engine.plan is not self._checked_plan or is_reloaded:
            self._checked_plan = engine.plan
            for warning in find_warnings(document):
                self._warn_once(f"{document.origin}: {warning}" if document.origin else str(warning))

    def _settings_for(self, document: Document, feeds: Mapping[str, Image], output_format: str) -> Settings:
        settings = self._engine.settings(feeds=feeds, output_format=output_format)
        return replace(settings, size=self._size or source_size(document, settings) or DEFAULT_SIZE)

    def _warn_once(self, message: str) -> None:
        if message not in self._warned:
            self._warned.add(message)
            warn(message)

    def _projection_for(self, feeds: Mapping[str, Image], matrix: ArrayLike | None) -> bytes | None:
        """Returns the uniforms that undo a depth texture's projection, and refuses either without the other."""
        if not isinstance(depth := feeds.get("depth"), DepthBuffer):
            if matrix is None:
                return None
            raise FrameloomError("a projection needs an input 'depth' in a depth format, such as depth32float.")
        if matrix is None:
            raise FrameloomError("the input 'depth' is a depth texture, so submit needs its `projection` matrix too.")
        return packed_projection(matrix, depth.size)

    def _feeds(self, inputs: Mapping[str, GpuTexture | GpuView] | None) -> dict[str, Image]:
        """Validates the application's input textures, and describes them, or else the plate, for the compiler."""
        if not inputs:
            return self._plate
        presets.input_of(self._document)
        for name in inputs:
            if name not in InputNode.outputs:
                raise FrameloomError(f"there is no input '{name}'. {suggest(name, InputNode.outputs)}")
        if "color" not in inputs:
            raise FrameloomError("the inputs need a 'color'.")
        options = self._linear_inputs, self._input_alpha
        return {name: describe_input(name, texture, *options) for name, texture in inputs.items()}


def render(
    preset: Document | PathLike,
    *,
    scene: PathLike | None = None,
    plate: PathLike | NDArray[Any] | None = None,
    size: tuple[int, int] | None = None,
    time: float | None = None,
    seed: int | None = None,
    set: Mapping[str, object] | None = None,
    adapter: str | None = None,
    device: Device | None = None,
) -> NDArray[np.uint8]:
    """Renders one image of a preset, and returns it as RGBA sRGB bytes in an array of height x width x 4.

    The frame is drawn as often as it takes for temporal effects, such as TAA, to converge. `time` is in seconds, and
    defaults to the preset's. `set` maps names of the form "node.param" to values, as `Renderer.set` takes them. The
    other arguments are those of `Renderer`. Raises `FrameloomError` for bad input, or if there is no usable adapter.

    Example:
        pixels = frameloom.render("tape_rewind", plate="shot.png", time=2.0, set={"tape.strength": 0.5})
    """
    renderer = Renderer(preset, size, device, scene=scene, plate=plate, seed=seed, adapter=adapter)
    for name, value in (set or {}).items():
        renderer.set(name, value)
    try:
        return renderer._settled(time)
    finally:
        renderer._engine.close_files()


def measure(
    preset: Document | PathLike,
    size: tuple[int, int] | None = None,
    *,
    frames: int | None = None,
    scene: PathLike | None = None,
    plate: PathLike | NDArray[Any] | None = None,
    set: Mapping[str, object] | None = None,
    adapter: str | None = None,
    device: Device | None = None,
) -> dict[str, Any]:
    """Times every pass of a preset as `frameloom bench` does, and returns the summary that its `--json` writes.

    `frames` is how many are timed: by default 300, or 8 on a CPU adapter. The other arguments are those of `render`.

    Example:
        frameloom.measure("standard", size=(1920, 1080))["gpu_ms"]["p50"]
    """
    renderer = Renderer(preset, size, device, scene=scene, plate=plate, adapter=adapter)
    for name, value in (set or {}).items():
        renderer.set(name, value)
    try:
        return renderer._measured(None if frames is None else _parse_argument("frames", measuring.FRAMES, frames))
    finally:
        renderer._engine.close_files()


def _combinations(later: Iterable[Mapping[str, object]]) -> list[Mapping[str, object]]:
    combinations = list(later) if isinstance(later, Iterable) else [later]
    if not all(isinstance(settings, Mapping) for settings in combinations):
        raise FrameloomError('later: expected a list of dictionaries, as in [{"bloom.bypass": True}].')
    return combinations


def _parse_argument(name: str, spec: Param, value: object) -> Any:
    try:
        return spec.parse(to_builtin(value))
    except ValueError as error:
        raise FrameloomError(f"{name}: {error}") from error
