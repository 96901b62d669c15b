"""How far a build is: shown line by line for a file, in place for a terminal, or not at all."""

import sys
import threading

from snakemake_logger_plugin_convbook.jobs import Job

REDRAW = 0.5  # seconds; often enough for the clock, which shows whole ones


class Silent:
    """Only what it is told to say."""

    def say(self, text: str) -> None:
        print(text, file=sys.stderr, flush=True)

    def start(self, job: Job) -> None: ...

    def finish(self, job: Job) -> None: ...

    def fail(self, job: Job) -> None: ...

    def close(self) -> None: ...


class Lines(Silent):
    """A line for each rule, however many jobs it has."""

    def __init__(self, total: int) -> None:
        self.total = total
        self.started = 0
        self.announced: set[str] = set()
        self.quoted: set[str] = set()

    def start(self, job: Job) -> None:
        self.started += 1
        if job.rule not in self.announced and not job.is_target:
            self.announced.add(job.rule)
            self.say(f"Job {self.started} of {self.total}: {job.message}")

    def finish(self, job: Job) -> None:
        if job.rule not in self.quoted:
            self.quoted.add(job.rule)
            for line in job.remarks():
                self.say(f"  {job.step}: {line}")


class Bar(Lines):
    """One line that is redrawn: the count, the time, and what each running job last printed."""

    def __init__(self, total: int) -> None:
        from tqdm import tqdm  # only a terminal needs it

        super().__init__(total)
        layout = "{bar:12} {n} of {total} jobs, {elapsed}  {desc}"
        self.bar = tqdm(total=total, bar_format=layout, dynamic_ncols=True, leave=False)
        self.running: list[Job] = []
        self.failed: list[Job] = []
        self.closed = threading.Event()
        threading.Thread(target=self._keep_drawing, daemon=True).start()

    def say(self, text: str) -> None:
        self.bar.write(text, file=sys.stderr)

    def start(self, job: Job) -> None:
        self.running.append(job)
        self._draw()

    def finish(self, job: Job) -> None:
        super().finish(job)
        self.running.remove(job)
        self.bar.n += 1
        self._draw()

    def fail(self, job: Job) -> None:
        self.running = [other for other in self.running if other != job]
        self.failed.append(job)

    def close(self) -> None:
        self.closed.set()
        self.bar.close()

    def _keep_drawing(self) -> None:
        while not self.closed.wait(REDRAW):
            self._draw()

    def _draw(self) -> None:
        with self.bar.get_lock():
            running = list(self.running)
            if any(job.log is None for job in running):  # it prints to this terminal itself
                self.bar.clear()
                return
            states = [f"{job.step} failed" for job in self.failed]
            states += [": ".join([job.step, *job.printed()[-1:]]) for job in running]
            self.bar.set_description_str("; ".join(states))
