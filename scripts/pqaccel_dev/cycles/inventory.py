"""The least area that the parts seen in a simulation can take. No estimate may be below it."""

from pqaccel_dev.cycles.launch import Launch

# Round figures from Yosys on Bambu's Verilog, in LUTs. A product includes its share of the adders.
KECCAK_ROUND_LUT = 7000
NARROW_PRODUCT_LUT = 50
WIDE_PRODUCT_LUT = 90
LOOP_LUT = 100
MEMORY_PORT_LUT = 2000  # which the open flow does not build
LUT_RAM_BITS = 56  # seven bits of 64 words take eight LUTs
BRAM_BITS = 36 * 1024
URAM_BITS = 288 * 1024
MOST_SHALLOW_WORDS = 64


def least_area(run: Launch) -> dict[str, float]:
    """`memory` is in BRAM36, and may be URAM too."""
    loops = [loop for stage in run.stages for loop in stage["loops"]]
    rounds, narrow, wide = (
        sum(loop[key] for loop in loops)
        for key in ("keccak_rounds", "narrow_products", "wide_products")
    )
    shallow = [fifo for fifo in run.fifos if fifo["depth"] <= MOST_SHALLOW_WORDS]
    deep = [fifo for fifo in run.fifos if fifo["depth"] > MOST_SHALLOW_WORDS]
    return {
        "lut": MEMORY_PORT_LUT
        + KECCAK_ROUND_LUT * rounds
        + NARROW_PRODUCT_LUT * narrow
        + WIDE_PRODUCT_LUT * wide
        + LOOP_LUT * len(loops)
        + sum(fifo["bits"] for fifo in shallow)
        + run.shallow_ram_bits // LUT_RAM_BITS,
        "dsp": (narrow + wide) / 3,  # two of a reduction's three products are by constants
        "memory": run.deep_ram_bits / BRAM_BITS
        + sum(max(0.5, fifo["bits"] * fifo["depth"] / BRAM_BITS) for fifo in deep),
    }
