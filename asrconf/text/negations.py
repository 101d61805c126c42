"""The words that turn a meaning round."""

_LISTS = {
    "en": "no not never none nor neither nothing nobody nowhere cannot without",
    "de": "nein nicht nie niemals nichts niemand kein keine keinen keinem keiner keines ohne",
    "es": "no nunca jamás nada nadie ni ningún ninguno ninguna sin",
    "fr": "non ne pas jamais rien ni aucun aucune sans",
    "it": "no non mai niente nulla nessuno nessuna né senza",
    "nl": "nee niet nooit niets niemand geen zonder",
    "pl": "nie nigdy nic nikt ani żaden żadna bez",
    "pt": "não nunca jamais nada ninguém nem nenhum nenhuma sem",
    "ru": "не нет ни никогда ничего никто без",
}
NEGATIONS = {language: frozenset(words.split()) for language, words in _LISTS.items()}


def is_negation(token: str, language: str) -> bool:
    return token in NEGATIONS.get(language, ()) or token.endswith("n't")
