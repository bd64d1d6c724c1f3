# Tests drive the built programs. DATA names a folder of public data, for the tests that replay it.

PYTHON ?= $(firstword $(wildcard /usr/bin/python3) python3)
PYTEST = CONTEXT_MODE_BIN=$(abspath $(BUILD))/bin CONTEXT_MODE_TEST_DATA=$(if $(DATA),$(abspath $(DATA))) \
	$(PYTHON) -B -m pytest -q -p no:cacheprovider

.PHONY: test
test: all ## run the tests
	$(PYTEST) -n auto --ignore tests/hosts tests $(TESTS)
