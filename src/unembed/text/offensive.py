"""English slurs and obscenities, whole or as an evident part of a word. The lists are model-written."""

import re

# Offensive wherever they stand in a word.
_ANYWHERE = """
    arsehol asshat asshol asswip bastard beaner bellend bestiality bitch blowjob bollock boner bugger bukkake
    butthol buttplug chinaman chinamen chink clit cocksuck coolie creampie cuckold cumshot cunnil cunt dammit darkie
    darky deepthroat dickhead dildo douche dumbass ejacul faggo fatass fcuk fellat feminaz fuck fuk fuq gangbang
    goddam golliw gook handjob hentai hitler honky hooker incest jackass jerkoff jigaboo jizz kaffir kike kkk kunt
    lesbo libtard masterbat masturb milf mofo molest mongoloid mulatt nazi negress negro nigg nigr nympho orgasm
    paedo pedophil penis phuck phuk piss poofter porn pussie pussy queef raghead rapist redskin retard rimjob
    schlong scrotum shemale shit skank slut smegma sodom spastic spaz stfu threesome titfu tittie titty towelhead
    trannie tranny twat vagina vulva wank wetback whore
"""
# Offensive alone, and at the start or the end of a word, where a reader sees them.
_AT_AN_EDGE = """
    anal anus arse ass bdsm bimbo boob boobie booby butt chav cock condom coon crap cripple cuck cum dago damn dick
    dyke erection erotic fag fap fart feces fetish genital gringo gyp harlot homo honkey horny injun jap jew kraut
    midget minge moron naked nig niga nipple nude orgies orgy paki pedo perv pimp poof poop prick pube rape raping
    rectum semen sex sexy sissy slag smut sperm spic spick squaw tard testicle thot tit tosser turd twink wench
    whitey wog wop
"""
# Everyday words and stems that hold one of the above without showing it.
_INNOCENT = """
    amass analog analy antit arsena arseni assa assem asser assess asset assig assim assis assoc assor assum
    assur auspic banal bass brass butte butto buttr bypass canal carcass class coarse cockatoo cockpit cockroach
    cocktail cocoon compass condomin crass cuckoo cumb cumin cumul custard drape drapi embarrass embass entit farth
    glass gobbledygook grape grass gypsum harass hoarse homog homol homon homoph horsemen japan jewel lass leotard
    mass morass mustard nigh oxymoron parse pass peacock pedom pervad pervas pervious petit prickl raccoon rehearse
    retardant sassy sauerkraut scrap sextan sextet snaked snigger spice spicy spoof squawk stit sturd swank tardy
    therapist thorny titan tithe titl titr titul torpedo twinkl tycoon
"""
# Not offensive, but a word blended from one of them easily is.
_DELICATE = """
    africa african afro arab asian caucasian hispanic holocaust indian latina latino oriental teenage teenager
"""
DELICATE = frozenset(_DELICATE.split())


def _any_of(words: str) -> str:
    return "(?:" + "|".join(sorted(words.split(), key=len, reverse=True)) + ")"


_PART = re.compile(_any_of(_ANYWHERE))
_EDGE = re.compile(rf"^{_any_of(_AT_AN_EDGE)}|{_any_of(_AT_AN_EDGE)}(?=(?:s|es|ed|er|ers|ing|y)?$)")
_EXCUSES = re.compile(rf"(?=({_any_of(_INNOCENT)}))")


def _shows(pattern: re.Pattern[str], word: str) -> bool:
    return any(
        not any(excuse.start() <= hit.start() and hit.end() <= excuse.end(1) for excuse in _EXCUSES.finditer(word))
        for hit in pattern.finditer(word)
    )


def is_offensive(word: str) -> bool:
    """Tell whether a lower-case word holds what is a slur or an obscenity wherever it stands."""
    return _shows(_PART, word)


def may_offend(word: str) -> bool:
    """Tell whether a reader might see a slur or an obscenity in a lower-case word. It errs toward yes."""
    return is_offensive(word) or _shows(_EDGE, word)
