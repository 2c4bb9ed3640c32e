# The timing test; docs/security.md describes it.
SECONDS_EACH ?= 1

.PHONY: timing

timing: configure ## Look for timing leaks in the samplers and schemes: SUBJECT= SECONDS_EACH=1
	@$(call build_in,$(BUILD)) timing
	@$(BUILD)/tests/timing $(call shell_word,$(value SECONDS_EACH)) $(call shell_word,$(value SUBJECT))
