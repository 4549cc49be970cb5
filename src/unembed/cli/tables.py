"""Tables on a terminal."""

from collections.abc import Sequence


def show_table(header: Sequence[str], rows: Sequence[Sequence[str]], notes: Sequence[str] = ()) -> None:
    """Print a table whose second and third columns are numbers. No cell is read as markup."""
    from rich import box
    from rich.console import Console
    from rich.table import Column, Table
    from rich.text import Text

    columns = (Column(Text(name), justify="right" if place in (1, 2) else "left") for place, name in enumerate(header))
    table = Table(*columns, box=box.SIMPLE_HEAD, show_edge=False)
    for row in rows:
        table.add_row(*map(Text, row))
    Console().print(table, Text("\n".join(["", *notes]), style="dim"))
