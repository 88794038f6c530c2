"""A list, in order and a page at a time."""

from math import ceil
from typing import Annotated

import polars as pl
from fastapi import Query
from pydantic import BaseModel

PageNumber = Annotated[int, Query(ge=1, description="A page past the end gives the last one.")]


class Paged(BaseModel):
    page: int
    page_size: int
    total: int

    @classmethod
    def of(cls, total: int, page: int, size: int) -> "Paged":
        return cls(page=min(page, pages(total, size)), page_size=size, total=total)

    @property
    def rows(self) -> slice:
        return slice((self.page - 1) * self.page_size, self.page * self.page_size)


def pages(total: int, size: int) -> int:
    return max(1, ceil(total / size))


def ordered(frame: pl.DataFrame, sort: str) -> pl.DataFrame:
    """`sort` is a column, after `-` for descending."""
    return frame.sort(sort.lstrip("-"), descending=sort.startswith("-"), nulls_last=True, maintain_order=True)
