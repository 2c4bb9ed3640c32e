"""Choosing what goes on a card: `make xclbin KERNELS=`, its plan, and the files of images."""

import re
from dataclasses import replace

import pytest
from test_vitis import make

from pqaccel_dev.platforms import choice
from pqaccel_dev.platforms.card import card_names, load_card
from pqaccel_dev.platforms.choice import choose_images
from pqaccel_dev.platforms.placement import place
from pqaccel_dev.platforms.projection import pcie_limit
from pqaccel_dev.platforms.rates import workloads
from pqaccel_dev.rtl.beside_cpu import core_rates

U55C = load_card("u55c")


def chosen(kernels, image="", card=U55C):
    ((name, members),) = choose_images(card, image, kernels).items()
    return name, {kernel.name: kernel for kernel in members}


@pytest.mark.parametrize("card", [*map(load_card, card_names())], ids=card_names())
def test_a_signer_fills_the_card_and_not_one_unit_more_fits(card):
    name, kernels = chosen("ml_dsa_sign", card=card)
    assert (name, list(kernels)) == ("ml_dsa_sign", ["sha3", "ml_dsa_sign"])
    signer = kernels["ml_dsa_sign"]
    assert len(place(card, name, list(kernels.values()))) == 1 + signer.units > 3
    with pytest.raises(ValueError, match="does not fit"):
        place(card, name, [kernels["sha3"], replace(signer, units=signer.units + 1)])


def test_units_stop_at_what_pcie_can_feed():
    kernel = chosen("cdt")[1]["cdt"]
    ((cycles, *moved),) = workloads(kernel).values()
    each = 1e6 * U55C.clock_mhz / cycles
    assert (kernel.units - 1) * each < pcie_limit(U55C, *moved)[0] <= kernel.units * each


def test_units_stop_at_the_memory_ports():
    few_ports = replace(U55C, memory=replace(U55C.memory, ports=4))
    assert chosen("ml_dsa_sign", card=few_ports)[1]["ml_dsa_sign"].units == 3


def test_a_count_and_a_width_are_kept_and_the_others_share_the_rest():
    name, kernels = chosen("Comba:Units=2:lanes=8, ml-dsa-sign  ml_dsa_keygen", image="Mine")
    assert name == "mine"
    assert (kernels["comba"].units, kernels["comba"].lanes) == (2, 8)
    assert min(kernels["ml_dsa_sign"].units, kernels["ml_dsa_keygen"].units) > 1


def test_a_kernel_for_one_parameter_set_has_a_name_and_figures_of_its_own():
    kernel = chosen("ml_kem_768_encaps:units=1")[1]["ml_kem_768_encaps"]
    assert {"PQ_KERNEL=ml_kem_768_encaps_v1", "PQ_LEVEL=768"} <= set(kernel.defines)
    assert {name.split("-encaps")[0] for name in workloads(kernel)} == {"ml-kem-768"}


def test_a_design_names_its_kernel_in_its_form():
    narrow = chosen("ML-KEM-768-encaps-k-narrow")[1]["ml_kem_encaps"]
    assert "ml-kem-768-encaps-k-narrow" in workloads(narrow)
    assert narrow.area("lut") < U55C.kernel("ml_kem_encaps").area("lut") / 2


def test_the_default_image_outruns_two_cpu_cores_on_each_standard_operation():
    rates = {
        re.sub("-(fips|wide)$", "", name): kernel.units * 1e6 * U55C.clock_mhz / cost.cycles
        for kernel in U55C.image("fips")
        for name, cost in workloads(kernel).items()
    }
    cores = {name: rates[name] / core for name, core in core_rates().items() if "ml-" in name}
    assert len(cores) == 10
    assert {name: count for name, count in cores.items() if count < 2} == {}


def test_a_file_gives_what_the_same_words_give(tmp_path):
    path = tmp_path / "Mine.toml"
    path.write_bytes(b"\xef\xbb\xbf[kernels]\r\ncomba = { units = 2, lanes = 8 }\r\ncdt = {}\r\n")
    assert chosen("", str(path)) == chosen("comba:units=2:lanes=8 cdt", "mine")


@pytest.mark.parametrize("path", sorted(choice.IMAGES.glob("*.toml")), ids=lambda path: path.stem)
def test_a_shipped_file_answers_to_its_name(path):
    assert chosen("", path.stem.upper()) == chosen("", str(path))


@pytest.mark.parametrize(
    ("image", "kernels", "message"),
    [
        ("", "rsa", "no kernel 'rsa'"),
        ("", "cdt:4", "should look like"),
        ("", "cdt=4", "should look like"),
        ("", "cdt:width=4", "unknown field `width`"),
        ("", "cdt:units=0", "`units` is 0"),
        ("", "cdt cdt", "twice"),
        ("", "cdt CDT", "twice"),
        ("fips", "cdt", "name of a default image"),
        ("../up", "cdt", "an image's name"),
        ("nothing", "", "the images are fips, .*signer"),
    ],
)
def test_a_bad_choice_is_named(image, kernels, message):
    with pytest.raises(ValueError, match=message):
        choose_images(U55C, image, kernels)


def test_a_dry_run_shows_the_plan_and_builds_only_the_choice(tmp_path):
    words = ("xclbin", "TARGET=hw", "DRY_RUN=1", f"BUILD={tmp_path}/build")
    plan = make(*words, "KERNELS=ml_dsa_sign:units=2").stdout
    assert re.findall(r"v\+\+ -c .* -k (\w+)", plan) == ["sha3_v1", "ml_dsa_sign_v1"]
    assert re.search(r"ml_dsa_sign: 2 at \d+ lanes, .* LUT, in SLR\d/HBM\[1\] SLR\d/HBM\[2\]", plan)
    assert re.search(r"ml-dsa-65-sign-1: [\d,]+ cycles, .* a second, bound by its units\n", plan)
    assert "does not fit" in make(*words, "KERNELS=ml_dsa_sign:units=30").stderr


@pytest.mark.parametrize(
    "words", [("xclbin", "LANES=4"), ("xclbin", "KERNEL=comba"), ("test", "TARGET=hw"), ("X=1",)]
)
def test_a_variable_that_the_target_does_not_use_is_an_error(words):
    result = make("-n", *words)
    assert result.returncode == 2
    assert f"does not use {words[-1].split('=')[0]}; it takes" in result.stderr
