"""The least that a transformer classifier must do: multilingual MiniLM reads every token of each call.

    python -m benchmarks.minilm CALLS.csv

Prints calls a second on standard error. Imports and loading are left out, which is to its advantage.
"""

import sys
import time

import polars as pl
import torch
from transformers import AutoModel, AutoTokenizer

MODEL = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
TOKENS = 128  # as it was trained
AT_ONCE = 32


def main(path: str) -> None:
    tokenizer, model = AutoTokenizer.from_pretrained(MODEL), AutoModel.from_pretrained(MODEL)
    texts = pl.read_csv(path)["text"].to_list()
    began = time.perf_counter()
    pieces = tokenizer(texts, max_length=TOKENS, truncation=True, return_overflowing_tokens=True)["input_ids"]
    pieces.sort(key=len)
    with torch.inference_mode():
        for first in range(0, len(pieces), AT_ONCE):
            model(**tokenizer.pad({"input_ids": pieces[first : first + AT_ONCE]}, return_tensors="pt"))
    print(f"\n{len(texts) / (time.perf_counter() - began)}", file=sys.stderr)


if __name__ == "__main__":
    main(sys.argv[1])
