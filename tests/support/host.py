"""Works out a frame's uniforms and sizes from a manifest, going by docs/export.md alone, as another engine would."""

import numpy as np

_OPERATORS = {
    **{name: getattr(np, name) for name in "add mod floor ceil sqrt exp log log2 log10 sin cos tan abs round".split()},
    **{name: getattr(np, name) for name in "pow asin acos atan2".split()},
    "sub": np.subtract,
    "mul": np.multiply,
    "div": np.divide,
    "min": np.minimum,
    "max": np.maximum,
    "eq": lambda a, b: float(a == b),
    "lt": lambda a, b: float(a < b),
    "if": lambda condition, a, b: a if condition else b,
    "at": lambda items, index: items[int(index)] if 0 <= index < len(items) else np.nan,
    "interpolate": lambda x, knots, rows: [np.interp(x, knots, column) for column in np.transpose(rows)],
}
_AFTER_A_CUT = {"cut": 1, "elapsed": 0, "repeats": 0, "step": 0, "step_seconds": 0}


class HostFrame:
    """One frame. `values` has the variables, and any parameters that differ from the preset's."""

    def __init__(self, manifest, **values):
        self.known = {"time": manifest["time"], "seed": manifest["seed"], "hdr": 1, **_AFTER_A_CUT, **values}
        for name, parameter in manifest["parameters"].items():
            value = values.get(name, parameter["value"])
            self.known[name] = parameter["choices"].index(value) if "choices" in parameter else np.float64(value)
        with np.errstate(all="ignore"):
            for name, (operator, *operands) in manifest["formulas"].items():
                self.known[name] = _OPERATORS[operator](*map(self.value, operands))

    def value(self, operand):
        if isinstance(operand, list):
            return [*map(self.value, operand)]
        return self.known[operand] if isinstance(operand, str) else float(operand)

    def uniforms(self, binding, initial):
        data = bytearray(initial)
        for field in (field for field in binding["fields"] if "value" in field):
            numbers = np.ravel(self.value(field["value"])).astype(scalar_type(field))
            data[field["offset"] : field["offset"] + numbers.nbytes] = numbers.tobytes()
        return bytes(data)


def scalar_type(field):
    return {"u32": "<u4", "vec2u": "<u4", "i32": "<i4"}.get(field["type"], "<f4")
