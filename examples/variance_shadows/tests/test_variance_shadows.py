"""Install the package, with `pip install -e .`, and run `pytest`."""

from pathlib import Path

from frameloom.sdk.testing import check_node

PRESET = Path(__file__).parents[1] / "room.toml"


def test_every_parameter_does_something_and_is_finite():
    check_node("variance_shadows", preset=PRESET, values={"size": 256}, at_most={"size": 256})
