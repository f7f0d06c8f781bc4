"""What holds a file, a thread or a device."""

from abc import ABC, abstractmethod
from typing import Self


class Closable(ABC):
    """Leaving its `with` block closes it."""

    @abstractmethod
    def close(self) -> None: ...

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()
