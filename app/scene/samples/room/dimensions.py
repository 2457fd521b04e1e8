"""The room's measurements, in metres. It is centred on the origin, with the window at -X and the shelves at -Z."""

WIDTH, HEIGHT, DEPTH = 6.0, 2.8, 5.4
LEFT, BACK = -WIDTH / 2, -DEPTH / 2

WINDOW_Y = 0.98, 2.64
WINDOW_Z = -2.2, 0.5
WINDOW_CENTER = LEFT + 0.25, sum(WINDOW_Y) / 2, sum(WINDOW_Z) / 2

TABLE_X = -2.8, 0.8
TABLE_Z = -1.85, -0.75
TABLE_TOP = 0.76

TREE = -4.5, 1.3, -3.3  # the centre of the tree's crown, which is in view but never in the sun's way
ORRERY = -1.62, TABLE_TOP, -1.42
TABLE_LAMP = -0.1, TABLE_TOP, -1.62
FLOOR_LAMP = -2.74, 0, -2.42
PENDANT = -1.38, 1.71, -1.27  # the centre of its shade's rim
SHELF_LAMP = -0.45, HEIGHT - 0.16, -1.35
MUG = -0.9304, 0.866, -1.4542  # where the beaker stands on its pile of books
