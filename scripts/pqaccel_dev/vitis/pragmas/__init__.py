"""Reads HLS pragmas as Vitis will see them, after preprocessing, since g++ ignores them."""
