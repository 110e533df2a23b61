"""How far the shipped city table is from reference figures.

    python benchmarks/city_errors.py FOLDER

FOLDER holds acs_2022_places.csv and station_climate.csv, each with a `geoid` column. Prints a Markdown table.
"""

import argparse
import csv
import statistics
from pathlib import Path

from thinkact.cities.measures import MEASURES
from thinkact.cities.table import shipped_rows

# (our column, the reference file, its column, the unit of the error: % is relative)
CHECKS = [
    ("household_income", "acs_2022_places.csv", "household_income", "%"),
    ("population", "acs_2022_places.csv", "population", "%"),
    ("median_age", "acs_2022_places.csv", "median_age", " years"),
    ("degree_percent", "acs_2022_places.csv", "bachelors_pct", " points"),
    ("january_mean_f", "station_climate.csv", "jan_mean_f", "°F"),
    ("july_mean_f", "station_climate.csv", "jul_mean_f", "°F"),
    ("precipitation_in", "station_climate.csv", "precip_in", " in"),
]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    folder = parser.parse_args().folder
    cities = {row["geoid"]: row for row in shipped_rows()}
    print("| Measure | Cities | Median error | 90th percentile | Worst (table minus reference) |")
    print("|---|---|---|---|---|")
    for key, file, column, unit in CHECKS:
        errors = {}
        for reference in csv.DictReader((folder / file).read_text(encoding="utf-8").splitlines()):
            if reference[column]:
                city, truth = cities[reference["geoid"]], float(reference[column])
                errors[city["name"]] = (city[key] - truth) * (100 / truth if unit == "%" else 1)
        sizes = [abs(error) for error in errors.values()]
        worst = sorted(errors, key=lambda name: -abs(errors[name]))[:4]
        print(
            f"| {MEASURES[key].label} | {len(sizes)} | {statistics.median(sizes):.1f}{unit} "
            f"| {statistics.quantiles(sizes, n=10)[-1]:.1f}{unit} "
            f"| {'; '.join(f'{name} {errors[name]:+.1f}{unit}' for name in worst)} |"
        )


if __name__ == "__main__":
    main()
