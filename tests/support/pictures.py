"""Looks at pictures, with ImageMagick."""
import statistics
import subprocess
from pathlib import Path


def read_rgb(path: Path, *options: str) -> bytes:
    return subprocess.run(["convert", str(path), *options, "-depth", "8", "rgb:-"], check=True,
                          capture_output=True).stdout


def compare_pictures(a: Path, b: Path) -> float:
    """1 if they look the same from afar, and about 0 if they have nothing in common."""
    return statistics.correlation(list(read_rgb(a, "-resize", "32x32!")),
                                  list(read_rgb(b, "-resize", "32x32!")))
