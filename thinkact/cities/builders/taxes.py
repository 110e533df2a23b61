"""Each state's sales tax, and its income tax at a range of wages."""

import pandas as pd
import tenforty
import yaml

from thinkact.cities.budget import TAX_YEAR
from thinkact.cities.builders.packages import Packages
from thinkact.cities.states import STATES

NO_WAGE_TAX = {"AK", "FL", "NH", "NV", "SD", "TN", "TX", "WA", "WY"}
NO_SALES_TAX = {"AK", "DE", "MT", "NH", "OR"}
WAGES = [1000 * wage for wage in (*range(0, 50, 5), *range(50, 150, 10), *range(150, 300, 25))]
WAGES += [300_000, 400_000, 500_000, 750_000, 1_000_000, 2_000_000]


def income_taxes() -> pd.DataFrame:
    """For a single filer with no other income. A refundable credit counts as no tax."""

    def tax(state: str, wage: int) -> int:
        if state in NO_WAGE_TAX or not wage:
            return 0
        filed = tenforty.evaluate_return(
            year=int(TAX_YEAR), state=state, filing_status="Single", w2_income=wage, backend="graph"
        )
        return max(round(filed.state_total_tax), 0)

    rows = [[state, *(tax(state, wage) for wage in WAGES)] for state in STATES]
    return pd.DataFrame(rows, columns=["state", *map(str, WAGES)])


def sales_taxes(packages: Packages) -> dict[str, float]:
    folder = "policyengine_us/parameters/gov/irs/deductions/itemized/salt_and_real_estate"
    file = packages.wheel("policyengine_us", f"{folder}/state_sales_tax_table/rate.yaml")
    rates = yaml.load(file, yaml.BaseLoader)  # Its dates stay text, which sorts.

    def rate(state: str) -> float:
        by_date = rates[state].get("values", rates[state])
        return round(100 * float(by_date[max(day for day in by_date if day[:4] <= TAX_YEAR)]), 3)

    return {state: 0 if state in NO_SALES_TAX else rate(state) for state in STATES}
