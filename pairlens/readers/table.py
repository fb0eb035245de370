"""What every format is given, and what it gives back."""

import re
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field

import pyarrow as pa
from bs4 import UnicodeDammit

from pairlens.model.dataset import Ints, Note
from pairlens.model.errors import InputError
from pairlens.model.lazy import cached_property
from pairlens.model.phrases import shortened
from pairlens.model.reading import Reading, Role, Source
from pairlens.readers import limits
from pairlens.readers.files import DAMAGED_ARCHIVE
from pairlens.readers.header import UNNAMED

HEAD_CHARACTERS = 2**16
CHARACTERS_PER_BATCH = 2**18  # what is parsed takes many times the room of its text


@dataclass(frozen=True)
class File(Source):
    """A source with its text, decoded when first asked for."""

    encoding: str = ""
    notes: list[Note] = field(default_factory=list)

    @cached_property
    def _decoded(self) -> UnicodeDammit:
        chosen = [self.encoding] if self.encoding else []
        return UnicodeDammit(self.data, chosen, user_encodings=["utf-8", "cp949", "cp1252"])

    @property
    def utf8(self) -> bytes:
        """`text` as bytes, which most files are already."""
        decoded = self._decoded
        is_as_given = decoded.original_encoding == "utf-8"
        is_as_given &= not decoded.contains_replacement_characters
        return decoded.markup if is_as_given else self.text.encode()

    @cached_property
    def text(self) -> str:
        if not self.data:
            return ""
        decoded = self._decoded
        text, used = decoded.unicode_markup or "", decoded.original_encoding or "utf-8"
        if self.encoding and used != self.encoding.lower():
            raise InputError(f"It cannot be read as {self.encoding}.", file=self.name)
        if "\0" in text[:HEAD_CHARACTERS]:
            message = "It is not text, a workbook or Parquet. Export the scores as CSV."
            raise InputError(message, file=self.name)
        if not self.encoding and not used.startswith("utf"):
            self.notes.append(
                Note(f"{self.name} is not UTF-8 and was read as {used}.", "--encoding")
            )
        return text

    @cached_property
    def head(self) -> list[str]:
        """The first whole lines that are not blank."""
        lines = re.split(r"\r\n?|\n", self.text[:HEAD_CHARACTERS])
        whole = lines[:-1] if len(self.text) > HEAD_CHARACTERS and len(lines) > 1 else lines
        return [line for line in whole if line.strip()][:50]

    def batches(self) -> Iterator[slice]:
        """The text in runs of whole lines, and at least one."""
        start = 0
        while end := self.text.find("\n", start + CHARACTERS_PER_BATCH) + 1:
            yield slice(start, end)
            start = end
        yield slice(start, len(self.text))


@dataclass
class Table:
    """Named columns of equal length. Roles that a format does not declare are guessed."""

    file: str
    columns: dict[str, pa.Array]
    roles: dict[str, Role] = field(default_factory=dict)
    system_names: tuple[str, ...] = ()  # from the content, each more specific than the last
    higher_is_better: dict[str, bool] = field(default_factory=dict)
    notes: list[Note] = field(default_factory=list)
    first_row: int = 1  # the number of the first data row in the file, for messages
    row_numbers: Ints | None = None  # counted from `first_row`, once blank rows are gone
    index: tuple[str, ...] = ()  # the columns that a DataFrame had as its index
    optional: bool = False  # one sheet among several, which may well hold something else

    def __len__(self) -> int:
        return len(next(iter(self.columns.values()), ()))

    @property
    def row_labels(self) -> list[str]:
        """The columns that are ids by their position, whatever they hold."""
        return [name for name in self.index or [UNNAMED.format(1)] if name in self.columns]

    def row_number(self, row: int) -> int:
        return self.first_row + (row if self.row_numbers is None else int(self.row_numbers[row]))


@dataclass(frozen=True)
class Format:
    """`read` gets all the files that `recognises` accepted, since some only make sense together."""

    recognises: Callable[[File, Reading], bool]
    read: Callable[[Sequence[File], Reading], Iterator[Table]]


@contextmanager
def blamed_on(file: Source, kind: str) -> Iterator[None]:
    """Turns whatever a parser raises on a damaged file into a message that names the file."""
    try:
        yield
    except InputError:
        raise
    except RecursionError:
        limits.check(limits.MOST_NESTING + 1, limits.MOST_NESTING, "levels of nesting", file.name)
    except (
        LookupError,
        TypeError,
        AttributeError,
        pa.ArrowException,
        *DAMAGED_ARCHIVE,
    ) as error:
        cause = f"{error} is missing" if isinstance(error, KeyError) else shortened(str(error), 150)
        message = f"It cannot be read as {kind} ({cause}). Export it again."
        raise InputError(message, file=file.name) from error
