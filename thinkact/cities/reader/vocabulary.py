"""All that the reader knows of English, as data: the words for each measure, topic, area and attitude."""

from dataclasses import dataclass

# Which measure a number belongs to: its cues, and the range in which a figure for it makes sense.
# Of the measures that share a unit, the first is assumed when no cue is near.
WINTER = r"jan(uary)?|winters?|wintertime|dec(ember)?|feb(ruary)?|coldest"
SUMMER = r"jul(y)?|summers?|summertime|august|june|hottest|warmest month"
TYPICAL = r"(median|average|typical|avg|local)( household| family)?|household"
BUYING = r"buy\w*|purchas\w+|homes?|houses?|condos?|propert(y|ies)|real estate|mortgage|pre-?approv\w+|own"
RENTING = r"rent\w*|apartments?|apt|flat|lease|[123]br"
COAST = r"ocean\w*|beach\w*|coast\w*|sea|seaside|shore\w*|surf\w*|salt ?water|atlantic|pacific|gulf|waves"
AIRPORT = r"airports?|flights?|fly|flies|flying|terminal"
NUMBER_CUES = {
    "rent_2br": (rf"{RENTING}|month\w*|housing", 150, 15_000),
    "home_value": (rf"{BUYING}|spend|budget|price\w*|afford", 20_000, 2e7),
    "household_income": (rf"({TYPICAL}) (incomes?|earn\w*|mak\w+|brings?|pulls?)|incomes", 20_000, 400_000),
    "weekly_wage": (r"weekly (wages?|pay)|wages", 300, 5000),
    "population": (r"popul\w+|pop|city|cities|towns?|size|big\w*|small\w*|larger?", 1000, 3e7),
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
# Measures whose number is no limit unless one of their cues stands in its sentence.
NEED_A_CUE = ("miles", "minutes", "percent", "years", "days", "index")
# A daily extreme is a measure of its own.
EXTREMES = {
    "july_mean_f": (r"highs?|afternoons?|daytime|top(s|ping)? out", "july_high_f"),
    "january_mean_f": (r"lows|(average|overnight|normal) low|nights?|overnight", "january_low_f"),
}


@dataclass(frozen=True)
class Topic:
    cues: str
    liked: str
    """Clauses of the query language."""
    disliked: str | None = ""
    """None if people bring it up for one reason only, so that no attitude need be read."""


def _always(cues: str, clauses: str) -> Topic:
    return Topic(cues, clauses, None)


def _research(cues: str, topic: str, clauses: str = "") -> Topic:
    return Topic(cues, f"research {topic}; {clauses}")


TRAILS = "research hiking trails, rivers and parks"
# COST stands for the rent or the home value, whichever the person speaks of. The first match takes its words.
TOPICS = [
    _always(
        r"(income|wage|payroll|state|salary|paycheck|low|lower|high|no) tax(es)?|tax(es|ed|ing)?( \w+){0,3} "
        r"(wages?|pay\w*|income|salary|earnings)|tax.free|(pay\w*|wages?|salary|income)( \w+){0,3} (un)?taxed"
        r"|state( \w+){0,4} (cut|bite|slice|piece|chunk) (of|out)",
        "taxes_wages = false",
    ),
    _always(r"property tax\w*|sales tax\w*", "research local taxes"),
    _always(r"taxes", "low taxes_wages"),
    _always(r"wild ?fires?|fire (season|risk|country|danger)|fires", "low wildfire_risk"),
    _always(r"hurricanes?", "low hurricane_risk"),
    _always(r"(earth)?quakes?|fault lines?", "low earthquake_risk"),
    _always(r"tornado\w*|twisters?", "low tornado_risk"),
    _always(
        r"disasters?|flood\w*|hazards?|climate (change|risk|haven|proof)|extreme weather", "low hazard_risk"
    ),
    _always(
        r"(clean|fresh|bad|dirty|good|cleaner) air|air (quality|is)|asthma\w*|smog\w*|pollut\w+|copd",
        "low median_aqi",
    ),
    _always(r"dry heat|desert\w*", "low summer_dew_point_f; low precipitation_in; high sunshine x0.5"),
    Topic(r"humid\w*|mugg\w+|sticky|swamp\w*|sweat\w*|soupy?|steamy|sauna", "low summer_dew_point_f", None),
    _always(r"dry air|arid", "low summer_dew_point_f"),
    _always(
        r"(four|4|all|real|distinct|changing|actual) seasons|fall (colou?rs?|foliage)", "january_mean_f <= 40"
    ),
    _always(
        r"(mild|warm|gentl|easy|easi|soft|balm)\w*( \w+)? (winter|januar)\w*|(winter|januar)\w*( \w+){0,3} (mild|warm|gentl)\w*"
        r"|warm\w*( \w+){0,2} (winter|january)|shovel\w*|snowbird\w*|(never|not|n't)( \w+){0,2} freez\w+",
        "high january_mean_f",
    ),
    _always(
        r"(cool|mild|gentl|bearabl|tolerabl|comfortabl)\w*( \w+){0,2} (summer|jul)\w*"
        r"|(summer|jul)\w*( \w+){0,3} (cool|mild|bearabl|tolerabl)\w*",
        "low july_mean_f",
    ),
    _always(
        r"(nice|nicer|good|great|pleasant|perfect|better|best|decent|comfortable|beautiful) (weather|climate)"
        r"|mild\w*|temperate|moderate (weather|climate|temp\w*)|spring.?like|eternal spring|extremes|too hot n?or too cold",
        "high mild_months",
    ),
    _always(
        r"gr[ae]y\w*|gloom\w*|overcast|cloud\w*|dreary|dark|seasonal (depression|affective)", "high sunshine"
    ),
    Topic(r"sun|sunn\w+|sunshine|sunlight|blue sk\w+|bright|vitamin d", "high sunshine", "low sunshine"),
    _research(
        r"ski|skis|skiing|skiers?|snowboard\w*|slopes|powder|chairlifts?",
        "ski areas",
        "high mountains_ft; low january_mean_f x0.7",
    ),
    Topic(r"snow\w*|blizzards?", "high snow_in", "low snow_in"),
    Topic(
        r"heat|hot|hott\w+|scorch\w+|swelter\w+|roast\w*|melt\w*|oven|bak(e|ing)|triple digits?|summers",
        "high july_mean_f",
        "low july_mean_f",
    ),
    Topic(
        r"cold\w*|freez\w+|frigid|ice|icy|chilly|frost\w*|parka|winters|(real|proper|of|another|hate) winter",
        "low january_mean_f",
        "high january_mean_f",
    ),
    Topic(r"warm\w*|tropic\w+|palm trees|shorts|flip.flops|balmy", "high january_mean_f", "low july_mean_f"),
    _always(r"cooler|coolest|cool (weather|climate|temp\w*|air)|(somewhere|stays?) cool", "low july_mean_f"),
    Topic(r"dry|dri(er|est)|dryer", "low precipitation_in", "high precipitation_in"),
    Topic(
        r"rain\w*|wet\w*|drizzl\w+|precip\w*|damp|umbrellas?|soggy|lush",
        "high precipitation_in",
        "low precipitation_in",
    ),
    _always(
        r"(low|lower|lowest) (altitude|elevation)|sea level|thin air|altitude sickness", "low elevation_ft"
    ),
    Topic(r"altitude|elevation|high(er)? up", "high elevation_ft", "low elevation_ft"),
    Topic(
        r"outdoor\w*|outside(?! of| the| @)|nature|wilderness|camp(ing|ers?)|(national|state) parks?|adventur\w+",
        f"high mountains_ft; high sunshine x0.2; low july_mean_f x0.3; high degree_percent x0.3; {TRAILS}",
    ),
    _research(r"hik\w+|trail\w*|backpack\w+|trek\w*", "hiking trails, rivers and parks", "high mountains_ft"),
    _research(r"climb\w*|boulder(ing|er)|crags?|mountaineer\w*", "rock climbing areas", "high mountains_ft"),
    _research(r"mountain.bik\w+|mtb|singletrack", "mountain bike trails", "high mountains_ft"),
    Topic(
        r"mountain\w*|mtns?|peaks?|alpine|(foot)?hills?|hilly|summits?|ridge\w*|rockies|fourteeners?|rugged",
        "high mountains_ft",
        "low mountains_ft",
    ),
    _always(r"flat (land|terrain|ground)|(somewhere|is|and) flat", "low mountains_ft"),
    Topic(r"great lakes?|lakeshore", "low great_lake_miles"),
    _always(r"landlocked", "low coast_miles"),
    Topic(
        rf"{COAST}|(by|on|near|to) the water|sail\w*|sand|salt air|tides?|scuba",
        "low coast_miles",
        "high coast_miles x0.5",
    ),
    Topic(r"inland", "high coast_miles x0.5", "low coast_miles"),
    _always(
        r"walk\w*|on foot|pedestrian\w*|car.(free|less|lite|light|dependen\w+)|carless|dense|density|stroll\w*|errands"
        r"|(no|without|not|n't|never|sell\w*|sold|ditch\w*|rid of|giv\w+ up|gave up|hate\w*|stop\w*|quit)( \w+){0,3} (cars?|driv(e|ing)|licen[sc]e)",
        "high density; high car_free_percent x0.7",
    ),
    _always(
        r"transit|subways?|trains?|bus(es)?|light rail|public transport\w*|trams?|streetcars?",
        "high car_free_percent",
    ),
    _always(r"commut\w+|traffic|gridlock|rush hour|(drive|ride|trip|get) to work", "low commute_minutes"),
    _always(rf"{AIRPORT}|travel (a lot|often|for work|constantly)", "low airport_miles"),
    Topic(
        r"(college|university|uni|student) (towns?|cit\w+|vibes?|feel|life|atmosphere|energy|kids|crowd|football)|campus\w*"
        r"|(?<!a )(?<!grad )students|universit(y|ies)(?! degree|.educ)|(a|near|big) college(?! degree|.educ)|lectures?|academi\w+|undergrads?",
        "high students_percent",
        "low students_percent",
    ),
    _always(
        r"educated|intellectual\w*|brainy|smart|bookish|degree.holders?|(with|have|hold) (\w+ )?degrees?|graduates|grads|nerd\w*",
        "high degree_percent",
    ),
    Topic(
        r"young(er|est)?(?! kids| child| famil)|youthful|20.?somethings?|singles|dating",
        "low median_age",
        "high median_age",
    ),
    Topic(
        r"retirees|seniors|older (crowd|people|folks|population|neighbors)|retirement (community|town|village)",
        "high seniors_percent",
        "low seniors_percent",
    ),
    _research(
        r"family.(friendly|oriented)|rais\w+( \w+){0,2} (family|kids|children)|(for|with|other|young) families|kid.friendly",
        "schools and family life",
        "high children_percent x0.5; low poverty_percent x0.5",
    ),
    _always(
        r"(good|high|higher|highest|better|best|decent|strong|big) (pay\w*|wages?|salar\w+)|wages|salaries|pays? (well|more|better)|well.pa\w+|high.paying",
        "high weekly_wage",
    ),
    _always(
        r"job (market|growth|opportunit\w+|prospects?|openings?|hunt\w*)|jobs|careers?|econom(y|ic)|hiring|employ\w+|booming|growing"
        r"|(find|need|get|finding|for|of) (a job|work)|laid off|startups?",
        "high job_growth_percent; high weekly_wage x0.5; research jobs and major employers",
    ),
    Topic(
        r"affluent|wealthy|upscale|well.off|prosperous|rich(er)?|higher? (household )?incomes?",
        "high household_income",
    ),
    _always(r"poverty", "low poverty_percent"),
    _always(
        r"cheap\w*|afford\w*|(in)?expensive|pric(ey|y|ier|es|ed)|costs?|costly|l?col|low(er|est)?( \w+)? (rents?|housing|budget)|(tight|on a|small|limited) budget|budget.friendly"
        r"|frugal|broke|fortune|(break|breaking) the bank|arm and a leg|bang for|(money|dollars?|pension|paycheck|savings)( \w+){0,2} (tight|go(es)? fur?ther|go(es)? far\w*|stretch\w*|last)"
        r"|stretch\w*|fixed income|social security|sav(e|ing) (money|up|more)|(pay|spend)\w* (\w+ )?less|bargain|wallet|reasonable"
        r"|(rents?|housing)( \w+){0,3} (low\w*|kill\w+|insane|crazy|high|eat\w*|matters?|less|down|ridiculous)|less (in )?rent",
        "low COST",
    ),
    _always(r"(mid|medium|middle).?siz\w+|not too big", "population >= 75000; population <= 600000"),
    Topic(
        r"small(er|est|ish)?(?! (kids|child\w*|dogs?|business|apartment|house|budget|pension))|tiny|little (town|city|place)|quiet\w*|sleepy|rural|slow(er)?.pace\w*|peace\w*|village|quaint|cozy",
        "low population",
        "high population",
    ),
    Topic(
        r"(big|large|major|huge|real|proper|giant)\w*.(cit\w+|metro\w*|town|place)|bigg(er|est)|larg(er|est)|metropoli\w+|urban|bustl\w+|skyscrapers?|city (life|living|energy)|(too|somewhere|something|nothing) (big|huge|large)",
        "high population",
        "low population",
    ),
    _always(r"crowd(s|ed)", "low population"),
    _always(r"crime|safe|safe(r|st|ty)|dangerous|violen\w+|break.ins?", "research crime and safety"),
    _research(r"schools?|school districts?|education|kindergarten|special.ed", "public schools"),
    _research(
        r"hospitals?|health ?care|medical|doctors|specialists?|clinics?|cardiolog\w+|cancer",
        "hospitals and health care",
    ),
    _research(r"lgbt\w*|gay|queer|lesbian|trans|same.sex|(two|2) (dads|moms)", "LGBTQ community"),
    _research(r"music\w*|jazz|concerts?|bands?|symphony|blues|bluegrass|opera", "live music"),
    _research(r"night ?life|bars|clubs|clubbing", "nightlife"),
    _research(
        r"food\w*|restaurants?|dining|brewer\w+|beer|coffee|wine\w*|tacos|bbq|barbecue", "food and drink"
    ),
    _research(
        r"arts?|artsy|museums?|theat(er|re)s?|galler\w+|cultur\w+|things to do", "arts and things to do"
    ),
    _research(r"divers\w+|immigrants?|multicultural", "diversity and communities"),
    _research(r"liberal|progressive|conservative|politic\w+|(red|blue) state", "local politics"),
    _research(r"church\w*|synagogues?|mosques?|temples?|jewish|muslim|kosher|halal", "religious communities"),
    _research(r"bik(e|es|ing|eable)|cycl\w+|bicycl\w+", "bike routes"),
    _research(r"kayak\w*|paddl\w+|fish(ing)?|rivers?|lakes?|raft\w*|canoe\w*|boat\w*", "lakes and rivers"),
    _research(r"parks|green ?spaces?|forests?|woods|trees", "parks and green space"),
    _research(r"golf\w*", "golf courses"),
    _research(r"sports|baseball|hockey|basketball|football|soccer", "sports"),
    _research(r"internet|broadband|fiber", "internet service"),
    _research(r"tech( scene| hub| industry)", "tech employers"),
]

# "… than Denver": the words, the measure, and whether they mean more of it. The first match wins.
COMPARATIVES = [
    (r"commut\w+|traffic", "commute_minutes", True),
    (r"humid\w*|mugg\w+", "summer_dew_point_f", True),
    (r"elevation|altitude", "elevation_ft", True),
    (r"educated|degrees?|grad\w+", "degree_percent", True),
    (r"incomes?|rich(er)?|wealth(y|ier)", "household_income", True),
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
    r"(the|down|or|and) south(?! of)|southern (states?|city|town|us)": "region in South",
    r"(the|out|or|and) west(?! of)|western (states?|us|u\.s\.|region)": "region in West",
}
ZONES = {"eastern": "Eastern", "east coast": "Eastern", "central": "Central", "mountain": "Mountain"}
ZONES |= {"pacific": "Pacific", "west coast": "Pacific"}

# Attitudes
NOT = r"not|no|never|nothing|nowhere|none|nor|neither|without|cannot|\w+n't|zero|refuses?"
AGAINST = (
    r"hates?|hated|hating|dislikes?|despises?|loathes?|detests?|dread\w*|avoid\w*|escap\w+|flee\w*|allergic|scared|afraid"
    r"|(sick|tired|enough|fill|rid|clear|free) of|(done|fed up|finished) with|had it with|(i'm|am|so|we're) over|away from|far from"
    r"|except|exclud\w+|(anywhere|anything|anyplace|everywhere|any \w+) but|other than|besides|aside from|apart from|outside( of)?(?= @| the @)"
    r"|(leave|rule|ruled|count|take|keep me|keep us|stay|throw|cut) out|skip\w*|scratch|cross off|nix|veto\w*|spare me|minus|instead of|rather than"
)
LESS = r"less|least|fewer|fewest|low|lower|lowest|little|minimal|minimum|too( much)?|brutal|harsh|awful|endless|constant|miserable"
AGAINST_AFTER = (
    r"(is|are|'s|'re)( \w+){0,2} (out|off|no.go|a no|hard no|deal.?breakers?|non.?starters?|too much|the worst|not for me|miserable|unbearable|awful|brutal|banned|excluded|vetoed)"
    r"|off (the|my|our) (table|list)|out of the question|kill\w*|wreck\w*|ruin\w*|destroy\w*|hurts?|bothers?|aches?|gets? to me"
    r"|(makes?|drives?) (me|us|my|her|him)|(won't|doesn't|don't|does not|will not) (work|do|agree)|no thanks|no way"
)
INDIFFERENT = (
    r"(n't|not|never)( \w+){0,2} (mind|care|bothered|fussed|picky|need|worr\w+)(?! to)|never ?mind|forget|drop|scrap|remove|ignore|lift"
    r"|no longer|couldn't care less|(ok|okay|fine) with|can (handle|take|live with|live without|deal with|tolerate|stand)|regardless of|indifferent|take or leave"
)
INDIFFERENT_AFTER = (
    r"(n't|not|no longer|never)( \w+){0,2} (matters?|bothers?|important|an? (issue|concern|problem|priority|factor|must|requirement|deal.?breaker)|necessary|required|needed|faze|scare)"
    r"|no (object|issue|problem|concern)|irrelevant|(is|are|'s|'re)( \w+)? (fine|ok|okay|alright|optional|back)|can go|whatever"
)
CONTRAST = r"but|though|although|however|yet|whereas|while|so|just|because"
WANT = r"wants?|wanted|needs?|must|should|looking|would|\w+'d|prefer\w*|loves?|like|enjoy\w*|give me|find|hop\w+|dream\w*|crav\w+|miss|somewhere|with|has to|have to|ideally"
STRONGLY = r"most|top priority|above all|all (i|we) care|as possible|decid\w+|comes? first|number 1|main thing|only thing|the better|\w{3,}est"

# Numbers
MORE_THAN = r"over|above|(more|bigger|larger|greater|higher|warmer|hotter|longer|older|wetter|farther|further|pricier) than|exceed\w*|beyond|past|north of|upwards? of|(crack|top|break)(?= \$?\d)|>=?"
LESS_THAN = r"under|below|beneath|(less|fewer|smaller|lower|colder|cooler|shorter|younger|drier|closer|cheaper) than|south of|sub|shy of|<=?"
AT_MOST = r"at( the)?( very)? most|max\w*|up to|within|inside|cap\w*|ceiling|tops?|topping|limit\w*|budget|or (less|under|below|fewer|lower|cooler|colder|smaller|younger|closer|shorter|drier)|and (under|below|down)"
AT_LEAST = r"at( the)?( very)? least|min|minimum|floor|or (more|over|above|up|higher|warmer|hotter|better|bigger|larger|older|greater)|and (up|over|above)|plus|\+"
ABOUT = r"about|around|roughly|approx\w*|ish|near|~"
FACT = (
    r"currently|current|right now|presently|at the moment|these days|at present|used to|last (year|month|week|winter|summer|place)|here|was|were|ago|grew up|sold|paid|paying"
    r"|(i|we) (now )?(pay|spend|live|commute|drive|rent)|(my|our) (rent|commute|town|city|mortgage|house|home|place|landlord|apartment)|(just )?(raised|jumped|went up|hiked|hit)|(coming|moving|come|i'm|we're) from"
)
EARNING = r"earn\w*|mak(e|es|ing)(?! (it|that))|salary|income|pension|take.home|bring\w* (in|home)|gross|paid|pays|stipend|social security|offer"
SAVINGS = r"saved|savings|down ?payment|down|equity|loans?|debt|inherit\w+|nest egg|401k|in the bank"

# Places
NEAR = r"near\w*|close(r|st)?( enough)? (to|by)|next to|driv\w+( distance)? (of|to|from)|reach of|not( too)? far from|proximity to|around|(just|right) outside( of)?|suburbs? of|(distance|trip) (of|to|from)|border\w*|neighbou?ring"
RELATIVES = r"parents?|mom|mum|mother|dad|father|sister|brother|sons?|daughters?|kids?|grand\w+|family|folks|in.laws|friends?|girlfriend|boyfriend|partner|office|hq|headquarters|ex|clients?|aunt|uncle"
ORIGIN = (
    r"(live|lives|lived|living|currently|based|stuck|here|renting|rent|been|years?|born|raised|up|now|i'm|am|we're|are|work|house|condo|month) (in|near|outside)"
    r"|(i'm|am|we're|are|coming|come|came|moving|moved|move|relocating|originally|transplant|family|couple) from|(pay\w*|sold|selling|sell)( \S+){1,6} in"
)
LEAVING = r"leav\w+|left|out of|outta|away from|escap\w+|flee\w*|(done|finished) with|(sick|tired) of"
LIKE = r"like|liked|similar( \w+)? to|lov(e|ed)|adored?|miss|version of|alternatives? to|(feel|vibe|weather|climate|energy|twin|clone|cousin) (of|as)|reminds? (me|us) of|resembl\w+|(the )?next|another|cheaper|poor man's|comparable to|(thing|equivalent) (to|of)|dream\w*( \w+){0,2}"

# The request as a whole
MOVING = r"mov(e|es|ing)|relocat\w+|liv(e|ing)|settl\w+|retir\w+|city|cities|towns?|somewhere|someplace|anywhere|(a|best|good|which|what) places?|roots|home base|fresh start|where (should|can|could|would|do|to|is|are)|where's"
OTHER_SUBJECT = (
    r"write|poem|essay|recipes?|cook|code|python|javascript|sql|translate|joke|homework|solve|explain|summari[sz]e|convert|calculate|fix|repair"
    r"|who (won|is|was|wrote)|capital of|forecast|tomorrow|tonight|today|itinerary|hotels?|vacation|book (me|a)|weekend trip|stocks?|invest\w*|crypto|bitcoin"
    r"|how (do|does|to|can|long|many|should)|what time|resume|cover letter|refinance|movers|moving (company|truck|boxes)|pack\w*|boots|shoes|movies?|laptop|phone"
)
AFRESH = r"start (over|again|fresh|from scratch)|(forget|scrap|scratch|ignore) (all|everything)|clean slate|new search"
ANOTHER = r"(something|somewhere|anything|what|where) else|other (options|ideas|cities|suggestions)|(not|n't like|n't want) (that|the first) (one|city|pick)|different (city|one)|another (one|city|option)"
ALSO = r"also|too|as well|add|includ\w+|open to|plus|expand|widen"

SHORTHAND = {
    r"w/o": "without",
    r"w/": "with ",
    r"&": " and ",
    r"undr": "under",
    r"ovr": "over",
    r"(?<=\d) ?ppl|ppl": " people",
    r"b/w|btwn": "between",
    r"(do|does|did|ca|wo|is|are|would|should|could)nt": r"\1n't",
    r"im": "i'm",
    r"cheep": "cheap",
}
# Words that are worth mending when misspelt, beside the names of states.
SPELLINGS = """
    mountains mountain walkable humidity affordable expensive population bedroom january airport commute college
    university sunshine weather elevation precipitation temperature midwest northeast eastern pacific between
    thousand million people outdoors outdoor hiking beaches apartment celsius degrees educated minutes inches
    somewhere anywhere winters summers traffic transit schools cheaper cheapest warmer income
"""
# Real words that lie a letter or two from one of those.
SOUND_WORDS = (
    r"communit\w+|compute\w*|commuter?s?|commuting|whether|waiters?|winners?|writers?|simmers?|hiring|hiding|benches|breaches"
    r"|collage|colleague|decrees|cheater|warner|warmed|indian|workable|expansive|extensive|experience|mounting|maintain\w*|humility|popular\w*"
    r"|education|educators?|elevator|evaluation|diversity|universal\w*|temperate|somewhat|department|anywho|pacifist|eastern|easter|itches|virgin|mexican"
)
# Places whose names are everyday words, and words that lie a letter from a city's name.
EVERYDAY_NAMES = (
    r"mobile|reading|surprise|independence|orange|normal|mission|liberty|enterprise|paradise|sunrise|spring|corona|temple|sandy|commerce|humble"
    r"|nice|split|bath|man|male|of|best|turkey|china|chad|jordan|march|may|van|sale|salt|hit|pop|tire|mesa|garland|vista|superior|university|plantation"
    r"|settle|settled|settling|battle|denser|dollars|dallies|boring|lakeland|buffalo|providence|midland|portion|mainland|inland|orleans|central|pacific|winter"
)
FONDNESS = (
    r"lov\w+|likes?|enjoy\w*|adore|wants?|needs?|miss|crav\w+|prefer\w*|give me|bring|thrive|happy|happiest|fan|please|real|proper|actual"
    r"|lots|plenty|tons|more|most|the better|somewhere|looking for|dream\w*|yes"
)
VAGUE = r"places?|news|options?|ideas?|choice|match|spot|that|this|them|there|here|life|enough|thanks|with|people|family|wife|husband|\w+ly"
