# The bundle: one archive for Linux that needs only the C library. Its programs are linked from the
# same objects as those of `make`, but for the one that says where a build came from.

BUNDLE ?= $(BUILD)/bundle
BUNDLE_NAME = context-mode-$(VERSION)-linux-$(shell uname -m)
BUNDLE_PROGRAMS := $(PROGRAMS:%=$(BUNDLE)/bin/%)
# Built in. Of xxHash, the header is.
BUNDLE_STATIC := zstd sqlite3 utf8proc stemmer
# Copied to bin/lib, since a host's sandbox may show only the programs' folder. Debian has no
# archive of cJSON. gumbo is loaded on first use, and its tags are numbered anew in each version.
BUNDLE_SHARED := cjson gumbo
SUITES ?= bookworm trixie
ROOTS ?= $(BUILD)/roots

.PHONY: bundle bundle-afresh test-bundle
bundle: ## pack the programs, their libraries and the manual into build/context-mode-VERSION-linux-ARCH.tar.gz
	@scripts/need build bundle
	@+$(AFRESH) -s bundle-afresh

bundle-afresh: all $(BUNDLE_PROGRAMS)
	+MAKE="$(MAKE)" CC="$(CC)" scripts/bundle $(BUNDLE) $(BUNDLE_NAME) '$(BUNDLE_SHARED)' \
		'$(BUNDLE_STATIC) xxhash'

test-bundle: bundle ## as root: try the bundle in fresh, minimal Debian systems; SUITES=trixie picks one
	@scripts/need roots
	@for suite in $(SUITES); do \
		tests/bundle/in-root $(ROOTS) $$suite $(dir $(BUNDLE))$(BUNDLE_NAME).tar.gz || exit; \
	done

# It comes before the archive, so that it takes the place of the archive's own.
$(BUNDLE)/bin/context-mode: $(BUNDLE)/upgrade.o
$(foreach rule,$(join $(BUNDLE_PROGRAMS:=:),$(MAINS:%.c=$(BUILD)/obj/%.o)), \
	$(eval $(rule) $(ARCHIVE) $(BUNDLE)/libcjson.so))
$(BUNDLE_PROGRAMS): LIBS = $(BUNDLE_STATIC:%=-l:lib%.a) -lm
$(QUICK_HOOKS:%=$(BUNDLE)/bin/%): LIBS = -l:libzstd.a
$(BUNDLE)/bin/context-mode: LIBS += -Wl,--enable-new-dtags,-rpath,'$$ORIGIN/lib'
$(BUNDLE_PROGRAMS):
	@mkdir -p $(@D)
	$(LINK) -s

# Only to link against. A hook then opens cJSON by its path, where a run path would have the loader
# try a dozen folders for each library.
$(BUNDLE)/libcjson.so: $(BUILD)/gen/build.h mk/bundle.mk
	@mkdir -p $(@D)
	cp "$$($(CC) -print-file-name=$(@F))" $@
	patchelf --set-soname "\$$ORIGIN/lib/$$(patchelf --print-soname $@)" $@

$(BUNDLE)/upgrade.o: hosts/upgrade.c $(BUILD)/obj/hosts/upgrade.o
	@mkdir -p $(@D)
	@NO_ORIGIN=bundle scripts/origin >$(@D)/origin.h
	$(CC) -iquote $(@D) $(OUR_CFLAGS) $(CPPFLAGS) $(CFLAGS) -c -o $@ $<
