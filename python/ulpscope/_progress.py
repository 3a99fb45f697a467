"""The bar that long work shows."""

import sys

from tqdm import tqdm

from ulpscope._records import Data


def in_notebook() -> bool:
    return "ipykernel" in sys.modules


class Bar:
    def __init__(self, task: str, is_wanted: bool | None) -> None:
        is_seen = in_notebook() or (sys.stderr is not None and sys.stderr.isatty())
        self._bar = tqdm(
            desc=task,
            bar_format="{desc} [{elapsed}]",
            delay=1 if is_wanted is None else 0,
            miniters=0,
            leave=False,
            disable=not (is_seen if is_wanted is None else is_wanted),
        )

    def redraw(self, _: object = None) -> None:
        self._bar.update(0)

    def tell(self, news: Data) -> None:
        """`news` is the progress of a comparison, or else the search or the ranking so far."""
        if "stage" in news:
            self._move(news["stage"], news["done"])
        elif "layers" in news:
            self._move("layers", len(news["layers"]) / max(news["layerCount"], 1))
        else:
            self._bar.set_description_str(f"trial {news['trials']}", refresh=False)
        self.redraw()

    def close(self) -> None:
        self._bar.close()

    def _move(self, stage: str, done: float) -> None:
        self._bar.set_description_str(stage, refresh=False)
        self._bar.bar_format = "{l_bar}{bar}| [{elapsed}]"
        self._bar.total, self._bar.n = 1, done
