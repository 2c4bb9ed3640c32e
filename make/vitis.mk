# The flows that need AMD Vitis; docs/card.md describes them.
TARGET ?= sw_emu
REPORTS ?= $(BUILD)/vitis

# The checks install nothing, but Python 3.10 reads TOML only with the environment's packages.
vitis_python = $(if $(wildcard $(PYTHON)),$(PYTHON),$(SYSTEM_PYTHON))
vitis_needs_toml = $(vitis_python) -c 'import pqaccel.toml' 2> /dev/null || \
  { echo 'error: this needs Python 3.11, or 3.10 with tomli, which `make venv` installs' >&2; exit 2; }
vitis_is_dry = $(filter-out 0 no false,$(DRY_RUN))
vitis_flow = -m pqaccel_dev.vitis $@ --build=$(call shell_word,$(BUILD)) \
  --platform=$(call shell_word,$(value PLATFORM)) --target=$(call shell_word,$(value TARGET)) \
  --image=$(call shell_word,$(value IMAGE)) --kernel=$(call shell_word,$(value KERNEL)) \
  --kernels=$(call shell_word,$(value KERNELS)) --lanes=$(call shell_word,$(value LANES)) \
  --part=$(call shell_word,$(value PART)) --clock-mhz=$(call shell_word,$(value CLOCK_MHZ))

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

.PHONY: xclbin ip kernel-simulator csim csynth cosim report vitis-bench-libraries

xclbin: ## Build images: TARGET=sw_emu|hw_emu|hw PLATFORM=u55c|u50|u250|u280 IMAGE= KERNELS= DRY_RUN=1
	$(call vitis_run,$(if $(filter sw_emu,$(value TARGET)),kernel-simulator,configure))

ip: ## Export a core as Vivado IP: KERNEL= PART= CLOCK_MHZ= LANES= PLATFORM= DRY_RUN=1
	$(call vitis_run,configure)

csim: ## Run a kernel's bench in Vitis HLS's C simulation: KERNEL= LANES= PLATFORM= DRY_RUN=1
	$(call vitis_run,vitis-bench-libraries)

csynth: ## Synthesise a kernel with Vitis HLS: KERNEL= LANES= PLATFORM= DRY_RUN=1
	$(call vitis_run,configure)

cosim: ## Run a kernel's bench against the RTL from Vitis HLS: KERNEL= LANES= PLATFORM= DRY_RUN=1
	$(call vitis_run,vitis-bench-libraries)

kernel-simulator: configure
	@$(call build_in,$(BUILD)) pqaccel_kernel_sim

report: ## Tabulate Vitis's reports, and fail on a missed II or missed timing: REPORTS=DIR
	@$(vitis_python) -m pqaccel_dev.vitis.report -- $(call shell_word,$(REPORTS))

vitis-bench-libraries: test-tools configure
	cmake --build $(call shell_word,$(BUILD)) --target pqaccel_bench_libraries
