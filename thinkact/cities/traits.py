"""What a low or a high figure means to someone who would live there."""

from dataclasses import dataclass, replace


@dataclass(frozen=True)
class Trait:
    """The words for a measure's two ends, and which end people want."""

    low: str
    high: str
    figure: str = "{}"
    """How the figure reads beside those words. With none, a city is given its figure and not the words."""
    usually: str = ""
    """The way that most people want it, if they agree."""
    stand_in: str = ""
    """A measure that moves with this one, for when this has no figures. With a minus, against it."""
    seek_only: bool = False
    """A community can be sought and not avoided, so this has no `low`, and takes no upper limit."""

    def name(self, direction: str) -> str:
        """Return the words for the "low" or the "high" end."""
        return self.low if direction == "low" else self.high


def _risk(name: str) -> Trait:
    return Trait(f"low {name} risk", f"high {name} risk", usually="low")


def _community(name: str) -> Trait:
    return Trait("", f"a large {name} community", "{} of residents", "high", seek_only=True)


TRAITS = {
    "rent_1br": Trait("low rent", "high rent", "{} for one bedroom", "low"),
    "rent_2br": Trait("low rent", "high rent", "{} for two bedrooms", "low"),
    "rent_3br": Trait("low rent", "high rent", "{} for three bedrooms", "low"),
    "home_value": Trait("affordable homes", "expensive homes", "an estimated {}", "low"),
    "asking_rent": Trait("low asking rents", "high asking rents", "{} a month", "low", stand_in="rent_2br"),
    "price_level": Trait(
        "a low cost of living", "a high cost of living", "{}, where the US is 100", "low", stand_in="rent_2br"
    ),
    "household_income": Trait("low incomes", "high incomes", "{} a household", "high"),
    "poverty_percent": Trait("little poverty", "high poverty", "{} of people", "low"),
    "weekly_wage": Trait("low pay", "good pay", "the local average is {} a week", "high"),
    "job_growth_percent": Trait("slow job growth", "job growth", "{} in a year", "high"),
    "taxes_wages": Trait("no state tax on wages", "a state tax on wages", "", "low"),
    "sales_tax_percent": Trait("low sales tax", "high sales tax", "the state's is {}", "low"),
    "property_tax_percent": Trait(
        "low property tax", "high property tax", "{} of a home's value a year", "low"
    ),
    "population": Trait("small size", "big-city size", ""),  # a town of 30,000 is larger than most places
    "metro_population": Trait("a small metro area", "a large metro area", "{} people"),
    "median_age": Trait("a young population", "an older population", "median age {}"),
    "degree_percent": Trait("few graduates", "educated neighbors", "{} have a degree", "high"),
    "students_percent": Trait("few students", "a college-town feel", "{} are students", "high"),
    "children_percent": Trait("few families", "many families", "{} are children", "high"),
    "seniors_percent": Trait("few retirees", "many retirees", "{} are seniors", "high"),
    "hispanic_percent": _community("Hispanic"),
    "black_percent": _community("Black"),
    "asian_percent": _community("Asian"),
    "diversity": Trait("", "a diverse population", "{} of pairs of residents differ", "high", seek_only=True),
    "democratic_percent": Trait(
        "conservative politics",
        "liberal politics",
        "the county voted {} Democratic",
        stand_in="state_democratic_percent",
    ),
    "state_democratic_percent": Trait("a conservative state", "a liberal state", "it voted {} Democratic"),
    "violent_crime": Trait(
        "low crime", "high crime", "violent crimes: {}", "low", stand_in="poverty_percent"
    ),
    "property_crime": Trait(
        "little theft", "much theft", "property crimes: {}", "low", stand_in="poverty_percent"
    ),
    "good_hospitals": Trait(
        "few good hospitals", "good health care", "{} of four or five stars", "high", stand_in="specialists"
    ),
    "life_expectancy": Trait("short lives", "long, healthy lives", "{} in the county", "high"),
    "school_scores": Trait(
        "weak schools", "good schools", "third graders test at {}", "high", stand_in="degree_percent"
    ),
    "specialists": Trait("few medical specialists", "many medical specialists", "{}", "high"),
    "restaurants": Trait("a small restaurant scene", "a big restaurant scene", "{}", "high"),
    "nightlife": Trait("quiet nights", "lively nightlife", "{}", "high"),
    "arts": Trait("a small arts scene", "a big arts scene", "{}", "high"),
    "music": Trait("a small music scene", "a big music scene", "{}", "high"),
    "charm": Trait("little small-town charm", "small-town charm", "{}", "high"),
    "college_miles": Trait(
        "a university close by", "a long way to a university", "{}", "low", stand_in="-students_percent"
    ),
    "density": Trait("low density", "walkable density", "{}", "high"),
    "car_free_percent": Trait("car dependence", "life without a car", "{} of households have none", "high"),
    "transit_percent": Trait(
        "little public transit",
        "good public transit",
        "{} commute by it",
        "high",
        stand_in="car_free_percent",
    ),
    "walk_percent": Trait("little walking", "walking to work", "{} do", "high", stand_in="density"),
    "commute_minutes": Trait("short commutes", "long commutes", "{}", "low"),
    "airport_miles": Trait("an airport close by", "a long way to a busy airport", "{}", "low"),
    "elevation_ft": Trait("low altitude", "high altitude"),
    "mountains_ft": Trait("flat land", "mountains nearby", "a rise of {} within 30 miles", "high"),
    "coast_miles": Trait("the sea close by", "a long way to the sea", "{}", "low"),
    "great_lake_miles": Trait("a Great Lake close by", "a long way to the Great Lakes", "{}", "low"),
    "beach_miles": Trait("a beach close by", "a long way to a beach", "{}", "low"),
    "lakes_rivers": Trait("few lakes and rivers", "lakes and rivers nearby", "{}", "high"),
    "outdoors": Trait("little to do outdoors", "plenty to do outdoors", "{}", "high"),
    "national_park_miles": Trait(
        "a national park close by", "a long way to a national park", "{}", "low", stand_in="-outdoors"
    ),
    "ski_miles": Trait("skiing close by", "a long way to skiing", "{}", "low", stand_in="-mountains_ft"),
    "january_mean_f": Trait("cold winters", "warm winters", "January averages {}", "high"),
    "july_mean_f": Trait("cool summers", "hot summers", "July averages {}", "low"),
    "mild_months": Trait("little mild weather", "mild weather", "{} a year", "high"),
    "seasons": Trait("little change of season", "four distinct seasons", "{}", "high"),
    "precipitation_in": Trait("a dry climate", "a wet climate", "{} a year", "low"),
    "summer_dew_point_f": Trait(
        "dry summer air", "muggy summers", "a dew point of {}, where 65°F feels muggy", "low"
    ),
    "sunshine": Trait("gray skies", "sunshine", "{}", "high", stand_in="-precipitation_in"),
    "july_high_f": Trait("cool summer days", "hot summer days", "July highs of about {}", "low"),
    "january_low_f": Trait("cold nights", "mild winter nights", "January lows of about {}", "high"),
    "snow_in": Trait("little snow", "snowy winters", "about {} a year"),
    "hot_days": Trait("few hot days", "many hot days", "{} a year", "low", stand_in="july_mean_f"),
    "freezing_nights": Trait(
        "little frost", "frequent frost", "{} a year", "low", stand_in="-january_mean_f"
    ),
    "rainy_days": Trait("few rainy days", "many rainy days", "{} a year", "low", stand_in="precipitation_in"),
    "median_aqi": Trait(
        "clean air", "polluted air", "an air quality index of {}, where 50 or less is good", "low"
    ),
    "bad_air_days": Trait("few bad air days", "many bad air days", "{} a year", "low"),
    "fire_weather": Trait("little wildfire weather", "much wildfire weather", "{}", "low"),
    "severe_weather": Trait("little severe weather", "much severe weather", "{}", "low"),
    "hazard_risk": replace(_risk("natural disaster"), stand_in="severe_weather"),
    "wildfire_risk": replace(_risk("wildfire"), stand_in="fire_weather"),
    "hurricanes": Trait("few hurricanes", "frequent hurricanes", "{} since 1980", "low"),
    "hurricane_risk": replace(_risk("hurricane"), stand_in="hurricanes"),
    "earthquake_risk": _risk("earthquake"),
    "tornado_risk": _risk("tornado"),
    "coastal_flood_risk": _risk("coastal flood"),
}
