# Fuzzing, with libFuzzer under ASan and UBSan (Linux). Each tests/fuzz/NAME_fuzz.c is a harness.
# What they learn is kept in CORPUS, and an input that fails is written there as NAME-crash-HASH.
# To try one again: build/fuzz/fuzzers/NAME FILE

FUZZ_NAMES := $(patsubst tests/fuzz/%_fuzz.c,%,$(wildcard tests/fuzz/*_fuzz.c))
FUZZ_SHARED := $(filter-out %_fuzz.c,$(wildcard tests/fuzz/*.c))
FUZZ_CHOSEN = $(if $(filter command line,$(origin TARGET)),$(TARGET),$(FUZZ_NAMES))
# From the command line only: in bash, SECONDS is the shell's age.
FUZZ_SECONDS = $(if $(filter command line,$(origin SECONDS)),$(SECONDS),600)
FUZZ_QUICK_RUNS := 2000
fuzz-quick-import: FUZZ_QUICK_RUNS := 200 # each makes a store
CORPUS ?= $(BUILD)/fuzz/corpus

# Fortified calls would go round both ASan and the jail.
FUZZ_MAKE = $(AFRESH) -s BUILD=$(BUILD)/fuzz CORPUS=$(CORPUS) CC=clang HARDENING=-fPIE \
	CFLAGS='-O1 -g -fsanitize=address,undefined,fuzzer-no-link -fno-sanitize-recover=all'

.PHONY: fuzz fuzz-quick fuzzers
fuzz: ## fuzz each parser for ten minutes; TARGET=shell picks one, SECONDS=60 the time
	@scripts/need build fuzz
	@+$(FUZZ_MAKE) $(FUZZ_CHOSEN:%=fuzz-long-%)

fuzz-quick: ## fuzz each parser briefly, from its seeds alone and with a fixed random seed
	@scripts/need build fuzz
	@+$(FUZZ_MAKE) -k $(FUZZ_CHOSEN:%=fuzz-quick-%)

fuzzers: ## only build them, into build/fuzz/fuzzers
	@scripts/need build fuzz
	@+$(FUZZ_MAKE) $(foreach name,$(FUZZ_CHOSEN:%=$(BUILD)/fuzz/fuzzers/%),$(name) $(name).dict $(name).seeds)

FUZZER = $(BUILD)/fuzzers/%
FUZZ_RUN = $< -dict=$<.dict -max_len=4096 -timeout=60 -artifact_prefix=$(CORPUS)/$*-
FUZZ_REPORT = >$<.log 2>&1 && echo "$*: $$(tail -n 1 $<.log)" || { tail -n 60 $<.log; false; }

fuzz-long-%: $(FUZZER) $(FUZZER).dict $(FUZZER).seeds
	@mkdir -p $(CORPUS)/$*
	@$(FUZZ_RUN) -max_total_time=$(FUZZ_SECONDS) -entropic_scale_per_exec_time=1 \
		$(CORPUS)/$* $<.seeds $(FUZZ_REPORT)

fuzz-quick-%: $(FUZZER) $(FUZZER).dict $(FUZZER).seeds
	@rm -rf $<.new && mkdir -p $<.new $(CORPUS)
	@$(FUZZ_RUN) -seed=1 -runs=$(FUZZ_QUICK_RUNS) $<.new $<.seeds $(FUZZ_REPORT)

# Whatever a harness defines with REPLACE() takes the place of the real thing.
FUZZERS := $(FUZZ_NAMES:%=$(FUZZER))
$(FUZZERS): $(FUZZER): $(BUILD)/obj/tests/fuzz/%_fuzz.o $(FUZZ_SHARED:%.c=$(BUILD)/obj/%.o) $(ARCHIVE)
	@mkdir -p $(@D)
	$(LINK) -fsanitize=fuzzer $$($(PKG_CONFIG) --libs gumbo) \
		$$(nm $(filter %.o,$^) | sed -n 's/.* [A-TV-Z] __wrap_/-Wl,--wrap=/p')

# In a file of seeds, a line "%%" ends each.
$(FUZZERS:=.seeds): $(FUZZER).seeds: tests/fuzz/seeds/%.txt
	@rm -rf $@ && mkdir -p $@
	@awk -v to=$@/ '$$0 == "%%" { close(to n++); gap = ""; next } \
		{ printf "%s%s", gap, $$0 >(to n); gap = "\n" }' n=0 $<

# A harness's dictionary is the short strings in the code that it tests.
WORDS_digest := digest/*.c ingest/error_key.c
WORDS_git_config := store/git_config*.c
WORDS_html := ingest/document/*.c
WORDS_import := ingest/export.c ingest/import/export.c store/record.c report/work*.c
WORDS_journal := store/journal.c
WORDS_payload := $(filter-out %/activation.c %/transcripts.c,$(wildcard hosts/*/*.c)) \
	hosts/apply_patch.c hosts/claude_shape.c hosts/moment.c hosts/shim.c hosts/prompt.c ingest/prompt.c
WORDS_prune := prune/*.c digest/definitions.c
WORDS_query := store/index/passages.c store/search/query.c store/index/tokenizer*.c
WORDS_redact := base/redact/*.c
WORDS_rpc := mcp/*.c ops/*.c
WORDS_settings := hosts/settings*.c tests/fuzz/settings_fuzz.c
WORDS_shell := shell/*.c rules/*.c
WORDS_transcript := hosts/*/transcripts.c $(WORDS_payload)

$(FUZZERS:=.dict): $(FUZZER).dict: tests/fuzz/seeds/%.txt $(SOURCES)
	@mkdir -p $(@D)
	@grep -hv '^#include' $(WORDS_$*) | LC_ALL=C grep -oE '"([^"\\]|\\.)*"' | tr -d '"' | \
		awk 'length < 32 { print } { for (i = 1; i <= NF; i++) print $$i }' | \
		LC_ALL=C grep -E '^[] -[^-~]{2,48}$$' | sort -u | sed 's/.*/"&"/' >$@

-include $(wildcard $(BUILD)/obj/tests/fuzz/*.d)
