"""Datasets, in the layouts that they are downloaded in."""

from collections.abc import Callable
from pathlib import Path

from asrconf.corpora import commonvoice, kaldi
from asrconf.transcript import Utterance

# Each takes the corpus's folder and a split's name.
CORPORA: dict[str, Callable[[Path, str], list[Utterance]]] = {
    "commonvoice": commonvoice.read,
    "speechocean762": kaldi.read,
}
