"""The calls that the page and the HTTP routes share, each with bounds on what it may ask for."""

from dataclasses import dataclass
from typing import Annotated, Any

from pydantic import BaseModel, ConfigDict, Field

from unembed.sentences.model import SentenceModel
from unembed.text.results import record
from unembed.words.model import WordModel

Records = list[dict[str, Any]]
Text = Annotated[str, Field(max_length=500)]
Word = Annotated[str, Field(max_length=50)]
Words = Annotated[list[Word], Field(max_length=50)]


class Call(BaseModel):
    model_config = ConfigDict(extra="forbid")
    seed: int | None = None


class Coin(Call):
    meaning: Text = ""
    like: Words = []
    n: Annotated[int, Field(le=100)] = 10
    prefix: Word = ""
    suffix: Word = ""
    avoid: Words = []
    min_length: int | None = None
    max_length: int | None = None


class Sample(Call):
    n: Annotated[int, Field(le=1000)] = 10
    label: Text | None = None
    prefix: Text = ""
    temperature: float | None = None


class Vary(Call):
    text: Text
    n: Annotated[int, Field(le=50)] = 5
    distance: float = 0.5
    toward: Text | None = None


class Walk(Call):
    start: Text
    end: Text
    steps: Annotated[int, Field(le=50)] = 5


@dataclass(frozen=True)
class Calls:
    words: WordModel
    sentences: SentenceModel

    def coin(self, call: Coin) -> Records:
        return [*map(record, self.words.coin(**dict(call)))]

    def sample(self, call: Sample) -> Records:
        return [*map(record, self.sentences.sample(**dict(call)))]

    def vary(self, call: Vary) -> Records:
        return [*map(record, self.sentences.vary(**dict(call)))]

    def walk(self, call: Walk) -> Records:
        return [*map(record, self.sentences.walk(**dict(call)))]
