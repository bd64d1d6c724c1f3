# The tests again, with programs built under ASan and UBSan (Linux).
#
# A hook exits 0 whatever happens, and nobody waits for a background program. So each report goes
# to a file, and any such file fails the run. handle_*=2 keeps a hook from catching its own crash.
# The one exception is a failed assertion of gumbo's, which runs in a child for that reason.
# The compiler is clang, since gcc's UBSan ignores log_path beside ASan.

SANITIZE_REPORTS = $(abspath $(BUILD))/sanitize/reports
SANITIZE_OPTIONS = log_path=$(SANITIZE_REPORTS)/report:log_exe_name=1:print_stacktrace=1
SANITIZE_CRASHES := handle_segv=2:handle_sigbus=2:handle_sigfpe=2:handle_abort=2

.PHONY: sanitize
sanitize: ## run the tests under ASan and UBSan; TESTS=tests/test_purge.py picks some
	@scripts/need build test fuzz
	@rm -rf "$(SANITIZE_REPORTS)" && mkdir -p "$(SANITIZE_REPORTS)"
	@+ASAN_OPTIONS='$(SANITIZE_OPTIONS):$(SANITIZE_CRASHES)' UBSAN_OPTIONS='$(SANITIZE_OPTIONS)' \
		$(AFRESH) test BUILD=$(BUILD)/sanitize CC=clang HARDENING=-fPIE \
		CFLAGS='-O1 -g -fsanitize=address,undefined -fno-sanitize-recover=all'; \
	status=$$?; \
	for report in "$(SANITIZE_REPORTS)"/*; do \
		[ -e "$$report" ] || continue; \
		grep -A 1 ' in __assert_fail ' "$$report" | grep -q libgumbo && continue; \
		echo "$$report:"; head -n 30 "$$report"; status=1; \
	done; \
	exit $$status
