/* JSON-RPC 2.0 over standard output, one message a line. Any thread may send. */
#pragma once

#include "base/json.h"

enum rpc_code {
	RPC_PARSE_ERROR = -32700,
	RPC_INVALID_REQUEST = -32600,
	RPC_METHOD_NOT_FOUND = -32601,
	RPC_INVALID_PARAMS = -32602,
	RPC_UNSUPPORTED_VERSION = -32022,
};

/* The source of a member of an object's source, or an empty text. Ids travel so, unrounded. */
struct text rpc_member(struct text object, const char *key);
/* Whether such a source is a string or an integer, as an id or a progress token must be. */
bool rpc_is_id(struct text source);
void rpc_add_id(struct arena *arena, cJSON *object, const char *key, struct text id);

/* Makes a response, and gives its empty result or its error. An empty id is null. */
cJSON *rpc_result(struct arena *arena, struct text id, cJSON **response);
cJSON *rpc_error(struct arena *arena, struct text id, enum rpc_code code, const char *message,
                 cJSON **response);
/* Makes a notification, and gives its empty parameters. */
cJSON *rpc_notification(struct arena *arena, const char *method, cJSON **notification);
void rpc_send(const cJSON *message);
