"""What a study settles about its images before the first job."""

import shutil
import zipfile
from contextlib import suppress
from pathlib import Path
from statistics import median_low

from convbook.errors import UserError
from convbook.formats import is_document, why_not_read
from convbook.pipeline import disk
from convbook.pipeline.places import UNPACKED
from convbook.pipeline.userfiles import MAX_FILES, UserFile, UserFolder, user_folder
from convbook.study.reading.listing import list_images
from convbook.study.settings import Detail

SAMPLED = 25  # files whose size is looked at; their median is the folder's


def read_folder(root: str, results: str, table: UserFile | None, column: str | None) -> UserFolder:
    """Stops a study of a folder that cannot be studied."""
    if Path(results).resolve().is_relative_to(Path(root).resolve()):
        raise UserError(
            f"the results would lie inside {root}, which is only read; run from another folder"
        )
    images = user_folder("images", _unpacked(Path(root)) if Path(root).is_file() else root)
    list_images(images, table.path if table else None, column)
    return images


def _unpacked(archive: Path) -> Path:
    folder = UNPACKED / disk.digest(disk.file_digest(archive))
    if folder.exists():
        return folder
    UNPACKED.mkdir(parents=True, exist_ok=True)
    aside = disk.partial_name(folder)
    try:
        with zipfile.ZipFile(archive) as packed:
            entries = [entry for entry in packed.infolist() if not entry.is_dir()]
            if len(entries) > 2 * MAX_FILES:  # macOS adds a hidden file for each
                raise UserError(f"{archive} holds more than {MAX_FILES:,} files; use a sample")
            if sum(entry.file_size for entry in entries) > shutil.disk_usage(UNPACKED).free / 2:
                raise UserError(f"{archive} would fill over half of the free disk; unpack it")
            aside.mkdir()
            packed.extractall(aside)  # which keeps every name inside the folder
        aside.rename(folder)
    except (zipfile.BadZipFile, RuntimeError) as error:
        raise UserError(
            f"setting images: {archive} is no folder, and no zip file that can be read ({error})"
        ) from None
    finally:
        shutil.rmtree(aside, ignore_errors=True)
    return folder


def detail_of(images: UserFolder) -> Detail:
    """How large the images are, from the headers of some, taken in the order of their digests."""
    from convbook.images import Unreadable, opened  # only a study waits for Pillow

    names = sorted(images.files, key=lambda name: (is_document(name), images.files[name].digest))
    sides = []
    for name in names:
        with suppress(Unreadable), opened(images.root / name) as stored:
            sides.append(max(stored.size) if stored else Detail.LARGE)
        if len(sides) == SAMPLED:
            break
    if not sides:
        raise UserError(
            f"none of the files in {images.root} is an image that can be read; "
            f"{names[0]}: {why_not_read(images.root / names[0])}"
        )
    return next((detail for detail in Detail if median_low(sides) <= detail), Detail.LARGE)
