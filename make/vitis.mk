# The flows that need AMD Vitis; docs/vitis.md describes them.
TARGET ?= sw_emu
REPORTS ?= $(BUILD)/vitis

# The checks install nothing, but Python 3.10 reads TOML only with the environment's packages.
vitis_python = $(if $(wildcard $(PYTHON)),$(PYTHON),$(SYSTEM_PYTHON))
vitis_needs_toml = $(vitis_python) -c 'import pqaccel.toml' 2> /dev/null || \
  { echo 'error: this needs Python 3.11, or 3.10 with tomli, which `make venv` installs' >&2; exit 2; }
vitis_is_dry = $(filter-out 0 no false,$(DRY_RUN))
vitis_flow = -m pqaccel_dev.vitis $@ --build=$(call shell_word,$(BUILD)) \
  --platform=$(call shell_word,$(value PLATFORM)) --target=$(call shell_word,$(value TARGET)) \
  --image=$(call shell_word,$(value IMAGE)) --kernel=$(call shell_word,$(value KERNEL))

# $(call vitis_run,GOAL) checks the tools and the card before it makes GOAL, which may be slow.
ifeq ($(vitis_is_dry),)
define vitis_run
@$(vitis_needs_toml); $(vitis_python) $(vitis_flow) --check
+@$(MAKE) --no-print-directory $(1)
@$(PYTHON) $(vitis_flow)
endef
else
vitis_run = @$(vitis_needs_toml); $(vitis_python) $(vitis_flow) --dry-run
endif

.PHONY: xclbin csim csynth cosim report vitis-bench-libraries

xclbin: ## Build xclbins: TARGET=sw_emu|hw_emu|hw PLATFORM=u55c|u50|u250|u280 IMAGE= DRY_RUN=1
ifneq ($(value TARGET),sw_emu)
	$(call vitis_run,configure)
else ifeq ($(vitis_is_dry),)
xclbin: emulation-xclbins
else
	@echo cmake --build $(call shell_word,$(BUILD)) --target pqaccel_xclbins
endif

csim: ## Run KERNEL='s bench in Vitis HLS's C simulation
	$(call vitis_run,vitis-bench-libraries)

csynth: ## Synthesise KERNEL= with Vitis HLS
	$(call vitis_run,configure)

cosim: ## Run KERNEL='s bench against the RTL from Vitis HLS
	$(call vitis_run,vitis-bench-libraries)

report: ## Tabulate Vitis's reports, and fail on a missed II or missed timing: REPORTS=DIR
	@$(vitis_python) -m pqaccel_dev.vitis.report -- $(call shell_word,$(REPORTS))

vitis-bench-libraries: test-tools configure
	cmake --build $(call shell_word,$(BUILD)) --target pqaccel_bench_libraries
