"""Short, stable hashes of what changes a result."""

import hashlib
import json


def fingerprint(value: object) -> str:
    """Hash plain JSON data. The order of a mapping's keys does not matter."""
    text = json.dumps(value, sort_keys=True, separators=(",", ":"))
    return hashlib.sha256(text.encode()).hexdigest()[:16]
