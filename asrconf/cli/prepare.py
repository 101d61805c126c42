"""`asrconf prepare`."""

from dataclasses import replace
from pathlib import Path

import click

from asrconf.cli import options
from asrconf.io import formats
from asrconf.io.corpora import CORPORA
from asrconf.io.corpora.download import download
from asrconf.io.files import check_outputs
from asrconf.io.reading import Reading


@click.command()
@click.argument("corpus", type=click.Choice([*CORPORA, "custom"]), metavar="CORPUS")
@click.argument("folder", type=options.PATH)
@click.argument("split")
@options.output
@click.option("--download", "url", metavar="URL", help="First unpack this tar archive in FOLDER.")
@options.shard
@click.option("--limit", type=click.IntRange(min=1), metavar="N", help="Take at most N of those.")
@click.option("--language", metavar="CODE", help="The corpus's language, to spare detecting it.")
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

    CORPUS is an4, commonvoice, librispeech or speechocean762; or custom, whose SPLIT is a Kaldi
    folder, or a .jsonl or .tsv listing in FOLDER. For translation it is mlqe-pe, whose SPLIT with
    -mt after it gives the machine translations; or tatoeba, whose SPLIT is a file such as deu.txt.
    """
    root = folder.resolve()
    named = [root / f"{split}{suffix}" for suffix in (".jsonl", "", ".tsv")]
    listing = next((path for path in named if path.exists()), root / split)
    formats.writer_for(output)
    check_outputs([output], [listing])
    if url:
        download(url, root)
    reading = Reading()
    utterances = reading.corpus(listing) if corpus == "custom" else CORPORA[corpus](root, split)
    check_outputs([output], reading.files)
    formats.refuse_duplicates(utterances, folder)
    chosen = utterances[shard][:limit]
    formats.write(output, (replace(each, language=language or each.language) for each in chosen))
