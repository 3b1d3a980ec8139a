"""Watches the memory and the progress of one long `go infinite`. Linux only."""

import argparse
import re
import subprocess
from pathlib import Path

ROWS = 10


def resident_megabytes(pid: int) -> float:
    status = Path(f"/proc/{pid}/status").read_text()
    return int(status.partition("VmRSS:")[2].split()[0]) / 1024


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("program")
    parser.add_argument("--minutes", type=float, default=30)
    parser.add_argument("--hash", type=int, default=64, help="USI_Hash (64)")
    parser.add_argument("--position", default="startpos")
    args = parser.parse_args()
    pipe = subprocess.PIPE
    with subprocess.Popen(args.program, stdin=pipe, stdout=pipe, text=True, bufsize=1) as engine:
        assert engine.stdin and engine.stdout
        print(f"setoption name USI_Hash value {args.hash}", file=engine.stdin)
        print(f"position {args.position}\ngo infinite", file=engine.stdin)
        print("| Minutes | Playouts | Depth | Peak MB |\n|---|---|---|---|")
        row, peak = 1, 0.0
        for line in engine.stdout:
            if not (info := re.match(r"info depth (\d+) .* time (\d+) nodes (\d+)", line)):
                continue
            depth, milliseconds, nodes = map(int, info.groups())
            peak = max(peak, resident_megabytes(engine.pid))
            if milliseconds >= args.minutes * 60_000 * row / ROWS:
                print(f"| {milliseconds / 60_000:.1f} | {nodes:,} | {depth} | {peak:.1f} |")
                row, peak = row + 1, 0.0
            if row > ROWS:
                break
        print(engine.communicate("stop\n")[0].splitlines()[-1])


if __name__ == "__main__":
    main()
