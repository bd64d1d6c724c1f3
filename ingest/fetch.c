#include "ingest/fetch.h"

#include "base/clock.h"
#include "base/file.h"
#include "base/library.h"
#include "base/process.h"
#include "base/url.h"
#include "build.h"
#include "ingest/proxy.h"

#define CURL_DISABLE_TYPECHECK
#include <curl/curl.h>
#include <netdb.h>
#include <netinet/in.h>
#include <pthread.h>
#include <string.h>

/* For all hops together. Hosts give up on a tool after a minute. */
#define FETCH_SECONDS 30
#define REDIRECTS_MAX 10
/* After decompression. The answer is held in memory. */
#define CONTENT_MB 50

#ifndef CURLU_PUNYCODE
#define CURLU_PUNYCODE 0 /* before libcurl 7.88 */
#endif

#undef curl_easy_setopt
#undef curl_easy_getinfo
#define CURL_FUNCTIONS(F)                                                                          \
	F(curl_global_init)                                                                        \
	F(curl_easy_init)                                                                          \
	F(curl_easy_setopt)                                                                        \
	F(curl_easy_perform)                                                                       \
	F(curl_easy_getinfo)                                                                       \
	F(curl_easy_cleanup)                                                                       \
	F(curl_easy_strerror)                                                                      \
	F(curl_url)                                                                                \
	F(curl_url_set) F(curl_url_get) F(curl_url_cleanup) F(curl_free) F(curl_slist_append)
LIBRARY(curl, CURL_SONAME, CURL_FUNCTIONS);

/* One request. libcurl follows no redirect itself, so that each is judged like the first URL. */
struct hop {
	struct arena *arena;
	struct fetch *fetch;
	struct address_policy policy; /* as it was before this hop */
	struct proxy proxy;
	struct buf content;
	const char *refusal; /* why we stopped libcurl */
	const char *redirect;
};

static struct curl_slist *headers;

static void start_curl(void)
{
	curl.curl_global_init(CURL_GLOBAL_DEFAULT);
	headers = curl.curl_slist_append(NULL, "Accept: text/markdown, text/html;q=0.9, */*;q=0.8");
}

static bool admit(struct hop *hop, const char *name, enum address_class class)
{
	const char *objection = address_objection(&hop->policy, class);
	if (!objection)
		address_visit(&hop->fetch->policy, class);
	else if (class == ADDRESS_UNKNOWN)
		hop->refusal = arena_printf(
			hop->arena,
			"refused: %s does not resolve here, so only the proxy in %s would learn its address, and %s",
			name, hop->proxy.variable, objection);
	else
		hop->refusal = arena_printf(hop->arena, "refused: %s is a %s address, and %s", name,
		                            address_class_name(class), objection);
	return !objection;
}

/* A proxy is the user's own choice, wherever it is. */
static curl_socket_t open_socket(void *context, curlsocktype purpose, struct curl_sockaddr *peer)
{
	(void)purpose;
	struct hop *hop = context;
	char name[2 * INET6_ADDRSTRLEN] = "it";
	getnameinfo(&peer->addr, peer->addrlen, name, sizeof(name), NULL, 0, NI_NUMERICHOST);
	if (!hop->proxy.url && !admit(hop, name, address_classify(&peer->addr)))
		return CURL_SOCKET_BAD;
	int fd = socket(peer->family, peer->socktype, peer->protocol);
	if (fd >= 0)
		fcntl(fd, F_SETFD, FD_CLOEXEC);
	return fd;
}

static size_t receive(char *data, size_t size, size_t count, void *context)
{
	struct hop *hop = context;
	if (hop->content.len + size * count > (size_t)CONTENT_MB * 1000000) {
		hop->refusal =
			arena_printf(hop->arena, "it is over the limit of %d MB", CONTENT_MB);
		return 0;
	}
	buf_add(&hop->content, (struct text){data, size * count});
	return size * count;
}

static int is_cancelled(void *context, curl_off_t to_get, curl_off_t got, curl_off_t to_send,
                        curl_off_t sent)
{
	(void)to_get, (void)got, (void)to_send, (void)sent;
	return file_is_readable(((struct hop *)context)->fetch->cancel);
}

static const char *part_of(struct arena *arena, CURLU *parsed, CURLUPart part, unsigned flags)
{
	char *found = NULL;
	const char *copy = curl.curl_url_get(parsed, part, &found, flags) == CURLUE_OK
	                           ? arena_string(arena, text_of(found))
	                           : NULL;
	curl.curl_free(found);
	return copy;
}

struct fetch_target {
	const char *url;
	const char *host;
	const char *port;
};

/* The URL as libcurl understands it, so that the rules judge the host that is really asked. */
static bool normalize(struct arena *arena, const char *url, struct fetch_target *target,
                      struct error *err)
{
	const char *label = url_label(arena, text_of(url));
	if (!text_starts_with(text_of(label), "http://") &&
	    !text_starts_with(text_of(label), "https://"))
		return error_set(err, "only http:// and https:// URLs are fetched");
	struct buf escaped = {.arena = arena};
	for (; *url; url++)
		buf_add(&escaped, *url == ' ' ? TEXT("%20") : (struct text){url, 1});
	CURLU *parsed = curl.curl_url();
	bool ok = parsed && !curl.curl_url_set(parsed, CURLUPART_URL, buf_string(&escaped), 0) &&
	          (target->url = part_of(arena, parsed, CURLUPART_URL, 0)) &&
	          (target->host = part_of(arena, parsed, CURLUPART_HOST, CURLU_PUNYCODE)) &&
	          (target->port = part_of(arena, parsed, CURLUPART_PORT, CURLU_DEFAULT_PORT));
	curl.curl_url_cleanup(parsed);
	return ok || error_set(err, "it is not a valid URL");
}

/* A proxy may take any of a name's addresses, so each must pass. */
static bool choose_way(struct hop *hop, const struct fetch_target *target, struct error *err)
{
	hop->proxy = proxy_choose(hop->arena, text_starts_with(text_of(target->url), "https:"),
	                          target->host, target->port);
	for (enum address_class class = ADDRESS_PUBLIC; class <= ADDRESS_UNKNOWN; class ++)
		if (hop->proxy.classes >> class & 1 && !admit(hop, target->host, class))
			return error_set(err, "%s", hop->refusal);
	return true;
}

static bool prepare(CURL *handle, struct hop *hop, const char *url, int64_t deadline)
{
	long patience = (long)MAX(deadline - clock_steady(), 1);
	curl.curl_easy_setopt(handle, CURLOPT_USERAGENT, "context-mode/" VERSION);
	curl.curl_easy_setopt(handle, CURLOPT_HTTPHEADER, headers);
	curl.curl_easy_setopt(handle, CURLOPT_ACCEPT_ENCODING, "");
	curl.curl_easy_setopt(handle, CURLOPT_NOSIGNAL, 1L);
	curl.curl_easy_setopt(handle, CURLOPT_TIMEOUT_MS, patience);
	curl.curl_easy_setopt(handle, CURLOPT_WRITEFUNCTION, receive);
	curl.curl_easy_setopt(handle, CURLOPT_WRITEDATA, hop);
	curl.curl_easy_setopt(handle, CURLOPT_XFERINFOFUNCTION, is_cancelled);
	curl.curl_easy_setopt(handle, CURLOPT_XFERINFODATA, hop);
	curl.curl_easy_setopt(handle, CURLOPT_NOPROGRESS, 0L);
	curl.curl_easy_setopt(handle, CURLOPT_OPENSOCKETFUNCTION, open_socket);
	curl.curl_easy_setopt(handle, CURLOPT_OPENSOCKETDATA, hop);
	const char *authorities = process_variable(hop->arena, "SSL_CERT_FILE");
	if (authorities)
		curl.curl_easy_setopt(handle, CURLOPT_CAINFO, authorities);
	/* Both are set, so that libcurl takes no other way than the one that was judged. */
	return curl.curl_easy_setopt(handle, CURLOPT_PROXY, hop->proxy.url ? hop->proxy.url : "") ==
	               CURLE_OK &&
	       curl.curl_easy_setopt(handle, CURLOPT_NOPROXY, "") == CURLE_OK &&
	       curl.curl_easy_setopt(handle, CURLOPT_URL, url) == CURLE_OK;
}

static struct text answer_field(struct arena *arena, CURL *handle, CURLINFO field)
{
	char *value = NULL;
	curl.curl_easy_getinfo(handle, field, &value);
	return value ? arena_text(arena, text_of(value)) : (struct text){0};
}

static bool request(struct hop *hop, const char *url, int64_t deadline, struct error *err)
{
	char detail[CURL_ERROR_SIZE] = "";
	long status = 0;
	CURL *handle = curl.curl_easy_init();
	if (!handle)
		return error_set(err, "cannot start libcurl");
	curl.curl_easy_setopt(handle, CURLOPT_ERRORBUFFER, detail);
	CURLcode result = prepare(handle, hop, url, deadline) ? curl.curl_easy_perform(handle)
	                                                      : CURLE_FAILED_INIT;
	curl.curl_easy_getinfo(handle, CURLINFO_RESPONSE_CODE, &status);
	hop->redirect = answer_field(hop->arena, handle, CURLINFO_REDIRECT_URL).data;
	hop->fetch->type = answer_field(hop->arena, handle, CURLINFO_CONTENT_TYPE);
	hop->fetch->content = buf_text(&hop->content);
	curl.curl_easy_cleanup(handle);

	if (result == CURLE_OPERATION_TIMEDOUT)
		return error_set(err, "it took longer than the limit of %d s", FETCH_SECONDS);
	if (result == CURLE_ABORTED_BY_CALLBACK)
		return error_set(err, "cancelled");
	if (result == CURLE_SSL_CACERT_BADFILE && !process_variable(hop->arena, "SSL_CERT_FILE"))
		return error_set(err,
		                 "this machine has no list of certificate authorities. Install "
		                 "the package ca-certificates");
	if (result != CURLE_OK && hop->refusal)
		return error_set(err, "%s", hop->refusal);
	/* Of a proxy that it cannot use, libcurl quotes the whole URL. */
	bool telling = *detail && !(hop->proxy.url && strstr(detail, hop->proxy.url));
	if (result != CURLE_OK)
		return error_set(err, "%s", telling ? detail : curl.curl_easy_strerror(result));
	return hop->redirect || status / 100 == 2 ||
	       error_set(err, "the server answered HTTP %ld", status);
}

bool fetch_run(struct arena *arena, struct fetch *fetch, struct error *err)
{
	static pthread_once_t once = PTHREAD_ONCE_INIT;
	if (!library_load(&curl_library, err))
		return false;
	pthread_once(&once, start_curl);
	int64_t deadline = clock_steady() + FETCH_SECONDS * SECOND_MS;
	const char *url = fetch->url;
	for (int redirects = 0; redirects <= REDIRECTS_MAX; redirects++) {
		struct hop hop = {arena, fetch, fetch->policy, .content.arena = arena};
		struct fetch_target target;
		bool ok = normalize(arena, url, &target, err) &&
		          (!fetch->rules ||
		           rules_check_url(fetch->rules, url_label(arena, text_of(target.url)),
		                           err)) &&
		          choose_way(&hop, &target, err) &&
		          request(&hop, target.url, deadline, err);
		if (!ok && hop.proxy.url && !hop.refusal)
			error_prepend(err, "through the proxy in %s", hop.proxy.variable);
		if (!ok && redirects)
			return error_wrap(err, "redirected to %.200s",
			                  url_label(arena, text_of(url)));
		if (!ok || !hop.redirect)
			return ok;
		arena_release(arena, hop.content.data);
		url = hop.redirect;
	}
	return error_set(err, "it redirects more than %d times", REDIRECTS_MAX);
}
