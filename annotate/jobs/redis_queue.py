"""Handing out work through RQ, so that idle workers wait on Redis and do not poll the database.

A message only says that its queue has work. The Job table keeps the work itself, so a message that
is lost or comes twice does no harm.
"""

import logging
import sys
import time
from functools import cache

from django.conf import settings
from redis import Redis, RedisError
from rq import Queue, SimpleWorker
from rq.serializers import JSONSerializer

from annotate.jobs.queue import jobs_in
from annotate.jobs.running import work_off

MOST_WOKEN = 16
MESSAGE_SECONDS = 3600
CONNECT_SECONDS = 2
# RQ's own limit, three minutes, would cut off training. The lease finds a worker that has died.
NO_TIMEOUT = -1

logger = logging.getLogger(__name__)


class Worker(SimpleWorker):
    def _install_signal_handlers(self) -> None:
        """RQ's would finish the job first; ours put it back in the queue."""

    def subscribe(self) -> None:
        """Nobody sends RQ's commands, and ending the thread that awaits them can take a minute."""

    def handle_exception(self, job: object, *error: object) -> None:
        if isinstance(error[1], SystemExit):
            self._stop_requested = True
        else:
            logger.error("A worker failed: %r", error[1])

    @property
    def told_to_stop(self) -> bool:
        return self._stop_requested


@cache
def _redis(url: str, *, patient: bool) -> Redis:
    timeout = None if patient else CONNECT_SECONDS
    return Redis.from_url(url, socket_connect_timeout=CONNECT_SECONDS, socket_timeout=timeout)


def _queue(name: str, *, patient: bool) -> Queue:
    connection = _redis(settings.REDIS_URL, patient=patient)
    return Queue(f"earpanel-{name}", connection=connection, serializer=JSONSerializer)


def announce(name: str, jobs: int) -> None:
    message = Queue.prepare_data(
        answer, (name,), timeout=NO_TIMEOUT, result_ttl=0, ttl=MESSAGE_SECONDS, failure_ttl=60
    )
    try:
        _queue(name, patient=False).enqueue_many([message] * min(jobs, MOST_WOKEN))
    except RedisError as error:
        logger.warning("Redis is not answering, so workers will find this job late: %s", error)


def answer(name: str) -> None:
    work_off(jobs_in([name]))


def listen(name: str) -> None:
    """Answer messages until none has come for the length of a lease."""
    seconds = max(1, round(settings.JOB_LEASE_SECONDS))
    try:
        queue = _queue(name, patient=True)
        worker = Worker([queue], connection=queue.connection, serializer=JSONSerializer)
        worker.work(logging_level="WARNING", max_idle_time=seconds)
    except RedisError as error:
        logger.warning("Redis is not answering, so jobs start late: %s", error)
        time.sleep(seconds)
    else:
        if worker.told_to_stop:
            sys.exit()
