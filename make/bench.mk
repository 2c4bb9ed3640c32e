# The benchmark; docs/performance.md describes it.
.PHONY: bench bench-docs

bench_driver = $(PYTHON) -m bench --build=$(call shell_word,$(BUILD))

# The test tools are for the kernel that does nothing. The driver builds each peer when it needs it.
bench: test-tools configure ## Measure speed beside other libraries: ONLY=PATTERN QUICK=1 BENCH_OPTIONS=
	@tools/install-packages.sh bench || echo "Going on without them" >&2
	@$(call build_in,$(BUILD)) pqaccel pqaccel_python pqaccel_drivers pqaccel_xclbin_tesla bench_ours
	@$(bench_driver) --only=$(call shell_word,$(value ONLY)) \
	  $(if $(filter-out 0 no false,$(QUICK)),--quick) $(BENCH_OPTIONS)

bench-docs: | venv ## Record the rows of the last `make bench` in the README and docs/performance.md
	@$(bench_driver) --docs
	+@$(MAKE) --no-print-directory figures
