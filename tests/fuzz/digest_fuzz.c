/* Digests. The input is a command's output. */
#include "tests/fuzz/fuzz.h"

#include "digest/digest.h"
#include "ingest/error_key.h"

/* Room for the first line. */
#define BUDGET_LEAST 256

static struct text written(struct arena *arena, struct digest *digest,
                           const struct digest_request *request)
{
	struct buf out = {.arena = arena};
	digest_write(digest, request, &out);
	return buf_text(&out);
}

void fuzz_one(struct arena *arena, struct text input)
{
	uint64_t seed = hash_text(input, 0);
	struct digest_request request = {
		.failed = seed & 1,
		.exit_code = (int64_t)(seed & 1),
		.ref = (int64_t)(seed & 2),
		.budget = seed & 4 ? BUDGET_LEAST + (seed >> 8) % 1024 : 0,
	};
	struct text text = fuzz_stretch(arena, input);
	struct digest *whole = digest_new(arena);
	digest_feed(whole, text);
	struct text digest = written(arena, whole, &request);
	REQUIRE(digest.len && fuzz_is_utf8(digest));
	REQUIRE(digest.len <= (request.budget ? request.budget : DIGEST_FAILURE_BUDGET));

	struct digest *pieces = digest_new(arena);
	while (text.len)
		digest_feed(pieces, fuzz_exact(arena, fuzz_piece(&text, &seed)));
	struct buf errors = {.arena = arena};
	size_t budget = BUDGET_LEAST + seed % 1024;
	digest_write_errors(pieces, budget, &errors);
	REQUIRE(errors.len <= budget && fuzz_is_utf8(buf_text(&errors)));
	REQUIRE(text_equals(written(arena, pieces, &request), digest));
	error_key_of(arena, input);
}
