"""Put together what a study trains and scores on, and the account of it."""

import numpy as np
import pandas as pd
from PIL import Image

from convbook.errors import UserError
from convbook.pipeline.userfiles import UserFolder
from convbook.reporting.words import some_of
from convbook.spreadsheet import as_path, as_text
from convbook.study.reading import account, sifting
from convbook.study.reading.dealing import deal
from convbook.study.reading.listed import Listing, printable
from convbook.study.reading.results import (
    Encoded,
    Family,
    Leaked,
    Pairs,
    Reading,
    SplitImages,
    Used,
)
from convbook.study.settings import Splitting
from convbook.study.thumbnails import thumbnail

GROUPS_SHOWN, MEMBERS_SHOWN = 4, 6


def split_images(
    listing: Listing, images: UserFolder, encoded: Encoded, pairs: Pairs, settings: Splitting
) -> SplitImages:
    by_subfolder = settings.group_by_subfolder
    sifted = sifting.sift(listing.files, images, encoded.contents, pairs, by_subfolder)
    files = sifted.files
    cautions = [*account.cautions(sifted), *listing.cautions]
    chosen = files[files.note == ""].sort_values(["group", "pixels"])
    if chosen.label.nunique() < 2:
        raise UserError(f"{images.root} has too few classes left to study. {' '.join(cautions)}")
    dealt = deal(chosen, settings)
    reading = Reading(
        cautions=cautions,
        remarks=[*listing.remarks, *account.remarks(sifted, dealt)],
        own_val=bool((chosen.split == "val").any()),
        own_test=bool((chosen.split == "test").any()),
        unlabelled=files.path[files.note == sifting.UNLABELLED].tolist(),
        largest=_largest(dealt, encoded),
        conflicts=list(account.conflicts(files)),
    )
    counts = dealt.label.value_counts().sort_index()
    print(f"{len(counts)} classes: {some_of((f'{k} ({n:,})' for k, n in counts.items()), 30)}")
    print(*reading.remarks, *cautions, sep="\n")

    classes, labels = np.unique(dealt.label.to_numpy(str), return_inverse=True)
    columns = {name: np.array(dealt[name].tolist()) for name in ("path", "split", "fold", "group")}
    used = Used(**columns, row=dealt.row.to_numpy(), label=labels, classes=classes)
    leaks = files[(files.note == sifting.LEAKED) & files.label.isin(classes)]
    leaked = Leaked(leaks.row.to_numpy(), classes.searchsorted(leaks.label.to_numpy(str)))
    return SplitImages(used, leaked, reading, _for_users(files, dealt))


def _for_users(files: pd.DataFrame, dealt: pd.DataFrame) -> pd.DataFrame:
    """Only the images in use have a split."""
    all_take_turns = (dealt.split == "train").all()
    splits = dealt.fold.map(lambda fold: f"fold {fold + 1}") if all_take_turns else dealt.split
    return pd.DataFrame(
        {
            "path": files.path.map(as_path),
            "label": files.label.map(as_text),
            "split": splits.reindex(files.index, fill_value=""),
            "note": files.note,
            "group": files.group.map(lambda group: str(group + 1) if group >= 0 else ""),
        }
    )


def _largest(dealt: pd.DataFrame, encoded: Encoded) -> list[Family]:
    sizes = dealt.groupby("group").size().nlargest(GROUPS_SHOWN)
    found = []
    for group, size in sizes[sizes > 1].items():
        members = dealt[dealt.group == group].head(MEMBERS_SHOWN)
        pictures = (Image.fromarray(encoded.pixels[row]) for row in members.row)
        paths = list(map(printable, members.path))
        found.append(Family(size, paths, list(members.label), list(map(thumbnail, pictures))))
    return found
