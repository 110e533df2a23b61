"""How long a ranking takes, in CPU time, beside one plain sort of the same table.

    python benchmarks/city_ranking.py

Each query is new to the process, but the table, the names and the jobs file are already read.
"""

import statistics
import time
from collections.abc import Callable

from thinkact.advisor.query.language import parse_query
from thinkact.advisor.ranking.shortlist import shortlist
from thinkact.cities.table import load_table, miles_between

PLACES = ["Boise, ID", "Dayton, OH", "Austin, TX", "Tampa, FL", "Reno, NV", "Albany, NY", "Tulsa, OK"]
JOBS = ["nurse", "teacher", "welder", "lawyer", "accountant", "plumber", "chef"]
QUERIES = [
    "rent_2br <= {rent}; state not in TX; high sunshine; high mountains_ft; low commute_minutes",
    "miles_to({place}) <= 200; low home_value x2; high diversity",
    "like {place}; low rent_2br",
    "high jobs({job}); high left_over({job})",
    "state in CA; coast_miles <= 10; rent_2br <= {rent}; population >= 100000",
]


def milliseconds(work: Callable[..., object], *arguments: object) -> float:
    started = time.process_time()
    work(*arguments)
    return 1000 * (time.process_time() - started)


def rank(text: str) -> None:
    shortlist(parse_query(text)).observation()


def main() -> None:
    print(f"Reading the table: {milliseconds(load_table):.0f} ms")
    print(f"The first ranking: {milliseconds(rank, 'miles_to(Denver) < 50; high pay(dentist)'):.0f} ms\n")
    rows = load_table().rows
    sort = statistics.median(
        milliseconds(lambda: sorted(rows, key=lambda row: miles_between(row, rows[0]))) for _ in range(7)
    )
    print("| Query | Median of 7 | Sorts by distance |\n|---|---|---|")
    for query in QUERIES:
        texts = [query.format(rent=1500 + n, place=PLACES[n], job=JOBS[n]) for n in range(7)]
        median = statistics.median(milliseconds(rank, text) for text in texts)
        print(f"| `{query}` | {median:.0f} ms | {median / sort:.1f} |")


if __name__ == "__main__":
    main()
