"""Making sure, before the work starts, that a command's files can be written and harm nothing."""

from collections.abc import Iterable
from pathlib import Path

from purert.errors import PurertError
from purert.pictures.files import IMAGE_EXTENSIONS, check_image_path
from purert.system.files import check_writable, identity, is_stream

Names = Iterable[str | Path | None]  # None stands for a file that was not asked for


def check_outputs(inputs: Names, texts: Names, pictures: Names = ()) -> None:
    """A file is known by its identity, so no other name or link for an input gets through."""
    read = {identity(name) for name in inputs if name is not None}
    written: set[object] = set()
    for names, check in ((texts, _check_text_path), (pictures, check_image_path)):
        for path in (Path(name) for name in names if name is not None):
            file = identity(path)
            if (file in read and path.is_file()) or (
                file in read | written and not is_stream(path)
            ):
                raise PurertError(f"{path}: this command uses that file; expected another name")
            written.add(file)
            check(path)


def _check_text_path(path: Path) -> None:
    # `--csv *.ppm`, with the name forgotten, would otherwise replace a student's picture.
    if path.suffix.lower() in IMAGE_EXTENSIONS:
        raise PurertError(f"{path}: this is a picture's name; expected one for a text file")
    check_writable(path)
