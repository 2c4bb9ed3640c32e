# The fuzzer; docs/architecture.md describes it.
FUZZ_SECONDS ?= 20

.PHONY: fuzz

fuzz_options = -DCMAKE_CXX_COMPILER=clang++-16 -DPQACCEL_SANITIZE=ON -DPQACCEL_FUZZ=ON \
  -DPQACCEL_BINDINGS=OFF

fuzz: test-tools configure ## Fuzz the parsers with libFuzzer: PARSER= FUZZ_SECONDS=20
	@tools/install-packages.sh fuzz
	@$(call build_in,$(BUILD)) pqaccel
	@$(call configure_in,$(BUILD)/fuzz,$(fuzz_options))
	@$(call build_in,$(BUILD)/fuzz) fuzz
	@$(PYTHON) -m pqaccel_dev.fuzz $(call shell_word,$(BUILD)) --jobs=$(JOBS) \
	  --seconds=$(call shell_word,$(value FUZZ_SECONDS)) --parser=$(call shell_word,$(value PARSER))
