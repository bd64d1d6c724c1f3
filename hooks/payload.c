#include "hooks/payload.h"

#include "base/file.h"

/* Twice the largest item, since some hosts send an output twice. */
#define PAYLOAD_MAX ((size_t)256 << 20)
/* Memory costs only once it is written, so ask for plenty: growing would copy. */
#define READ_SIZE ((size_t)2 << 20)

const cJSON *payload_read(struct arena *arena, int fd, struct error *err)
{
	struct buf input = {.arena = arena};
	struct json_scan scan = {0};
	ssize_t got = 1;
	while (got > 0 && !json_scan(&scan, buf_text(&input)) && input.len <= PAYLOAD_MAX)
		got = file_read_some(fd,
		                     input.capacity > input.len + 1 ? input.capacity - input.len - 1
		                                                    : READ_SIZE,
		                     &input);

	const cJSON *payload = NULL;
	if (got < 0)
		error_fill_errno(err, "cannot read the payload");
	else if (input.len > PAYLOAD_MAX)
		error_fill(err, ERROR_FAILED, "the payload is over the limit of %zu bytes",
		           PAYLOAD_MAX);
	else if (text_trim(buf_text(&input)).len == 0)
		error_fill(err, ERROR_FAILED, "the payload is empty");
	else if (!(payload = json_parse(arena, text_slice(buf_text(&input), 0, scan.at), err)))
		error_prepend(err, got ? "cannot read the payload" : "the payload is cut off");
	if (input.len > READ_SIZE)
		arena_release(arena, input.data);
	return payload;
}
