#include "base/worker.h"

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

static bool start(struct worker *worker)
{
	*worker = (struct worker){.lock = PTHREAD_MUTEX_INITIALIZER,
	                          .changed = PTHREAD_COND_INITIALIZER};
	return worker->started = pthread_create(&worker->thread, NULL, work, worker) == 0;
}

void worker_add(struct worker *worker, struct job *job, void (*run)(void *), void *argument)
{
	*job = (struct job){run, argument, worker->started || start(worker), NULL};
	if (!job->pending) {
		run(argument);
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
