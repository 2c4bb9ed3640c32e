# The open flow, which needs Bambu, Verilator and Yosys; docs/hardware-figures.md describes it.
RTL_CACHE ?= $(BUILD)/rtl/cache
AREA ?= 1

rtl_flow = -m pqaccel_dev.rtl --build=$(call shell_word,$(BUILD))

.PHONY: rtl tables figures

rtl: configure ## Measure cores through Bambu, Verilator and Yosys: DESIGNS= STAGE= HEADER= DEPTHS= AREA=0 RTL_CACHE=
	@if command -v bambu > /dev/null; then tools/install-packages.sh rtl; fi
	@$(PYTHON) $(rtl_flow) measure --jobs=$(JOBS) --cache=$(call shell_word,$(RTL_CACHE)) \
	  --designs=$(call shell_word,$(value DESIGNS)) --depths=$(call shell_word,$(value DEPTHS)) \
	  --stage=$(call shell_word,$(value STAGE)) --header=$(call shell_word,$(value HEADER)) \
	  --area=$(call shell_word,$(AREA))

tables: configure ## Write the thesis's Tables 5.4 and 5.5 as CSV, with our figures beside its own
	@$(PYTHON) $(rtl_flow) tables

figures: configure ## Record what `make rtl` measured, and redraw the table of hardware figures
	@$(PYTHON) $(rtl_flow) figures
