# Refuses a variable that the goals do not use. A goal's own are those that its help line names.
every_goals_variables = BUILD JOBS SYSTEM_PYTHON CMAKE_% CC CXX %FLAGS PQACCEL_% XILINX_% PIP_%

given_variables := $(foreach name,$(.VARIABLES),\
  $(if $(filter command line,$(origin $(name))),$(name)))
goals := $(or $(MAKECMDGOALS),all)
usable_variables = $(shell grep -hE $(foreach goal,$(goals),-e $(call shell_word,^$(goal):.*\#\#)) \
  Makefile make/*.mk | grep -oE '\b[A-Z_]+=' | tr -d =)
unused_variables := $(strip $(if $(given_variables),\
  $(filter-out $(every_goals_variables) $(usable_variables),$(given_variables))))

ifneq ($(unused_variables),)
$(error `make $(goals)` does not use $(unused_variables); \
  it takes $(or $(usable_variables),no variables of its own))
endif

# A make that a recipe starts has other goals, so it gets the variables through the environment.
export BUILD
MAKEOVERRIDES :=
