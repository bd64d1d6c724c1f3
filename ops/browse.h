/* Operations for browsing what is stored. They only read, and print only records. */
#pragma once

#include "ops/op.h"

extern const struct op op_overview; /* of all projects, or of this one */
extern const struct op op_hosts;
extern const struct op op_sessions;
extern const struct op op_sources;
extern const struct op op_digest;
