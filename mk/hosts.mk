# Tests in the real hosts, which come from npm on first use and are kept in HOSTS_CACHE.
# `make test-hosts HOST=claude-code` runs one host's file. See tests/hosts/rig.py.

HOSTS_CACHE ?= $(BUILD)/hosts
# From the command line only: some shells keep the machine's name in HOST.
ONE_HOST := $(if $(filter command line,$(origin HOST)),/test_$(subst -,_,$(HOST)).py)

.PHONY: test-hosts
test-hosts: all ## test in the real hosts, from npm (Linux); HOST=claude-code picks one
	HOSTS_CACHE='$(abspath $(HOSTS_CACHE))' BUILD='$(abspath $(BUILD))' \
		$(PYTHON) -B -m pytest -q -p no:cacheprovider tests/hosts$(ONE_HOST)

# Lets tests/test_activation.py try descriptions that no single host has.
$(BUILD)/tests/activate: $(BUILD)/obj/tests/activate.o $(ARCHIVE)
	@mkdir -p $(@D)
	$(LINK)
-include $(BUILD)/obj/tests/activate.d
test: $(BUILD)/tests/activate
