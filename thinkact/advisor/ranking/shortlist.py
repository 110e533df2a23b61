"""What a query finds, and how the model is told."""

from dataclasses import dataclass, field

from thinkact.advisor.query.language import find_city
from thinkact.advisor.query.wishes import CATEGORIES, Preference, Query, listed
from thinkact.advisor.ranking.likeness import COASTAL_MILES
from thinkact.advisor.ranking.rank import (
    candidates,
    matches,
    ranked,
    scored_preferences,
    spread_out,
    stand_in_for,
)
from thinkact.advisor.ranking.reasons import drawback, fits
from thinkact.advisor.ranking.relax import suggest_relaxations
from thinkact.cities.figures import has_figures, measure_of, place_in, shown
from thinkact.cities.table import Row, load_table

LENGTH = 4
_ALWAYS_SHOWN = ("population", "rent_2br", "home_value", "january_mean_f", "july_mean_f")


@dataclass(frozen=True)
class Shortlist:
    query: Query
    matches: list[Row]
    """Every city that meets the limits, the best first."""
    cities: list[Row]
    """The ones to show. With no match, those that come closest."""
    advice: list[str] = field(default_factory=list)

    @property
    def outcome(self) -> str:
        return "no match" if not self.matches else "compare" if self.query.compare else "recommend"

    @property
    def measures(self) -> list[str]:
        """What the person cares about, then what everyone asks next."""
        asked = [limit.measure for limit in self.query.limits if limit.measure not in CATEGORIES]
        asked += [preference.measure for preference in scored_preferences(self.query)]
        for model in map(find_city, self.query.like):
            asked += ["precipitation_in", "mountains_ft", "degree_percent"]
            asked += ["coast_miles"] if model["coast_miles"] < COASTAL_MILES else []
        usual = [key for key in _ALWAYS_SHOWN if key != "rent_2br" or not {"rent_1br", "rent_3br"} & {*asked}]
        return [key for key in dict.fromkeys([*asked, *usual]) if has_figures(key)]

    @property
    def references(self) -> list[Row]:
        """The cities that the person measures others by."""
        names = [*self.query.like, *(limit.of_city for limit in self.query.limits if limit.of_city)]
        return [row for row in map(find_city, dict.fromkeys(names)) if row not in self.cities]

    def asides(self) -> list[str]:
        """What the person would ask next about a city that they named and are not offered."""
        notes, costs = [], [key for key in self.measures if measure_of(key).unit == "dollars"]
        for row in self.references:
            figures = "; ".join(f"{measure_of(key).label} {shown(row, key)}" for key in costs)
            notes.append(f"{row['name']}, for comparison: {figures}.")
        near = {place_in(limit.measure) for limit in self.query.limits if "<" in limit.op} - {None}
        for row in load_table().rows if len(near) == 1 and self.outcome == "recommend" else ():
            if row["name"] in near and not all(limit.is_met(row) for limit in self.query.limits):
                notes.append(f"{row['name']} itself is out: {drawback(row, self.query)}.")
        return notes

    def gaps(self) -> list[str]:
        """What was asked for and has no figures."""
        limits = [limit for limit in self.query.limits if not has_figures(limit.measure)]
        wishes = [wish for wish in self.query.preferences if not has_figures(wish.measure)]
        notes = [
            f'No city can be checked against "{limit.text}": that figure is not in the table.'
            for limit in limits
        ]
        if unscored := [wish for wish in wishes if not stand_in_for(wish)]:
            notes.append(
                f"There is no data on {listed(map(_label, unscored), 'or')}, so the ranking ignores it."
            )
        for wish in wishes:
            if stand_in := stand_in_for(wish):
                notes.append(f"There is no data on {_label(wish)}, so {_label(stand_in)} stands in for it.")
        if notes:
            notes[-1] += " `thinkact cities refresh` adds the missing figures."
        return notes

    def observation(self, brief: bool = False) -> str:
        """`brief` gives figures for the first city alone, since a small model mixes up several."""
        headings = {
            "recommend": f"Cities that meet every limit: {len(self.matches):,}. The best first:",
            "compare": "The best first:",
            "no match": "No city is known to meet every limit. The closest:",
        }
        lines = [headings[self.outcome]]
        for row in self.cities:
            said = f"{row['name']}: {fits(row, self.query)}."
            if not brief:
                said += f" Drawback: {drawback(row, self.query)}."
                said += "".join(
                    f" {measure_of(k).label}: {shown(row, k)}."
                    for k in self.measures
                    if shown(row, k) not in said
                )
            lines.append(row["name"] if brief and len(lines) > 1 else said)
        return "\n".join([*lines, *self.advice, *([] if brief else self.asides()), *self.gaps()])


def shortlist(query: Query) -> Shortlist:
    found = matches(query)
    if not found:
        advice, closest = suggest_relaxations(query)
        return Shortlist(query, [], ranked(candidates(query), query) if query.compare else closest, advice)
    if query.compare:
        return Shortlist(query, found, found + [row for row in candidates(query) if row not in found])
    return Shortlist(query, found, spread_out(found, LENGTH))


def _label(preference: Preference) -> str:
    return measure_of(preference.measure).label
