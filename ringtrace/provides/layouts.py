"""The workspace's saved layouts."""

from typing import TYPE_CHECKING

import polars as pl

from webui.needs.layouts import Layouts

if TYPE_CHECKING:
    from ringtrace.desk import Desk


class SavedLayouts(Layouts):
    def __init__(self, desk: "Desk") -> None:
        self._casefile = desk.casefile

    def saved(self) -> pl.DataFrame:
        from ringtrace.layouts import list_layouts

        return list_layouts(workspace=self._casefile.folder).filter("saved").drop("saved")

    def forget(self, name: str) -> None:
        from ringtrace.layouts import remove_layout

        remove_layout(name, workspace=self._casefile.folder)
