"""Chooses the layers of a bake that make up the light at one moment, and their weights."""

from __future__ import annotations

from bisect import bisect
from typing import Any

from ....graph.nodes.contracts.daylight import DaylightState
from ....sdk import LightState, Struct
from .lightmap_tables import LightmapTables
from .tables import BakeTables

BLEND = Struct(
    "Blend",
    steady="f32",  # the weight of layer 0
    earlier="u32",  # the sun's layers at the two baked hours to blend, each followed by the sky's; 0 if there are none
    later="u32",
    share="f32",  # of the later
    twilight="u32",  # the sky's layers after sunset, and their shares of the sky's light
    twilight_share="f32",
    night="u32",
    night_share="f32",
    lamps="u32",  # the layer of the lamps that come on at dusk, and its weight
    lamp_level="f32",
    ground_change="vec3f",  # in cd/m²: the ground beyond the scene, less what it is in the sky's layers
)


def blend_of(tables: BakeTables | LightmapTables, light: LightState, lamp_level: float | None) -> dict[str, Any]:
    """The values of `BLEND`. `lamp_level` scales the lamps that come on at dusk, and is None if there are none."""
    blend: dict[str, Any] = dict.fromkeys(BLEND.fields, 0) | {"ground_change": (0, 0, 0)}
    if lamp_level is None:
        blend["steady"] = 1
    elif "lamps" in tables.night:  # these lamps replace the scene's own, whose light is the steady layer
        blend |= {"lamps": tables.night["lamps"], "lamp_level": lamp_level}
    if not tables.hours:
        return blend
    if not isinstance(light, DaylightState):
        return blend | _between_hours(tables.hours, light.hour)
    # Without its night layers, a bake has only the sky of the nearest hour, and at night the most even one, at noon.
    twilight, hour = ("dawn", 0) if light.hour < 12 else ("dusk", 24)
    return blend | {
        **_between_hours(tables.hours, light.path_hour),
        "twilight": tables.night.get(twilight) or _nearest_sky(tables.hours, hour),
        "twilight_share": light.twilight,
        "night": tables.night.get("night") or _nearest_sky(tables.hours, 12),
        "night_share": light.nightglow,
        "ground_change": light.ground_change,
    }


def _between_hours(hours: tuple[float, ...], hour: float) -> dict[str, Any]:
    hour = max(hour, hours[0])
    earlier = bisect(hours, hour) - 1
    later = min(earlier + 1, len(hours) - 1)
    share = (hour - hours[earlier]) / (hours[later] - hours[earlier]) if later > earlier else 0
    return {"earlier": 1 + 2 * earlier, "later": 1 + 2 * later, "share": share}


def _nearest_sky(hours: tuple[float, ...], hour: float) -> int:
    return 2 + 2 * min(range(len(hours)), key=lambda index: abs(hours[index] - hour))
