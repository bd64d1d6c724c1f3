# Benchmarks. Each bench/NAME.py in BENCH prints a table.

BENCH ?= hooks

.PHONY: bench
bench: all $(BUILD)/bench/spawn $(BUILD)/bench/empty ## time the programs; BENCH=hooks picks one
	@for name in $(BENCH); do BUILD="$(BUILD)" $(PYTHON) -B bench/$$name.py || exit; echo; done

$(BUILD)/bench/spawn: $(BUILD)/obj/bench/spawn.o $(ARCHIVE)
	@mkdir -p $(@D)
	$(LINK)

$(BUILD)/bench/empty: bench/empty.c
	@mkdir -p $(@D)
	$(CC) -O2 -o $@ $<
