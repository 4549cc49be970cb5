"""Results as Markdown."""


def print_table(header, rows):
    print("| " + " | ".join(header) + " |\n|---|" + "--:|" * (len(header) - 1))
    for row in rows:
        print(
            "| " + " | ".join(f"{cell:.3f}" if isinstance(cell, float) else cell for cell in row) + " |",
            flush=True,
        )
