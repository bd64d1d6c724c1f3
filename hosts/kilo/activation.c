#include "hosts/opencode/opencode.h"

void kilo_describe(struct activation *activation)
{
	opencode_describe_plugin(activation, "KILO_CONFIG_DIR");
}
