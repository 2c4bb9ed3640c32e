# The front door. CMake does the host build behind it, and all output goes to $(BUILD).
BUILD ?= build
override BUILD := $(patsubst %/,%,$(BUILD))
JOBS ?= $(shell nproc)
SYSTEM_PYTHON ?= python3
PYTHON = $(BUILD)/venv/bin/python
STAMPS = $(BUILD)/stamps
PREFIX ?= /usr/local
HLS_HEADERS = hls4ml==1.3.0

export PYTHONPATH := $(CURDIR)/scripts
export PQACCEL_BUILD := $(abspath $(BUILD))

# One shell word, whatever the text holds.
shell_word = '$(subst ','\'',$(1))'

# $(call configure_in,FOLDER,OPTIONS). The test targets exist once their packages are installed.
configure_in = cmake -S . -B $(1) -G Ninja --log-level=$(CMAKE_LOG) \
  -DPython_EXECUTABLE="$(abspath $(PYTHON))" \
  -DPQACCEL_TESTS=$$(test -e $(STAMPS)/test && echo ON || echo OFF) $(CMAKE_OPTIONS) $(2)
CMAKE_LOG ?= STATUS
build_in = cmake --build $(1) --parallel $(JOBS) --target

# The Python package and what it depends on, without the parts that CMake builds.
pip_install = PIP_ROOT_USER_ACTION=ignore $(PYTHON) -m pip install --quiet \
  --disable-pip-version-check --config-settings=wheel.cmake=false \
  --config-settings=editable.mode=inplace

# make leaves the ~ of PREFIX=~/x to the shell, which does not expand it within quotes.
from_home = $(if $(filter ~ ~/%,$(firstword $(1))),$(HOME)$(1:~%=%),$(1))
from_here = $(if $(filter-out /%,$(firstword $(1))),$(CURDIR)/)$(1)
destination = $(call from_home,$(DESTDIR))$(call from_here,$(call from_home,$(PREFIX)))
python_destination = $(destination)/lib/pqaccel/python
# $(call install_in,FOLDER). CMake would put the environment's DESTDIR before FOLDER a second time.
install_in = umask 022 && DESTDIR= cmake --install $(BUILD) --prefix $(call shell_word,$(1))

.NOTPARALLEL:
.PHONY: all run install test test-install test-slow test-sanitized lint format clean help \
  venv test-tools lint-tools configure

all: configure ## Build the program, its Python side and its emulation xclbins
	@$(call build_in,$(BUILD)) all

run: configure ## Sign and verify through XRT in software emulation, building what that needs
	@$(call build_in,$(BUILD)) pqaccel pqaccel_drivers pqaccel_xclbin_tesla
	@tools/demo.sh $(BUILD)/bin/pqaccel

# pip goes first: it needs the network, and if it fails, an earlier install is left whole.
install: all ## Install the program, libraries, headers and Python side: PREFIX=/usr/local DESTDIR=
	$(if $(destination),,$(error PREFIX is empty; name the folder to install in))
	@echo "Installing the Python side, with numpy, scipy and matplotlib, in lib/pqaccel/python"
	@umask 022 && $(pip_install) --upgrade --no-warn-conflicts \
	  --target $(call shell_word,$(python_destination)) .
	@rm -rf $(call shell_word,$(python_destination)/bin)
	@$(call install_in,$(python_destination)/pqaccel) --component python
	@$(call install_in,$(destination))

test: test-tools configure ## Build and run the tests: OPENSSL=
	@$(call build_in,$(BUILD)) all tests
	ctest --test-dir $(BUILD) --parallel $(JOBS) --output-on-failure
	$(PYTHON) -m pytest -q -n $(JOBS)

test-install: test-tools configure ## Try make install, a wheel and a git URL outside the checkout
	$(PYTHON) -m pytest -q -m install scripts/tests/test_install.py

test-slow: test-tools configure ## Run the exhaustive tests
	@$(call build_in,$(BUILD)) tests
	for program in $(BUILD)/tests/*_test; do \
	  $$program --gtest_brief=1 --gtest_also_run_disabled_tests --gtest_filter='*DISABLED_Slow*' || exit; \
	done

# GCC 12's leak checker misreads the thread-local storage of loaded modules, and crashes on it.
test-sanitized: export ASAN_OPTIONS = intercept_tls_get_addr=0
test-sanitized: export RC_PARAMS = seed=1
test-sanitized: test-tools ## Run the host and the kernels under ASan and UBSan, and the provider under TSan too
	@$(call configure_in,$(BUILD)/sanitized,-DPQACCEL_SANITIZE=ON -DPQACCEL_BINDINGS=OFF)
	@$(call build_in,$(BUILD)/sanitized) all host_test findings_test provider_test
	$(BUILD)/sanitized/tests/host_test --gtest_brief=1
	$(BUILD)/sanitized/tests/findings_test --gtest_brief=1
	$(BUILD)/sanitized/tests/provider_test --gtest_brief=1
	$(BUILD)/sanitized/bin/pqaccel selftest --backend sw_emu
	tools/demo.sh $(BUILD)/sanitized/bin/pqaccel --api opencl

lint: lint-tools configure ## Run clang-format, clang-tidy, ruff, shellcheck and mypy
	tools/lint.sh $(BUILD)

format: lint-tools ## Format all C++ and Python
	tools/lint.sh $(BUILD) --fix

clean: ## Remove all that was built
	rm -rf "$(BUILD)"

help: ## List these targets
	@sed -nE 's/^([a-z-]+):.*## (.*)/\1\t\2/p' $(MAKEFILE_LIST) | \
	  awk -F '\t' '{ printf "make %-15s %s\n", $$1, $$2 }'

configure: $(STAMPS)/configure
venv: $(STAMPS)/build
test-tools: $(STAMPS)/test
lint-tools: $(STAMPS)/lint

$(STAMPS)/configure: $(STAMPS)/build $(wildcard $(STAMPS)/test)
	@$(call configure_in,$(BUILD))
	@touch $@

$(STAMPS)/build: pyproject.toml tools/install-packages.sh
	@tools/install-packages.sh build
	@echo "Installing the Python side in $(BUILD)/venv: numpy, scipy, matplotlib, AMD's HLS headers"
	@$(SYSTEM_PYTHON) -m venv $(BUILD)/venv
	@$(pip_install) --editable ".[build]"
	@$(pip_install) --no-deps $(HLS_HEADERS)
	@cd $(BUILD)/venv/lib/python3*/site-packages && echo ../../../../python > pqaccel_build.pth
	@mkdir -p $(STAMPS) && touch $@

$(STAMPS)/test: $(STAMPS)/build
$(STAMPS)/lint: $(STAMPS)/test
$(STAMPS)/test $(STAMPS)/lint:
	@tools/install-packages.sh $(@F)
	@echo "Installing the Python $(@F) tools in $(BUILD)/venv"
	@$(pip_install) --editable ".[$(@F)]"
	@touch $@ && rm -f $(STAMPS)/configure

vitis-bench-libraries: test-tools
include $(wildcard make/*.mk)
