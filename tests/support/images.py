"""Writes image files as other programs do."""

import struct

import numpy as np
import OpenImageIO as oiio  # noqa: N813

ORANGE = 0.5, 0.2, 0.05  # 188, 124, 63 in sRGB


def spec_of(pixels, channels=None, **attributes):
    """An attribute is a value, or a pair of its type and value."""
    spec = oiio.ImageSpec(*pixels.shape[1::-1], pixels.shape[2], "float" if pixels.dtype.kind == "f" else "uint16")
    if channels:
        spec.channelnames = channels
        spec.alpha_channel = channels.index("A") if "A" in channels else -1
    for name, value in attributes.items():
        spec.attribute(name, *((oiio.TypeDesc(value[0]), value[1]) if isinstance(value, tuple) else (value,)))
    return spec


def write_high_depth(path, pixels, channels=None, **attributes):
    output = oiio.ImageOutput.create(str(path))
    assert output.open(str(path), spec_of(pixels, channels, **attributes))
    assert output.write_image(pixels)
    output.close()
    return path


def filled(*values, size=(4, 4)):
    return np.full((*size[::-1], len(values)), values, np.float32)


def write_parts(path, parts):
    """A multi-part EXR. Each part has a name, and a value for each of its channels."""
    specs = [spec_of(filled(*each.values()), list(each), name=name) for name, each in parts.items()]
    output = oiio.ImageOutput.create(str(path))
    for index, (spec, channels) in enumerate(zip(specs, parts.values(), strict=True)):
        assert output.open(str(path), spec, "AppendSubimage") if index else output.open(str(path), specs)
        assert output.write_image(filled(*channels.values()))
    output.close()
    return path


def write_deep(path, samples):
    """A deep EXR, each of whose pixels holds these samples of R, G, B, A and Z."""
    spec = spec_of(filled(0, 0, 0, 0, 0), list("RGBAZ"))
    spec.deep, spec.z_channel = True, 4
    buffer = oiio.ImageBuf(spec)
    for x, y in np.ndindex(4, 4):
        buffer.set_deep_samples(x, y, 0, len(samples))
        for (sample, channel), value in np.ndenumerate(samples):
            buffer.set_deep_value(x, y, 0, channel, sample, float(value))
    assert buffer.write(str(path))
    return path


def write_subsampled(path, channels, side=32):
    """An uncompressed EXR, from "OpenEXR File Layout". Each channel has a value and a sampling step."""

    def attribute(name, kind, value):
        return f"{name}\0{kind}\0".encode() + struct.pack("<i", len(value)) + value

    channels, window = sorted(channels.items()), struct.pack("<4i", 0, 0, side - 1, side - 1)
    listed = b"".join(name.encode() + struct.pack("<xi4xii", 1, step, step) for name, (_, step) in channels)
    attributes = (
        attribute("channels", "chlist", listed + b"\0"),
        attribute("compression", "compression", b"\0"),
        attribute("dataWindow", "box2i", window),
        attribute("displayWindow", "box2i", window),
        attribute("lineOrder", "lineOrder", b"\0"),
        attribute("pixelAspectRatio", "float", struct.pack("<f", 1)),
        attribute("screenWindowCenter", "v2f", bytes(8)),
        attribute("screenWindowWidth", "float", struct.pack("<f", 1)),
    )
    header, rows = b"v/1\x01\x02\0\0\0" + b"".join(attributes) + b"\0", []
    for y in range(side):
        data = b"".join(np.full(side // step, value, "<f2").tobytes() for _, (value, step) in channels if y % step == 0)
        rows.append(struct.pack("<ii", y, len(data)) + data)
    offsets = len(header) + 8 * side + np.cumsum([0, *map(len, rows[:-1])])
    path.write_bytes(header + offsets.astype("<u8").tobytes() + b"".join(rows))
    return path


def raw_pixels(path):
    """As they are stored: in an EXR, premultiplied."""
    return oiio.ImageBuf(str(path)).get_pixels("float")
