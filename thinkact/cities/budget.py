"""A household's own budget in a city: its pay, less state income tax and a year's rent, at local prices."""

import csv
from bisect import bisect
from dataclasses import dataclass
from functools import cache, lru_cache
from typing import Self, TypedDict

from thinkact.cities.measures import MEASURES
from thinkact.cities.occupations import median_pay
from thinkact.cities.table import DATA, Row

TAX_SOURCE, TAX_YEAR = "state tax law as modelled by tenforty", "2025"
RENTS = ("rent_1br", "rent_2br", "rent_3br")


class CityBudget(TypedDict):
    """In dollars a year, but for the price level, where the US is 100."""

    name: str
    pay: int
    state_tax: int
    rent: int
    left: int
    price_level: float | None
    left_at_local_prices: int | None


@dataclass(frozen=True)
class Earning:
    pay: int | str
    """Dollars a year, or an occupation, which earns its local median."""
    city: str = ""
    """For a job offer, where it holds."""

    @classmethod
    def read(cls, text: str) -> Self:
        """The reverse of `str`."""
        pay, _, city = text.partition(" in ")
        return cls(int(pay), city) if pay.isdigit() else cls(text)

    def __str__(self) -> str:
        return f"{self.pay} in {self.city}" if self.city else str(self.pay)

    @property
    def text(self) -> str:
        pay = f"the local median for {self.pay}" if isinstance(self.pay, str) else f"${self.pay:,}"
        return f"{pay} in {self.city}" if self.city else pay

    def pay_in(self, row: Row) -> int | None:
        return median_pay(self.pay, row) if isinstance(self.pay, str) else self.pay


@dataclass(frozen=True)
class Budget:
    earnings: tuple[Earning, ...]
    """Those with no city add up. An offer replaces them in its city."""
    rent: str = "rent_2br"

    @classmethod
    def read(cls, argument: str) -> Self:
        """From the argument of its key."""
        parts = argument.split(" | ")
        rent = parts.pop() if parts[-1] in RENTS else cls.rent
        return cls(tuple(map(Earning.read, parts)), rent)

    @property
    def key(self) -> str:
        parts = [*map(str, self.earnings), *[self.rent] * (self.rent != Budget.rent)]
        return f"left_over({' | '.join(parts)})"

    @property
    def measures(self) -> list[str]:
        """The table's columns that it draws on."""
        return [self.rent, "price_level"]

    @property
    def uses_occupation(self) -> bool:
        return any(isinstance(earning.pay, str) for earning in self.earnings)

    @property
    def pay_text(self) -> str:
        offers = [earning.text for earning in self.earnings if earning.city]
        anywhere = " plus ".join(earning.text for earning in self.earnings if not earning.city)
        return " or ".join([*offers, *[f"{anywhere}{' elsewhere' * bool(offers)}"] * bool(anywhere)])

    def basis(self, has_prices: bool) -> str:
        prices = (
            "What is left is then divided by the local price level (the US is 100), which counts housing too."
            if has_prices
            else "Local prices are not counted, since BEA's price levels are not on this machine."
        )
        return (
            f"An estimate: {self.pay_text}, less state income tax for a single filer and twelve months of "
            f"HUD's {MEASURES[self.rent].label}. Federal and local taxes are not taken off. {prices}"
        )

    def in_city(self, row: Row) -> CityBudget | None:
        """None where the pay or the rent is unknown."""
        pay = tax = 0
        offers = [earning for earning in self.earnings if earning.city == row["name"]]
        for earning in offers or (earning for earning in self.earnings if not earning.city):
            if (wage := earning.pay_in(row)) is None:
                return None
            pay, tax = pay + wage, tax + income_tax(row["state"], wage)
        if not pay or row[self.rent] is None:
            return None
        rent, prices = 12 * row[self.rent], row["price_level"]
        left = pay - tax - rent
        return {
            "name": row["name"],
            "pay": pay,
            "state_tax": tax,
            "rent": rent,
            "left": left,
            "price_level": prices,
            # High prices do not shrink a shortfall.
            "left_at_local_prices": prices and (round(100 * left / prices) if left > 0 else left),
        }

    def left_over(self, row: Row) -> int | None:
        """At local prices, if those are known."""
        if (sums := self.in_city(row)) is None:
            return None
        return sums["left"] if sums["left_at_local_prices"] is None else sums["left_at_local_prices"]


@lru_cache(maxsize=4096)
def income_tax(state: str, wage: int) -> int:
    """A single filer's, to the nearest $10, along straight lines between the shipped wages."""
    wages, taxes = _tax_table()["state"], _tax_table()[state]
    high = min(bisect(wages, wage), len(wages) - 1)
    rate = (taxes[high] - taxes[high - 1]) / (wages[high] - wages[high - 1])
    return int(round(taxes[high - 1] + rate * (wage - wages[high - 1]), -1))


@cache
def _tax_table() -> dict[str, list[int]]:
    lines = (DATA / "income_tax.csv").read_text(encoding="utf-8").splitlines()
    return {name: list(map(int, cells)) for name, *cells in csv.reader(lines)}
