"""Run a command, and print its resident memory as time goes by.

Usage: python -m experiments.speed.memory pathozero run --out DIR --minutes 30
"""

import argparse
import resource
import subprocess
import sys
import time

SAMPLE_SECONDS = 0.5


def resident_mib(process: int) -> float:
    """What a process holds now: nothing, once it has ended."""
    ps = ["ps", "-o", "rss=", "-p", str(process)]
    return int(subprocess.run(ps, capture_output=True, check=False).stdout.strip() or 0) / 1024


def main() -> None:
    """Print a row for each interval, and then the peak. The command's output goes to stderr."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--every", type=float, default=60, help="seconds in each row")
    parser.add_argument("command", nargs=argparse.REMAINDER, help="what to run")
    options = parser.parse_args()
    if not options.command or not options.every > 0:
        parser.error("give a command, and an interval above 0")
    try:
        process = subprocess.Popen(options.command, stdout=sys.stderr)
    except OSError as error:
        raise SystemExit(f"{options.command[0]}: {error.strerror}") from None

    print("minute  least MiB  most MiB")
    started, rows = time.monotonic(), 0
    while process.poll() is None:
        rows, samples = rows + 1, []
        while process.poll() is None and time.monotonic() < started + rows * options.every:
            samples.append(resident_mib(process.pid))
            time.sleep(SAMPLE_SECONDS)
        if held := [mib for mib in samples if mib > 0]:
            minute = (time.monotonic() - started) / 60
            print(f"{minute:6.1f}  {min(held):9.0f}  {max(held):8.0f}", flush=True)
    # Linux counts this in KiB, and macOS in bytes.
    peak = resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss
    print(f"peak: {peak / (2**20 if sys.platform == 'darwin' else 2**10):.0f} MiB")
    sys.exit(process.returncode)


if __name__ == "__main__":
    main()
