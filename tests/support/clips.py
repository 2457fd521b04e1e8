"""Small clips, written and read back with av alone."""

from fractions import Fraction

import av
import numpy as np

SIZE = 64, 32
NTSC = Fraction(30000, 1001)
SAMPLE_RATE = 48_000


def numbered(number):
    """Eight binary stripes, lowest first, over a pattern that moves, so that encoders choose B-frames."""
    pixels = np.zeros((*SIZE[::-1], 3), np.uint8)
    pixels[:16] = np.repeat(20 + 215 * (number >> np.arange(8) & 1), 8)[:, None]
    pixels[16:] = (128 + 100 * np.sin((np.arange(64) + number) / 5))[:, None]
    return pixels


def number_in(pixels):
    return int((np.asarray(pixels)[8, 4::8, 1] > 128) @ (1 << np.arange(8)))


def write_clip(path, frames, codec="libx264", pixels="yuv420p", rate=30, options=None, **more):
    """`frames` are av's, or RGB arrays, or a count of numbered ones.

    `stamps` are their times in milliseconds, `sound` is samples, `muxer` has the container's options, and `prepare` is
    called with the stream. Anything else is set on the stream.
    """
    stamps, sound, muxer, prepare = (more.pop(name, None) for name in ("stamps", "sound", "muxer", "prepare"))
    metadata = more.pop("metadata", {})
    frames = [numbered(number) for number in range(frames)] if isinstance(frames, int) else frames
    frames = [av.VideoFrame.from_ndarray(each) if isinstance(each, np.ndarray) else each for each in frames]
    tick = Fraction(1, 1000) if stamps else 1 / Fraction(rate)
    with av.open(str(path), "w", container_options=muxer) as container:
        size = {"width": frames[0].width, "height": frames[0].height}
        stream = container.add_stream(codec, rate, options, pix_fmt=pixels, time_base=tick, **size, **more)
        stream.metadata.update(metadata)
        if prepare:
            prepare(stream)
        if sound is not None:
            heard = container.add_stream("aac", SAMPLE_RATE, layout="mono")
            samples = av.AudioFrame.from_ndarray(sound[None].astype(np.float32), "fltp", "mono")
            samples.rate, samples.pts = SAMPLE_RATE, 0
        for number, frame in enumerate(frames):
            frame.pts, frame.time_base = stamps[number] if stamps else number, tick
            container.mux(stream.encode(frame))
        container.mux(stream.encode())
        if sound is not None:
            container.mux([*heard.encode(samples), *heard.encode()])
    return path


def flat(pixels, *codes, size=SIZE):
    """A frame whose planes each hold one code value, or an array of them."""
    frame = av.VideoFrame(*size, pixels)
    kind = np.uint8 if frame.format.components[0].bits == 8 else np.uint16
    for plane, code in zip(frame.planes, codes, strict=True):
        np.frombuffer(plane, kind).reshape(plane.height, -1)[:, : plane.width] = code
    return frame


def codes_in(frame, x=8, y=8):
    kind = np.uint8 if frame.format.components[0].bits == 8 else np.uint16
    planes = [(np.frombuffer(plane, kind).reshape(plane.height, -1), plane) for plane in frame.planes]
    return [int(codes[y * p.height // frame.height, x * p.width // frame.width]) for codes, p in planes]


def frames_of(path):
    with av.open(str(path)) as container:
        return list(container.decode(video=0))


def numbers_in(path):
    return [number_in(frame.to_ndarray(format="rgb24")) for frame in frames_of(path)]


def clicks_at(times, seconds):
    sound = np.zeros(round(seconds * SAMPLE_RATE))
    for time in times:
        sound[round(time * SAMPLE_RATE) - 24 :][:49] = 0.8 * np.hanning(49)
    return sound


def heard_in(path):
    """The time of the loudest sample after the first picture's, and when the sound ends."""
    with av.open(str(path)) as container:
        start = float(container.streams.video[0].start_time * container.streams.video[0].time_base)
        frames = list(container.decode(audio=0))
    samples = np.concatenate([frame.to_ndarray()[0] for frame in frames]).astype(float)
    first = frames[0].time - start
    return first + np.argmax(samples) / frames[0].rate, first + len(samples) / frames[0].rate
