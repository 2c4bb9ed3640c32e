"""The kernel catalog, the cards' descriptions, and the placement of compute units."""

from dataclasses import replace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from program import BUILD

from pqaccel.parameters.tesla import tesla_sets
from pqaccel_dev.cycles import host_table
from pqaccel_dev.platforms import card as card_module
from pqaccel_dev.platforms import generate
from pqaccel_dev.platforms.card import PLATFORMS, card_names, load_card, read_card
from pqaccel_dev.platforms.catalog import CATALOG, RESOURCES, families, read_catalog
from pqaccel_dev.platforms.choice import named_kernel
from pqaccel_dev.platforms.placement import USABLE_SHARE, place

U55C = (PLATFORMS / "u55c.toml").read_text()
NEW_ROW = """
[toy]
families = ["toys"]
source = "kernels/scheme/toy/toy.cpp"
lanes = 4
units = 2
area = { lut = [100, 10] }
"""


@pytest.fixture
def card_from(tmp_path):
    def read(text):
        (tmp_path / "mine.toml").write_bytes(text.encode())
        return load_card(str(tmp_path / "mine.toml"))

    return read


@pytest.fixture
def catalog_with(tmp_path):
    def read(row):
        names = ("sha3", "polymul", "tesla")
        rows = "".join((CATALOG / name / "catalog.toml").read_text() for name in names)
        (tmp_path / "catalog.toml").write_text(rows + row)
        return read_catalog(tmp_path)

    return read


def assert_fits(card, units):
    for slr, available in enumerate(card.slrs):
        for resource in RESOURCES:
            needed = sum(unit.kernel.area(resource) for unit in units if unit.slr == slr)
            assert needed <= USABLE_SHARE * available[resource]


def test_every_set_has_its_three_kernels():
    catalog = read_catalog()
    for name, parameters in tesla_sets().items():
        for operation in ("keygen", "sign", "verify"):
            kernel = catalog[f"{name.replace('-', '_')}_{operation}"]
            assert f"PQ_SET={parameters.type_name}" in kernel.defines
            assert f"PQ_KERNEL={kernel.name}_v1" in kernel.defines


def test_one_row_adds_a_family_that_also_holds_sha3(catalog_with, tmp_path):
    (bare := tmp_path / "bare.toml").write_text(U55C[: U55C.index("[kernels]")])
    card = read_card(bare, catalog_with(NEW_ROW))
    assert [kernel.name for kernel in card.image("toys")] == ["sha3", "toy"]
    assert card.kernel("toy").area("lut") == 140
    calls = generate.cmake_calls(card)
    assert "pqaccel_add_family(toys sha3_v1:1 toy_v1:2)" in calls
    assert calls.count("pqaccel_add_top(sha3_v1 ") == 1


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("lanes = 4", "lanes = 0", "`lanes` is 0"),
        ("lanes = 4", "lanes = true", "`lanes` must be an integer"),
        ("units = 2", "units = 32", "above 31"),
        ("units = 2", "", "`units` is missing"),
        ("[100, 10]", "[100]", r"\[base, per lane\]"),
        ("[toy]", '["{set}"]', "not a C identifier"),
        ("[toy]", '[toy]\nsets = "tesla"', "a second kernel is named toy"),
        ("[toy]", '[toy]\nsets = "nothing"', r"does not define nothing_sets\(\)"),
        ('["toys"]', "[]", "`families` must list"),
    ],
)
def test_a_bad_row_is_named(catalog_with, old, new, message):
    with pytest.raises(ValueError, match=message):
        catalog_with(NEW_ROW.replace(old, new))


@pytest.mark.parametrize("name", card_names())
def test_every_image_fits_every_card(name):
    card = load_card(name)
    for family in families(card.kernels):
        units = place(card, family, card.image(family))
        assert_fits(card, units)
        if card.memory.kind == "HBM":
            assert len({unit.bank for unit in units}) == len(units)
        else:
            assert all(unit.bank == unit.slr for unit in units)


@pytest.mark.parametrize("name", card_names())
def test_every_image_leaves_room_for_the_interconnect(name):
    """The link adds its own LUTs, for which the estimates of the units make no allowance."""
    card = load_card(name)
    slrs = tuple({**slr, "lut": int(0.94 * slr["lut"])} for slr in card.slrs)
    for family in families(card.kernels):
        place(replace(card, slrs=slrs), family, card.image(family))


def test_every_image_fits_the_smaller_slrs_that_amds_guide_gives_the_u280():
    """UG1120's figures, as AMD's FINN quotes them."""
    card = load_card("u280")
    guide = zip(card.slrs, (369_000, 333_000, 367_000), (507, 468, 512), strict=True)
    slrs = tuple({**slr, "lut": lut, "bram": bram} for slr, lut, bram in guide)
    for family in families(card.kernels):
        place(replace(card, slrs=slrs), family, card.image(family))


def test_the_default_card_signs_on_several_units():
    assert load_card().kernel("ring_tesla_ii_sign").units >= 2


def test_a_card_answers_to_its_platform_and_to_capitals():
    assert load_card("U50") == load_card(load_card("u50").platform) == load_card("u50")


def test_one_file_adds_a_card(tmp_path, monkeypatch):
    (tmp_path / "u55c.toml").write_text(U55C)
    (tmp_path / "new.toml").write_text(U55C.replace("clock_mhz = 300", "clock_mhz = 250"))
    monkeypatch.setattr(card_module, "PLATFORMS", tmp_path)
    rows = list(host_table.rows(BUILD))
    assert rows and all('{"u55c", 300, ' in row and '{"new", 250, ' in row for row in rows)


def test_a_later_override_wins(card_from):
    card = card_from(U55C + '"*" = { lanes = 8 }\n"comb?" = { lanes = 2 }\n')
    assert (card.kernel("sparse").lanes, card.kernel("comba").lanes) == (8, 2)


def test_a_file_from_windows_reads_the_same(card_from):
    assert card_from("\ufeff" + U55C.replace("\n", "\r\n")) == card_from(U55C)
    assert card_from(U55C.replace('"HBM"', '"hbm"')) == card_from(U55C)


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("clock_mhz", "clock", "unknown field `clock`"),
        ('"HBM"', '"SRAM"', "memory: `kind` is 'SRAM'"),
        ("uram = 320\n", "", "SLR0: `uram` is missing"),
        ('"2022.1"', "2022.1", "`first_release` must be a string"),
        ('2L-e"', '2L-e; exit"', "`part` is"),
        ("[kernels]", "[kernels]\nsha4 = { lanes = 1 }", "sha4: no kernel"),
        ("[kernels]", '[kernels]\nsha3 = { design = "cdt-3.33" }', "design of this one kernel"),
        ("[pcie]", "[pcie", "mine.toml"),
    ],
)
def test_a_bad_card_is_named(card_from, old, new, message):
    with pytest.raises(ValueError, match=message):
        card_from(U55C.replace(old, new, 1))


def test_a_design_for_one_modulus_gives_an_image_only_its_width(card_from):
    card = card_from(U55C + '"comb[a]" = { design = "comba-8" }\n')
    for kernel in (card.kernel("comba"), named_kernel(load_card(), "comba-8")):
        assert (kernel.lanes, kernel.own_defines) == (8, {})


def test_too_many_units_for_the_ports(card_from):
    card = card_from(U55C + '"sha[3]" = { units = 31 }\n')
    with pytest.raises(ValueError, match="memory ports.*mine has 32"):
        place(card, "tesla", card.image("tesla"))


def test_a_unit_must_fit_one_slr_however_empty_the_card(card_from):
    card = card_from(U55C + '"*" = { lanes = 1 }\n"comb?" = { lanes = 2048 }\n')
    with pytest.raises(ValueError, match="does not fit mine: with comba at 2048 lanes.*70%"):
        place(card, "tesla", card.image("tesla"))


@settings(derandomize=True, deadline=None, max_examples=50)
@given(st.sampled_from(card_names()), st.data())
def test_a_placement_never_overfills(name, data):
    card = load_card(name)
    kernels = {
        key: replace(k, lanes=2 ** data.draw(st.integers(0, 8)), units=data.draw(st.integers(1, 2)))
        for key, k in card.kernels.items()
    }
    card = replace(card, kernels=kernels)
    try:
        units = place(card, "tesla", card.image("tesla"))
    except ValueError as error:
        assert "does not fit" in str(error)
    else:
        assert_fits(card, units)
        assert len({unit.name for unit in units}) == sum(k.units for k in card.image("tesla"))
