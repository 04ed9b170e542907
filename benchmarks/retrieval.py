"""The share of chunks that name their article's subject, with and without resolving first."""

import json
import re
from pathlib import Path

import typer
from langchain_core.documents import Document
from langchain_text_splitters import RecursiveCharacterTextSplitter

from cocktail import Resolver
from cocktail.english.lexicon import given_names

SIZES = (250, 500, 1000)  # characters


def subject(title: str) -> re.Pattern[str]:
    """The title, less any "(film)" or "The". A person is named by the surname too."""
    name = re.sub(r"^The | \(.*", "", title)
    words = name.split()
    personal = len(words) in (2, 3) and words[0].lower() in given_names()
    return re.compile(rf"\b{re.escape(words[-1] if personal else name)}(?!\w)", re.IGNORECASE)


def share(titles: list[str], texts: list[str], size: int) -> str:
    splitter = RecursiveCharacterTextSplitter(chunk_size=size, chunk_overlap=0)
    documents = [
        Document(text, metadata={"title": t}) for t, text in zip(titles, texts, strict=True)
    ]
    # A heading that is left alone is no chunk that anyone would retrieve.
    chunks = [c for c in splitter.split_documents(documents) if len(c.page_content) >= 80]
    naming = sum(bool(subject(c.metadata["title"]).search(c.page_content)) for c in chunks)
    return f"{naming / len(chunks):.1%} of {len(chunks):,}"


def main(articles: Path) -> None:
    """The adapters' text is `Result.rewrite`, so each article is resolved once for every row."""
    records = [json.loads(line) for line in articles.read_bytes().splitlines()]
    titles = [record["id"] for record in records]
    results = list(Resolver.load().pipe(record["text"] for record in records))
    versions = {
        "as written": [result.text for result in results],
        "resolved": [result.rewrite().text for result in results],
        "with `nominals=True`": [result.rewrite(nominals=True).text for result in results],
        "and `edit_confidence=0`": [
            result.rewrite(nominals=True, edit_confidence=0).text for result in results
        ],
    }
    print("| text |", " | ".join(f"chunks of {size}" for size in SIZES), "|")
    for name, texts in versions.items():
        print(f"| {name} |", " | ".join(share(titles, texts, size) for size in SIZES), "|")


if __name__ == "__main__":
    typer.run(main)
