"""Lattice cryptography for AMD FPGAs."""
