/* The heap of a short process, in which first touching each page can cost a tenth of its time. */
#pragma once

/* Has the next megabytes come in large pages, where the system has those to give. */
void heap_expect_much(void);
