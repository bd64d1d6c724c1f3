#include "ops/op.h"

#include "ingest/export.h"
#include "store/drain.h"

static bool run(struct call *call, struct error *err)
{
	struct store *store = call_store(call, err);
	return store && drain_all(store, err) && export_write(store, call->printer, err);
}

const struct op op_export = {.run = run, .slow = true, .only_reads = true};
