"""What the window tells the render process of the edits that may come next."""

from dataclasses import replace

from frameloom.editor.render_process.messages import Query


def test_the_selection_and_the_highlighted_node_type_reach_the_render_process(live, monkeypatch):
    preview, asked = live.preview, []
    ask = preview.link.ask
    monkeypatch.setattr(preview.link, "ask", lambda query: asked.append(query) or ask(query))
    preview.adapter = replace(preview.adapter, is_cpu=False)
    live.click_node("tone")
    live.add("sepia")
    live.settle()
    assert Query("selection", ("sepia",)) in asked
    expected = [query.about for query in asked if query.topic == "expected"]
    assert expected[-1].nodes == live.nodes
    assert not preview.faults
