#include "hooks/payload.h"

#include "base/file.h"
#include "base/heap.h"

#include <string.h>

/* Some ten times what any model's context holds. Hosts pass a larger output as a file. */
#define STRINGS_MAX ((size_t)64 << 20)
/* What a string may have once the ones before it have used that up, and the end that each keeps. */
#define STRING_LEAST ((size_t)1 << 20)
/* Reached only by thousands of long strings, or by a flood of something else. */
#define PAYLOAD_MAX ((size_t)96 << 20)
/* The first buffer is small enough for malloc to reuse its pages once we give it back. */
#define FIRST_SIZE ((size_t)100 << 10)
/* The work on so much input touches a hundred pages or more. */
#define BULKY_SIZE ((size_t)32 << 10)
#define READ_SIZE ((size_t)1 << 20)
#define CUT_MARK "\\n[cut: the middle is not kept]\\n"

struct payload_input {
	struct buf bytes;
	struct json_scan scan;
	size_t mark_end; /* of the last cut */
};

/* The first place from `at` on that splits no escape or character, and if possible no line. */
static size_t boundary(struct text text, size_t at)
{
	enum {
		LONGEST_ESCAPE = 6,
		LINE_SOUGHT = 64 << 10
	};
	size_t line = text_find(text_slice(text, at, at + LINE_SOUGHT), TEXT("\\n"));
	at += line == TEXT_NOT_FOUND ? 0 : line;
	size_t backslashes = 0;
	while (text.data[at - backslashes - 1] == '\\')
		backslashes++;
	for (at += backslashes % 2;; at++) {
		bool clear = !memchr(text.data + at - LONGEST_ESCAPE, '\\', LONGEST_ESCAPE);
		if (text.data[at] == '\\' || clear)
			return clear ? text_head(text, at).len : at;
	}
}

/* If the string that is being read has grown too long, drops its middle. */
static void shorten(struct payload_input *input)
{
	struct text text = buf_text(&input->bytes);
	size_t start = input->scan.string_at;
	bool again = input->mark_end > start;
	size_t keep = again ? input->mark_end : MAX(STRINGS_MAX, start + STRING_LEAST);
	if (!input->scan.in_string || text.len < keep + 2 * STRING_LEAST)
		return;
	size_t tail = boundary(text, text.len - STRING_LEAST);
	if (!again) {
		keep = boundary(text, keep);
		memcpy(input->bytes.data + keep, CUT_MARK, sizeof(CUT_MARK));
		input->mark_end = keep += sizeof(CUT_MARK) - 1;
	}
	memmove(input->bytes.data + keep, text.data + tail, text.len - tail);
	input->scan.at = input->bytes.len = keep + text.len - tail;
}

const cJSON *payload_read(struct arena *arena, int fd, bool *cut, struct error *err)
{
	struct payload_input input = {.bytes.arena = arena};
	struct buf *bytes = &input.bytes;
	ssize_t got = 1;
	buf_reserve(bytes, FIRST_SIZE);
	while (got > 0 && !json_scan(&input.scan, buf_text(bytes)) && bytes->len <= PAYLOAD_MAX) {
		if (bytes->len == (size_t)got) /* one read was not enough */
			file_widen_pipe(fd, READ_SIZE);
		shorten(&input);
		got = file_read_some(
			fd, bytes->len < FIRST_SIZE ? FIRST_SIZE - bytes->len : READ_SIZE, bytes);
		if (bytes->len >= BULKY_SIZE)
			heap_expect_much();
	}
	*cut = input.mark_end;

	const cJSON *payload = NULL;
	if (got < 0)
		error_fill_errno(err, "cannot read the payload");
	else if (bytes->len > PAYLOAD_MAX)
		error_fill(err, ERROR_FAILED, "the payload is over the limit of %zu bytes",
		           PAYLOAD_MAX);
	else if (text_trim(buf_text(bytes)).len == 0)
		error_fill(err, ERROR_FAILED, "the payload is empty");
	else if (!(payload = json_parse(arena, text_slice(buf_text(bytes), 0, input.scan.at), err)))
		error_prepend(err, got ? "cannot read the payload" : "the payload is cut off");
	arena_release(arena, bytes->data);
	return payload;
}
