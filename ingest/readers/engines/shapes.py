"""What the engines' declared shapes have in common."""

from typing import Annotated, TypeVar

from pydantic import BaseModel, ConfigDict, FailFast, Field

from ingest.readers import limits

_Item = TypeVar("_Item")
Many = Annotated[list[_Item], FailFast(), Field(max_length=limits.SEGMENTS)]


class Shape(BaseModel):
    model_config = ConfigDict(coerce_numbers_to_str=True)
