"""The canvas can be read at every zoom, and without telling colours apart."""

from dataclasses import replace

import pytest

from frameloom.editor.layout.placement import Shape
from frameloom.editor.layout.scope import Scope
from frameloom.editor.preview.timing_log import NodeTime
from frameloom.editor.session.session import Session
from frameloom.graph.formats import presets
from frameloom.graph.nodes.contracts.scene import SCENE
from frameloom.graph.nodes.ports import ANY, COLOR, DEPTH, MATTE
from frameloom.panels import theme
from frameloom.panels.canvas.items import NodeLook
from frameloom.panels.canvas.lettering import SMALLEST, fitted
from frameloom.panels.canvas.painting import LEGIBLE_ZOOM
from frameloom.panels.canvas.panel import Canvas
from frameloom.panels.canvas.sockets import symbol_of
from support.graphs import chain


@pytest.fixture
def canvas_of(qtbot):
    def canvas_of(document):
        session = Session()
        session.adopt(document, None)
        canvas = Canvas(session)
        qtbot.addWidget(canvas)
        canvas.resize(1000, 230)
        canvas.show_document([], [])
        canvas.show()
        canvas.fit_all()
        return canvas

    return canvas_of


def is_in_view(canvas, node_id):
    return canvas.visible_area().contains(canvas.diagram.body_of(node_id))


def test_a_node_has_its_types_title_until_it_is_renamed():
    titles = {
        "lift_gamma_gain": "Lift, Gamma, Gain",
        "lift_gamma_gain_12": "Lift, Gamma, Gain 12",
        "lift_gamma_gain_b": "lift_gamma_gain_b",
        "tone": "tone",
        "7": "7",
    }
    for node_id, title in titles.items():
        assert Scope(chain().with_node(node_id, "lift_gamma_gain")).title_of(node_id) == title


def test_a_long_title_is_wrapped_before_it_is_cut_and_never_too_small(qapp):
    face, lines = fitted("Chromatic Aberration 2", 13, False, 80)
    assert [line.text for line in lines] == ["Chromatic", "Aberration 2"]
    face, (line,) = fitted("W" * 80, 13, False, 80)
    assert (face.pixels, line.text[-2:]) == (SMALLEST, "W…")
    assert line.width <= 80


def test_a_tooltip_has_the_title_id_type_and_description(canvas_of):
    diagram = canvas_of(chain("tone")).diagram
    about = diagram.about(diagram.body_of("tone").center(), 5).splitlines()
    assert about == ["Tone Mapping", "id: tone, type: tone", diagram.nodes["tone"].look.node_type.description()]


def test_kinds_differ_in_shape_and_states_by_their_badges():
    kinds = COLOR, MATTE, DEPTH, SCENE, ANY
    assert len(set(map(symbol_of, kinds))) == len({kind.color for kind in kinds}) == len(kinds)
    plain = NodeLook("", None, Shape((), ()))
    states = [{"mark": theme.FAULT}, {"mark": theme.WARNING}, {"keyed": True}, {"state": "bypassed"}, {"viewed": "a"}]
    states.append({"time": NodeTime(1, False, over_budget=True)})
    assert len({replace(plain, **state).badges[0][0] for state in states}) == len(states)


@pytest.mark.parametrize("name", ["standard", "vhs", "showcase"])
def test_a_shipped_graph_fits_a_short_panel_legibly(canvas_of, name):
    canvas = canvas_of(presets.load(name))
    assert canvas.zoom >= LEGIBLE_ZOOM
    assert all(is_in_view(canvas, node_id) for node_id in canvas.diagram.nodes)


def test_a_fit_stays_legible_and_shows_the_finish_or_the_selection_until_home_asks_for_all(canvas_of):
    canvas = canvas_of(presets.load("standard").with_positions({"world": (-5000, 900)}))
    assert canvas.zoom == LEGIBLE_ZOOM
    assert [is_in_view(canvas, name) for name in ("world", "input", "output")] == [False, True, True]
    canvas.session.select(["world"])
    canvas.refit()
    assert (canvas.zoom, is_in_view(canvas, "world")) == (LEGIBLE_ZOOM, True)
    canvas.show_all.trigger()
    assert all(is_in_view(canvas, node_id) for node_id in canvas.diagram.nodes)


@pytest.mark.parametrize("zoom", [0.03, 0.2, 0.35, 0.5, 0.8, 3])
def test_a_selection_and_an_error_show_without_hue_at_every_zoom(canvas_of, zoom):
    document = replace(presets.load("standard"), backdrops={"<b>All": (-50, -150, 2000, 600)})
    canvas = canvas_of(document.with_node("point", "reroute"))
    diagram, corner = canvas.diagram, canvas.diagram.body_of("tone").topRight()
    diagram.show_plan((("exposure", "tone"),), ["taa"])
    canvas.pan_by(corner - canvas.visible_area().center())
    canvas.zoom_by(zoom / canvas.zoom, corner)

    def greys():
        image = canvas.viewport().grab().toImage()
        return image.convertToFormat(image.Format.Format_Grayscale8)

    plain = greys()
    diagram.show_selection(["tone"], None)
    selected = greys()
    diagram.nodes["tone"].look = replace(diagram.nodes["tone"].look, mark=theme.FAULT)
    assert plain != selected != greys()
