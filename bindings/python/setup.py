# SPDX-License-Identifier: MIT
"""Build the extension with the C library inside it, so that none is needed."""
from glob import glob
from pathlib import Path

from setuptools import Extension, setup

version = Path("VERSION").read_text().strip()

setup(
    ext_modules=[
        Extension(
            "rawclock._native",
            sources=["native.c", *sorted(glob("userlib/*.c"))],
            depends=glob("uapi/*.h") + glob("userlib/**/*.h", recursive=True),
            include_dirs=["uapi", "userlib/include"],
            define_macros=[
                ("_GNU_SOURCE", "1"),
                ("RAWCLOCK_VERSION", f'"{version}"'),
            ],
            # Call this copy of the library, even if the process has another.
            extra_link_args=["-Wl,-Bsymbolic"],
        )
    ]
)
