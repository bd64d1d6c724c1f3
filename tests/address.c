/*
 * address strict|lenient ADDRESS...: judges the hops of a fetch, and connects to none.
 * Prints "CLASS: allowed" or "CLASS: refused" for the last.
 */
#include "ingest/address.h"

#include <netdb.h>
#include <stdio.h>
#include <string.h>

int main(int argc, char **argv)
{
	struct address_policy policy = {.strict = argc > 1 && strcmp(argv[1], "strict") == 0};
	for (int i = 2; i < argc; i++) {
		struct addrinfo *found;
		if (getaddrinfo(argv[i], NULL, &(struct addrinfo){.ai_flags = AI_NUMERICHOST},
		                &found))
			return 2;
		enum address_class class = address_classify(found->ai_addr);
		freeaddrinfo(found);
		if (i == argc - 1)
			printf("%s: %s\n", address_class_name(class),
			       address_objection(&policy, class) ? "refused" : "allowed");
		address_visit(&policy, class);
	}
	return 0;
}
