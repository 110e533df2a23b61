"""What a query finds, and how the model is told."""

from dataclasses import dataclass, field, replace
from itertools import zip_longest

from thinkact.advisor.query.language import find_city
from thinkact.advisor.query.money_warnings import money_warnings
from thinkact.advisor.query.wishes import CATEGORIES, Query
from thinkact.advisor.ranking.likeness import COASTAL_MILES
from thinkact.advisor.ranking.limits import candidates
from thinkact.advisor.ranking.missing import gaps, method_notes
from thinkact.advisor.ranking.penalties import wishes_to_be_near_a_town
from thinkact.advisor.ranking.rank import best_first, deciding_amount, matches, scored_preferences, spread_out
from thinkact.advisor.ranking.reasons import drawback, fits
from thinkact.advisor.ranking.relax import suggest_relaxations
from thinkact.cities.budget_report import BudgetReport, budget_report, pay_measures
from thinkact.cities.figures import about_the_same, figure, has_figures, measure_of, place_in, shown
from thinkact.cities.table import Row, load_table
from thinkact.cities.units import written
from thinkact.cities.wording import join_words

LENGTH = 4
_ALWAYS_SHOWN = ("population", "rent_2br", "home_value", "january_mean_f", "july_mean_f")


@dataclass(frozen=True)
class Shortlist:
    """The result of a query: every match, the few to show, and what to say about them."""

    query: Query
    matches: list[Row]
    """Every city that meets the limits, the best first."""
    cities: list[Row]
    """The ones to show. With no match, those that come closest."""
    advice: list[str] = field(default_factory=list)
    relaxations: list[tuple[str, Query]] = field(default_factory=list)
    """With no match: the text of a button, and the query that it stands for, which has matches."""

    @property
    def outcome(self) -> str:
        """One of "recommend", "compare" and "no match"."""
        if not self.matches:
            return "no match"
        return "compare" if self.query.compare else "recommend"

    @property
    def measures(self) -> list[str]:
        """The keys to show: the user's wishes, the pay behind their budget, then the usual figures."""
        asked = [limit.measure for limit in self.query.limits if limit.measure not in CATEGORIES]
        asked += [preference.measure for preference in scored_preferences(self.query)]
        for model in map(find_city, self.query.like):
            asked += ["precipitation_in", "mountains_ft", "degree_percent"]
            if model["coast_miles"] < COASTAL_MILES:
                asked.append("coast_miles")
        usual = list(_ALWAYS_SHOWN)
        if "rent_1br" in asked or "rent_3br" in asked:
            usual.remove("rent_2br")
        pay = pay_measures(self.query.budget) if self.query.budget else []
        return [key for key in dict.fromkeys([*asked, *pay, *usual]) if has_figures(key)]

    @property
    def references(self) -> list[Row]:
        """The cities that the user measures others by, other than those on the shortlist."""
        names = list(self.query.like)
        names += [
            limit.of_city for limit in self.query.limits if limit.of_city and limit.measure not in CATEGORIES
        ]
        return [row for row in map(find_city, dict.fromkeys(names)) if row not in self.cities]

    def side_notes(self, short_errors: bool = False) -> list[str]:
        """Return notes that do not bear on the decision: on cities that the user named, ties and method.

        With `short_errors`, a failed download is reported without its cause and remedy.
        """
        notes = []
        costs = [key for key in self.measures if measure_of(key).unit == "dollars"]
        for row in self.references:
            figures = "; ".join(f"{measure_of(key).label} {shown(row, key)}" for key in costs)
            notes.append(f"{row['name']}, for comparison: {figures}.")
        if center := self._excluded_center():
            notes.append(f"{center['name']} itself is out: {drawback(center, self.query)}.")
        if len(self.query.compare) > 1 and (ties := list(filter(self._is_a_tie, self.measures))):
            labels = join_words(measure_of(key, self.query.metric).label for key in ties)
            notes.append(f"About the same, as the gap is within the error of the figures: {labels}.")
        return [*notes, *method_notes(self.query, self.matches, self.cities, short_errors)]

    def gaps(self, short_errors: bool = False) -> list[str]:
        """Return what was not checked or ranked and could change the decision. It belongs beside the pick.

        With `short_errors`, a failed download is reported without its cause and remedy.
        """
        notes = gaps(self.query, self.cities, short_errors)
        if budget := self.query.budget:
            ranked_by_it = any(wish.measure == budget.key for wish in scored_preferences(self.query))
            if not ranked_by_it and (names := [r["name"] for r in self.cities if not budget.in_city(r)]):
                notes.append(
                    f"There is no budget for {'; '.join(names)}, where your pay or housing is unknown."
                )
        return [*notes, *money_warnings(self.query, self.cities)]

    def budget(self, rows: list[Row] | None = None) -> BudgetReport | None:
        """Return the household's budget in each city shown, or in `rows`. None if it has no budget."""
        budget = self.query.budget
        return budget_report(budget, self.cities if rows is None else rows) if budget else None

    def observation(self, brief: bool = False) -> str:
        """Return the result as text for the model.

        `brief` gives reasons for the first city alone, since a small model mixes up several cities' figures.
        """
        headings = {
            "recommend": f"Cities that meet every limit: {len(self.matches):,}. The best first:",
            "compare": "The best first:",
            "no match": "No city is known to meet every limit. The closest:",
        }
        heading = headings[self.outcome]
        if brief:
            first = [f"{row['name']}: {fits(row, self.query)}." for row in self.cities[:1]]
            others = [row["name"] for row in self.cities[1:]]
            return "\n".join([heading, *first, *others, *self.advice])
        cities = map(self._in_full, self.cities)
        # The model cannot act on a download's error. The user gets it in full, in the answer.
        notes = [*self.side_notes(short_errors=True), *self.gaps(short_errors=True)]
        return "\n".join([heading, *cities, *self.advice, *notes])

    def _in_full(self, row: Row) -> str:
        """Return a city's reasons, then each figure that those have not already given."""
        metric = self.query.metric
        reasons = f"{row['name']}: {fits(row, self.query)}. Drawback: {drawback(row, self.query)}."
        others = [
            f" {measure_of(key, metric).label}: {shown(row, key, metric)}."
            for key in self.measures
            if shown(row, key, metric) not in reasons
        ]
        return reasons + "".join(others) + self._budget_text(row)

    def _excluded_center(self) -> Row | None:
        """Return the one city that the user wants to be near, if it misses one of their limits."""
        places = {place_in(limit.measure) for limit in self.query.limits if "<" in limit.op} - {None}
        if len(places) != 1 or self.outcome != "recommend":
            return None
        center = next((row for row in load_table().rows if row["name"] in places), None)
        if center is None or all(limit.is_met(center) for limit in self.query.limits):
            return None
        return center

    def _budget_text(self, row: Row) -> str:
        if not (report := self.budget([row])):
            return ""
        [city] = report["cities"]
        amounts = {line["key"]: abs(line["amount"]) for line in city["lines"] if "unknown" not in line}
        amounts["left"] = city["left"]
        if city["left_at_local_prices"] is not None:
            amounts["left_at_local_prices"] = city["left_at_local_prices"]
        lines = ", ".join(f"{key} {written(amount, 'dollars')}" for key, amount in amounts.items())
        return " ".join([f" Yearly budget: {lines}.", *city["notes"]])

    def _is_a_tie(self, key: str) -> bool:
        values = [figure(row, key) for row in self.cities]
        if None in values or min(values) == max(values):
            return False
        return about_the_same(key, min(values), max(values))


def cities_to_show(rows: list[Row], query: Query, length: int) -> list[Row]:
    """Return the first `length` of the rows, from different areas unless they want to be near a town."""
    cities = rows[:length] if wishes_to_be_near_a_town(query) else spread_out(rows, length)
    if key := deciding_amount(query):
        cities.sort(key=lambda row: (figure(row, key) is not None, figure(row, key)), reverse=True)
    return cities


def shortlist(query: Query, length: int = LENGTH) -> Shortlist:
    """Run a query, and return its `length` best cities. A comparison returns all of its cities.

    With no match, the result holds the closest cities and the ways to relax the limits.
    """
    if len(query.offers) > 1 and len(query.offers) == len(query.earns) and not query.compare:
        query = replace(query, compare=tuple(dict.fromkeys(offer.city for offer in query.offers)))
    found = matches(query)
    compared = best_first(candidates(query), query) if query.compare else []
    if found and compared:
        return Shortlist(query, found, found + [row for row in compared if row not in found])
    if found:
        return Shortlist(query, found, cities_to_show(found, query, length))
    ways = suggest_relaxations(query)
    in_turn = (row for rows in zip_longest(*(way.examples for way in ways)) for row in rows if row)
    closest = list({row["geoid"]: row for row in in_turn}.values())[:3]
    advice = [way.advice for way in ways if way.advice]
    return Shortlist(query, [], compared or closest, advice, [(way.button, way.query) for way in ways])
