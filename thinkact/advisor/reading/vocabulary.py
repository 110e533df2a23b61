"""The reader's catalogue: the words for each measure, area and unit, as regular expressions."""

# Which measure a number belongs to: its cues, and the range in which a figure for it makes sense.
# Of the measures that share a unit, the first is assumed when no cue is near.
WINTER = r"jan(uary)?|winters?|wintertime|dec(ember)?|feb(ruary)?|coldest"
SUMMER = r"jul(y)?|summers?|summertime|august|june|hottest|warmest month"
TYPICAL = r"(median|average|typical|avg|local)( household| family)?|household"
BUYING = (
    r"buy\w*|purchas\w+|(?<!from )(?<!at )(?<!take.)(?<!bring )homes?(?! base)|houses?|condos?"
    r"|propert(y|ies)|real estate|mortgage|pre-?approv\w+"
)
RENTING = r"rent\w*|apartments?|apt|flat|lease|[123]br"
COAST = r"ocean\w*|beach\w*|coast\w*|sea|seaside|shore\w*|surf\w*|salt ?water|atlantic|pacific|gulf|waves"
AIRPORT = r"airports?|flights?|fly|flies|flying|terminal"
NUMBER_CUES = {
    "rent_2br": (rf"{RENTING}|month\w*|housing", 150, 15_000),
    "home_value": (rf"{BUYING}|spend|budget|price\w*|afford", 20_000, 2e7),
    "household_income": (
        rf"({TYPICAL}) (incomes?|earn\w*|mak\w+|brings?|pulls?)|incomes"
        r"|(typical|median|average) (household|family)",
        20_000,
        400_000,
    ),
    "weekly_wage": (r"weekly (wages?|pay)|wages", 300, 5000),
    "population": (r"popul\w+|pop|city|cities|towns?|size|big\w*|small\w*|larger?", 8000, 3e7),
    "metro_population": (r"metro\w*", 20_000, 3e7),
    "january_mean_f": (WINTER, -40, 100),
    "july_mean_f": (SUMMER, 30, 125),
    "precipitation_in": (r"rain\w*|precip\w*|dry|wet", 0, 250),
    "snow_in": (r"snow\w*", 0, 400),
    "elevation_ft": (r"elev\w*|altitude|sea level|high up|up high", 0, 15_000),
    "coast_miles": (rf"{COAST}|inland|the water", 0, 2000),
    "airport_miles": (AIRPORT, 0, 500),
    "great_lake_miles": (r"great lakes?|lakeshore", 0, 2000),
    "commute_minutes": (r"commut\w+|(to|from) (work|the office)|each way|one way|traffic", 1, 120),
    "median_age": (
        r"(median|average|typical|avg) (resident'?s? )?age|(typical|average) (resident|person)",
        15,
        85,
    ),
    "degree_percent": (r"degrees?|bachelor\w*|educat\w+|grad\w*|college|university|ba", 1, 100),
    "poverty_percent": (r"poverty|poor", 0, 100),
    "students_percent": (r"students?", 1, 100),
    "hot_days": (r"hot|heat", 0, 366),
    "rainy_days": (r"rain\w*|wet", 0, 366),
    "freezing_nights": (r"freez\w+|frost", 0, 366),
    "bad_air_days": (r"air|smog|smoke", 0, 366),
    "median_aqi": (r"aqi", 1, 200),
}
# Measures whose number is no limit unless one of their cues stands in the request.
NEED_A_CUE = ("miles", "minutes", "percent", "years", "days", "index")
# A daily extreme is a measure of its own.
EXTREMES = {
    "july_mean_f": (r"highs?|afternoons?|daytime|top(s|ping)? out", "july_high_f"),
    "january_mean_f": (r"lows|(average|overnight|normal) low|nights?|overnight", "january_low_f"),
}

# "… than Denver": the words, the measure, and whether they mean more of it. The first match wins.
COMPARATIVES = [
    (r"commut\w+|traffic", "commute_minutes", True),
    (r"humid\w*|mugg\w+", "summer_dew_point_f", True),
    (r"elevation|altitude", "elevation_ft", True),
    (r"educated|degrees?|grad\w+", "degree_percent", True),
    (r"incomes?|earn\w*|rich(er)?|wealth(y|ier)", "household_income", True),
    (r"cheap(er)?|affordable", "COST", False),
    (r"expensive|pric\w+|cost\w*|rents?|homes?|houses?|housing|[123]br", "COST", True),
    (r"dr(y|[iy]er)", "precipitation_in", False),
    (r"wet(ter)?|rain\w*|precip\w*", "precipitation_in", True),
    (r"snow\w*", "snow_in", True),
    (r"sun\w*", "sunshine", True),
    (r"cold(er)?|harsh(er)?|worse winters?", "january_mean_f", False),
    (r"cool(er)?|milder summers?", "july_mean_f", False),
    (r"warm(er)?|mild(er)?", "january_mean_f", True),
    (r"hot(ter)?", "july_mean_f", True),
    (r"young(er)?", "median_age", False),
    (r"old(er)?|age", "median_age", True),
    (r"walkable|dense(r)?", "density", True),
    (r"small(er)?", "population", False),
    (r"big(ger)?|larger?|people|popul\w+|size", "population", True),
    (r"high(er)?", "elevation_ft", True),
    (r"low(er)?", "elevation_ft", False),
]

_ALONE = r"(?<=or ){0}|^{0}(?=,)|{0}(?= only| region| or (the )?(south|west|mid|north))"
AREAS = {
    r"new england": "state in CT|MA|ME|NH|RI|VT",
    r"pacific north ?west|pnw|north ?west": "state in OR|WA",
    r"west(ern)? coast|pacific coast": "state in CA|OR|WA",
    r"east(ern)? (coast|seaboard)|atlantic coast": "state in ME|NH|MA|RI|CT|NY|NJ|PA|DE|MD|DC|VA|NC|SC|GA|FL",
    r"gulf (coast|states?)": "state in TX|LA|MS|AL|FL",
    r"mid.?atlantic": "state in NY|NJ|PA|DE|MD|DC|VA",
    r"deep south": "state in AL|GA|LA|MS|SC",
    r"south ?west(ern)?": "state in AZ|NM|NV|UT",
    r"south ?east(ern)?": "state in AL|FL|GA|MS|NC|SC|TN",
    r"mountain (west|states?)|rocky mountain states?": "state in CO|ID|MT|NV|UT|WY",
    r"great plains|plains states?": "state in KS|ND|NE|OK|SD",
    r"upper midwest": "state in IA|MI|MN|ND|SD|WI",
    r"rust belt": "state in IL|IN|MI|OH|PA|WI",
    r"sun ?belt": "state in AL|AZ|CA|FL|GA|LA|MS|NC|NM|NV|SC|TN|TX",
    r"tri.state": "state in NY|NJ|CT",
    r"carolinas?": "state in NC|SC",
    r"dakotas?": "state in ND|SD",
    r"cali|socal|norcal": "state in CA",
    r"lower 48|(continental|contiguous|mainland) u\.?s\.?a?|the mainland": "state not in AK|HI",
    r"mid.?west(ern)?|heartland": "region in Midwest",
    r"north.?east(ern)?": "region in Northeast",
    rf"(the|down) south(?! of)|{_ALONE.format('south')}|southern (states?|city|town|us)": "region in South",
    rf"(the|out) west(?! of| coast)|{_ALONE.format('west')}|western (states?|us|u\.s\.|region)": (
        "region in West"
    ),
}
ZONES = {"eastern": "Eastern", "east coast": "Eastern", "central": "Central", "mountain": "Mountain"}
ZONES |= {"pacific": "Pacific", "west coast": "Pacific"}

# What people write → the catalogue's unit, and the factor to it.
UNITS = {
    r"doll?ars?|bucks|usd|\$": ("dollars", 1),
    r"people|persons|residents|(in)?habitants|souls|folks|pop|population|neighbou?rs": ("people", 1),
    r"%|percent|per cent|pct": ("percent", 1),
    r"(°|deg(rees?)?)? ?(c|celsius|centigrade)": ("°C", 1),
    r"(°|deg(rees?)?)? ?(f|fahrenheit)": ("°F", 1),
    r"°|deg(rees?)?": ("°", 1),
    r"inch(es)?|in\.|\"|in(?= (of|a|per|rain|snow|precip))": ("inches", 1),
    r"mm|millimet(er|re)s?": ("inches", 1 / 25.4),
    r"cm|centimet(er|re)s?": ("inches", 1 / 2.54),
    r"feet|foot|ft": ("feet", 1),
    r"met(er|re)s?|m": ("feet", 3.28084),
    r"miles?|mi": ("miles", 1),
    r"kms?|kilomet(er|re)s?|klicks": ("miles", 1 / 1.609344),
    r"minutes?|mins?": ("minutes", 1),
    r"hours?|hrs?|h": ("minutes", 60),
    r"(\w+ )?(days|nights)": ("days", 1),
    r"years?|yrs?": ("years", 1),
    r"x|times": ("times", 1),
}

SHORTHAND = {
    r"ovr": "over",
    r"frm": "from",
    r"-plus": "+",
    r"w/o": "without",
    r"us(?=\$)": "",
    r"w/": "with ",
    r"&": " and ",
    r"≤": " at most ",
    r"≥": " at least ",
    r"ppl": " people",
    r"b/w|btwn": "between",
    r"atleast": "at least",
    r"(more|less|\w{3,}er) then": r"\1 than",
    r"(do|does|did|ca|wo|is|are|would|should|could)nt": r"\1n't",
    r"(any(where|thing|place)|everywhere|any \w+) but": r"\1 except",
    r"(?<![\d.$])(?-i:\d\d(M|NB))|\(\d\d ?[mf]\)": "",  # a forum's age and sex
}
# Words that are worth mending when misspelt, beside the names of states.
SPELLINGS = """
    mountains mountain walkable humidity affordable expensive population bedroom bedrooms january airport
    commute college university sunshine sunny weather elevation precipitation temperature midwest northeast
    eastern pacific between thousand million people outdoors outdoor hiking beaches beach ocean apartment
    celsius degrees educated minutes inches miles somewhere anywhere winters summers traffic transit schools
    cheap cheaper cheapest warmer income within under below above least maximum minimum month house houses
    rent texas
"""
# Real words that lie a letter or two from one of those.
SOUND_WORDS = (
    r"communit\w+|compute\w*|whether|waiters?|winners?|writers?|simmers?|hiring|hiding|bench(es)?"
    r"|breach(es)?|collage|colleague|decrees|cheat(er)?|indian|workable|expansive|extensive|mounting"
    r"|maintain\w*|humility|popular\w*|educat\w+|elevator|evaluation|diversity|universal\w*|temperate"
    r"|somewhat|itches|mexican|horses?|hours|mouth|lease|leash|last|males|mules|mills|mile|minus|sonny"
    r"|sunday|chap|unders\w+|income\w+|montanan|texan|blow|hiking|sweat\w+|weathe\w{2,}"
)
