"""Drives AMD Vitis, and reads what it reports."""
