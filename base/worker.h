/*
 * A worker: a second thread that does jobs in the order in which they were given.
 *
 * A zeroed struct is an idle worker, and its thread starts with the first job. If it cannot, jobs
 * are done at once by the caller. One thread gives the jobs and waits for them.
 */
#pragma once

#include <pthread.h>
#include <stdbool.h>

struct job {
	void (*run)(void *argument);
	void *argument;
	bool pending;
	struct job *next;
};

struct worker {
	bool started;
	bool ending;
	struct job *first;
	pthread_t thread;
	pthread_mutex_t lock;
	pthread_cond_t changed;
};

/* Until worker_wait(), neither the job nor what it works on is the caller's. */
void worker_add(struct worker *worker, struct job *job, void (*run)(void *), void *argument);
/* Returns at once for a job that is done, or zeroed. */
void worker_wait(struct worker *worker, const struct job *job);
/* Waits for all jobs, and leaves the worker idle. */
void worker_end(struct worker *worker);
