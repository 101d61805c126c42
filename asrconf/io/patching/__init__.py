"""Writing a transcript back into the file that it came from, with all else left as it is.

A reader returns a `Layout`: its utterances, and where their words, times and names lie. To write,
the file is read again and compared with the new transcript, and each difference becomes an `Edit`.
"""
