# What the build needs on macOS beyond Homebrew's usual folders.

ifeq ($(shell uname),Darwin)
# iconv is no part of its C library.
LIBS += -liconv
# Homebrew keeps its SQLite apart. The system's is built with other options and defaults.
BREW_SQLITE := $(shell brew --prefix sqlite)
PACKAGE_CFLAGS := -isystem $(BREW_SQLITE)/include $(PACKAGE_CFLAGS)
OUR_LDFLAGS := -L$(BREW_SQLITE)/lib $(OUR_LDFLAGS)
endif
