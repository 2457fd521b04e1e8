"""WGSL's built-in functions: what they return, and the arguments that the specification forbids but naga takes."""

from __future__ import annotations

from .values import (
    ABSTRACT_FLOAT,
    ABSTRACT_INT,
    BOOL,
    INTEGERS,
    UNKNOWN,
    Type,
    Value,
    common_scalar,
    converted,
    paired,
)

_LARGEST_F16 = 65504
_EXPONENT_BITS = 0x7F800000  # all are set in an f32 that is infinite or NaN
_FOR_ANY_NUMBER = """abs clamp countLeadingZeros countOneBits countTrailingZeros firstLeadingBit firstTrailingBit
    max min reverseBits select sign"""
_FOR_FLOATS = """acos asin atan atan2 ceil cos cross degrees exp exp2 floor fma fract inverseSqrt log log2 mix
    normalize pow quantizeToF16 radians reflect round saturate sin smoothstep sqrt step tan tanh trunc"""
_SCALAR_OF_RESULT = dict.fromkeys(_FOR_ANY_NUMBER.split(), ABSTRACT_INT) | dict.fromkeys(
    _FOR_FLOATS.split(), ABSTRACT_FLOAT
)


def result_of(name: str, arguments: list[Value], template: Type) -> Type:
    """The type that a built-in function returns, where that is easy to tell. `template` is `bitcast`'s."""
    if name in _SCALAR_OF_RESULT and arguments:
        scalar = common_scalar(arguments[:2] if name == "select" else arguments)
        shape = arguments[0].type
        return shape.of(_SCALAR_OF_RESULT[name] if scalar == ABSTRACT_INT else scalar) if shape.name else UNKNOWN
    if name in ("textureDimensions", "arrayLength") or name.startswith("pack"):
        return Type("any shape", Type("u32"))
    return BOOL if name in ("all", "any") else template


def refusal_of(name: str, arguments: list[Value], template: Type) -> str | None:
    """Why a browser refuses this call of a built-in function and how to mend it, or None if it does not."""
    scalar = common_scalar(arguments)
    numbers = [converted(each.numbers, scalar) for each in arguments]
    match name, numbers, [each.numbers for each in arguments]:
        case "clamp", [_, low, high], _ if any(least > most for least, most in paired(low, high)):
            return "its lower limit is above its upper one. Write `clamp(value, low, high)`."
        case "smoothstep", [low, high, _], _ if any(start == end for start, end in paired(low, high)):
            return "its two edges are equal. For a hard edge, write `step(edge, value)`."
        case "pow", [base, power], _ if any(b < 0 or (b == 0 and p <= 0) for b, p in paired(base, power)):
            return "a power of a negative constant, or 0 to the power of 0, is undefined. Multiply instead."
        case "ldexp", _, [_, exponent] if max(exponent, default=0) > 128 and not arguments[0].is_abstract:
            return "the exponent of an f32 is at most 128. Use a smaller one."
        case "extractBits" | "insertBits", _, [*_, (offset,), (count,)] if offset + count > 32:
            return f"bits {offset} to {offset + count - 1} are not all among an integer's 32. Take fewer."
        case "quantizeToF16" | "pack2x16float", _, [values] if any(abs(each) > _LARGEST_F16 for each in values):
            return f"a half float is at most {_LARGEST_F16}. Use a smaller number."
        case "unpack2x16float", _, [(int(bits),)] if any(half & 0x7C00 == 0x7C00 for half in (bits, bits >> 16)):
            return "a constant cannot be infinite or NaN. Put the bits in a `let` first."
        case "sign", [_], _ if scalar == "u32":
            return "`sign` takes no u32. Write `min(value, 1u)`."
        case "bitcast", [_], _:
            return _refusal_of_bitcast(arguments[0], template)
        case _, _, [*_, (int(), int()) as offset] if name.startswith(("textureSample", "textureGather")):
            # Coordinates of whole numbers can be last too, but only straight after the sampler.
            if arguments[-2].type.scalar and not -8 <= min(offset) <= max(offset) <= 7:
                return "an offset must be from -8 to 7 texels. Add it to the coordinates instead."
    return None


def _refusal_of_bitcast(value: Value, wanted: Type) -> str | None:
    given = value.type.components
    if given and wanted.components not in (0, given):
        fitting = f"vec{given}{wanted.scalar[:1]}" if given > 1 else wanted.scalar
        return f"the result must have as many components as the value. Write `bitcast<{fitting}>`."
    is_from_bits = wanted.scalar == "f32" and value.type.scalar in INTEGERS
    if is_from_bits and any(bits & _EXPONENT_BITS == _EXPONENT_BITS for bits in value.numbers):
        return "a constant cannot be infinite or NaN. Write a large number, such as 1e38."
    return None
