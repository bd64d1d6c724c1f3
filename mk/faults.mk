# The fault injector that tests preload. They skip where it is not built, or cannot be loaded.
# `make test THOROUGH=1` runs every case of load, crashes and faults, and not a seeded share.

export THOROUGH

ifeq ($(shell getconf GNU_LIBC_VERSION >/dev/null 2>&1 && echo glibc),glibc)
test-programs: $(BUILD)/tests/inject.so
endif

# Without CFLAGS, which may ask for a sanitizer.
$(BUILD)/tests/inject.so: tests/faults/inject.c
	@mkdir -p $(@D)
	$(CC) -std=c11 -D_GNU_SOURCE $(WARNINGS) -O2 -fPIC -shared -o $@ $< -ldl
