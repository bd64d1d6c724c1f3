/* The operations that bring history in and take it out. */
#pragma once

#include "ops/op.h"

extern const struct op op_import;
extern const struct op op_export;
