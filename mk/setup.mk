# Installing. `setup`, `demo` and `test` get their packages first, and then start make afresh so
# that it sees them.

BINDIR ?= $(PREFIX)/bin
JOBS ?= $(shell getconf _NPROCESSORS_ONLN)
AFRESH = $(MAKE) --no-print-directory $(if $(filter -j%,$(MAKEFLAGS)),,-j$(JOBS))

.PHONY: install uninstall setup demo
install: all ## copy the programs to PREFIX, under DESTDIR
	install -d "$(DESTDIR)$(BINDIR)"
	install -m 755 $(BINARIES) "$(DESTDIR)$(BINDIR)"

uninstall: ## remove them from there
	rm -f $(PROGRAMS:%="$(DESTDIR)$(BINDIR)/%")

setup: PREFIX = $(HOME)/.local
setup: ## build, install under ~/.local and activate the hosts that are found
	@scripts/need build
	@+$(AFRESH) -s install PREFIX="$(PREFIX)"
	@echo "Installed in $(BINDIR)."
	@"$(BINDIR)/context-mode" install
	@case ":$$PATH:" in *":$(BINDIR):"*) ;; *) echo "Add $(BINDIR) to PATH to use the command." ;; esac

demo: ## play a short session through the hooks in a scratch folder, then search it
	@scripts/need build demo
	@+$(AFRESH) -s all
	@demo/run "$(abspath $(BUILD))/bin"
