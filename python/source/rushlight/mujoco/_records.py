"""MuJoCo's arrays of structs as NumPy sees them, so that all of a frame's geoms can be read at once."""

import ctypes
from collections.abc import Sequence
from typing import Any

import numpy as np
from mujoco.introspect import ast_nodes, structs
from numpy.typing import NDArray

Records = NDArray[np.void]
# One of them, whose fields are numbers and arrays.
Record = Any

_TYPES = {"int": np.int32, "float": np.float32, "mjtByte": np.uint8, "char": np.uint8}


def records(items: Sequence[Any], struct: str) -> Records:
    """A view of the memory behind these objects of `mujoco`, which must outlive it."""
    fields = [
        (field.name, _TYPES[field.type.inner_type.name], field.type.extents)
        if isinstance(field.type, ast_nodes.ArrayType)
        else (field.name, _TYPES[field.type.name], ())
        for field in structs.STRUCTS[struct].fields
    ]
    layout = np.dtype(fields, align=True)
    if not items:
        return np.empty(0, layout)
    first, last = (item.pos.ctypes.data for item in (items[0], items[-1]))
    if last - first != (len(items) - 1) * layout.itemsize:
        raise RuntimeError(f"this release of MuJoCo does not lay out {struct} as it says")
    start = first - byte_columns(layout, ["pos"])[0].item()
    memory = (ctypes.c_char * (len(items) * layout.itemsize)).from_address(start)
    return np.frombuffer(memoryview(memory), layout)


def byte_columns(layout: np.dtype[np.void], names: Sequence[str]) -> NDArray[np.intp]:
    """Where the bytes of these fields are in a record."""
    assert layout.fields
    places = [layout.fields[name] for name in names]
    return np.concatenate([np.arange(field.itemsize) + offset for field, offset, *_ in places])
