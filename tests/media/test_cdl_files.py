import PyOpenColorIO as ocio  # noqa: N813
import pytest

from frameloom.errors import FileError
from frameloom.media.cdl import Correction, format_xml, read_cdl

WARM = Correction((1.1, 1.0, 0.9), (0.01, 0.0, -0.02), (0.95, 1.0, 1.2), 0.8)
SOP = "<SOPNode><Slope>1.1 1.0 0.9</Slope><Offset>0.01 0 -0.02</Offset><Power>0.95 1 1.2</Power></SOPNode>"
SAT = "<SatNode><Saturation>0.8</Saturation></SatNode>"
CC = f'<?xml version="1.0" encoding="UTF-8"?>\n<ColorCorrection id="warm">\n{SOP}\n{SAT}\n</ColorCorrection>\n'
SOP_LINE = "*ASC_SOP (1.1 1.0 0.9)(0.01 0 -0.02)(0.95 1 1.2)"
TIMES = "01:00:00:00 01:00:01:00 00:00:00:00 00:00:01:00"
EDL = f"""TITLE: reel one
FCM: NON-DROP FRAME

001  A001     V     C        {TIMES}
* FROM CLIP NAME: dawn.mov
{SOP_LINE}
*ASC_SAT 0.8

002  BL       V     C        {TIMES}

003  A001     V     C        {TIMES}
003  A002     V     D    024 {TIMES}
* ASC_SAT 0.5
* FROM CLIP NAME: dawn.mov
* TO CLIP NAME:  high noon.mov

004  A001     V     C        {TIMES}
* FROM CLIP NAME: dawn.mov
*ASC_SAT 0.25
"""


@pytest.fixture
def read(tmp_path):
    def read(text, encoding="utf-8"):
        (tmp_path / "grade.cdl").write_bytes(text.encode(encoding))
        return read_cdl(tmp_path / "grade.cdl")

    return read


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "cp1252"])
@pytest.mark.parametrize("ending", ["\n", "\r\n", "\r"])
def test_any_encoding_and_line_ending_is_read(read, encoding, ending):
    described = CC.replace("<SOPNode>", "<SOPNode><Description>Caf\u00e9, 2.5</Description>")
    for text, name in ((described, "warm"), (EDL.replace("reel", "r\u00e9el"), "001 dawn.mov")):
        contents = read(text.replace("\n", ending), encoding)
        assert (contents.corrections[name], contents.warnings) == (WARM, ())


@pytest.mark.parametrize(
    "text",
    [
        "\n  " + CC,
        CC.replace("SatNode", "SATNode").replace("SOPNode", "SopNode"),
        CC.replace(" id=", ' xmlns="urn:ASC:CDL:v1.2" id='),
        CC.replace("<", "<cdl:")
        .replace("<cdl:/", "</cdl:")
        .replace("<cdl:?", "<?")
        .replace(" id=", ' xmlns:cdl="u" id='),
        CC.replace("1.1 1.0 0.9", "\n\t+1.1e0\u00a0 1.\t<!-- blue: --> .9\n"),
        CC.replace("1.1 1.0 0.9", "1.1, 1.0, 0.9"),
        EDL.replace(SOP_LINE, " * asc_sop: ( 1.1  1.0 0.9 ) (0.01\t0 -0.02) (0.95 1 1.2) "),
        f"{SOP_LINE}\n*ASC_SAT 0.8\x1a\0\0",
    ],
)
def test_the_ways_in_which_tools_spell_a_correction_give_the_same_values(read, text):
    contents = read(text)
    assert (contents.corrections[contents.find("")], contents.warnings) == (WARM, ())


def test_missing_parts_change_nothing(read):
    assert read(CC.replace(SAT, "")).corrections["warm"] == WARM._replace(saturation=1)
    assert read(CC.replace(SOP, "")).corrections["warm"] == Correction(saturation=0.8)
    misspelt = read(CC.replace("Power", "Gamma"))
    assert misspelt.corrections["warm"] == WARM._replace(power=(1, 1, 1))
    assert "<gamma> is not part of an ASC CDL" in misspelt.warnings[0]


def test_every_correction_of_a_list_can_be_chosen_even_without_an_id_of_its_own(read):
    decisions = [
        f'<ColorCorrection id="a">{SOP}{SAT}</ColorCorrection>',
        f'<ColorCorrection id="a">{SAT}</ColorCorrection>',
        f'<MediaRef ref="D:\\shots\\b.mov"/><ColorCorrection>{SOP}</ColorCorrection>',
        "<ColorCorrection/>",
        '<ColorCorrectionRef ref="a"/>',
        '<ColorCorrectionRef ref="show look"/>',
    ]
    inner = "".join(f"<ColorDecision>{each}</ColorDecision>" for each in decisions)
    contents = read(f"<ColorDecisionList>{inner}</ColorDecisionList>")
    assert contents.corrections == {
        "a": WARM,
        "a (2)": Correction(saturation=0.8),
        "b.mov": WARM._replace(saturation=1),
        "4": Correction(),
    }
    assert ["'show look'" in contents.warnings[0], "'a (2)'" in contents.warnings[1]] == [True, True]


def test_an_edls_corrections_go_by_event_or_by_clip(read):
    contents = read(EDL)
    saturations = {name: each.saturation for name, each in contents.corrections.items()}
    assert saturations == {"001 dawn.mov": 0.8, "003 high noon.mov": 0.5, "004 dawn.mov": 0.25}
    assert {contents.find(name) for name in ("3", "003", "high  noon.mov")} == {"003 high noon.mov"}
    with pytest.raises(ValueError, match=r"several corrections. Choose from: 001 dawn.mov, 004 dawn.mov"):
        contents.find("dawn.mov")
    with pytest.raises(ValueError, match="no correction '002'"):
        contents.find("002")


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "neither a ColorCorrection"),
        (EDL.replace("ASC_", "X"), "neither a ColorCorrection"),
        ("\n" + CC[:-12], "line 6: the XML is damaged or cut off"),
        (CC.replace("1.1 1.0 0.9", "1.1 1.0"), "'warm': expected three numbers for the slope, found '1.1 1.0'"),
        (CC.replace("0.8", "0,8"), "Decimals take a point"),
        (CC.replace("0.8", "nan"), "expected one number for the saturation"),
        (CC.replace("0.95", "0"), "the power must be above 0"),
        (CC.replace("1.1", "-1.1"), "the slope must be 0 or more"),
        (CC.replace(SAT, 2 * SAT), "the saturation is given twice"),
        ('<ColorDecisionList><ColorCorrectionRef ref="x"/></ColorDecisionList>', "'x' of another file"),
        (EDL.replace("(0.95 1 1.2)", ""), "line 6: expected ASC_SOP"),
        (EDL.replace("0.25", ""), "line 19: expected one number"),
    ],
)
def test_a_bad_file_is_refused_with_the_place_and_the_cause(read, text, cause):
    with pytest.raises(FileError, match=r"grade\.cdl: ") as error:
        read(text)
    assert cause in str(error.value)


@pytest.mark.parametrize(
    ("suffix", "name"),
    [(".cc", "ColorCorrection"), (".ccc", "ColorCorrectionCollection"), (".cdl", "ColorDecisionList")],
)
def test_opencolorio_and_we_read_what_the_other_writes(tmp_path, read, suffix, name):
    path, odd_id = tmp_path / f"ours{suffix}", 'look/<warm> & "soft"'
    path.write_text(format_xml(suffix, {odd_id: WARM}, {odd_id: "sRGB"}))
    theirs = ocio.CDLTransform.CreateFromFile(str(path), odd_id)
    assert (theirs.getSlope(), theirs.getOffset(), theirs.getPower(), theirs.getSat()) == (*map(list, WARM[:3]), 0.8)
    assert read(ocio.GroupTransform([theirs]).write(name, ocio.Config.CreateRaw())).corrections == {odd_id: WARM}
