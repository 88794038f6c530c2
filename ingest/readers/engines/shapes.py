"""What the engines' declared shapes have in common."""

from typing import Annotated, TypeVar

from pydantic import BaseModel, ConfigDict, FailFast

_Item = TypeVar("_Item")
Many = Annotated[list[_Item], FailFast()]  # a million bad items make one error


class Shape(BaseModel):
    model_config = ConfigDict(coerce_numbers_to_str=True)
