"""Swap e-mail addresses, long numbers and keys for random ones, so that no model ever sees the real ones."""

import random
import re
import string

_SECRET = re.compile(
    r"""
      (?P<address> (?<![\w.+-]) [\w.+-]+ \s?@\s? [\w-]+ (?:\.[\w-]+)+ )
    | \b (?= (?:[ ()./-]{0,3} \d){9} ) \d+ (?: [ ()./-]{1,3} \d{2,} )+ \b   # card, account or phone, in groups
    | \b \d{3} [ .-] \d{4} \b                                               # a local phone number
    | \d{7,}
    | \b (?= (?:[A-Za-z]*\d){3} ) (?=\d*[A-Za-z]) [A-Za-z\d]{10,} \b        # a key or an account code
    """,
    re.VERBOSE,
)
_TELLTALE = re.compile(r"[\d@]")


def disguise(text: str, rng: random.Random) -> str:
    """Return the text with a look-alike for each secret. The look-alike depends only on the secret's shape."""

    def swap(character: str) -> str:
        if character.isalpha():
            return rng.choice(string.ascii_uppercase if character.isupper() else string.ascii_lowercase)
        return rng.choice(string.digits) if character.isdigit() else character

    def look_alike(secret: re.Match[str]) -> str:
        if secret["address"]:
            return f"user{rng.randrange(1000)}@example.com"
        return "".join(map(swap, secret[0]))

    return _SECRET.sub(look_alike, text) if _TELLTALE.search(text) else text
