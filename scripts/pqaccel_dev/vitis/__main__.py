"""Runs a Vitis flow, for make/vitis.mk. Exits with 1 if a tool fails, 2 on bad input."""

import argparse
import shutil
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from pqaccel_dev.platforms import ROOT
from pqaccel_dev.platforms.card import DEFAULT_CARD, Card, load_card
from pqaccel_dev.platforms.catalog import Kernel, families
from pqaccel_dev.platforms.choice import choose_images, named_kernel
from pqaccel_dev.platforms.placement import place
from pqaccel_dev.platforms.plan import describe
from pqaccel_dev.platforms.table import Table
from pqaccel_dev.vitis import tools
from pqaccel_dev.vitis.emulation import emulation_steps
from pqaccel_dev.vitis.hls import ACTIONS, hls_command
from pqaccel_dev.vitis.ip import for_part, ip_steps
from pqaccel_dev.vitis.steps import Command, Step, StepError
from pqaccel_dev.vitis.xclbin import XclbinFlow


class Plan(NamedTuple):
    notes: Sequence[str]
    steps: Sequence[Step]
    release: str


def _plan_xclbin(options: argparse.Namespace, card: Card) -> Plan:
    if options.target not in ("sw_emu", "hw_emu", "hw"):
        raise ValueError(f"TARGET is {options.target!r}, and must be sw_emu, hw_emu or hw")
    chosen = choose_images(card, options.image, options.kernels)
    release = ""
    if not options.dry_run and options.target != "sw_emu":
        release = tools.find_compiler(card).release
        if options.target == "hw_emu":
            tools.require("emconfigutil")
        card = tools.with_installed_platform(card)
        chosen = choose_images(card, options.image, options.kernels)
    images = {name: place(card, name, kernels) for name, kernels in chosen.items()}
    notes = [line for name, units in images.items() for line in describe(card, name, units)]
    if options.target != "sw_emu":
        return Plan(notes, XclbinFlow(card, options.target, options.build).steps(images), release)
    if not chosen.keys() <= set(families(card.kernels)):
        return Plan(notes, emulation_steps(options.build, *chosen.popitem()), release)
    if card.name != DEFAULT_CARD:
        raise ValueError(f"sw_emu builds the default images for {DEFAULT_CARD} alone")
    targets = [f"pqaccel_xclbin_{name}" for name in chosen]
    return Plan(
        notes, [Command(options.build, ["cmake", "--build", ".", "--target", *targets])], ""
    )


def _sized_kernel(options: argparse.Namespace, card: Card) -> Kernel:
    if not options.kernel:
        raise ValueError(f"give KERNEL=, one of {', '.join(card.kernels)}")
    fields = {"lanes": int(options.lanes) if options.lanes.isdecimal() else options.lanes}
    return named_kernel(card, options.kernel).sized(Table(fields if options.lanes else {}, "LANES"))


def _plan_hls(options: argparse.Namespace, card: Card) -> Plan:
    kernel = _sized_kernel(options, card)
    if options.action == "ip":
        card = for_part(card, options.part, options.clock_mhz)
    if options.dry_run:
        only_old = shutil.which("vitis_hls") and not shutil.which("vitis-run")
        tool = tools.Tool("vitis_hls" if only_old else "vitis-run", "")
    else:
        tool = tools.find_hls(card)
    notes = [f"{kernel.name} at {kernel.lanes} lanes and {card.clock_mhz} MHz on {card.part}"]
    if options.action == "ip":
        return Plan(notes, ip_steps(card, kernel, options.build, tool.name), tool.release)
    command = hls_command(options.action, card, kernel, options.build, tool.name)
    return Plan(notes, [command], tool.release)


def _run(options: argparse.Namespace) -> None:
    card = load_card(options.platform or DEFAULT_CARD)
    plan = (_plan_xclbin if options.action == "xclbin" else _plan_hls)(options, card)
    notes = "".join(f"# {note}\n" for note in plan.notes)
    if options.dry_run:
        print(f"{notes}set -e\n" + "".join(f"\n{step.script()}" for step in plan.steps), end="")
        return
    uses_vitis = options.action != "xclbin" or options.target != "sw_emu"
    if uses_vitis:
        tools.check_path(ROOT)
        tools.check_path(options.build)
    if options.check:
        return
    print(notes, end="", flush=True)
    for step in plan.steps:
        step.run(plan.release)
    if uses_vitis and options.action != "csim":
        print("A missed II or clock does not stop Vitis: see `make report`.")


def main(argv: list[str] | None = None) -> int:
    parser = argparse.ArgumentParser(prog="python -m pqaccel_dev.vitis", description=__doc__)
    parser.add_argument("action", choices=["xclbin", "ip", *ACTIONS])
    parser.add_argument("--build", type=lambda text: Path(text).resolve(), default="build")
    for name in ("platform", "target", "image", "kernels", "kernel", "lanes", "part", "clock-mhz"):
        parser.add_argument(f"--{name}", default="")
    parser.add_argument("--dry-run", action="store_true", help="print a shell script instead")
    parser.add_argument("--check", action="store_true", help="stop after the checks")
    try:
        _run(parser.parse_args(argv))
    except (ValueError, OSError, StepError) as error:
        print(f"error: {error}", file=sys.stderr)
        return 1 if isinstance(error, StepError) else 2
    except KeyboardInterrupt:
        return 130
    return 0


if __name__ == "__main__":
    sys.exit(main())
