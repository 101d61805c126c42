"""`asrconf prepare`."""

from dataclasses import replace
from pathlib import Path

import click

from asrconf.cli import options
from asrconf.io import formats
from asrconf.io.corpora import CORPORA
from asrconf.io.corpora.download import download
from asrconf.io.reading import Reading
from asrconf.pipeline import outputs


@click.command(short_help="List a public corpus for the other commands.")
@click.argument("corpus", type=click.Choice([*CORPORA, "custom"]), metavar="CORPUS")
@click.argument("folder", type=options.PATH)
@click.argument("split")
@options.output
@click.option(
    "--download",
    "url",
    metavar="URL",
    help="First download this tar archive, and unpack it in FOLDER.",
)
@options.shard
@click.option("--limit", type=click.IntRange(min=1), metavar="N", help="List at most N utterances.")
@options.language
def prepare(
    corpus: str,
    folder: Path,
    split: str,
    output: Path,
    url: str | None,
    shard: slice,
    limit: int | None,
    language: str | None,
) -> None:
    """List one split of a corpus, with its references.

    CORPUS is an4, commonvoice, librispeech or speechocean762, and SPLIT is a name such as test.
    If CORPUS is custom, SPLIT names a Kaldi folder, a .jsonl file or a .tsv file in FOLDER.

    There are two corpora of translations. For mlqe-pe, a SPLIT such as test gives the post-edits,
    and test-mt the machine translations. For tatoeba, SPLIT is a file such as deu.txt.
    """
    root = folder.resolve()
    named = [root / f"{split}{suffix}" for suffix in (".jsonl", "", ".tsv")]
    listing = next((path for path in named if path.exists()), root / split)
    outputs.check([output], [listing])
    if url:
        download(url, root)
    reading = Reading()
    utterances = reading.corpus(listing) if corpus == "custom" else CORPORA[corpus](root, split)
    outputs.check([output], reading.files)
    formats.refuse_duplicates(utterances, folder)
    chosen = utterances[shard][:limit]
    outputs.write(output, [replace(each, language=language or each.language) for each in chosen])
