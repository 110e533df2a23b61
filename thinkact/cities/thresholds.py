"""The figures at which a city earns a word such as "cheap" or "high crime", and at which a fault is serious.

They are fixed figures and not ranks. Most places in the table are small suburbs, so a city can rank high
among them on altitude or crime and still be low by any everyday standard.
"""

from typing import NamedTuple


class Thresholds(NamedTuple):
    """One measure's thresholds, in its own unit."""

    low: float
    """A figure of this or less is called low."""
    high: float
    """A figure of this or more is called high."""
    serious: float | None = None
    """A figure this far from what people usually want is a drawback even if nobody asked."""


_RISK = Thresholds(30, 70)
_SCENE = Thresholds(45, 70)
_VOTE = Thresholds(44, 55)

THRESHOLDS = {
    # Cost and work
    "rent_1br": Thresholds(1100, 1800),
    "rent_2br": Thresholds(1350, 2100, serious=2600),
    "rent_3br": Thresholds(1800, 2800),
    "home_value": Thresholds(290_000, 500_000, serious=800_000),
    "asking_rent": Thresholds(1400, 2300),
    "price_level": Thresholds(95, 105),
    "household_income": Thresholds(58_000, 95_000),
    "poverty_percent": Thresholds(8, 18, serious=24),
    "weekly_wage": Thresholds(1150, 1550, serious=900),
    "job_growth_percent": Thresholds(0.2, 1.2),
    "sales_tax_percent": Thresholds(4.5, 6.5),
    "property_tax_percent": Thresholds(0.7, 1.5, serious=2),
    # People
    "population": Thresholds(40_000, 500_000),
    "metro_population": Thresholds(250_000, 1_500_000),
    "median_age": Thresholds(34, 45),
    "degree_percent": Thresholds(22, 42),
    "students_percent": Thresholds(4, 15),
    "children_percent": Thresholds(17, 25),
    "seniors_percent": Thresholds(11, 22),
    "hispanic_percent": Thresholds(5, 25),
    "black_percent": Thresholds(5, 20),
    "asian_percent": Thresholds(2, 12),
    "diversity": Thresholds(30, 60),
    "democratic_percent": _VOTE,
    "state_democratic_percent": _VOTE,
    # Safety, health and schools. The US has about 360 violent and 1,760 property crimes per 100,000 people.
    "violent_crime": Thresholds(250, 550, serious=850),
    "property_crime": Thresholds(1200, 2700),
    "good_hospitals": Thresholds(0, 4),
    "life_expectancy": Thresholds(75, 79.5),
    "school_scores": Thresholds(2.7, 3.2),
    "specialists": Thresholds(35, 65),
    # Things to do
    "restaurants": _SCENE,
    "nightlife": _SCENE,
    "arts": Thresholds(40, 63),
    "music": Thresholds(35, 63),
    "charm": Thresholds(25, 55),
    "college_miles": Thresholds(10, 40),
    # Getting about
    "density": Thresholds(2000, 6000),
    "car_free_percent": Thresholds(6, 15),
    "transit_percent": Thresholds(2, 8),
    "walk_percent": Thresholds(2, 7),
    "commute_minutes": Thresholds(22, 31, serious=38),
    "airport_miles": Thresholds(25, 75, serious=130),
    # Land
    "elevation_ft": Thresholds(1500, 4500),
    "mountains_ft": Thresholds(500, 2500),
    "coast_miles": Thresholds(15, 75),
    "beach_miles": Thresholds(10, 50),
    "great_lake_miles": Thresholds(15, 75),
    "lakes_rivers": Thresholds(25, 60),
    "outdoors": Thresholds(22, 55),
    "national_park_miles": Thresholds(60, 200),
    "ski_miles": Thresholds(50, 150),
    # Weather
    "january_mean_f": Thresholds(32, 48, serious=20),
    "july_mean_f": Thresholds(71, 80, serious=85),
    "mild_months": Thresholds(4, 8),
    "seasons": Thresholds(30, 80),
    "precipitation_in": Thresholds(20, 48, serious=70),
    "summer_dew_point_f": Thresholds(58, 67, serious=73),
    "sunshine": Thresholds(3.8, 4.8, serious=3.5),
    "july_high_f": Thresholds(80, 91),
    "january_low_f": Thresholds(20, 38),
    "snow_in": Thresholds(8, 35),
    "hot_days": Thresholds(15, 60),
    "freezing_nights": Thresholds(25, 110),
    "rainy_days": Thresholds(80, 135),
    # Air and hazards
    "median_aqi": Thresholds(42, 60),
    "bad_air_days": Thresholds(3, 15, serious=35),
    "hurricanes": Thresholds(1, 4, serious=5),
    "fire_weather": Thresholds(20, 60),
    "severe_weather": _RISK,
    "hazard_risk": Thresholds(30, 70, serious=90),
    "wildfire_risk": _RISK,
    "hurricane_risk": _RISK,
    "earthquake_risk": _RISK,
    "tornado_risk": _RISK,
    "coastal_flood_risk": _RISK,
}
