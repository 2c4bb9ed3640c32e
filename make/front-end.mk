# AMD's open HLS front end, which the user builds; docs/kernels.md describes it.
.PHONY: front-end

front-end: configure ## Fail on any warning from AMD's open HLS front end: FRONT_END= AP_HEADERS= KERNEL= PLATFORM=
	@$(PYTHON) -m pqaccel_dev.vitis.front_end --build=$(call shell_word,$(BUILD)) --jobs=$(JOBS) \
	  --clang=$(call shell_word,$(value FRONT_END)) --headers=$(call shell_word,$(value AP_HEADERS)) \
	  --platform=$(call shell_word,$(value PLATFORM)) --kernel=$(call shell_word,$(value KERNEL))
