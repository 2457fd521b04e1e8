import numpy as np
import pytest

from frameloom.scene.bvh import build_bvh

RANDOM = np.random.default_rng(0)
CENTERS = {
    "one": np.zeros((1, 3)),
    "all in one place": np.zeros((100, 3)),
    "a cloud": RANDOM.normal(size=(2000, 3)),
    "each much further than the last": 1.3 ** np.arange(100.0)[:, None] * [1, 0, 0],
}


@pytest.mark.parametrize("centers", CENTERS.values(), ids=CENTERS)
def test_every_box_is_in_one_leaf_and_within_all_its_ancestors(centers):
    lows, highs = np.float32(centers - 0.1), np.float32(centers + 0.1)
    nodes, order, deepest = build_bvh(lows, highs, [len(lows)], 3)

    def members(row, depth):
        start, count, left = nodes[row][["start", "count", "left"]].tolist()
        found = [*order[start : start + count]]
        assert {*found} == {*members(left, depth + 1), *members(left + 1, depth + 1)} if left else count <= 3
        assert depth <= deepest < 48
        assert np.array_equal(nodes[row]["low"], lows[found].min(axis=0))
        assert np.array_equal(nodes[row]["high"], highs[found].max(axis=0))
        return found

    assert sorted(members(0, 0)) == list(range(len(centers)))


def test_the_first_split_follows_the_gap_and_not_the_median():
    centers = RANDOM.random((110, 3)) + np.repeat([[0, 0, 0], [0, 50, 0]], [100, 10], axis=0)
    nodes = build_bvh(centers - 0.01, centers + 0.01, [110], 3).nodes
    assert nodes[1:3]["high"][:, 1].min() < 2 < 49 < nodes[1:3]["low"][:, 1].max()


def test_each_tree_of_a_forest_holds_its_own_boxes_with_the_largest_first():
    centers, halves = RANDOM.random((60, 3)), RANDOM.random((60, 1)) / 100
    nodes, order, _ = build_bvh(centers - halves, centers + halves, [1, 19, 40], 1)
    assert [sorted(order[start : start + count]) for start, count in nodes[:3][["start", "count"]]] == [
        [0],
        [*range(1, 20)],
        [*range(20, 60)],
    ]
    row = 2
    while nodes[row]["left"]:
        row = nodes[row]["left"]
    assert order[nodes[row]["start"]] == 20 + halves[20:].argmax()
