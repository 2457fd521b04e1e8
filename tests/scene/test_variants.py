"""Material variants, and the names of a glTF's objects and materials."""

import pytest

from frameloom.errors import FileError
from frameloom.graph.faults import PresetError
from frameloom.graph.nodes.ports import Socket
from frameloom.passes.scene import assets
from frameloom.scene.gltf import read_gltf
from frameloom.scene.gltf.names import unique_names
from frameloom.scene.library import with_variant
from support.graphs import changed, draw, frame, plan_of
from support.models import Model, flat

RED, GREEN, BLUE = (1, 0, 0), (0, 1, 0), (0, 0, 1)


def shoes(path, mappings=None):
    """Two squares of one red material. The variant Moss makes the left green, and Sea makes both blue."""
    model = Model().square(flat(RED), translation=[-1, 0, 0]).square(translation=[1, 0, 0]).head_on()
    green, blue = (model.add("materials", flat(color)) for color in (GREEN, BLUE))
    sea = {"material": blue, "variants": [1]}
    for mesh, own in zip(model.json["meshes"], ([{"material": green, "variants": [0]}, sea], [sea]), strict=True):
        mesh["primitives"][0] |= {
            "material": 0,
            "extensions": {"KHR_materials_variants": {"mappings": mappings or own}},
        }
    model.json["extensions"] = {"KHR_materials_variants": {"variants": [{"name": "Moss"}, {"name": "Sea"}]}}
    model.json["extensionsUsed"] = ["KHR_materials_variants"]
    return model.write(path)


def test_a_variant_is_drawn_without_reading_or_packing_again(tmp_path, monkeypatch):
    document = frame(shoes(tmp_path / "a.gltf"))
    assert plan_of(document).hints.options[Socket("scene", "variant")] == ("Moss", "Sea")

    def colors(variant):
        picture = draw(changed(document, scene__variant=variant), port="lit.color")
        return [tuple(picture[18, x, :3] > 0) for x in (20, 44)]

    assert colors("") == [RED, RED]
    for name in ("load_scene", "pack_geometry"):
        monkeypatch.setattr(assets, name, None)
    assert [colors(name) for name in (" moss", "1", "")] == [[GREEN, RED], [BLUE, BLUE], [RED, RED]]


def test_an_unknown_variant_gets_a_suggestion(tmp_path):
    with pytest.raises(PresetError, match=r"no variant 'Mosss'. Did you mean 'Moss'"):
        plan_of(frame(shoes(tmp_path / "a.gltf"), scene__variant="Mosss"))
    with pytest.raises(FileError, match="It has none"):
        with_variant(read_gltf(Model().square().write(tmp_path / "b.gltf")), "Moss")
    with pytest.raises(FileError, match=r"mappings\[0\].variants: names a variant that does not exist"):
        read_gltf(shoes(tmp_path / "c.gltf", [{"material": 0, "variants": [2]}]))


def test_objects_and_materials_have_unique_names(tmp_path):
    model = Model().square({"name": "Oak"}, name="Leg").square({"name": "oak"}, name="Leg").square({}).square({})
    model.json["meshes"][3]["name"] = "Top"
    model.lamp({"type": "point", "name": "Bulb"}).node(name="Table", children=[0, 1])
    model.json["scenes"][0]["nodes"] = [2, 5, 3, 4]
    scene = read_gltf(model.write(tmp_path / "a.gltf"))
    assert scene.objects == (
        ("Object [2]", None, "mesh"),
        ("Table", None, "group"),
        ("Leg [0]", 1, "mesh"),
        ("Leg [1]", 1, "mesh"),
        ("Top", None, "mesh"),
        ("Bulb", None, "light"),
    )
    assert [(part.owners[0][0], part.material.name) for part in scene.parts] == [
        ("Object [2]", "Material [2]"),
        ("Leg [0]", "Oak [0]"),
        ("Leg [1]", "oak [1]"),
        ("Top", "Material [3]"),
    ]
    assert unique_names(["a", "a", "a [1]"], "b") == ["a [0]", "a [1] [1]", "a [1]"]
