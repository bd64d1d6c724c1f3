# Benchmarks: see docs/performance.md.

SCALE ?= 1
RUNTIMES ?= $(shell command -v node; command -v bun)
SUITE = BUILD="$(BUILD)" CC="$(CC)" HOSTS_CACHE="$(HOSTS_CACHE)" \
	$(PYTHON) -B bench/suite.py $(BENCH) --scale $(SCALE) \
	$(DATA:%=--data %) $(if $(PEER),--peer $(PEER) $(RUNTIMES:%=--runtime %))

.PHONY: bench bench-docs bench-programs
bench: bench-programs ## time every feature; BENCH=hooks picks a part, PEER=DIR adds the npm tool
	@$(SUITE)

bench-docs: bench-programs ## the same, also inside the real hosts, and write the main figures into docs/performance.md
	@$(SUITE) --page docs/performance.md

bench-programs: all $(BUILD)/bench/spawn $(BUILD)/bench/empty $(BUILD)/bench/empty_hook

$(BUILD)/bench/spawn: $(BUILD)/obj/bench/spawn.o $(ARCHIVE)
	@mkdir -p $(@D)
	$(LINK)

$(BUILD)/bench/empty $(BUILD)/bench/empty_hook: $(BUILD)/bench/%: bench/%.c
	@mkdir -p $(@D)
	$(CC) -O2 -o $@ $<
