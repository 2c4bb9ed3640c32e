"""The v++ commands that build an image for hardware emulation or for a card."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from pqaccel_dev.platforms import ROOT
from pqaccel_dev.platforms.card import Card
from pqaccel_dev.platforms.catalog import Kernel
from pqaccel_dev.platforms.placement import Unit
from pqaccel_dev.vitis.steps import Command, Install, Make, Step

# The one m_axi bundle of every top. The link names it and not the arguments, since Vitis HLS may
# rename `in`, `out` and `shared`, which are reserved words in VHDL.
BUNDLE = "gmem"


def vitis_defines(kernel: Kernel) -> list[str]:
    return ["PQ_VITIS", *kernel.defines]


def kernel_headers(build: Path) -> list[Path]:
    return sorted([*ROOT.glob("kernels/**/*.hpp"), *build.glob("generated/*.hpp")])


def link_config(card: Card, units: Sequence[Unit]) -> str:
    counts = {unit.kernel.top: unit.kernel.units for unit in units}
    lines = ["[connectivity]", *(f"nk={top}:{count}" for top, count in counts.items())]
    for unit in units:
        lines.append(f"sp={unit.name}.m_axi_{BUNDLE}:{card.memory.tag(unit.bank)}")
        lines.append(f"slr={unit.name}:SLR{unit.slr}")
    return "\n".join(lines) + "\n"


@dataclass(frozen=True)
class XclbinFlow:
    card: Card
    target: str
    build: Path

    @property
    def folder(self) -> Path:
        return self.build / "vitis" / self.card.name / self.target

    def _vpp(self, mode: str) -> list[str]:
        return ["v++", mode, "-t", self.target, "--platform", self.card.platform]

    def _compile(self, kernel: Kernel) -> Make:
        folder = self.folder / "kernels" / kernel.name
        output = folder / f"{kernel.top}.xo"
        arguments: list[str | Path] = [*self._vpp("-c"), "-k", kernel.top]
        arguments += ["--hls.clock", f"{self.card.clock_mhz * 10**6}:{kernel.top}"]
        arguments += ["-I", ROOT, "-I", self.build]
        for define in vitis_defines(kernel):
            arguments += ["-D", define]
        arguments += ["--save-temps", "--temp_dir", folder / "temp", "-o", output, kernel.source]
        return Make(
            output, [kernel.source, *kernel_headers(self.build)], Command(folder, arguments)
        )

    def _link(self, image: str, units: Sequence[Unit], objects: Sequence[Path]) -> Make:
        folder = self.folder / "link" / image
        output = folder / f"{image}.link.xclbin"
        arguments: list[str | Path] = [*self._vpp("-l"), "--config", folder / "link.cfg"]
        arguments += ["--kernel_frequency", str(self.card.clock_mhz)]
        arguments += ["--save-temps", "--temp_dir", folder / "temp", "-o", output, *objects]
        files = {"link.cfg": link_config(self.card, units)}
        return Make(output, objects, Command(folder, arguments, files))

    def _package(self, image: str, linked: Path) -> Make:
        folder = self.folder / "package" / image
        output = folder / f"{image}.xclbin"
        arguments: list[str | Path] = [*self._vpp("-p"), linked]
        arguments += ["--package.out_dir", folder / "out", "-o", output]
        return Make(output, [linked], Command(folder, arguments))

    def _emconfig(self) -> Make:
        folder = self.folder / "emconfig"
        arguments = ["emconfigutil", "--platform", self.card.platform, "--od", str(folder)]
        return Make(folder / "emconfig.json", [], Command(folder, arguments))

    def steps(self, images: Mapping[str, Sequence[Unit]]) -> list[Step]:
        """Compiles every kernel before the first link, so that a fault in one shows early."""
        compiles = {u.kernel.name: self._compile(u.kernel) for us in images.values() for u in us}
        steps: list[Step] = list(compiles.values())
        beside_images = [self._emconfig()] if self.target == "hw_emu" else []
        steps += beside_images
        for image, units in images.items():
            objects = list(dict.fromkeys(compiles[unit.kernel.name].output for unit in units))
            link = self._link(image, units, objects)
            package = self._package(image, link.output)
            steps += [link, package]
            steps += [
                Install(step.output, self.build / "xclbin" / self.target / step.output.name)
                for step in (*beside_images, package)
            ]
        return steps
