/* What Claude Code needs in order to run us. */
#pragma once

#include "hosts/activation.h"

void claude_code_describe(struct activation *activation);
