#include "base/worker.h"

#include <sched.h>

/*
 * Linux often leaves a new thread waiting behind its maker for a tick or more, which is as long as
 * some jobs take. So it starts on another processor, and may then go anywhere.
 */
static bool create_elsewhere(pthread_t *thread, void *(*run)(void *), void *argument)
{
#ifdef __linux__
	cpu_set_t all;
	int here = sched_getcpu();
	if (here >= 0 && sched_getaffinity(0, sizeof(all), &all) == 0 && CPU_COUNT(&all) > 1) {
		cpu_set_t others = all;
		CPU_CLR(here, &others);
		pthread_attr_t attributes;
		pthread_attr_init(&attributes);
		pthread_attr_setaffinity_np(&attributes, sizeof(others), &others);
		bool created = pthread_create(thread, &attributes, run, argument) == 0;
		pthread_attr_destroy(&attributes);
		if (created)
			pthread_setaffinity_np(*thread, sizeof(all), &all);
		return created;
	}
#endif
	return pthread_create(thread, NULL, run, argument) == 0;
}

static void *work(void *argument)
{
	struct worker *worker = argument;
	pthread_mutex_lock(&worker->lock);
	while (worker->first || !worker->ending) {
		struct job *job = worker->first;
		if (!job) {
			pthread_cond_wait(&worker->changed, &worker->lock);
			continue;
		}
		pthread_mutex_unlock(&worker->lock);
		job->run(job->argument);
		pthread_mutex_lock(&worker->lock);
		worker->first = job->next;
		job->pending = false;
		pthread_cond_signal(&worker->changed);
	}
	pthread_mutex_unlock(&worker->lock);
	return NULL;
}

static bool start(struct worker *worker, struct job *first)
{
	*worker = (struct worker){.first = first,
	                          .lock = PTHREAD_MUTEX_INITIALIZER,
	                          .changed = PTHREAD_COND_INITIALIZER};
	return worker->started = create_elsewhere(&worker->thread, work, worker);
}

void worker_add(struct worker *worker, struct job *job, void (*run)(void *), void *argument)
{
	*job = (struct job){run, argument, true, NULL};
	if (!worker->started) {
		if (!start(worker, job)) {
			job->pending = false;
			run(argument);
		}
		return;
	}
	pthread_mutex_lock(&worker->lock);
	struct job **end = &worker->first;
	while (*end)
		end = &(*end)->next;
	*end = job;
	pthread_cond_signal(&worker->changed);
	pthread_mutex_unlock(&worker->lock);
}

void worker_wait(struct worker *worker, const struct job *job)
{
	if (!worker->started)
		return;
	pthread_mutex_lock(&worker->lock);
	while (job->pending)
		pthread_cond_wait(&worker->changed, &worker->lock);
	pthread_mutex_unlock(&worker->lock);
}

void worker_end(struct worker *worker)
{
	if (!worker->started)
		return;
	pthread_mutex_lock(&worker->lock);
	worker->ending = true;
	pthread_cond_signal(&worker->changed);
	pthread_mutex_unlock(&worker->lock);
	pthread_join(worker->thread, NULL);
	pthread_cond_destroy(&worker->changed);
	pthread_mutex_destroy(&worker->lock);
	worker->started = false;
}
