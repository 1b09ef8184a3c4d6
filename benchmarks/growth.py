"""Look for text that makes a reader raise, or take more than linear time.

    python -m benchmarks.growth [--trials N] [--seed N] [READER...]

A stretch of a sample is repeated to 20 KB and, if that is slow, to 80 KB. Linear time is then a
ratio of 4 and quadratic time one of 16.
"""

import argparse
import random
import tempfile
import time
from pathlib import Path

from benchmarks.readers import READERS, Reader, pumped

_BYTES = 20_000
_NOTICEABLE_SECONDS = 0.04
_WORST_RATIO = 8


def _seconds(reader: Reader, folder: Path, text: str) -> float:
    started = time.process_time()
    reader.read(folder, text)
    return time.process_time() - started


def _fault(reader: Reader, folder: Path, start: int, length: int) -> str | None:
    times = _BYTES // length
    try:
        small = _seconds(reader, folder, pumped(reader.sample, start, length, times))
        if small < _NOTICEABLE_SECONDS:
            return None
        large = _seconds(reader, folder, pumped(reader.sample, start, length, 4 * times))
    except Exception as error:
        return f"raises {error!r:.200}"
    return f"{small:.2f} s, then {large:.2f} s" if large > _WORST_RATIO * small else None


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("readers", nargs="*", default=list(READERS))
    parser.add_argument("--trials", type=int, default=100)
    parser.add_argument("--seed", type=int, default=0)
    arguments = parser.parse_args()
    faults = 0
    with tempfile.TemporaryDirectory() as folder:
        for name in arguments.readers:
            reader, chance = READERS[name], random.Random(arguments.seed)
            for _ in range(arguments.trials):
                start, length = chance.randrange(len(reader.sample)), chance.choice((1, 2, 5, 30))
                if fault := _fault(reader, Path(folder), start, length):
                    faults += 1
                    print(f"{name}, {reader.sample[start : start + length]!r} at {start}: {fault}")
    print(f"{faults} faults in {arguments.trials * len(arguments.readers):,} trials")


if __name__ == "__main__":
    main()
