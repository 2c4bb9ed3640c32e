# Timed C simulation; docs/kernels.md describes it.
.PHONY: cycles

# $(call flag_if,VARIABLE,FLAG)
flag_if = $(if $(filter-out 0 no false,$($(1))),$(2))

cycles: configure ## Count each kernel's cycles: DESIGNS= STAGES=1 TIMELINE=1 DEPTHS= RECORD=1
	@$(PYTHON) -m pqaccel_dev.cycles --build=$(call shell_word,$(BUILD)) --jobs=$(JOBS) \
	  --designs=$(call shell_word,$(value DESIGNS)) --depths=$(call shell_word,$(value DEPTHS)) \
	  $(call flag_if,STAGES,--stages) $(call flag_if,TIMELINE,--timeline) \
	  $(call flag_if,RECORD,--record)
