"""A faulty declaration in a shader node is reported once, and takes nothing else with it."""

from frameloom.graph.document.validate import find_faults
from support.graphs import parse

PRESET = """
[nodes.input]
type = "input"

[nodes.shader]
type = "shader"
parameters = { gain = 0.5, mode = { choices = ["add", "mix"], default = "ad" }, lift = 0.5 }
ports = { far = "depth" }
inputs = { color = "input.color", far = "input.depth" }
gain = 0.25
mode = "mix"
keyframes = { lift = [[0, 0], [1, 1]] }

[nodes.output]
type = "output"
inputs = { color = "shader.color" }

[controls.level]
drives = ["shader.gain"]
"""


def faulty_keys(text):
    return [fault.key for fault in find_faults(parse(text))]


def test_one_bad_choice_is_the_only_fault_and_the_other_parameters_stay():
    assert faulty_keys(PRESET) == ["parameters.mode"]
    assert parse(PRESET).nodes["shader"].node.value_of("gain") == 0.25


def test_another_parameters_own_fault_is_still_found():
    assert faulty_keys(PRESET.replace("gain = 0.25", "gain = 9")) == ["parameters.mode", "gain"]
