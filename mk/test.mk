# Tests drive the built programs. DATA names a folder of public data, for the tests that replay it.

PYTHON ?= $(firstword $(wildcard .venv/bin/python /usr/bin/python3) python3)
PYTEST = CONTEXT_MODE_BIN="$(abspath $(BUILD))/bin" CONTEXT_MODE_TEST_DATA="$(abspath $(DATA))" \
	$(PYTHON) -B -m pytest -q -p no:cacheprovider
# Each tests/NAME.c is a program that tests run.
TEST_PROGRAMS := $(patsubst %.c,$(BUILD)/%,$(wildcard tests/*.c))
TESTS ?= tests

.PHONY: test test-programs
test: ## run the tests; TESTS=tests/test_purge.py picks some
	@scripts/need build test
	@+$(AFRESH) -s test-programs
	@$(PYTEST) -n auto --ignore tests/hosts --ignore tests/browser $(TESTS)

test-programs: all $(TEST_PROGRAMS)

$(TEST_PROGRAMS): $(BUILD)/tests/%: $(BUILD)/obj/tests/%.o $(ARCHIVE)
	@mkdir -p $(@D)
	$(LINK)
-include $(TEST_PROGRAMS:$(BUILD)/%=$(BUILD)/obj/%.d)
