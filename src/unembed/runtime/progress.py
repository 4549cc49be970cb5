"""Progress on standard error: a bar on a terminal, and plain lines in a log."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager

from rich.console import Console
from rich.progress import BarColumn, Progress, TextColumn


def clock(seconds: float) -> str:
    minutes, rest = divmod(max(round(seconds), 0), 60)
    return f"{minutes}:{rest:02}"


class Reporter:
    def __init__(self, shown: bool) -> None:
        self.console = Console(stderr=True, quiet=not shown, markup=False, highlight=False, emoji=False)

    def say(self, line: str) -> None:
        self.console.print(line, soft_wrap=True)

    @contextmanager
    def bar(self, name: str) -> Iterator[Callable[[float, str], None]]:
        """Yield a function that takes the share done and a few words to show beside it."""
        columns = TextColumn(name), BarColumn(), TextColumn("{task.description}")
        hidden = not self.console.is_terminal
        with Progress(*columns, console=self.console, transient=True, refresh_per_second=2, disable=hidden) as bar:
            task = bar.add_task("", total=1)
            yield lambda share, words: bar.update(task, completed=share, description=words)
