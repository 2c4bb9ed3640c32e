"""Runs a Vitis flow, for make/vitis.mk. Exits with 1 if a tool fails, 2 on bad input."""

import argparse
import shutil
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from pqaccel_dev.platforms import ROOT
from pqaccel_dev.platforms.card import DEFAULT_CARD, Card, load_card
from pqaccel_dev.platforms.catalog import families
from pqaccel_dev.platforms.placement import describe, place
from pqaccel_dev.vitis import tools
from pqaccel_dev.vitis.hls import ACTIONS, hls_command
from pqaccel_dev.vitis.steps import Step, StepError
from pqaccel_dev.vitis.xclbin import XclbinFlow


class Plan(NamedTuple):
    notes: Sequence[str]
    steps: Sequence[Step]
    release: str


def _plan_xclbin(options: argparse.Namespace, card: Card) -> Plan:
    if options.target not in ("hw_emu", "hw"):
        raise ValueError(f"TARGET is {options.target!r}, and must be sw_emu, hw_emu or hw")
    chosen = [options.image.lower()] if options.image else families(card.kernels)
    for family in chosen:
        card.image(family)
    release = ""
    if not options.dry_run:
        release = tools.find_compiler(card).release
        if options.target == "hw_emu":
            tools.require("emconfigutil")
        card = tools.with_installed_platform(card)
    images = {family: place(card, family) for family in chosen}
    notes = [
        f"{family} on {card.name}: {line}"
        for family, units in images.items()
        for line in describe(card, units)
    ]
    return Plan(notes, XclbinFlow(card, options.target, options.build).steps(images), release)


def _plan_hls(options: argparse.Namespace, card: Card) -> Plan:
    if not options.kernel:
        raise ValueError(f"give KERNEL=, one of {', '.join(card.kernels)}")
    kernel = card.kernel(options.kernel)
    if options.dry_run:
        only_old = shutil.which("vitis_hls") and not shutil.which("vitis-run")
        tool = tools.Tool("vitis_hls" if only_old else "vitis-run", "")
    else:
        tool = tools.find_hls(card)
    notes = [f"{kernel.name} at {kernel.lanes} lanes and {card.clock_mhz} MHz on {card.part}"]
    command = hls_command(options.action, card, kernel, options.build, tool.name)
    return Plan(notes, [command], tool.release)


def _run(options: argparse.Namespace) -> None:
    card = load_card(options.platform or DEFAULT_CARD)
    plan = (_plan_xclbin if options.action == "xclbin" else _plan_hls)(options, card)
    notes = "".join(f"# {note}\n" for note in plan.notes)
    if options.dry_run:
        print(f"{notes}set -e\n" + "".join(f"\n{step.script()}" for step in plan.steps), end="")
        return
    tools.check_path(ROOT)
    tools.check_path(options.build)
    if options.check:
        return
    print(notes, end="", flush=True)
    for step in plan.steps:
        step.run(plan.release)
    if options.action != "csim":
        print("A missed II or clock does not stop Vitis: see `make report`.")


def main(argv: list[str] | None = None) -> int:
    parser = argparse.ArgumentParser(prog="python -m pqaccel_dev.vitis", description=__doc__)
    parser.add_argument("action", choices=["xclbin", *ACTIONS])
    parser.add_argument("--build", type=lambda text: Path(text).resolve(), default="build")
    for name in ("platform", "target", "image", "kernel"):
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
