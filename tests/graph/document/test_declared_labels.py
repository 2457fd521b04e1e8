"""The labels that a preset gives its controls and its shaders' parameters."""

from pathlib import Path

from frameloom.graph.document import controls
from frameloom.graph.formats import presets
from frameloom.graph.formats.saving import dumps
from frameloom.graph.nodes.ports import Socket
from support.graphs import chain, chain_text, parse

CONTROLS = f"""{chain_text("tone", "tape")}
[controls.wear]
label = "Wear and tear"
drives = {{ "tape.strength" = [0, 1] }}

[controls.way]
drives = ["tape.direction"]

[controls.lift]
drives = ["tape.wash"]
"""


def reopened(document):
    return presets.checked(parse(dumps(document, Path())))


def labels(document, node_id="controls"):
    return {name: spec.labelled(name) for name, spec in document.nodes[node_id].node.params.items()}


def test_a_control_has_its_own_label_and_the_choice_labels_of_what_it_passes_on():
    document = reopened(presets.checked(parse(CONTROLS)).with_values("controls", wear=0.5))
    assert labels(document) == {"wear": "Wear and tear", "way": "Way", "lift": "Lift"}
    assert document.nodes["controls"].node.params["way"].choice_label("forward") == "Fast-forward"


def test_a_published_parameter_keeps_its_label_unless_it_gets_another_name():
    document, _ = controls.published(chain("tape"), None, Socket("tape", "wash"))
    document, _ = controls.published(document, None, Socket("tape", "echo"), "trails")
    assert labels(document) == labels(reopened(document)) == {"wash": "Black lift", "trails": "Trails"}


def test_a_shader_labels_its_parameters_and_keeps_them_out_of_its_own_sections():
    declared = {"scale": {"default": 1, "label": "Zoom"}, "op": {"choices": ["add"], "label": "Operation"}}
    document = reopened(chain({"type": "shader", "parameters": declared}))
    assert labels(document, "shader").items() >= {"scale": "Zoom", "op": "Operation"}.items()
    assert [each.params for each in document.nodes["shader"].node.sections] == [("parameters", "ports"), ("history",)]
