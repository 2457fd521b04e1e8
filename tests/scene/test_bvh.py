import numpy as np
import pytest

from frameloom.scene.bvh import MAX_DEPTH, build_bvh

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
    nodes, order = build_bvh(lows, highs)

    def members(row, depth):
        first, count = int(nodes[row]["first"]), int(nodes[row]["count"])
        found = [*order[first : first + count]] if count else members(first, depth + 1) + members(first + 1, depth + 1)
        assert count <= 3
        assert depth <= MAX_DEPTH
        assert np.array_equal(nodes[row]["low"], lows[found].min(axis=0))
        assert np.array_equal(nodes[row]["high"], highs[found].max(axis=0))
        return found

    assert sorted(members(0, 0)) == list(range(len(centers)))


def test_the_first_split_follows_the_gap_and_not_the_median():
    centers = RANDOM.random((110, 3)) + np.repeat([[0, 0, 0], [0, 50, 0]], [100, 10], axis=0)
    nodes, _ = build_bvh(centers - 0.01, centers + 0.01)
    assert nodes[1]["high"][1] < 2 < 49 < nodes[2]["low"][1]
