"""Writes xclbins for software emulation, with no need for Vitis."""
