/* Every host's transcripts. The input is lines of JSON. import_fuzz.c goes on into the store. */
#include "tests/fuzz/fuzz.h"

#include "hosts/transcript.h"
#include "tests/fuzz/moments.h"

FUZZ_JSON_LINES

static void take(void *taker, const struct moment *moment, int64_t time)
{
	struct transcript *transcript = taker;
	REQUIRE(moment->session && moment->call.len && time > 0);
	moments_check(transcript->scratch, moment);
}

/* Lines that nobody recognises are the rows of the host that keeps a database. */
static const struct transcript_format *format_of(const cJSON *line)
{
	const struct transcript_format *format = transcript_recognise(line);
	for (size_t i = 0; !format && transcript_formats[i]; i++)
		format = transcript_formats[i]->query ? transcript_formats[i] : NULL;
	return format;
}

void fuzz_one(struct arena *arena, struct text input)
{
	struct transcript transcript = {.arena = arena,
	                                .path = "/a/b/c.jsonl",
	                                .take = take,
	                                .taker = &transcript,
	                                .time = 1};
	for (struct text source; text_split(&input, '\n', &source);) {
		struct arena scratch = {0};
		struct error ignored;
		const cJSON *line = json_parse(&scratch, source, &ignored);
		if (cJSON_IsObject(line)) {
			transcript.format = transcript.format ? transcript.format : format_of(line);
			transcript_read_line(&transcript, &scratch, line);
		}
		arena_free(&scratch);
	}
	transcript_end(&transcript);
}
