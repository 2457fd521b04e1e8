import pytest

from frameloom import FrameloomError
from frameloom.graph.formats.frames import frame_ids
from frameloom.graph.nodes.node import NODE_TYPES, REGISTRY, Node, PixelNode
from frameloom.graph.nodes.ports import Socket
from frameloom.graph.nodes.traits import Categories
from support.graphs import changed, frame, plan_of


def test_a_type_name_is_refused_a_second_time_and_the_first_stays():
    first = NODE_TYPES["bloom"]
    with pytest.raises(FrameloomError, match=r"Mine cannot be the node type 'bloom', as \S+\.Bloom already is"):

        class Mine(PixelNode, type="bloom"):
            pass

    assert NODE_TYPES["bloom"] is first


def test_a_shader_root_cannot_take_the_name_of_a_built_in_folder(tmp_path):
    with pytest.raises(FrameloomError, match="cannot be the shader root 'lighting'"):
        REGISTRY.add_shader_root("lighting", tmp_path)


def test_a_subclass_inherits_the_traits_that_it_leaves_out():
    class Mine(NODE_TYPES["taa"], follows_viewport=False):
        pass

    assert (Mine.traits.category, Mine.traits.needs_scene, Mine.traits.follows_viewport) == (
        Categories.RESOLVE,
        True,
        False,
    )
    assert Node.traits.category == Categories.OTHER


@pytest.mark.parametrize("follows", [True, False])
def test_dynamic_resolution_goes_by_a_nodes_trait_and_not_its_folder(small_scene, monkeypatch, follows):
    monkeypatch.setitem(NODE_TYPES, "taa", type("Mine", (NODE_TYPES["taa"],), {}, follows_viewport=follows))
    document = frame(small_scene)
    plan = plan_of(changed(document.with_values("taa", feedback=0.8), upscale__scale=0.5))
    assert plan.scaler == ("upscale" if follows else None)
    assert any("'taa' comes before it and cannot be scaled" in each for each in plan.hints.warnings) is not follows


def test_a_loose_scene_node_belongs_to_the_frame_graph_and_one_after_the_input_to_the_finish():
    document = frame().with_node("wind", "wind").with_node("label", "label").with_node("grain", "grain")
    document = document.with_wire(Socket("input", "color"), Socket("label", "color"))
    assert frame_ids(document) & {"wind", "label", "grain", "lit", "tone"} == {"wind", "lit"}
