"""A suite's results, in the form that src/table.rs gives them."""

import json
import statistics
import sys
from dataclasses import dataclass, field


@dataclass(frozen=True)
class Row:
    case: str
    peer: str
    ours: float  # Seconds.
    theirs: float
    note: str = ""

    @property
    def speedup(self) -> float:
        return self.theirs / self.ours

    def __str__(self) -> str:
        times = f"{self.ours * 1e3:>9.3f} {self.theirs * 1e3:>9.3f}"
        return f"  {self.case:<26} {self.peer:<30} {times} {self.speedup:>7.2f}x  {self.note}"


@dataclass
class Table:
    counted: dict[str, list[Row]] = field(default_factory=dict)
    shown: dict[str, list[Row]] = field(default_factory=dict)

    def count(self, title: str, row: Row) -> None:
        """Adds a row that the suite's target counts."""
        self.counted.setdefault(title, []).append(row)

    def show(self, title: str, row: Row) -> None:
        """Adds a row that is only shown."""
        self.shown.setdefault(title, []).append(row)

    def report(self, as_json: bool) -> None:
        """Prints the table. With JSON on standard output, the table goes to standard error."""
        print(self, file=sys.stderr if as_json else sys.stdout)
        if as_json:
            rows = [row for rows in self.counted.values() for row in rows]
            records = [{"case": row.case, "peer": row.peer, "speedup": row.speedup} for row in rows]
            print(json.dumps(records, indent=2))

    def __str__(self) -> str:
        heading = f"  {'case':<26} {'peer':<30} {'ours ms':>9} {'peer ms':>9} {'speedup':>8}"
        lines: list[str] = []
        for title, rows in self.counted.items():
            mean = statistics.geometric_mean(row.speedup for row in rows)
            lines += [title, heading, *map(str, rows), f"  {'geometric mean':<77} {mean:>7.2f}x", ""]
        for title, rows in self.shown.items():
            lines += [title, heading, *map(str, rows), ""]
        return "\n".join(lines)
