"""Rules for the full stops, question marks and exclamation marks that sentencex misjudges."""

import re

_RANGES = r"\d{1,3}(?:[,–-] ?\d{1,3})*"
_CITATION = (
    rf"(?:\[(?:{_RANGES}|[a-z]|note \d+|[a-z]+ needed)\],?)+|[⁰¹²³⁴-⁹]+(?:[,˒⁻–-][⁰¹²³⁴-⁹]+)*"
    r"|(?<![\d.]\.)\d{1,3}(?:[,–-]\d{1,3})*(?![^ ])"
)
_CLOSERS = r"[\"'”’»)\]]*"
_END = re.compile(
    rf"(?<![.!?])(?P<mark>[.!?]++)(?P<closers>{_CLOSERS})(?P<citation>{_CITATION})?"
    r"(?P<gap> *+)(?P<pause>[,;:/] *+)?(?=[\"'“‘(\[]*+(?P<next>\w+))"
)
_LAST_CITATION = re.compile(rf"(?P<word>\w*)\)?[.!?]{_CLOSERS}(?P<citation>{_CITATION})$")
_WORD = re.compile(r"[^\W\d_]+(?:\.-?[^\W\d_]+)*$")
_INITIALS = re.compile(r"(?:[^\W\d_]{1,2}\.-?)+[^\W\d_]|[A-Z]")
_ADDRESS = re.compile(r"[/@\\_=]|^\W*www\.|\w\.\w+\.\w")
_LOWER_START = re.compile(r"[a-z]{4}\. +[a-z]")


def _set(words: str) -> frozenset[str]:
    return frozenset(words.split())


# Abbreviations, by what follows them. The first kind never ends a sentence.
_LEADING = _set(
    "Mr Mrs Ms Atty Wm Jas Chas Thos Geo Messrs Mme Mlle Prof Rev Hon Lt Sgt Capt Cmdr Mt "
    "e.g i.e cf viz vs v"
)
_BEFORE_NAME = _set("Dr Drs St Ste Ft Gen Col Maj Adm Cpl Pvt Gov Sen Sens Rep Reps Fr Supt Pres")
_BEFORE_NUMBER = _set(
    "no nos fig figs eq eqs eqn eqns vol vols p pp ch chap chaps sec secs sect art para ref refs "
    "tab tabs thm def prop lem cor alg app approx ca c op ed est ver rev ex ext tel pt al suppl "
    "jan feb mar apr jun jul aug sep sept oct nov dec"
)
_OTHER = _set(
    "etc al inc corp co cos ltd bros jr sr esq dept govt univ assn assoc ave blvd rd sp spp subsp "
    "var approx resp incl excl misc est esp ibid ed eds min max avg oz lb lbs ft sq yr yrs hr hrs"
)
# Words that sentencex takes for abbreviations.
_ORDINARY = _set(
    "me ill may no man miss mass wash ore pa ma la sat sun wed mar art fig mine in on or ok id de "
    "con cal dak penn tab ex arc bart brig cap car is it so us"
)
# Words that start sentences and are hardly ever part of a name.
_STARTERS = _set(
    "A About According After Again All Also Although Among An And Another Any As At Because "
    "Before Both But By Despite Do During Each Even Every Everyone Everything Few Finally For "
    "From Furthermore He Hence Her Here His How However I If In Indeed Instead It Its Later Let "
    "Many Meanwhile More Moreover Most Mr Mrs Ms Much My Neither Nevertheless No Nobody None "
    "Nor Not Nothing Now Of On Once One Only Other Others Our Over Perhaps Several She Since So "
    "Some Someone Something Soon Still Such That The Their Then There Therefore These They This "
    "Those Though Thus To Today Two Under Unlike Until We What When Where Whether Which While "
    "Who Why With Yet You Your"
)
_AFTER_TIME = re.compile(
    r"(?:Mon|Tues|Wednes|Thurs|Fri|Satur|Sun)day|[A-Z]{2,4}|Eastern|Central|Pacific|Mountain"
    r"|(?:Jan|Feb|Mar|Apr|May|Jun|Jul|Aug|Sep|Oct|Nov|Dec)[a-z]*"
)
_SPEAKER = re.compile(
    r"(?:(?:Mrs?|Ms|Dr)\. )?(?:(?!(?:He|She|They|We|The|Then|But|And|No\w*)\b)[A-Z][\w'’-]* ){1,3}"
    r"(?:\w+ly )?(?:said|says|ask(?:ed|s)|answer(?:ed|s)|repl(?:ied|ies)|cri(?:ed|es)"
    r"|shout(?:ed|s)|whisper(?:ed|s)|exclaim(?:ed|s)|yell(?:ed|s)|called|screamed|muttered"
    r"|murmured|demanded|[ie]nquired|added|snapped|repeated|wondered|insisted|gasped"
    r"|roared|begged|told)\b(?! nothing)"
)


def corrected(cuts: set[int], text: str, masked: str, language: str) -> set[int]:
    """`cuts` has the end of each sentence but the last. `masked` is the text without its asides."""
    capitalises = not text.islower() and not _LOWER_START.search(text)
    for end in _END.finditer(text):
        verdict = _ends_sentence(end, language == "en", capitalises)
        if verdict is not None:
            cuts.difference_update(range(end.start() + 1, end.start("next") + 1))
        if verdict and masked[end.start()] == text[end.start()]:
            cuts.add(end.start("gap"))
    return cuts


def without_citation(sentence: str) -> str:
    """Less the marks after its full stop, which are no more prose than a footnote's are."""
    if not sentence[-1:].isdigit() and not sentence.endswith("]"):
        return sentence
    last = _LAST_CITATION.search(sentence, max(len(sentence) - 100, 0))
    if not last or (last["citation"][0].isdecimal() and not _takes_citation(last["word"])):
        return sentence
    return sentence[: last.start("citation")]


def _takes_citation(word: str) -> bool:
    """Not as in "Fig.1" or "v.2"."""
    return word.lower() not in _BEFORE_NUMBER and len(word) != 1


def _ends_sentence(end: re.Match[str], english: bool, capitalises: bool) -> bool | None:
    """None leaves it to sentencex."""
    text, mark, following = end.string, end["mark"], end["next"]
    token = text[max(end.start() - 200, 0) : end.start()].rpartition(" ")[2]
    word = match[0] if (match := _WORD.search(token[-30:])) else ""
    if end["pause"]:
        return False if word and mark == "." and not end["gap"] else None
    if end["citation"] and end["gap"]:
        is_mark = not end["citation"][0].isdecimal() or _takes_citation(word)
        if not is_mark or following[0].islower():
            return False if capitalises or not is_mark else None
        return not (english and _is_abbreviation(word)) or following in _STARTERS
    if not end["gap"]:
        return _ends_unspaced(end, token, word)
    if not english or mark.endswith(".."):
        return None
    if mark != ".":
        quoted = end["closers"] and _SPEAKER.match(text, end.end())
        named = word[:1].isupper() and not text.isupper() and end.start() > len(word)
        return False if quoted or (following[0].islower() and (capitalises or named)) else None
    if end["closers"]:
        return None
    if following[0].islower() and re.search(
        r"\d[ -]?[a-z]{2}$", text[max(end.start() - 4, 0) : end.start()]
    ):
        return False if capitalises else None  # a unit
    return _ends_after(word, following, text[end.end("next") : end.end("next") + 1] == ".")


def _ends_unspaced(end: re.Match[str], token: str, word: str) -> bool | None:
    """People do leave out the blank after a full stop, but not within an address or a name."""
    following = end["next"]
    if not following.isascii() or end["closers"] or end["citation"]:
        return None
    whole = token + end.string[end.start() : end.start() + 200].partition(" ")[0]
    is_name = end["mark"] == "." and (
        not token or not ((following.istitle() and not word.isupper()) or following in _STARTERS)
    )
    if (
        is_name
        or _ADDRESS.search(whole)
        or word in _LEADING | _BEFORE_NAME
        or _INITIALS.fullmatch(word)
    ):
        return False
    return None


def _ends_after(word: str, following: str, dotted: bool) -> bool | None:
    """Whether the full stop of an English word does. `dotted` is whether the next has one too."""
    lower, starts = word.lower(), following in _STARTERS and not (dotted and len(following) == 1)
    if word in _LEADING or lower in _LEADING - {"v"}:
        return False
    if following[0].isdigit() or (following.rstrip("0123456789") in ("S", "A") and following[1:]):
        return False if lower in _BEFORE_NUMBER else None
    if following[0].islower():
        unsayable = len(word) > 1 and word.isascii() and not re.search("[aeiouy]", lower)
        return False if _is_abbreviation(word) or unsayable else None
    if lower in ("a.m", "p.m"):
        return not _AFTER_TIME.fullmatch(following)
    if lower == "etc" or (len(word) == 1 and word.islower() and word not in "cpv"):
        return True
    if _is_abbreviation(word):
        starts &= word not in _BEFORE_NAME or following not in _LEADING
        return starts if word != "I" or starts else None
    return True if word and (starts or (lower in _ORDINARY and not dotted)) else None


def _is_abbreviation(word: str) -> bool:
    return word in _BEFORE_NAME or word.lower() in _OTHER or bool(_INITIALS.fullmatch(word))
