/*
 * Every request pays for the whole context. A result that goes saves that for each request still to
 * come, and costs another request if it is needed again. The cache is written anew from the first
 * change on. So between turns we take the results from some point on: the point that gains most.
 */
#include "prune/policy.h"

#include "prune/stub.h"

/* The price of a token that is read from the cache, and of one that is written to it. */
#define CACHED 0.1
#define WRITTEN 1.25
/* Code and logs take 0.25 to 0.47. At the limit we must not promise more room than there is. */
#define TOKENS_PER_BYTE 0.33
#define TOKENS_PER_BYTE_LEAST 0.25
/* What a host sends before any message. */
#define SYSTEM_TOKENS 15000

/* The rest are tuned on the sessions of bench/replay.py. The saving depends little on them. */
#define SMALL_CONTEXT 30000
/* The requests still to come: the longer a session has gone on, the longer it will. */
#define HORIZON_LEAST 50
#define HORIZON_PER_REQUEST 0.75
#define HORIZON_MOST 150
/* How often a result is needed again though its stub is there. */
#define NEEDED_AGAIN 0.04
/* A pruning disturbs, whatever it saves. */
#define FREED_LEAST 2000
#define FREED_LEAST_COLD 1000
/* What may be lost, as a share of the bill so far, when the session may well be about to end. */
#define STAKE_MOST 0.015

static double bytes_freed(const struct result *result)
{
	size_t stub = result->stub.len ? result->stub.len : stub_likely_size(result);
	return (double)result->call.output.len - (double)stub;
}

static double requests_so_far(const struct conversation *conversation)
{
	return MAX((double)conversation->request - (double)conversation->results.items[0].request,
	           1);
}

static double horizon_of(const struct conversation *conversation)
{
	return MIN(HORIZON_LEAST + HORIZON_PER_REQUEST * requests_so_far(conversation),
	           HORIZON_MOST);
}

static double context_of(const struct conversation *conversation, double per_byte)
{
	return conversation->tokens ? (double)conversation->tokens
	                            : SYSTEM_TOKENS + per_byte * (double)conversation->bytes;
}

bool policy_may_pay(const struct conversation *conversation)
{
	return conversation->results.len &&
	       (conversation->at_limit ||
	        (context_of(conversation, TOKENS_PER_BYTE) >= SMALL_CONTEXT &&
	         TOKENS_PER_BYTE * (double)conversation->bytes >= FREED_LEAST_COLD));
}

/* One more request, and the text again for half of those that follow. */
static double price_of_reading_back(const struct conversation *conversation,
                                    const struct result *result)
{
	double tokens = TOKENS_PER_BYTE * (double)result->call.output.len;
	if (result->is_receipt)
		return 0;
	return NEEDED_AGAIN * (CACHED * context_of(conversation, TOKENS_PER_BYTE) +
	                       tokens * (WRITTEN + CACHED * horizon_of(conversation) / 2));
}

/* A summary writes the cache anew as well, and loses words. All that can go does. */
static bool choose_at_limit(struct conversation *conversation, struct forecast *forecast)
{
	double freed = 0;
	double read_back = 0;
	list_each (result, &conversation->results) {
		result->chosen = result->way != WAY_NONE && bytes_freed(result) > 0;
		freed += result->chosen ? bytes_freed(result) : 0;
		read_back += result->chosen ? price_of_reading_back(conversation, result) : 0;
	}
	double context = context_of(conversation, TOKENS_PER_BYTE_LEAST);
	double tokens = MIN(freed * TOKENS_PER_BYTE_LEAST, context);
	*forecast =
		(struct forecast){(int64_t)tokens, (int64_t)(context - tokens), (int64_t)read_back};
	return tokens >= context / 2;
}

/* The tokens of a request that are in no call: prompts, replies and thinking. */
static double words_per_request(const struct conversation *conversation)
{
	double words = context_of(conversation, TOKENS_PER_BYTE) - SYSTEM_TOKENS -
	               TOKENS_PER_BYTE * (double)conversation->bytes;
	return MAX(words, 0) / requests_so_far(conversation);
}

/*
 * After a commit or push, the next prompt may well be the last. If it is not, the pruning has only
 * waited for one turn. The context is taken to have grown evenly.
 */
static bool may_stake(const struct conversation *conversation, double stake)
{
	double bill = context_of(conversation, TOKENS_PER_BYTE) *
	              (WRITTEN + CACHED * requests_so_far(conversation) / 2);
	return !conversation->delivered || stake <= STAKE_MOST * bill;
}

static bool choose_between_turns(struct conversation *conversation, struct forecast *forecast)
{
	double cold = (1 - conversation->warm) * (WRITTEN - CACHED);
	double saving = CACHED * horizon_of(conversation) + cold;
	double words = words_per_request(conversation);
	struct {
		double gain;
		double freed;
		double kept;
		double read_back;
	} sum = {0};
	double best = 0;
	size_t first = conversation->results.len;
	*forecast = (struct forecast){0};
	for (size_t i = conversation->results.len; i--;) {
		struct result *result = &conversation->results.items[i];
		double freed = TOKENS_PER_BYTE * bytes_freed(result);
		double read_back = price_of_reading_back(conversation, result);
		result->chosen = result->way != WAY_NONE && freed * saving > read_back;
		sum.kept += TOKENS_PER_BYTE * (double)result->call.output.len;
		if (result->chosen) {
			sum.gain += freed * saving - read_back;
			sum.freed += freed;
			sum.kept -= freed;
			sum.read_back += read_back;
		}
		double since = (double)conversation->request - (double)result->request;
		double rewritten = sum.kept + words * MAX(since, 0);
		double rewriting = conversation->warm * (WRITTEN - CACHED) * rewritten;
		double net = sum.gain - rewriting;
		if (result->chosen && net > best &&
		    may_stake(conversation, rewriting - (CACHED + cold) * sum.freed)) {
			best = net;
			first = i;
			*forecast = (struct forecast){(int64_t)sum.freed,
			                              (int64_t)(conversation->warm * rewritten),
			                              (int64_t)sum.read_back};
		}
		sum.kept += TOKENS_PER_BYTE * (double)result->input_size;
	}
	for (size_t i = 0; i < first; i++)
		conversation->results.items[i].chosen = false;
	return forecast->freed >= (conversation->warm ? FREED_LEAST : FREED_LEAST_COLD);
}

bool policy_choose(struct conversation *conversation, struct forecast *forecast)
{
	return conversation->at_limit ? choose_at_limit(conversation, forecast)
	                              : choose_between_turns(conversation, forecast);
}
