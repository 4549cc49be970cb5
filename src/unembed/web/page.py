"""The playground's controls."""

from collections.abc import Callable, Sequence
from html import escape
from typing import Any

import gradio as gr
from pydantic import ValidationError

from unembed.errors import UnembedError
from unembed.text.markup import html_table
from unembed.text.writing import table_lines
from unembed.web.calls import Calls, Coin, Records, Sample, Vary, Walk

THEME = gr.themes.Base(primary_hue="blue", font=["system-ui", "sans-serif"], font_mono=["monospace"])
STYLE = """
.gradio-container { width: 100%; max-width: 52rem !important; margin: auto }
.results table { width: 100% }
.results table, .results tr, .results th, .results td { border: 0 !important; text-align: left }
.results tr { border-bottom: 1px solid var(--border-color-primary) !important }
.results th, .results td { padding: .3rem .5rem .3rem 0 !important }
.results .problem { color: var(--error-text-color) }
"""
# The browser makes the file itself, so the server never writes or serves one.
_DOWNLOAD = """(table) => {
    if (!table) return;
    const link = document.createElement("a");
    link.href = URL.createObjectURL(new Blob([table], {type: "text/csv"}));
    link.download = "unembed.csv";
    link.click();
}"""
MOST_FAVOURITES = 50


def message(error: Any) -> str:
    """One line from our own error, or from a call's failed check."""
    if isinstance(error, UnembedError):
        return str(error)
    return "; ".join(f"{fault['loc'][-1]}: {fault['msg']}" for fault in error.errors()[:3]) + "."


def _shown(find: Callable[[], Records]) -> tuple[str, str, Records]:
    """Return the results as HTML, as CSV and as they are, or else the problem."""
    try:
        records = find()
    except (UnembedError, ValidationError) as error:
        return f'<p class="problem" role="alert">{escape(message(error))}</p>', "", []
    return html_table(records[0], (fields.values() for fields in records)), "".join(table_lines(records)), records


def _download(label: str) -> gr.Textbox:
    """Add a button that saves the content of a hidden box, and return the box."""
    table = gr.Textbox(visible=False)
    gr.Button(label, size="sm").click(None, table, js=_DOWNLOAD)
    return table


def _on(triggers: Sequence[Any], handle: Callable[..., Any], inputs: list[Any], outputs: list[Any]) -> None:
    gr.on(triggers, handle, inputs, outputs, queue=False, api_visibility="private", show_progress="minimal")


def _words_tab(calls: Calls) -> None:
    meaning = gr.Textbox(label="Meaning", value="coffee shop", info="Weigh a word as in database:2", max_lines=1)
    with gr.Accordion("Constraints", open=False):
        with gr.Row():
            letters = [gr.Textbox("", label=name, max_lines=1, min_width=100) for name in ("Prefix", "Suffix", "Avoid")]
        with gr.Row():
            shortest, longest = (
                gr.Slider(0, 20, 0, step=1, label="Fewest letters", info="0 for no limit"),
                gr.Slider(0, 20, 0, step=1, label="Most letters", info="0 for no limit"),
            )
            count = gr.Slider(1, 100, 10, step=1, label="Words")
    with gr.Row():
        go, more = gr.Button("Coin", variant="primary"), gr.Button("More like my favourites")
    table = gr.HTML(elem_classes="results")
    kept = gr.CheckboxGroup([], label="Favourites", info="Tick the words to keep.")
    with gr.Row():
        results, favourites = _download("Download results"), _download("Download favourites")

    def coin(liked: bool) -> Callable[..., tuple[Any, ...]]:
        def handle(
            ticked: list[str], text: str, prefix: str, suffix: str, avoid: str, low: int, high: int, n: int
        ) -> tuple[Any, ...]:
            def find() -> Records:
                if liked and not ticked:
                    raise UnembedError("Tick some favourites first.")
                form = {"prefix": prefix, "suffix": suffix, "min_length": low or None, "max_length": high or None}
                like, avoided = ticked[-MOST_FAVOURITES:] * liked, avoid.replace(",", " ").split()
                found = calls.coin(
                    Coin.model_validate({"meaning": text, "like": like, "n": n, "avoid": avoided, **form})
                )
                return [
                    {key: word[key] for key in ("text", "meaning", "fluency")} | {"echoes": " + ".join(word["echoes"])}
                    for word in found
                ]

            html, csv, records = _shown(find)
            return (
                html,
                csv,
                gr.update(choices=list(dict.fromkeys([*ticked, *(word["text"] for word in records)])), value=ticked),
            )

        return handle

    inputs = [kept, meaning, *letters, shortest, longest, count]
    _on([go.click, meaning.submit], coin(liked=False), inputs, [table, results, kept])
    _on([more.click], coin(liked=True), inputs, [table, results, kept])
    _on([kept.change], lambda ticked: "".join(table_lines({"text": word} for word in ticked)), [kept], [favourites])


def _sentence_tab(name: str, find: Callable[[dict[str, Any]], Records], **controls: Any) -> None:
    """Add the button and the results that follow a tab's controls, which are named as the call's fields."""
    go, table = gr.Button(name, variant="primary"), gr.HTML(elem_classes="results")
    submits = [control.submit for control in controls.values() if isinstance(control, gr.Textbox)]

    def handle(*values: Any) -> tuple[str, str]:
        return _shown(lambda: find({key: value for key, value in zip(controls, values, strict=True) if value != ""}))[
            :2
        ]

    _on([go.click, *submits], handle, list(controls.values()), [table, _download("Download results")])


def build_page(calls: Calls) -> gr.Blocks:
    labels = calls.sentences.labels

    def label_menu(name: str) -> gr.Dropdown:
        return gr.Dropdown([("Any", ""), *labels], value="", label=name, visible=bool(labels))

    with gr.Blocks(title="Unembed", analytics_enabled=False) as page:
        gr.HTML("<h1>Unembed</h1>")
        with gr.Tab("Words"):
            _words_tab(calls)
        with gr.Tab("Sample"):
            _sentence_tab(
                "Write sentences",
                lambda fields: calls.sample(Sample(**fields)),
                prefix=gr.Textbox("", label="Begin with", max_lines=1),
                label=label_menu("Label"),
                temperature=gr.Slider(0, 1.5, calls.sentences.parts.temperature, step=0.05, label="Temperature"),
                n=gr.Slider(1, 1000, 10, step=1, label="Sentences"),
            )
        with gr.Tab("Vary"):
            _sentence_tab(
                "Reword it",
                lambda fields: calls.vary(Vary(**fields)),
                text=gr.Textbox(label="Text", value="I can't find my keys anywhere.", max_lines=1),
                toward=label_menu("Toward"),
                distance=gr.Slider(0, 1, 0.5, step=0.05, label="Distance"),
                n=gr.Slider(1, 50, 5, step=1, label="Variations"),
            )
        with gr.Tab("Walk"):
            _sentence_tab(
                "Walk between them",
                lambda fields: calls.walk(Walk(**fields)),
                start=gr.Textbox(label="From", value="The dog is sleeping in the garden.", max_lines=1),
                end=gr.Textbox(label="To", value="We are eating dinner at a restaurant.", max_lines=1),
                steps=gr.Slider(1, 50, 5, step=1, label="Steps"),
            )
    return page
