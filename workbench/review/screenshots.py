"""The pictures that a visual review looks at."""

import mimetypes
from collections.abc import Sequence
from pathlib import Path

from workbench.errors import BadInput
from workbench.models.protocol import Image

_MEDIA_TYPES = ("image/png", "image/jpeg", "image/gif", "image/webp")
_MOST_BYTES = 3_750_000  # 5 MB once encoded, which is the API's limit.


def load_screenshots(paths: Sequence[Path]) -> list[Image]:
    """Findings cite a picture by its name, so a name that is taken gets a number."""
    images: list[Image] = []
    for number, path in enumerate(paths, 1):
        media_type = mimetypes.guess_type(path)[0] or ""
        if media_type not in _MEDIA_TYPES or not 0 < path.stat().st_size <= _MOST_BYTES:
            raise BadInput(f"{path}: give a PNG, JPEG, GIF or WebP of at most 3.75 MB.")
        name = path.name
        if any(image.name == name for image in images):
            name = f"{number}-{name}"
        images.append(Image(name, media_type, path.read_bytes()))
    return images
