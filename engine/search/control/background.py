"""A search that runs while its caller does something else."""

import math
import threading
from concurrent.futures import Future, wait

from ...analysis import Analysis
from ...errors import SettingError
from .driver import Driver
from .helpers import start_thread

# Waits are cut into pieces this long, as Windows delivers no Ctrl-C to a thread that is waiting.
WAIT_SECONDS = 0.1


class Search:
    """A search that runs in threads of its own. `Engine.start` makes one."""

    def __init__(self, driver: Driver, *, ponder: bool) -> None:
        self._driver = driver
        self._alarm = threading.Timer(min(self._driver.budget.deadline, threading.TIMEOUT_MAX), self.stop)
        self._alarm.daemon = True
        self._outcome: Future[Analysis] = Future()
        self._ponder, self._starting_clock = ponder, threading.Lock()
        self._thread = threading.Thread(target=self._run, name="crownhead search", daemon=True)

    def _begin(self) -> None:
        try:
            if not self._ponder:
                self.ponderhit()
            start_thread(self._thread)
        except SettingError as error:
            self._outcome.set_exception(error)

    def stop(self) -> None:
        """Ask the search to end now. It still gives a result."""
        self._driver.stop()

    def ponderhit(self) -> None:
        """Start the clock of a search that was begun with `ponder=True`."""
        with self._starting_clock:
            if not self._driver.is_clock_running:
                self._driver.start_clock()
                if self._driver.budget.deadline < math.inf:
                    start_thread(self._alarm)

    def done(self) -> bool:
        return self._outcome.done()

    def result(self) -> Analysis:
        """Wait for the search to end. Ctrl-C stops it."""
        self._wait()
        return self._outcome.result()

    def _wait(self) -> None:
        try:
            while not self.done():
                wait([self._outcome], WAIT_SECONDS)
        except KeyboardInterrupt:
            self.stop()
            raise

    def _run(self) -> None:
        try:
            analysis = self._driver.run()
        except BaseException as error:
            self._outcome.set_exception(error)
        else:
            self._outcome.set_result(analysis)
        finally:
            self._alarm.cancel()
