#!/usr/bin/env python3
"""Times tlcrs beside TLC on the specs of benches/specs, and checks that their counts agree.

TLC is the jar that TLA_TOOLS_JAR names. To scale a spec, edit the constants in its config.
"""
import argparse
import os
import re
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

HERE = Path(__file__).resolve().parent


def measure(command, spec):
    """Wall seconds, peak MiB and distinct states of one run, which must pass."""
    with tempfile.TemporaryFile("w+") as log:
        start = time.perf_counter()
        child = subprocess.Popen([*command, spec.name], cwd=spec.parent, stdout=log, stderr=log)
        _, status, usage = os.wait4(child.pid, 0)
        seconds = time.perf_counter() - start
        log.seek(0)
        text = log.read()
    if status != 0:
        sys.exit(f"{command[0]} did not pass {spec.name}:\n{text}")
    distinct = re.search(r"^\d+ states generated, (\d+) distinct", text, re.MULTILINE)[1]
    return seconds, usage.ru_maxrss / 1024, int(distinct)


def main():
    cli = argparse.ArgumentParser(description=__doc__)
    cli.add_argument("names", nargs="*", help="parts of the names of the specs to run")
    cli.add_argument("--bin", default=HERE.parent / "target/release/tlcrs", type=lambda path: Path(path).resolve())
    cli.add_argument("--workers", default=str(os.cpu_count()))
    cli.add_argument("--runs", default=3, type=int, help="runs of tlcrs, of which the median counts")
    options = cli.parse_args()
    jar = os.environ.get("TLA_TOOLS_JAR") or sys.exit("Set TLA_TOOLS_JAR to a tla2tools.jar.")
    flags = ["-workers", options.workers, "-lncheck", "final"]

    print("| Spec | Distinct states | TLC, s | tlcrs, s | Ratio | TLC, MiB | tlcrs, MiB |\n|---" + "|--:" * 6 + "|")
    for spec in sorted((HERE / "specs").glob("*.tla")):
        if not any(name in spec.stem for name in options.names or [""]):
            continue
        seconds, memory, distinct = map(
            statistics.median_low, zip(*(measure([options.bin, *flags], spec) for _ in range(options.runs)))
        )
        with tempfile.TemporaryDirectory() as scratch:
            java = ["java", "-XX:+UseParallelGC", "-cp", Path(jar).resolve(), "tlc2.TLC", "-metadir", scratch]
            their_seconds, their_memory, their_distinct = measure([*java, *flags], spec)
        if distinct != their_distinct:
            sys.exit(f"{spec.stem}: tlcrs finds {distinct} distinct states, and TLC {their_distinct}.")
        print(
            f"| {spec.stem} | {distinct:,} | {their_seconds:.1f} | {seconds:.2f} | {their_seconds / seconds:.0f} "
            f"| {their_memory:.0f} | {memory:.0f} |",
            flush=True,
        )


if __name__ == "__main__":
    main()
