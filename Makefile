# `make help` lists the targets. Those beyond building are in mk/.

PREFIX ?= /usr/local
BUILD ?= build
CFLAGS ?= -O2 -g
PKG_CONFIG ?= pkg-config

VERSION := $(shell cat VERSION)
MAKEFLAGS += --no-builtin-rules

# Each layer may use those before it: see docs/architecture.md.
LAYERS := base store shell rules hosts digest ingest retention report prune ops hooks mcp dashboard cli
PROGRAMS := context-mode ctx-capture ctx-guard ctx-brief ctx-prune ctx-sweep
MAINS := cli/main.c hooks/capture.c hooks/guard.c hooks/brief.c hooks/prune.c retention/main.c

FILES := $(sort $(shell find $(LAYERS) -name '[a-z]*.*[a-z]'))
SOURCES := $(filter %.c,$(FILES))
HEADERS := $(filter %.h,$(FILES))
EMBEDDED := $(filter-out %.c %.h,$(FILES))
OBJECTS := $(SOURCES:%.c=$(BUILD)/obj/%.o)
GENERATED := $(EMBEDDED:%=$(BUILD)/gen/%.h) $(BUILD)/gen/build.h $(BUILD)/gen/cli/commands.h \
	$(BUILD)/gen/hosts/list.h $(BUILD)/gen/origin.h
ARCHIVE := $(BUILD)/libcontext-mode.a
BINARIES := $(PROGRAMS:%=$(BUILD)/bin/%)

PACKAGES := libcjson libzstd libxxhash sqlite3 libutf8proc libcurl gumbo libmicrohttpd
# Loaded on first use, as PACKAGE:LIBRARY. Each gets a LIBRARY_SONAME in build.h.
LAZY := libcurl:curl gumbo:gumbo libmicrohttpd:microhttpd
PACKAGE_CFLAGS := $(patsubst -I%,-isystem %,$(shell $(PKG_CONFIG) --cflags $(PACKAGES) 2>/dev/null))
WARNINGS := -Wall -Wextra -Wshadow -Wformat=2 -Wstrict-prototypes -Wmissing-prototypes -Wvla
OUR_CFLAGS = -std=c11 -D_GNU_SOURCE -D_DARWIN_C_SOURCE -I. -I$(BUILD)/gen $(PACKAGE_CFLAGS) \
	$(WARNINGS) $(HARDENING) $(TUNING) -pthread -ffunction-sections -fdata-sections
# GCC 12 packs a text's two words into a vector through memory, and each such load stalls.
TUNING := -fno-tree-slp-vectorize
STACK_CLASH := $(shell $(CC) -Werror -fstack-clash-protection -S -o /dev/null -x c /dev/null \
	2>/dev/null && echo -fstack-clash-protection)
HARDENING ?= -fstack-protector-strong $(STACK_CLASH) -U_FORTIFY_SOURCE -D_FORTIFY_SOURCE=2 -fPIE

# A program loads only the libraries that it calls. See base/library.h for the others.
LIBS = $(shell $(PKG_CONFIG) --libs libcjson libzstd sqlite3 libutf8proc) -lstemmer -lm
# Each shared library costs a hook a fifth of an empty process, so those that run on every tool call
# or turn have zstd built in where there is an archive of it. HOOK_LIBS= links it like the rest.
HOOK_LIBS ?= $(wildcard $(shell $(CC) -print-file-name=libzstd.a))
QUICK_HOOKS := ctx-capture ctx-guard ctx-prune
$(QUICK_HOOKS:%=$(BUILD)/bin/%): LIBS = $(or $(HOOK_LIBS),$(shell $(PKG_CONFIG) --libs libzstd)) \
	$(shell $(PKG_CONFIG) --libs libcjson)
ifeq ($(shell uname),Darwin)
# Homebrew keeps its SQLite apart, and the system's is built with other options. Snowball has no
# pkg-config file, and iconv is no part of the C library.
BREW := $(shell brew --prefix sqlite) $(shell brew --prefix)
PACKAGE_CFLAGS := $(BREW:%=-isystem %/include) $(PACKAGE_CFLAGS)
OUR_LDFLAGS := $(BREW:%=-L%/lib) -pthread -Wl,-dead_strip -Wl,-dead_strip_dylibs
LIBS += -liconv
else
OUR_LDFLAGS := -pthread -pie -Wl,--gc-sections,--as-needed,-z,relro,-z,now,-z,noexecstack
endif
LINK = $(CC) $(CFLAGS) $(OUR_LDFLAGS) $(LDFLAGS) -o $@ $^ $(LIBS) $(LDLIBS)

.PHONY: all help clean
all: $(BINARIES) ## build the programs into build/bin

help: ## list the targets
	@sed -n 's/^\([a-z-]*\):.*## /\1	/p' Makefile mk/*.mk | expand -t 18

clean: ## remove what was built
	rm -rf $(BUILD)

$(BUILD)/bin/context-mode: $(BUILD)/obj/cli/main.o $(ARCHIVE)
$(BUILD)/bin/ctx-capture: $(BUILD)/obj/hooks/capture.o $(ARCHIVE)
$(BUILD)/bin/ctx-guard: $(BUILD)/obj/hooks/guard.o $(ARCHIVE)
$(BUILD)/bin/ctx-brief: $(BUILD)/obj/hooks/brief.o $(ARCHIVE)
$(BUILD)/bin/ctx-prune: $(BUILD)/obj/hooks/prune.o $(ARCHIVE)
$(BUILD)/bin/ctx-sweep: $(BUILD)/obj/retention/main.o $(ARCHIVE)
$(BINARIES):
	@mkdir -p $(@D)
	$(LINK)

$(ARCHIVE): $(filter-out $(MAINS:%.c=$(BUILD)/obj/%.o),$(OBJECTS))
	@rm -f $@
	@$(AR) qcs $@ $^

$(BUILD)/obj/%.o: %.c Makefile | $(GENERATED)
	@mkdir -p $(@D)
	$(CC) $(OUR_CFLAGS) $(CPPFLAGS) $(CFLAGS) -MMD -MP -c -o $@ $<

$(BUILD)/gen/build.h: VERSION Makefile scripts/soname
	@mkdir -p $(@D)
	@echo '#define VERSION "$(VERSION)"' >$@
	@for library in $(LAZY); do scripts/soname $$library >>$@ || exit; done

$(BUILD)/gen/cli/commands.h: cli scripts/list-commands
	@mkdir -p $(@D)
	@scripts/list-commands >$@

$(BUILD)/gen/hosts/list.h: $(sort $(dir $(wildcard hosts/*/*.c))) scripts/list-hosts
	@mkdir -p $(@D)
	@scripts/list-hosts >$@

$(BUILD)/gen/origin.h: $(wildcard .git/config .git/logs/HEAD) scripts/origin
	@mkdir -p $(@D)
	@scripts/origin >$@

$(BUILD)/gen/%.h: % scripts/embed
	@mkdir -p $(@D)
	@scripts/embed $< >$@

.DELETE_ON_ERROR:
.SECONDARY: $(GENERATED)
-include $(OBJECTS:.o=.d)
include $(wildcard mk/*.mk)
