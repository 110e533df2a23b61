"""The measures of land, weather, air and natural hazards."""

from functools import partial

from thinkact.cities.measures.base import Measure, fetched_measure, score_measure

ESTIMATED_UNTIL_FETCHED = ("july_high_f", "january_low_f", "snow_in")
"""The shipped figures for these are estimates, which NOAA's replace in each city that is near a station."""

_grid = partial(
    Measure, source="ITU-R climate grids", year="2017", stand_in="a long-run mean for the surrounding area"
)
_estimated = partial(
    _grid, stand_in="estimated from the monthly averages, unless a nearby station's figure has been fetched"
)
_shore = partial(Measure, unit="miles", source="GSHHG shorelines", year="2016")
_noaa = partial(fetched_measure, source="NOAA climate normals", year="1991–2020")
_epa = partial(fetched_measure, source="EPA AirData", stand_in="for the whole metro area", level="metro")
_fema = partial(
    fetched_measure,
    unit="percentile",
    source="FEMA National Risk Index",
    stand_in="the county's rank among US counties by expected loss rate",
    level="county",
)

NATURE = [
    # Land
    Measure("elevation_ft", "elevation", "feet", "airfield records, ITU-R terrain grid", "2026"),
    Measure(
        "mountains_ft",
        "mountains nearby",
        "feet",
        "ITU-R terrain grid",
        "2019",
        stand_in="the rise from lowest to highest land within 30 miles stands in for mountains",
    ),
    _shore("coast_miles", "distance to the sea", stand_in="a wide bay or sound counts as the sea"),
    _shore("great_lake_miles", "distance to a Great Lake"),
    _shore(
        "beach_miles",
        "distance to a beach",
        stand_in="a shore that faces the open sea stands in for a beach; bays and most marshes do not count",
    ),
    score_measure(
        "lakes_rivers",
        "lakes and rivers",
        source="GSHHG shorelines, Census water areas",
        year="2016",
        stand_in="the water in and around the city stands in for places to paddle, sail and fish",
    ),
    score_measure(
        "outdoors",
        "outdoor recreation",
        source="ITU-R terrain grid, GSHHG shorelines, BLS OEWS",
        year="2016–2025",
        stand_in="mountains, water, open country, bearable summers and outdoor jobs stand in for it",
    ),
    fetched_measure(
        "national_park_miles",
        "distance to a national park",
        "miles",
        "National Park Service",
        stand_in="to the park's center, which can be far from its gate",
    ),
    fetched_measure(
        "ski_miles",
        "distance to skiing",
        "miles",
        "OpenSkiMap and OpenStreetMap contributors",
        stand_in="to a ski area with lifts and a drop of 984 feet or more",
    ),
    # Weather
    _grid("january_mean_f", "January average", "°F"),
    _grid("july_mean_f", "July average", "°F"),
    _grid("mild_months", "mild months", "months"),
    _grid("seasons", "four seasons", "score", stand_in="a cold January and a warm July, far apart", error=10),
    _grid("precipitation_in", "yearly precipitation", "inches", error=6),
    _grid("summer_dew_point_f", "summer humidity", "°F", stand_in="a dew point: 65°F or more feels muggy"),
    Measure(
        "sunshine",
        "sunshine",
        "hours of full sun",
        "NASA GLDAS",
        "2019",
        stand_in="an average day's sunlight, counted as hours of midday sun, stands in for sunny days",
        error=0.15,
    ),
    _estimated("july_high_f", "July high", "°F", error=4),
    _estimated("january_low_f", "January low", "°F", error=4),
    _estimated("snow_in", "yearly snow", "inches", error=8),
    _noaa("hot_days", "days of 90°F or more", "days"),
    _noaa("freezing_nights", "freezing nights", "days"),
    _noaa("rainy_days", "rainy days", "days"),
    # Air and hazards: lower is better
    _epa("median_aqi", "air pollution index", "index"),
    _epa("bad_air_days", "bad air days", "days"),
    Measure(
        "hurricanes",
        "hurricanes since 1980",
        "hurricanes",
        "IBTrACS storm tracks, from NOAA",
        "1980–2024",
        stand_in="those that passed within 60 miles; it says nothing about floods",
        error=1,
    ),
    score_measure(
        "fire_weather",
        "wildfire weather",
        source="ITU-R climate grids",
        year="2017",
        stand_in="warm, dry months and steep land stand in for wildfire risk",
    ),
    score_measure(
        "severe_weather",
        "severe weather",
        source="IBTrACS storm tracks, ITU-R climate grids",
        year="1980–2024",
        stand_in="hurricanes, wildfire weather and stormy springs; it leaves out earthquakes and floods",
    ),
    _fema("hazard_risk", "natural disaster risk"),
    _fema("wildfire_risk", "wildfire risk"),
    _fema("hurricane_risk", "hurricane risk"),
    _fema("earthquake_risk", "earthquake risk"),
    _fema("tornado_risk", "tornado risk"),
    _fema("coastal_flood_risk", "coastal flood risk"),
]
