"""Images and other content blocks, which travel beside text and never as text."""

import json
from collections.abc import Iterable, Sequence
from typing import Any

Block = dict[str, Any]
"""One of LangChain's standard content blocks."""

MEDIA_TYPES = ("image", "audio", "video", "file")


class WithMedia(str):
    """A message's text, and the blocks that go with it to a model that takes them."""

    media: Sequence[Block]


def with_media(text: str, media: Sequence[Block]) -> str:
    if not media:
        return text
    content = WithMedia(text)
    content.media = media
    return content


def media_of(text: str) -> Sequence[Block]:
    return text.media if isinstance(text, WithMedia) else ()


def joined(texts: Sequence[str], separator: str = "\n") -> str:
    return with_media(separator.join(texts), [block for text in texts for block in media_of(text)])


def split_blocks(blocks: Iterable[Any]) -> tuple[str, list[Block]]:
    """The text of standard content blocks, in which each medium is named, and the media."""
    lines, media = [], []
    for block in blocks:
        if block["type"] in MEDIA_TYPES:
            media.append(block)
            lines.append(f"({block.get('mime_type') or block['type']} attached)")
        elif isinstance(block.get("text"), str):
            lines.append(block["text"])
        else:
            lines.append(json.dumps(block.get("value", block), ensure_ascii=False, default=str))
    return "\n".join(lines), media
