"""Files that are not read as images, and what their owner can do about it."""

from pathlib import Path

# Pillow hands EPS to Ghostscript, which runs it as a program; an IPTC file can wrap one.
NEVER_OPENED = ("EPS", "IPTC")
TIFF_STARTS = (b"II*\0", b"MM\0*", b"II+\0", b"MM\0+")
DICOM_MARK = slice(128, 132)  # such files often have no suffix

DICOM = "DICOM is not read; export it as 16-bit PNG, as dcmtk's dcm2pnm +on2 does"
VECTORS = "PostScript, PDF and SVG are not read; export the picture as PNG"
WAYS_OUT = {
    DICOM: ".dcm .dicom",
    VECTORS: ".eps .ps .pdf .svg .ai",
    "volumes are not read; export slices as PNG, in a subfolder for each": ".nii .nrrd .mha .mhd",
    "microscope formats are not read; export TIFF, as Fiji does": ".czi .nd2 .lif .oib .vsi .ims",
    "camera raw files are not read; export JPEG or TIFF": ".cr2 .cr3 .nef .arw .raf .orf .rw2",
    "videos are not read; export frames, in a subfolder for each": ".mp4 .mov .avi .mkv .webm",
    "arrays are not read; save each image as PNG or TIFF": ".npy .npz .mat .h5",
    "archives within the folder are not read; unpack it": ".zip .tar .tgz .7z .rar",
}
DOCUMENTS = ".txt .csv .tsv .md .json .xml .yaml .yml .xls .xlsx .docx .html .pdf .db .ini .zip .py"


def is_document(name: str) -> bool:
    """By its name, a file that lies beside the images, and says nothing of their layout."""
    path = Path(name.lower())
    return path.suffix in DOCUMENTS.split() or path.name in ("license", "licence", "readme")


def start_of(path: Path) -> bytes:
    with path.open("rb") as file:
        return file.read(DICOM_MARK.stop)


def why_not_read(path: Path) -> str:
    start = start_of(path)
    if start[DICOM_MARK] == b"DICM":
        return DICOM
    if start.startswith((b"%!PS", b"%PDF")):
        return VECTORS
    suffix = Path(path.name.lower().removesuffix(".gz")).suffix
    return next((way for way, known in WAYS_OUT.items() if suffix in known.split()), "not an image")
