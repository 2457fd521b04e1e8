"""film_stock, against the same process worked through in densities, one stage at a time."""

import numpy as np
import pytest

from frameloom.export.cube import export_cube
from frameloom.passes.post.grade.stocks import STOCKS
from support.graphs import LUMA, chain, decode, draw, encode, names, plan_of, plate_feed, shared_engine, through

COLORS = 0.18 * 2 ** np.random.default_rng(0).uniform(-7, 7, (36, 64, 3))
GREYS = np.broadcast_to(0.18 * 2 ** np.linspace(-8, 8, 64)[:, None], (36, 64, 3))


def printed(light, **values):
    return through("film_stock", light, {"grain": 0, **values})


def grey(level, size=(64, 36)):
    return np.full((size[1], size[0], 3), level)


def reference(light, stock, exposure=0, contrast=1, crosstalk=1, printer_lights=(0, 0, 0)):
    def printing_density(light):
        stops = np.log2(light @ np.transpose(stock.sensitivity) / 0.18) + exposure
        negative = np.log10(2) * (np.logaddexp2(stops, stock.toe) - np.logaddexp2(stops, stock.shoulder)) * stock.gamma
        return negative @ np.transpose(stock.interlayer)

    # The print's log exposure, from that which gives mid grey's density.
    exposed = printing_density(np.full(3, 0.18)) - printing_density(light) - 0.025 * np.array(printer_lights)
    black, middle = np.array(stock.print_black), np.log10(1 / 0.18)
    rate = contrast * stock.print_gamma / (middle * (1 - middle / black))  # of the logistic curve with that slope
    dyes = black / (1 + (black / middle - 1) * np.exp(-rate * exposed))
    return 10 ** -(dyes + crosstalk * (dyes @ np.transpose(stock.dyes) - dyes))


@pytest.mark.parametrize("name", STOCKS)
def test_each_stock_matches_the_reference_and_keeps_mid_grey(name):
    assert np.abs(encode(printed(COLORS, stock=name)) - encode(reference(COLORS, STOCKS[name]))).max() < 0.5
    for values in ({}, {"source": "display"}, {"exposure": -3, "contrast": 1.5, "crosstalk": 2}):
        np.testing.assert_allclose(printed(grey(0.18), stock=name, **values), 0.18, rtol=3e-3)
    assert (np.diff(printed(GREYS, stock=name)[0] @ LUMA) >= 0).all()


def test_every_control_matches_the_reference():
    values = {"exposure": 1.5, "contrast": 0.8, "crosstalk": 1.7, "printer_lights": [3, -2, 5]}
    expected = reference(COLORS, STOCKS["daylight"], **values)
    assert np.abs(encode(printed(COLORS, **values)) - encode(expected)).max() < 0.5


def test_about_seven_printer_points_are_a_stop():
    brighter, exposed = printed(grey(0.18), printer_lights=[7, 7, 7]), printed(grey(0.36))
    assert brighter[0, 0] @ LUMA == pytest.approx(exposed[0, 0] @ LUMA, rel=0.03)


def test_monochrome_has_no_colour_even_in_its_grain():
    assert np.ptp(printed(COLORS, stock="monochrome", grain=2), axis=-1).max() < 1e-3


def test_a_photograph_is_not_tone_mapped_twice():
    codes = np.broadcast_to(np.linspace(0, 255, 64).round().astype(np.uint8)[:, None], (36, 64, 3))
    automatic, as_light = (
        draw(chain({"type": "film_stock", "grain": 0, "source": source}), codes)[..., :3] @ LUMA
        for source in ("auto", "scene")
    )
    assert np.abs(automatic - codes[..., 0]).max() < 12 < 25 < np.abs(as_light - codes[..., 0]).max()
    assert np.abs(encode(printed(decode(codes), source="display")) @ LUMA - automatic).max() < 1


def test_a_photographs_clipped_red_stays_red():
    red, green, blue = encode(printed(decode(np.full((36, 64, 3), (255, 30, 35))), source="display"))[0, 0]
    assert abs(60 * (green - blue) / (red - min(green, blue))) < 15  # degrees of hue


def negative_grain(level, rows=1080, **values):
    """The standard deviation of a monochrome negative's density, found by undoing the print's curve."""
    stock, middle = STOCKS["monochrome"], np.log10(1 / 0.18)
    black = stock.print_black[0]
    density = -np.log10(through("film_stock", grey(level, (48, rows)), {"stock": "monochrome", **values})[..., 1])
    return np.log(black / density - 1) * middle * (1 - middle / black) / stock.print_gamma


def test_the_grain_has_the_stocks_granularity_and_is_strongest_in_the_thin_parts_of_the_negative():
    under, normal, over = (negative_grain(0.18, exposure=stops, grain_size=4).std() for stops in (-3, 0, 5))
    assert normal == pytest.approx(STOCKS["monochrome"].granularity, rel=0.1)
    assert under > 1.2 * normal > 2 * over


def test_a_small_picture_has_the_grain_of_a_large_one_that_is_scaled_down():
    scaled_down = negative_grain(0.18).reshape(270, 4, 12, 4).mean(axis=(1, 3))
    assert negative_grain(0.18, rows=270).std() == pytest.approx(scaled_down.std(), rel=0.15)


def test_the_grain_follows_the_time_and_the_seed():
    first, again, *others = (
        through("film_stock", grey(0.18), {"grain": 8}, **options)[..., 1].ravel()
        for options in ({}, {}, {"time": 1 / 24}, {"seed": 1})
    )
    assert np.array_equal(first, again)
    assert all(abs(np.corrcoef(first, other)[0, 1]) < 0.15 for other in others)


def test_it_fuses():
    assert len(names(plan_of(chain("exposure", "film_stock", "vignette"), feeds=plate_feed()))) == 1


def test_a_lut_holds_it_without_grain():
    assert "film_stock" in export_cube(chain("film_stock"), shared_engine(), 2, "srgb").left_out
    cube = export_cube(chain({"type": "film_stock", "grain": 0}), shared_engine(), 4, "srgb")
    lattice = decode(85 * np.indices((4, 4, 4)).reshape(3, -1).T[:, ::-1])
    expected = encode(printed(np.broadcast_to(lattice, (36, 64, 3)), source="display")[0])
    assert not cube.left_out
    assert np.abs(255 * np.loadtxt(cube.text.splitlines()[-64:]) - expected).max() < 0.5


def test_it_takes_the_place_of_a_finishs_tone_mapping_on_either_side_unless_its_source_is_the_display():
    light = np.random.default_rng(0).random((36, 64, 3), np.float32) * 4
    film, tone = {"type": "film_stock", "grain": 0}, {"type": "tone", "hdr_only": True}
    alone = draw(chain(film), light)
    assert np.array_equal(draw(chain(tone, film), light), alone)
    assert np.array_equal(draw(chain(film, tone), light), alone)
    after = film | {"source": "display"}
    assert np.array_equal(draw(chain(tone, after), light), draw(chain("tone", after), light))
