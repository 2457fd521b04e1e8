import random

from frameloom.editor.session import hiding
from frameloom.editor.session.splicing import with_scene_edit
from frameloom.graph.formats import presets
from frameloom.scene.model import SceneObject
from frameloom.scene.outline import Outline

PARENTS = {
    "car": None,
    "wheel": "car",
    "wheel, nut": "wheel",
    "nut": "wheel",
    "w*": "car",
    '"a" ': None,
    "Wheel?": None,
}
OUTLINE = Outline(tuple(SceneObject(name, up and list(PARENTS).index(up), "mesh") for name, up in PARENTS.items()))


def line_of(name):
    return {name} | line_of(PARENTS[name]) if name else set()


def test_an_eye_changes_only_its_own_branch_whatever_the_names_are():
    plain, chance = presets.load("minimal"), random.Random(0)
    document, expected = with_scene_edit(plain, "hide", objects="*nut, gone")[0], {"wheel, nut", "nut"}
    for name in ["nut", "wheel, nut", *chance.choices(list(PARENTS), k=60)]:
        beneath = {each for each in PARENTS if name in line_of(each)}
        if name in expected:
            document, expected = hiding.with_shown(document, OUTLINE, name), expected - beneath - line_of(name)
        else:
            document, expected = hiding.with_hidden(document, OUTLINE, [name]), expected | beneath
        assert hiding.hidden_in(document, OUTLINE) == expected
    assert "gone" in document.nodes["hide"].values["objects"]
    assert hiding.with_all_shown(document).nodes == plain.nodes


def test_a_list_is_not_mistaken_for_a_name_and_the_last_name_takes_the_node_with_it():
    outline = Outline(tuple(SceneObject(name, None, "mesh") for name in ("a", "b", "a, b")))
    document = hiding.with_hidden(presets.load("minimal"), outline, ["a", "b"])
    assert hiding.hidden_in(document, outline) == {"a", "b"}
    assert "hide" not in hiding.with_shown(hiding.with_shown(document, outline, "a"), outline, "b").nodes
