# Lets tests/test_shell.py see what the shell parser makes of a script.
$(BUILD)/tests/shell_dump: $(BUILD)/obj/tests/shell_dump.o $(ARCHIVE)
	@mkdir -p $(@D)
	$(LINK)
-include $(BUILD)/obj/tests/shell_dump.d
test: $(BUILD)/tests/shell_dump
