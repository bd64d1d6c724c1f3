/* The scanner: finds anchors, asks their rules, and writes the result. */
#include "base/redact/redact.h"

#include "base/redact/rules.h"

#include <pthread.h>
#include <string.h>

enum {
	SLOT_BITS = 14,     /* 16 KB: quick to clear, and under one slot in a hundred is used */
	RULE_LIMIT = 256,   /* a rule's number fits a byte */
	STRIDE = 8,         /* places tested for each branch taken */
	BATCH = 128 * 1024, /* of a stream, held at once: large beside the windows' overlap */
};

/* Rules are numbered: none, private keys, the tokens, then the names. */
enum {
	RULE_NONE,
	RULE_PEM,
	RULE_FIRST_TOKEN
};

/* Filled in once, on first use. */
static struct {
	uint8_t slots[1 << SLOT_BITS]; /* the first rule for an anchor's hash */
	uint8_t next[RULE_LIMIT];      /* another rule in the same slot */
	uint32_t anchors[RULE_LIMIT];
} table;

struct redactor {
	struct buf held;
	size_t at;     /* where scanning goes on */
	size_t copied; /* what lies before this has been written or replaced */
	bool overlong; /* the last secret ran past its window */
	bool in_key;
	struct pem pem;
	size_t key_start, key_end; /* the key's next line, if key_end is not 0 */
};

/* Three bytes without regard to case. Reads four. */
static inline uint32_t anchor_at(const char *at)
{
	const unsigned char *b = (const unsigned char *)at;
	uint32_t word = b[0] | (uint32_t)b[1] << 8 | (uint32_t)b[2] << 16 | (uint32_t)b[3] << 24;
	return word | 0x20202020;
}

/* The factor's low byte is zero, which drops the fourth byte. */
static inline uint32_t anchor_hash(const char *at)
{
	return anchor_at(at) * 0x9e377900;
}

static inline unsigned slot_at(const char *at)
{
	return table.slots[anchor_hash(at) >> (32 - SLOT_BITS)];
}

static void add_rule(size_t rule, const char *anchor)
{
	table.anchors[rule] = anchor_hash(anchor);
	uint8_t *link = &table.slots[table.anchors[rule] >> (32 - SLOT_BITS)];
	while (*link)
		link = &table.next[*link];
	*link = (uint8_t)rule;
}

static void add_rules(void)
{
	size_t rule = RULE_PEM;
	add_rule(rule++, PEM_ANCHOR);
	for (size_t i = 0, count = token_count(); i < count; i++)
		add_rule(rule++, token_prefix(i));
	for (size_t i = 0, count = name_count(); i < count; i++)
		add_rule(rule++, name_anchor(i));
}

static void prepare_table(void)
{
	static pthread_once_t once = PTHREAD_ONCE_INIT;
	pthread_once(&once, add_rules);
}

/* One bit for each of STRIDE places, set if its slot is in use. */
static inline unsigned used_slots(const char *at)
{
	unsigned used = 0;
#pragma GCC unroll 8
	for (int i = 0; i < STRIDE; i++)
		used |= (unsigned)(slot_at(at + i) != RULE_NONE) << i;
	return used;
}

/* The first place before `stop` whose slot is in use, or `stop`. Most time is spent here. */
static size_t find_anchor(const char *data, size_t at, size_t stop)
{
	for (; at + STRIDE <= stop; at += STRIDE) {
		const char *p = data + at;
		if (slot_at(p) | slot_at(p + 1) | slot_at(p + 2) | slot_at(p + 3) | slot_at(p + 4) |
		    slot_at(p + 5) | slot_at(p + 6) | slot_at(p + 7))
			return at + (size_t)__builtin_ctz(used_slots(p));
	}
	while (at < stop && !slot_at(data + at))
		at++;
	return at;
}

static struct window window_around(struct text text, size_t at)
{
	return (struct window){text.data + at - MIN(at, (size_t)REDACT_BEHIND),
	                       text.data + MIN(text.len, at + REDACT_AHEAD)};
}

static void replace(struct redactor *r, struct text text, struct secret secret, struct buf *out)
{
	buf_add(out, text_slice(text, r->copied, (size_t)(secret.start - text.data)));
	buf_add(out, TEXT(REDACT_MARK));
	buf_add_string(out, secret.kind);
	buf_add_char(out, ']');
	size_t end = (size_t)(secret.end - text.data);
	r->overlong = end == r->at + REDACT_AHEAD;
	r->at = r->copied = end;
}

static void try_rules(struct redactor *r, struct text text, struct buf *out)
{
	const char *at = text.data + r->at;
	struct window w = window_around(text, r->at);
	if (r->key_end)
		w.end = MIN(w.end, text.data + r->key_start);
	uint32_t hash = anchor_hash(at);
	for (size_t rule = slot_at(at); rule != RULE_NONE; rule = table.next[rule]) {
		if (table.anchors[rule] != hash)
			continue;
		if (rule == RULE_PEM) {
			const char *body = r->in_key ? NULL : pem_begin(&r->pem, w, at);
			if (!body)
				continue;
			r->in_key = true;
			r->at = (size_t)(body - text.data);
			return;
		}
		struct secret secret;
		size_t index = rule - RULE_FIRST_TOKEN;
		if (index < token_count() ? token_match(index, w, at, &secret)
		                          : name_match(index - token_count(), w, at, &secret)) {
			replace(r, text, secret, out);
			return;
		}
	}
	r->at++;
}

static void drop_overlong(struct redactor *r, struct text text)
{
	while (r->at < text.len && (unsigned char)text.data[r->at] > ' ' &&
	       !byte_in(text.data[r->at], "\"'\\"))
		r->at++;
	r->copied = r->at;
	r->overlong = r->at == text.len;
}

static void find_key_line(struct redactor *r, struct text text)
{
	struct secret line;
	r->in_key = pem_next(&r->pem, window_around(text, r->at), text.data + r->at, &line);
	if (r->in_key) {
		r->key_start = (size_t)(line.start - text.data);
		r->key_end = (size_t)(line.end - text.data);
	}
}

static void replace_key_line(struct redactor *r, struct text text, struct buf *out)
{
	struct secret line = {text.data + r->key_start, text.data + r->key_end, "private-key"};
	replace(r, text, line, out);
	r->overlong = line.end - line.start > REDACT_AHEAD / 2;
	r->key_end = 0;
}

/* Scans the places before `stop`, each of which has a whole anchor and a byte after it. */
static void scan(struct redactor *r, struct text text, size_t stop, struct buf *out)
{
	while (r->at < stop) {
		if (r->overlong) {
			drop_overlong(r, text);
		} else if (r->in_key && !r->key_end) {
			find_key_line(r, text);
		} else if (r->key_end && r->at == r->key_start) {
			replace_key_line(r, text, out);
		} else {
			size_t limit = r->key_end ? MIN(stop, r->key_start) : stop;
			r->at = find_anchor(text.data, r->at, limit);
			if (r->at < limit)
				try_rules(r, text, out);
		}
	}
}

static void scan_to_end(struct redactor *r, struct text text, struct buf *out)
{
	scan(r, text, text.len - MIN(text.len, (size_t)REDACT_ANCHOR), out);
	if (r->overlong)
		drop_overlong(r, text);
	if (r->key_end)
		replace_key_line(r, text, out);
}

struct text redact(struct arena *arena, struct text text)
{
	if (text.len <= REDACT_ANCHOR)
		return text;
	struct redactor r = {0};
	struct buf out = {.arena = arena};
	prepare_table();
	scan_to_end(&r, text, &out);
	if (out.len == 0)
		return text;
	buf_add(&out, text_from(text, r.copied));
	buf_string(&out);
	return buf_text(&out);
}

struct redactor *redactor_new(struct arena *arena)
{
	struct redactor *r = arena_alloc(arena, sizeof(*r));
	r->held.arena = arena;
	prepare_table();
	return r;
}

/* Scans each place whose window is complete, and keeps what later windows need. */
static void scan_batch(struct redactor *r, struct buf *out)
{
	struct text text = buf_text(&r->held);
	scan(r, text, text.len - REDACT_AHEAD, out);
	buf_add(out, text_slice(text, r->copied, r->at));
	size_t done = r->at - REDACT_BEHIND;
	buf_drop(&r->held, done);
	r->at = r->copied = REDACT_BEHIND;
	if (r->key_end) {
		r->key_start -= done;
		r->key_end -= done;
	}
}

void redactor_feed(struct redactor *r, struct text piece, struct buf *out)
{
	while (piece.len) {
		struct text part = text_slice(piece, 0, BATCH - r->held.len);
		buf_add(&r->held, part);
		piece = text_from(piece, part.len);
		if (r->held.len == BATCH)
			scan_batch(r, out);
	}
}

void redactor_finish(struct redactor *r, struct buf *out)
{
	struct text text = buf_text(&r->held);
	scan_to_end(r, text, out);
	buf_add(out, text_from(text, r->copied));
	r->held.len = r->at = r->copied = 0;
	r->overlong = r->in_key = false;
}
