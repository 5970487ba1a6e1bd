"""A job's own time: its CPU time and its waits, but not other programs' turns."""

import threading
import time

_SAMPLE_SECONDS = 0.25  # over how long a job is judged to be working or waiting


class OwnClock:
    """Make it on the thread that it is to time. One thread, that or another, then updates it.

    A busy machine does not stretch this time, so it makes a search slower but no weaker. No system
    says how long a thread has slept, so that is judged from samples: a quarter of a second in
    which the thread neither ran nor stood in the queue for a core counts as a wait.
    """

    has_thread_clock = hasattr(time, "pthread_getcpuclockid")

    def __init__(self, longest_gap: float = float("inf"), pace: float = 1) -> None:
        """A gap between two updates that exceeds `longest_gap` means the reader was held up.

        `pace` is what one second counts as, which is less than one where Python is slow.
        """
        self.thread, self._longest_gap, self._pace = threading.get_ident(), longest_gap, pace
        self.total = 0.0
        self.step = self.blocked = 0.0  # since the latest step of the work: all time, and waits
        self._latest_step: object = None
        self._cpu_clock, self._statistics = None, ""
        if self.has_thread_clock:
            self._statistics = f"/proc/self/task/{threading.get_native_id()}/schedstat"
            self._cpu_clock = time.pthread_getcpuclockid(self.thread)
        self._reader = self.thread
        self._cpu, self._now = self._read_cpu(), time.monotonic()
        self._sample_length, self._sample_start = 0.0, (self._cpu, self._read_queued())

    def update(self, step: object = None) -> None:
        if self._cpu_clock is None and self._reader != threading.get_ident():
            self._reader = threading.get_ident()  # which changes how the clock is read
            self._cpu = self._read_cpu()
            self._sample_start = self._cpu, self._read_queued()
        try:
            cpu, now = self._read_cpu(), time.monotonic()
        except OSError:  # the job has just ended
            return
        self._sample_length += min(now - self._now, self._longest_gap)
        spent, self._cpu, self._now = self._pace * (cpu - self._cpu), cpu, now
        if self._sample_length > _SAMPLE_SECONDS:
            waited = self._sample_length if self._was_waiting() else 0.0
            self.blocked = self.blocked + waited if waited else 0.0
            spent += waited
            self._sample_length = 0.0
        self.total += spent
        self.step += spent
        if step != self._latest_step:
            self._latest_step, self.step, self.blocked = step, 0.0, 0.0

    def _read_cpu(self) -> float:
        if self._cpu_clock is not None:
            return time.clock_gettime(self._cpu_clock)
        if self._reader == self.thread:
            return time.thread_time()
        # On Windows and macOS one thread cannot read another's clock. This is near enough.
        return time.process_time() - time.thread_time()

    def _read_queued(self) -> float:
        """How long the thread has stood in the queue for a core. Only Linux tells."""
        try:
            with open(self._statistics, "rb") as statistics:
                return int(statistics.read().split()[1]) / 1e9
        except (OSError, IndexError):
            return 0.0

    def _was_waiting(self) -> bool:
        """Whether the job slept through nearly all of the latest sample."""
        queued = self._read_queued()
        before, self._sample_start = self._sample_start, (self._cpu, queued)
        running_share = (self._cpu - before[0]) / self._sample_length
        queued_share = (queued - before[1]) / self._sample_length
        if queued and running_share + queued_share < 0.1:
            return True
        return running_share < 0.01 and queued_share < 0.5
