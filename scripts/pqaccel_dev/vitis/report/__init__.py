"""Reads the reports of Vitis HLS, Vivado and v++ into one table."""
