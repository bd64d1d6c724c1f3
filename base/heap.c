#include "base/heap.h"

#include <stdint.h>
#include <stdlib.h>
#include <sys/mman.h>

#if defined(__GLIBC__) && defined(MADV_HUGEPAGE)
#include <malloc.h>

#define LARGE_PAGE ((size_t)2 << 20)
#define EXPECTED (2 * LARGE_PAGE)

/* A block that is never used fills the heap up to where a large page can start. */
void heap_expect_much(void)
{
	static char *volatile filler;
	if (filler || !mallopt(M_MMAP_THRESHOLD, 2 * EXPECTED) ||
	    !mallopt(M_TRIM_THRESHOLD, 4 * EXPECTED) || !(filler = malloc(LARGE_PAGE + EXPECTED)))
		return;
	mallopt(M_ARENA_MAX, 1); /* a second thread shares them */
	size_t gap = LARGE_PAGE - (uintptr_t)filler % LARGE_PAGE;
	madvise(filler + gap, EXPECTED, MADV_HUGEPAGE);
	filler = realloc(filler, gap);
}
#else
void heap_expect_much(void)
{
}
#endif
