# The open flow, which needs Bambu, Verilator and Yosys; docs/hardware-figures.md describes it.
RTL_CACHE ?= $(BUILD)/rtl/cache
AREA ?= 1

rtl_flow = -m pqaccel_dev.rtl --build=$(call shell_word,$(BUILD))
rtl_options = --designs=$(call shell_word,$(value DESIGNS)) --cache=$(call shell_word,$(RTL_CACHE)) \
  --area=$(call shell_word,$(AREA))

.PHONY: rtl tables figures

rtl: | venv ## Measure cycles and area through Bambu, Verilator and Yosys: DESIGNS= AREA=0 RTL_CACHE=
	@if command -v bambu > /dev/null; then tools/install-packages.sh rtl; fi
	@$(PYTHON) $(rtl_flow) check $(rtl_options)
	+@$(MAKE) --no-print-directory configure
	@cmake --build $(call shell_word,$(BUILD)) --parallel $(JOBS) --target pqaccel_rtl_vectors
	@$(PYTHON) $(rtl_flow) measure $(rtl_options)

tables: | venv ## Write the thesis's Tables 5.4 and 5.5 as CSV, with our figures beside its own
	@$(PYTHON) $(rtl_flow) tables

figures: | venv ## Record what `make rtl` measured in rtl/measured.csv and the docs
	@$(PYTHON) $(rtl_flow) figures
