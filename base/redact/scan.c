/*
 * The scanner. Each token prefix and each telling word has an anchor of three bytes.
 *
 * 1. On first use, the anchors are hashed into chains of rules.
 * 2. The filter, once it is worth filling, passes over the places that have no anchor.
 * 3. At the others, each word of the chain is compared, and its rule is asked.
 */
#include "base/hash.h"
#include "base/redact/rules.h"

#include <pthread.h>
#include <string.h>

enum {
	FILTER_BITS = 15,     /* 32 KB: quick to clear, and about one slot in a hundred is used */
	RULE_LIMIT = 256,     /* a rule's number fits a byte */
	FILTERED_FROM = 2048, /* bytes that a thread has scanned */
	STRIDE = 32,          /* places tested in each round of the loop */
};

enum syntax {
	SYNTAX_NAME,
	SYNTAX_MARK,
	SYNTAX_AUTHORIZATION,
	SYNTAX_BEARER,
	SYNTAX_COOKIE,
	SYNTAX_URL,
	SYNTAX_DSN,
	SYNTAX_PORT,
	SYNTAX_IDENTIFIED,
	SYNTAX_ACL,
	SYNTAX_SIGNING,
	SYNTAX_COMMAND,
	SYNTAX_USER_FLAG,
	SYNTAX_PEM,
	SYNTAX_SECRET_TYPE,
	SYNTAX_STRING_DATA,
	SYNTAX_SECURE_STRING,
	SYNTAX_SENSITIVE,
	SYNTAX_LEASE,
	SYNTAX_DATA_TABLE,
};

/* Words match in any case. The strings are inline, so the loader has no pointer to relocate. */
static const struct telling_word {
	char word[16];
	uint8_t anchor; /* where the word's rarest three bytes begin */
	uint8_t syntax;
	uint8_t strength;
	char kind[10];
} words[] = {
	{"password", 3, SYNTAX_NAME, STRENGTH_PASSWORD, "password"},
	{"passwd", 3, SYNTAX_NAME, STRENGTH_PASSWORD, "password"},
	{"passphrase", 3, SYNTAX_NAME, STRENGTH_PASSWORD, "password"},
	{"passcode", 2, SYNTAX_NAME, STRENGTH_PASSWORD, "password"},
	{"pass", 0, SYNTAX_NAME, STRENGTH_TOKEN, "password"},
	{"pwd", 0, SYNTAX_NAME, STRENGTH_PASSWORD, "password"},
	{"_pw", 0, SYNTAX_NAME, STRENGTH_TOKEN, "password"},
	{"rootpw", 3, SYNTAX_NAME, STRENGTH_PASSWORD, "password"},
	{"bindpw", 3, SYNTAX_NAME, STRENGTH_PASSWORD, "password"},
	{"login(", 2, SYNTAX_NAME, STRENGTH_DOUBTFUL, "password"},
	{"jwt.sign(", 0, SYNTAX_SIGNING, 0, ""},
	{"jwt.verify(", 0, SYNTAX_SIGNING, 0, ""},
	{"jwt.encode(", 0, SYNTAX_SIGNING, 0, ""},
	{"jwt.decode(", 0, SYNTAX_SIGNING, 0, ""},
	{"pat=", 1, SYNTAX_NAME, STRENGTH_DOUBTFUL, "token"},
	{"pat:", 1, SYNTAX_NAME, STRENGTH_TOKEN, "token"},
	{"pat\"", 1, SYNTAX_NAME, STRENGTH_TOKEN, "token"},
	{"_pin", 0, SYNTAX_NAME, STRENGTH_TOKEN, "pin"},
	{"getconnection(", 2, SYNTAX_NAME, STRENGTH_DOUBTFUL, "password"},
	{"psk", 0, SYNTAX_NAME, STRENGTH_TOKEN, "password"},
	{"secret", 1, SYNTAX_NAME, STRENGTH_PASSWORD, "secret"},
	{"token", 0, SYNTAX_NAME, STRENGTH_TOKEN, "token"},
	{"_pat", 0, SYNTAX_NAME, STRENGTH_TOKEN, "token"},
	{"key", 0, SYNTAX_NAME, STRENGTH_WEAK, "key"},
	{"credential", 2, SYNTAX_NAME, STRENGTH_TOKEN, "secret"},
	{"creds", 2, SYNTAX_NAME, STRENGTH_TOKEN, "secret"},
	{"auth", 1, SYNTAX_NAME, STRENGTH_TOKEN, "secret"},
	{"salt", 0, SYNTAX_NAME, STRENGTH_DOUBTFUL, "secret"},
	{"pepper", 1, SYNTAX_NAME, STRENGTH_DOUBTFUL, "secret"},
	{"sig=", 1, SYNTAX_NAME, STRENGTH_WEAK, "signature"},
	{"-signature", 0, SYNTAX_NAME, STRENGTH_TOKEN, "signature"},
	{REDACT_MARK, 0, SYNTAX_MARK, 0, ""},
	{"authorization", 6, SYNTAX_AUTHORIZATION, 0, ""},
	{"bearer ", 0, SYNTAX_BEARER, 0, ""},
	{"cookie", 2, SYNTAX_COOKIE, 0, ""},
	{"://", 0, SYNTAX_URL, 0, ""},
	{":\\/\\/", 0, SYNTAX_URL, 0, ""},
	{"@tcp(", 0, SYNTAX_DSN, 0, ""},
	{"@unix(", 0, SYNTAX_DSN, 0, ""},
	{":thin:", 0, SYNTAX_DSN, 0, ""},
	{":543", 1, SYNTAX_PORT, 0, ""},
	{"432:", 1, SYNTAX_PORT, 0, ""},
	{":3306", 2, SYNTAX_PORT, 0, ""},
	{":6543:", 2, SYNTAX_PORT, 0, ""},
	{":25060:", 2, SYNTAX_PORT, 0, ""},
	{":26257:", 2, SYNTAX_PORT, 0, ""},
	{":*:", 0, SYNTAX_PORT, 0, ""},
	{"identified ", 7, SYNTAX_IDENTIFIED, 0, ""},
	{"acl setuser ", 1, SYNTAX_ACL, 0, ""},
	{" +@", 0, SYNTAX_ACL, 0, ""},
	{"curl", 1, SYNTAX_COMMAND, 0, ""},
	{"mysql", 1, SYNTAX_COMMAND, 0, ""},
	{"mariadb", 3, SYNTAX_COMMAND, 0, ""},
	{"mongo", 2, SYNTAX_COMMAND, 0, ""},
	{"redis-cli", 4, SYNTAX_COMMAND, 0, ""},
	{"valkey-cli", 5, SYNTAX_COMMAND, 0, ""},
	{"sqlcmd", 1, SYNTAX_COMMAND, 0, ""},
	{"sqlplus", 1, SYNTAX_COMMAND, 0, ""},
	{"cqlsh", 0, SYNTAX_COMMAND, 0, ""},
	{"sshpass", 2, SYNTAX_COMMAND, 0, ""},
	{"htpasswd", 1, SYNTAX_COMMAND, 0, ""},
	{"chpasswd", 1, SYNTAX_COMMAND, 0, ""},
	{"ldap", 1, SYNTAX_COMMAND, 0, ""},
	{"smbclient", 0, SYNTAX_COMMAND, 0, ""},
	{"mosquitto_", 2, SYNTAX_COMMAND, 0, ""},
	{"rabbitmqctl", 5, SYNTAX_COMMAND, 0, ""},
	{"ipmitool", 0, SYNTAX_COMMAND, 0, ""},
	{"ssh-keygen", 5, SYNTAX_COMMAND, 0, ""},
	{"openssl ", 5, SYNTAX_COMMAND, 0, ""},
	{"zip ", 1, SYNTAX_COMMAND, 0, ""},
	{"lftp", 0, SYNTAX_COMMAND, 0, ""},
	{"http ", 2, SYNTAX_COMMAND, 0, ""},
	{"vault ", 0, SYNTAX_COMMAND, 0, ""},
	{"7z ", 0, SYNTAX_COMMAND, 0, ""},
	{"login ", 1, SYNTAX_COMMAND, 0, ""},
	{"secret ", 1, SYNTAX_COMMAND, 0, ""},
	{"secrets ", 1, SYNTAX_COMMAND, 0, ""},
	{"user-secrets ", 6, SYNTAX_COMMAND, 0, ""},
	{"sudo -s", 3, SYNTAX_COMMAND, 0, ""},
	{"nuget ", 1, SYNTAX_COMMAND, 0, ""},
	{"mc alias ", 0, SYNTAX_COMMAND, 0, ""},
	{" -u ", 1, SYNTAX_USER_FLAG, 0, ""},
	{"put-parameter", 2, SYNTAX_COMMAND, 0, ""},
	{"-begin ", 0, SYNTAX_PEM, 0, ""},
	{"secret", 1, SYNTAX_SECRET_TYPE, 0, ""},
	{"opaque", 1, SYNTAX_SECRET_TYPE, 0, ""},
	{"stringdata", 5, SYNTAX_STRING_DATA, 0, ""},
	{"securestring", 1, SYNTAX_SECURE_STRING, 0, ""},
	{"/secrets/", 2, SYNTAX_SECURE_STRING, 0, ""},
	{"keyname", 1, SYNTAX_SECURE_STRING, 0, ""},
	{"sensitive\"", 7, SYNTAX_SENSITIVE, 0, ""},
	{"lease_duration", 5, SYNTAX_LEASE, 0, ""},
	{"= data =", 5, SYNTAX_DATA_TABLE, 0, ""},
};

/* Rules are numbered: none, the tokens, then the words. Filled in once, on first use. */
static struct {
	uint8_t filter[1 << FILTER_BITS]; /* set for an anchor's hash, in each case that it has */
	uint8_t first[RULE_LIMIT];        /* by the hash of an anchor in lower case */
	uint8_t next[RULE_LIMIT];         /* another rule in the same chain */
	uint32_t anchors[RULE_LIMIT];
	size_t tokens;
} table;

_Static_assert(COUNT(words) < 128, "tokens and words share the scanner's 256 rule numbers");

/* Reads four bytes. */
static inline uint32_t anchor_at(const char *at)
{
	const unsigned char *b = (const unsigned char *)at;
	return b[0] | (uint32_t)b[1] << 8 | (uint32_t)b[2] << 16 | (uint32_t)b[3] << 24;
}

/* The factor's low byte is zero, which drops the fourth byte. It lets few common triples pass. */
static inline uint32_t anchor_hash(uint32_t anchor)
{
	return anchor * 0x36125900;
}

static inline uint8_t *filter_of(uint32_t anchor)
{
	return &table.filter[anchor_hash(anchor) >> (32 - FILTER_BITS)];
}

static inline uint32_t folded_hash(const char *at)
{
	return anchor_hash(anchor_at(at) | 0x20202020);
}

static const char *anchor_of(size_t rule)
{
	if (rule <= table.tokens)
		return token_anchor(rule - 1);
	const struct telling_word *row = &words[rule - 1 - table.tokens];
	return row->word + row->anchor;
}

static void chain_rules(void)
{
	table.tokens = token_count();
	for (size_t rule = table.tokens + COUNT(words); rule; rule--) {
		table.anchors[rule] = folded_hash(anchor_of(rule));
		table.next[rule] = table.first[table.anchors[rule] >> 24];
		table.first[table.anchors[rule] >> 24] = (uint8_t)rule;
	}
}

static void fill_filter(void)
{
	for (size_t rule = 1; rule <= table.tokens + COUNT(words); rule++) {
		const char *anchor = anchor_of(rule);
		uint32_t letters = 0;
		for (int i = 0; rule > table.tokens && i < REDACT_ANCHOR; i++)
			letters |= ascii_is_alpha(anchor[i]) ? 0x20U << 8 * i : 0;
		for (uint32_t upper = letters; upper; upper = (upper - 1) & letters)
			*filter_of(anchor_at(anchor) ^ upper) = 1;
		*filter_of(anchor_at(anchor)) = 1;
	}
	/* Any port that a database's name follows, as in .pgpass. scan_part() knows these. */
	for (uint32_t digit = '0'; digit <= '9'; digit++)
		for (uint32_t letter = 'a'; letter <= 'z'; letter++)
			*filter_of(digit | ':' << 8 | letter << 16) = 1;
}

static inline uint8_t passes(const char *at)
{
	return *filter_of(anchor_at(at));
}

/* One of four places passes. A loop's end would be mispredicted. */
static inline const char *first_of_four(const char *at)
{
	unsigned passing = passes(at) | passes(at + 1) << 1 | passes(at + 2) << 2 | 1U << 3;
	return at + __builtin_ctz(passing);
}

/* The first place before `stop` that passes the filter, or `stop`. Most time is spent here. */
static const char *find_anchor(const char *at, const char *stop)
{
	for (; stop - at >= STRIDE; at += STRIDE) {
#pragma GCC unroll 8
		for (int i = 0; i < STRIDE; i += 4) { /* one branch for four places */
			const char *four = at + i;
			if (passes(four) | passes(four + 1) | passes(four + 2) | passes(four + 3))
				return first_of_four(four);
		}
	}
	while (at < stop && !passes(at))
		at++;
	return at;
}

bool findings_add(struct findings *found, struct text value, const char *kind)
{
	size_t mark = text_find(value, TEXT(REDACT_MARK));
	if (value.len == 0 || mark < REDACT_JUDGED)
		return false;
	value.len = MIN(value.len, mark);
	list_push(found->arena, &found->secrets,
	          (struct secret){value.data, value.data + value.len, kind, hash_text(value, 0)});
	return true;
}

static void mark_match(struct findings *found, struct window w, struct text word)
{
	size_t len = mark_length(w, word.data);
	if (len)
		list_push(found->arena, &found->secrets,
		          (struct secret){.start = word.data, .end = word.data + len});
}

static word_rule *rule_of(enum syntax syntax)
{
	static word_rule *const rules[] = {
		[SYNTAX_MARK] = mark_match,
		[SYNTAX_AUTHORIZATION] = authorization_match,
		[SYNTAX_BEARER] = bearer_match,
		[SYNTAX_COOKIE] = cookie_match,
		[SYNTAX_URL] = url_match,
		[SYNTAX_DSN] = dsn_match,
		[SYNTAX_PORT] = port_match,
		[SYNTAX_IDENTIFIED] = identified_match,
		[SYNTAX_ACL] = acl_match,
		[SYNTAX_SIGNING] = signing_match,
		[SYNTAX_COMMAND] = command_match,
		[SYNTAX_USER_FLAG] = user_flag_match,
		[SYNTAX_PEM] = pem_match,
		[SYNTAX_SECRET_TYPE] = secret_type_match,
		[SYNTAX_STRING_DATA] = string_data_match,
		[SYNTAX_SECURE_STRING] = secure_string_match,
		[SYNTAX_SENSITIVE] = sensitive_match,
		[SYNTAX_LEASE] = lease_match,
		[SYNTAX_DATA_TABLE] = data_table_match,
	};
	return rules[syntax];
}

static void word_match(struct findings *found, struct window w, const char *anchor,
                       const struct telling_word *row)
{
	if (anchor - w.start < row->anchor || !window_has(w, anchor - row->anchor, row->word))
		return;
	struct text word = {anchor - row->anchor, strlen(row->word)};
	if (row->syntax == SYNTAX_NAME)
		name_match(found, w, word,
		           (struct claim){.kind = row->kind, .strength = row->strength});
	else
		rule_of(row->syntax)(found, w, word);
}

/* Most hooks redact so little that filling the filter would take longer than it saves. */
static bool filter_is_worth_using(struct text part)
{
	static _Thread_local size_t unfiltered;
	unfiltered += unfiltered < FILTERED_FROM ? part.len : 0;
	return unfiltered >= FILTERED_FROM;
}

void scan_part(struct findings *found, struct window w, struct text part)
{
	static pthread_once_t chained = PTHREAD_ONCE_INIT, filled = PTHREAD_ONCE_INIT;
	if (w.end - w.start <= REDACT_ANCHOR)
		return;
	bool filters = filter_is_worth_using(part);
	pthread_once(&chained, chain_rules);
	if (filters)
		pthread_once(&filled, fill_filter);
	const char *stop = MIN(part.data + part.len, w.end - REDACT_ANCHOR);
	struct secret last = {0}; /* what is known to be a secret is not read again */
	for (const char *at = part.data; at < stop; at++) {
		if (filters && (at = find_anchor(at, stop)) == stop)
			break;
		uint32_t hash = folded_hash(at);
		size_t known = found->secrets.len;
		if (last.end && at >= last.start && at < last.end) {
			at = last.end - 1;
			continue;
		}
		if (at[1] == ':' && ascii_is_digit(*at) && ascii_is_lower(at[2]))
			port_match(found, w, (struct text){at, 1});
		for (size_t rule = table.first[hash >> 24]; rule; rule = table.next[rule]) {
			if (table.anchors[rule] != hash)
				continue;
			if (rule <= table.tokens)
				token_match(found, w, at, rule - 1);
			else
				word_match(found, w, at, &words[rule - 1 - table.tokens]);
			if (found->secrets.len > known) {
				last = found->secrets.items[found->secrets.len - 1];
				break;
			}
		}
	}
}
