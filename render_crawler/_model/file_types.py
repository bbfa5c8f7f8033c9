"""The media types of a site's usual files. Python's own table depends on its version and on the machine."""

# Where two have the same type, the usual one comes first.
MEDIA_TYPES_BY_SUFFIX = {
    ".js": "text/javascript",
    ".mjs": "text/javascript",
    ".css": "text/css",
    ".wasm": "application/wasm",
    ".html": "text/html",
    ".txt": "text/plain",
    ".csv": "text/csv",
    ".vtt": "text/vtt",
    ".json": "application/json",
    ".pdf": "application/pdf",
    ".png": "image/png",
    ".jpg": "image/jpeg",
    ".gif": "image/gif",
    ".webp": "image/webp",
    ".avif": "image/avif",
    ".svg": "image/svg+xml",
    ".woff": "font/woff",
    ".woff2": "font/woff2",
    ".ttf": "font/ttf",
    ".otf": "font/otf",
    ".mp3": "audio/mpeg",
    ".mp4": "video/mp4",
    ".webm": "video/webm",
}


def suffix_for(media_type: str) -> str:
    """Empty for a type that is not in the table."""
    usual_name = "text/javascript" if media_type == "application/javascript" else media_type
    return next((suffix for suffix, known in MEDIA_TYPES_BY_SUFFIX.items() if known == usual_name), "")
