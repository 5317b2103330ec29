"""The last touches to a rendered page. They are made here, so that no template can forget them."""

import re
import secrets

from markupsafe import Markup

TOKEN_FIELD, PAGE_FIELD = "once", "sent_from"

# Users' text is escaped by now, so these match only what templates wrote.
_POST_FORM = re.compile(r'<form [^>]*method="post"[^>]*>')
_LABEL = re.compile(r'<label[^>]*>([^<]*)<(?:input|select|textarea)\b[^>]*?\bname="(\w+)"[^>]*>([^<.]*)')
_PARAMETER = re.compile(r"<code>(\w+)(?:=([^<]+))?</code>")


def with_tokens(page: str, address: str) -> str:
    """Each form that changes something says which showing of which page it comes from."""
    field = Markup('<input type="hidden" name="{}" value="{}">')
    fields = str(field.format(TOKEN_FIELD, secrets.token_urlsafe(24)) + field.format(PAGE_FIELD, address))
    return _POST_FORM.sub(lambda form: form[0] + fields, page)


def in_the_forms_words(page: str) -> str:
    """Messages name a parameter as the API takes it. Where the page has a field for it, its label takes that place."""
    labels = {name: before.strip() or after.strip() for before, name, after in _LABEL.findall(page)}

    def spelled(found: re.Match[str]) -> str:
        label, value = labels.get(found[1]), found[2]
        if not label:
            return found[0]
        return f"“{label}”" if value in (None, "true") else f"<kbd>{value}</kbd> under “{label}”"

    return _PARAMETER.sub(spelled, page)
