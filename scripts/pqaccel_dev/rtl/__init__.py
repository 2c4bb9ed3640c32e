"""The open flow: kernel source through Bambu, Verilator and Yosys (docs/hardware-figures.md)."""
