"""What `make fuzz` runs: libFuzzer on each target of host/fuzz/."""
