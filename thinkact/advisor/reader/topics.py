"""What each of the tagger's topics asks of a city."""

from thinkact.advisor.query.wishes import Direction, Limit
from thinkact.advisor.reader.labels import INDUSTRIES

HOUSING_COST = "housing cost"
"""Stands for the rent of the home that the household wants, or for home values if it will buy."""
SEASIDE_MILES = 10

Ranking = tuple[Direction, str, float]
"""A direction, a measure, and its share of the wish's weight."""

RANKINGS: dict[str, list[Ranking]] = {
    "cheap": [("low", HOUSING_COST, 1)],
    "wages": [("high", "weekly_wage", 1), ("low", HOUSING_COST, 0.5)],
    "jobs": [("high", "job_growth_percent", 0.5), ("high", "weekly_wage", 0.5)],
    "notax": [("low", "taxes_wages", 2)],
    "lowtax": [
        ("low", "taxes_wages", 1),
        ("low", "sales_tax_percent", 0.3),
        ("low", "property_tax_percent", 0.5),
    ],
    "proptax": [("low", "property_tax_percent", 1)],
    **{industry: [("high", f"industry({industry})", 1)] for industry in INDUSTRIES},
    "big": [("high", "population", 1)],
    "midsize": [("high", "population", 0.5), ("low", "metro_population", 0.5)],
    "small": [("low", "population", 1)],
    "charm": [("high", "charm", 1)],
    "young": [("low", "median_age", 1)],
    "old": [("high", "seniors_percent", 1)],
    "educated": [("high", "degree_percent", 1)],
    "college": [("high", "students_percent", 1)],
    "families": [("high", "children_percent", 0.7), ("high", "school_scores", 0.5)],
    "diverse": [("high", "diversity", 1)],
    "hispanic": [("high", "hispanic_percent", 1)],
    "black": [("high", "black_percent", 1)],
    "asian": [("high", "asian_percent", 1)],
    "liberal": [("high", "democratic_percent", 1)],
    "conservative": [("low", "democratic_percent", 1)],
    "safe": [("low", "violent_crime", 1)],
    "schools": [("high", "school_scores", 1)],
    "health": [("high", "good_hospitals", 1)],
    "specialist": [("high", "specialists", 1)],
    "walk": [("high", "density", 1)],
    "transit": [("high", "transit_percent", 1)],
    "commute": [("low", "commute_minutes", 1)],
    "airport": [("low", "airport_miles", 1)],
    "mountains": [("high", "mountains_ft", 1)],
    "flat": [("low", "mountains_ft", 1)],
    "highalt": [("high", "elevation_ft", 1)],
    "lowalt": [("low", "elevation_ft", 1)],
    "ski": [("low", "ski_miles", 1)],
    "outdoors": [("high", "outdoors", 1)],
    "sea": [("low", "coast_miles", 1)],
    "coastal": [("low", "coast_miles", 1)],
    "beach": [("low", "beach_miles", 1)],
    "surf": [("low", "beach_miles", 1)],
    "lake": [("high", "lakes_rivers", 1)],
    "greatlake": [("low", "great_lake_miles", 1)],
    "warmwinter": [("high", "january_mean_f", 1)],
    "coldwinter": [("low", "january_mean_f", 1)],
    "coolsummer": [("low", "july_mean_f", 1)],
    "hotsummer": [("high", "july_mean_f", 1)],
    "mild": [("high", "mild_months", 1)],
    "seasons": [("high", "seasons", 1)],
    "dry": [("low", "precipitation_in", 1)],
    "rainy": [("high", "precipitation_in", 1)],
    "lowhumid": [("low", "summer_dew_point_f", 1)],
    "sun": [("high", "sunshine", 1)],
    "cloudy": [("low", "sunshine", 1)],
    "cleanair": [("low", "median_aqi", 1)],
    "nodisaster": [("low", "hazard_risk", 1)],
    "nofire": [("low", "wildfire_risk", 1)],
    "nohurricane": [("low", "hurricane_risk", 1)],
    "notornado": [("low", "tornado_risk", 1)],
    "noquake": [("low", "earthquake_risk", 1)],
    "food": [("high", "restaurants", 1)],
    "nightlife": [("high", "nightlife", 1)],
    "arts": [("high", "arts", 1)],
    "music": [("high", "music", 1)],
    "culture": [("high", "arts", 0.5), ("high", "restaurants", 0.5)],
}

LIMITS = {
    "midsize": (Limit("population", ">=", 75_000), Limit("population", "<=", 600_000)),
    "coastal": (Limit("coast_miles", "<=", SEASIDE_MILES),),
    "notax": (Limit("taxes_wages", "=", False),),
}
"""These are limits, and not preferences, unless they are only nice to have."""

RESEARCH = {
    "outdoors": "hiking trails, rivers and parks",
    "surf": "surfing",
    "lgbtq": "the LGBTQ community",
    "church": None,
    "specialist": None,
    "laws": None,
    "misc": None,
}
"""What to look up for the topics that the table measures poorly or not at all. None is the user's words."""

RELATED_MEASURES = [
    {"coast_miles", "beach_miles"},
    {"population", "metro_population"},
    {"january_mean_f", "january_low_f", "snow_in"},
    {"july_mean_f", "july_high_f"},
    {"transit_percent", "car_free_percent"},
]
"""To waive one measure of a group is to waive them all."""
