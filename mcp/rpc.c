#include "mcp/rpc.h"

#include "base/file.h"

#include <pthread.h>
#include <unistd.h>

struct text rpc_member(struct text object, const char *key)
{
	struct text name;
	struct text value;
	while (json_next_source(&object, &name, &value))
		if (text_is(name, key))
			return value;
	return (struct text){0};
}

static cJSON *new_message(struct arena *arena)
{
	cJSON *message = json_new_object(arena);
	json_add_string(message, "jsonrpc", "2.0");
	return message;
}

/* cJSON takes spellings of numbers that JSON does not, and ids are sent back as they came. */
bool rpc_is_id(struct text source)
{
	struct text digits = text_from(source, text_starts_with(source, "-"));
	if (text_starts_with(source, "\""))
		return true;
	for (size_t i = 0; i < digits.len; i++)
		if (!ascii_is_digit(digits.data[i]))
			return false;
	return digits.len == 1 || (digits.len > 1 && digits.data[0] != '0');
}

void rpc_add_id(struct arena *arena, cJSON *object, const char *key, struct text id)
{
	struct error ignored;
	/* A string is printed afresh, since its source need not be valid UTF-8. */
	if (text_starts_with(id, "\""))
		json_add_copy(object, key, json_parse(arena, id, &ignored));
	else
		json_add_source(object, key, id.len ? id : TEXT("null"));
}

static cJSON *new_response(struct arena *arena, struct text id)
{
	cJSON *response = new_message(arena);
	rpc_add_id(arena, response, "id", id);
	return response;
}

cJSON *rpc_result(struct arena *arena, struct text id, cJSON **response)
{
	*response = new_response(arena, id);
	return json_add_object(*response, "result");
}

cJSON *rpc_error(struct arena *arena, struct text id, enum rpc_code code, const char *message,
                 cJSON **response)
{
	*response = new_response(arena, id);
	cJSON *error = json_add_object(*response, "error");
	json_add_int(error, "code", code);
	json_add_string(error, "message", message);
	return error;
}

cJSON *rpc_notification(struct arena *arena, const char *method, cJSON **notification)
{
	*notification = new_message(arena);
	json_add_string(*notification, "method", method);
	return json_add_object(*notification, "params");
}

void rpc_send(const cJSON *message)
{
	static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
	struct arena arena = {0};
	struct buf line = {.arena = &arena};
	json_print(&line, message);
	buf_add_char(&line, '\n');
	pthread_mutex_lock(&lock);
	/* A failure needs no handling: a client that is gone also ends our input. */
	file_write_fd(STDOUT_FILENO, buf_text(&line));
	pthread_mutex_unlock(&lock);
	arena_free(&arena);
}
