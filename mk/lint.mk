# Layout, linters and type checks, for all code and tests.

C_FILES := $(SOURCES) $(wildcard tests/*.c tests/*/*.c bench/*.c)
SHELL_FILES = $(shell grep -l '^\#!/.*sh$$' .ci/* demo/* scripts/* tests/bundle/*)
TIDY_STAMPS := $(C_FILES:%.c=$(BUILD)/tidy/%.ok)

.PHONY: format lint lint-c lint-scripts
format: ## lay out the C code
	clang-format -i $(C_FILES) $(HEADERS)

lint: ## check layout, lint and type-check everything
	@scripts/need build test lint
	@+$(AFRESH) -s -k lint-scripts lint-c

lint-c: $(TIDY_STAMPS)
	clang-format --dry-run -Werror $(C_FILES) $(HEADERS)

lint-scripts:
	scripts/check-layers $(LAYERS)
	scripts/check-tags $(LAYERS)
	shellcheck $(SHELL_FILES)
	flake8 --max-line-length 100 tests bench demo
	mypy --strict --ignore-missing-imports --cache-dir $(BUILD)/mypy bench
	mypy --strict --cache-dir $(BUILD)/mypy demo

# The object stands in for the headers that the source includes.
$(BUILD)/tidy/%.ok: %.c $(BUILD)/obj/%.o .clang-tidy
	@mkdir -p $(@D)
	$(CC) $(OUR_CFLAGS) -O2 -Werror -c -o /dev/null $<
	clang-tidy --quiet $< -- $(OUR_CFLAGS) -O2 >$@.log 2>&1 || { cat $@.log; false; }
	@touch $@
