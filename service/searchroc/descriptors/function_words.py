"""Words that carry no subject, folded. The lists are short: a library's users search for "system"."""

_LISTS = {
    "english": """
        a about an and are as at be been but by can do does for from had has have how if in into is it its of
        on or s than that the their there these they this those to was were what when where which who why
        will with
    """,
    "spanish": """
        a al como con de del e el en entre es esta este la las lo los o para por que se sin sobre son su sus
        u un una unas unos y
    """,
    "french": """
        a au aux avec ce ces cette d dans de des du en est et l la le les ou par pour qu que qui sa ses sont
        sur un une
    """,
    "german": """
        am auf aus bei das dem den der des die ein eine einem einen einer eines fur im in ist mit oder sind
        uber und vom von zu zum zur
    """,
    "italian": """
        a al alla che con d da dal degli dei del dell della delle di e gli i il in l la le lo nel nella o per
        su un una uno
    """,
    "portuguese": """
        a ao aos as com da das de do dos e em na nas no nos o os ou para pela pelo por que se sobre um uma
    """,
    "dutch": "aan bij dat de die een en het in is met naar of om op over te uit van voor zijn",
}

FUNCTION_WORDS = {language: frozenset(text.split()) for language, text in _LISTS.items()}
FUNCTION_WORDS["porter"] = FUNCTION_WORDS["english"]
