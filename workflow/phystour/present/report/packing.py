"""Nested values and arrays as one line of base64, which player/payload.js reads.

The bytes are a zlib stream of: the length of a JSON text, that text, and the arrays. Users' text
therefore never meets the HTML parser.
"""

import json
import zlib
from base64 import b64encode
from typing import Any

import numpy as np


def pack(tree: dict[str, Any]) -> str:
    arrays = bytearray()

    def refer(array: np.ndarray) -> dict[str, Any]:
        little = np.ascontiguousarray(array, array.dtype.newbyteorder("<"))
        reference = {"dtype": little.dtype.name, "shape": little.shape, "offset": len(arrays)}
        # All first bytes, then all second bytes: signs and exponents then compress.
        arrays.extend(little.reshape(-1, 1).view(np.uint8).T.tobytes())
        return reference

    text = json.dumps(tree, default=refer, allow_nan=False).encode()
    return b64encode(zlib.compress(len(text).to_bytes(4, "little") + text + arrays, 4)).decode()
