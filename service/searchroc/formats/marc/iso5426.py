"""ISO 5426, the extended Latin character set of UNIMARC records. Python has no codec for it."""

import codecs
import re

_NONE = "\ufffe"  # how a decoding table marks a byte that means nothing
_ACCENTS = (
    "\u0309\u0300\u0301\u0302\u0303\u0304\u0306\u0307\u0308\u0308\u030a\u0315\u0313\u030b\u031b\u030c"
    f"\u0327\u031c\u0326\u0328\u0325\u032e\u0323\u0324\u0332\u0333\u0329\u032d{_NONE}\u0360{_NONE}{_NONE}"
)
_TABLE = (
    "".join(map(chr, range(0xA0)))
    + "_¡„£$¥†§\u2032\u2018“«♭©℗®\u02bb\u02bc\u201a___‡·″\u2019”»♯\u02b9\u02ba¿".replace("_", _NONE)
    + _ACCENTS
    + "_ÆĐ___Ĳ_ŁØŒ_Þ____æđð_\u0131ĳ_łøœßþ___".replace("_", _NONE)
)
_ACCENTS_THEN_LETTER = re.compile("([\u0300-\u036f]{1,4})([^\x1f])")


def decode_iso_5426(data: bytes, errors: str) -> str:
    """An accent stands before its letter there, and after it in Unicode."""
    return _ACCENTS_THEN_LETTER.sub(r"\2\1", codecs.charmap_decode(data, errors, _TABLE)[0])
