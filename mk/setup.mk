# Installing. `setup`, `demo` and `test` get their packages first, and then start make afresh so
# that it sees them.

BINDIR ?= $(PREFIX)/bin
DATADIR ?= $(PREFIX)/share
MANDIR ?= $(DATADIR)/man
DOCDIR ?= $(DATADIR)/doc/context-mode
BASHDIR ?= $(DATADIR)/bash-completion/completions
ZSHDIR ?= $(DATADIR)/zsh/site-functions
FISHDIR ?= $(DATADIR)/fish/vendor_completions.d
JOBS ?= $(shell getconf _NPROCESSORS_ONLN)
AFRESH = $(MAKE) --no-print-directory $(if $(filter -j%,$(MAKEFLAGS)),,-j$(JOBS))

# Runs the command $1 on each file that is installed, and the place where it goes.
EACH_FILE = set -e; each() { $1 "$$1" "$(DESTDIR)$$2"; }; \
	for name in $(PROGRAMS); do \
		each $(BUILD)/bin/$$name "$(BINDIR)/$$name"; \
		each $(SHARE)/$$name.1 "$(MANDIR)/man1/$$name.1"; \
	done; \
	for name in $(COMPLETED); do \
		each $(SHARE)/$$name.bash "$(BASHDIR)/$$name"; \
		each $(SHARE)/$$name.zsh "$(ZSHDIR)/_$$name"; \
		each $(SHARE)/$$name.fish "$(FISHDIR)/$$name.fish"; \
	done; \
	for name in README.md CHANGELOG.md LICENSE $(wildcard docs/*.*); do \
		each $$name "$(DOCDIR)/$$name"; \
	done

.PHONY: install uninstall setup demo
install: all ## copy the programs, manual and completions to PREFIX, under DESTDIR
	@$(call EACH_FILE,scripts/put)
	@echo "Installed in $(DESTDIR)$(BINDIR)."

uninstall: ## remove them from there
	@$(call EACH_FILE,remove() { rm -f "$$2"; }; remove)
	@rmdir "$(DESTDIR)$(DOCDIR)/docs" "$(DESTDIR)$(DOCDIR)" 2>/dev/null || true

setup: PREFIX = $(HOME)/.local
setup: ## build, install under ~/.local and activate the hosts that are found
	@scripts/need build
	@+$(AFRESH) -s install PREFIX="$(PREFIX)"
	@"$(BINDIR)/context-mode" install
	@case ":$$PATH:" in *":$(BINDIR):"*) ;; *) echo "Add $(BINDIR) to PATH to use the command." ;; esac

demo: ## play a short session through the hooks in a scratch folder, then search it
	@scripts/need build
	@+$(AFRESH) -s all
	@demo/run "$(abspath $(BUILD))/bin"
