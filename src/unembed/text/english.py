"""What the coiner knows of English beyond its word list: inflections and opposites. The lists are model-written."""

from collections.abc import Iterator

_ENDINGS = ("s", "es", "ed", "ing", "ings", "ly", "er", "ers", "est", "ness")

# Word vectors put opposites close together, since they stand in the same contexts.
_OPPOSITES = """
    big large huge giant enormous vast massive / small little tiny mini miniature
    fast quick rapid swift speedy speed / slow sluggish
    hot warm heat / cold cool chilly freezing
    good great excellent best / bad terrible awful worst
    happy glad cheerful joy joyful happiness / sad unhappy miserable sorrow sadness
    bright light sunny / dark dim gloomy darkness
    strong powerful mighty strength / weak feeble weakness
    rich wealthy wealth / poor poverty
    new modern fresh young youth / old ancient stale elderly
    clean pure tidy / dirty filthy messy
    easy simple simplicity / difficult hard complex complicated
    soft smooth gentle / hard rough harsh
    quiet silent calm silence / loud noisy noise
    safe secure safety / dangerous risky danger
    smart clever wise intelligent wisdom / stupid dumb foolish
    brave bold courage fearless / cowardly timid shy fear afraid
    kind friendly polite generous / cruel rude hostile selfish greedy
    beautiful pretty beauty / ugly
    love / hate hatred
    peace harmony / war conflict discord
    true truth honest / false lie dishonest
    win success victory / lose failure defeat
    alive life / dead death
    friend ally / enemy foe
    cheap affordable / expensive costly
    high tall / low
    long / short
    wide broad thick / narrow thin
    deep / shallow
    heavy / lightweight
    wet damp / dry
    sweet / bitter sour
    sharp / blunt dull
    full / empty
    open / closed
    early / late
    healthy health / sick illness
    order / chaos
    hope / despair
    remember / forget
    day / night
    summer / winter
    heaven angel / hell demon devil
    hero / villain
    innocent / guilty
    public / private
"""
_SIDES = [[side.split() for side in line.split("/")] for line in _OPPOSITES.strip().splitlines()]
_NEGATIONS = ("un", "in", "im", "ir", "il", "dis", "non")


def stems(word: str) -> Iterator[str]:
    """Yield what a word would be without an inflection, likeliest first. Many of these are not words."""
    for ending in _ENDINGS:
        stem = word.removesuffix(ending)
        if stem != word and len(stem) >= 3 and not (ending == "s" and stem.endswith("s")):
            yield from (stem, stem + "e")
            if stem[-1] == stem[-2]:
                yield stem[:-1]
            if stem[-1] == "i":
                yield stem[:-1] + "y"


def looks_inflected(word: str) -> bool:
    """Tell whether a word reads as a plural or a participle, whatever its stem."""
    return word.endswith(("s", "ed", "ing")) and not word.endswith(("ss", "us", "is", "os", "eed", "ling"))


def opposites(word: str) -> list[str]:
    """Return a word's listed opposites and its negated forms. Many of the latter are not words."""
    listed = [other for sides in _SIDES for own, far in (sides, sides[::-1]) if word in own for other in far[:3]]
    return [*listed, *(negation + word for negation in _NEGATIONS if len(word) > 4)]
