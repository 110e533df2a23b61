"""The reader's catalogue of wishes with no number: their words, and the clauses that they mean."""

from dataclasses import dataclass

from thinkact.advisor.reading.vocabulary import AIRPORT, COAST


@dataclass(frozen=True)
class Topic:
    cues: str
    liked: str
    """Clauses of the query language."""
    disliked: str | None = ""
    """None if people bring it up for one reason only, so that no attitude need be read."""
    nuisance: bool = False
    """People who bring it up, and do not say that they like it, mostly do not."""


def _always(cues: str, clauses: str) -> Topic:
    return Topic(cues, clauses, None)


def _research(cues: str, topic: str, clauses: str = "") -> Topic:
    return Topic(cues, f"research {topic}; {clauses}")


TRAILS = "research hiking trails, rivers and parks"
# COST stands for the rent or the home value, whichever the person speaks of. The first match takes its words.
TOPICS = [
    _always(
        r"(income|wage|payroll|state|salary|paycheck|low|lower|high|no).tax(es)?|tax(es|ed|ing)?( \w+){0,3} "
        r"(wages?|pay\w*|income|salary|earnings)|tax.free|(pay\w*|wages?|salary"
        r"|income)( [\w']+){0,3} (un)?taxed"
        r"|states? (that |which )?( ?[\w']+){1,4} (my|our|the) (wages?|pay\w*|salary|income|earnings)",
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
    _always(r"dr(y|ier)( the)? air|air dry|arid|frizz\w*", "low summer_dew_point_f"),
    _always(
        r"(four|4|all|real|distinct|changing|actual) seasons|fall (colou?rs?|foliage)", "january_mean_f <= 40"
    ),
    _always(
        r"(mild|warm|gentl|easy|easi|soft|balm)\w*( \w+)? (winter|januar)\w*"
        r"|(winter|januar)\w*( \w+){0,3} (mild|warm|gentl)\w*"
        r"|warm\w*( \w+){0,2} (winter|january)|shovel\w*|snowbird\w*|(never|not|n't)( \w+){0,2} freez\w+",
        "high january_mean_f",
    ),
    _always(
        r"(cool|mild|gentl|bearabl|tolerabl|comfortabl)\w*( \w+){0,2} (summer|jul)\w*"
        r"|(summer|jul)\w*( \w+){0,3} (cool|mild|bearabl|tolerabl)\w*",
        "low july_mean_f",
    ),
    _always(
        r"(nice|nicer|good|great|pleasant|perfect|better|best|decent|comfortable|beautiful"
        r"|gentl\w+) (weather|climate)"
        r"|mild\w*|temperate|moderate (weather|climate|temp\w*)|spring.?like|eternal spring"
        r"|(sweater|hoodie) weather|goldilocks|(spring|same)( \w+){0,2} (all year|year.round)|extremes"
        r"|too hot n?or too cold|(comfortable|pleasant|nice) (outside|outdoors)",
        "high mild_months",
    ),
    _always(
        r"gr[ae]y\w*|gloom\w*|overcast|cloud\w*|dreary|dark|seasonal (depression|affective)", "high sunshine"
    ),
    Topic(
        r"sun|sunn\w+|sunshine|sunlight|blue sk\w+|sky blue|bright|vitamin d", "high sunshine", "low sunshine"
    ),
    _research(
        r"ski|skis|skiing|skiers?|snowboard\w*|slopes|powder|chairlifts?",
        "ski areas",
        "high mountains_ft; low january_mean_f x0.7",
    ),
    Topic(r"snow\w*|blizzards?", "high snow_in", "low snow_in", nuisance=True),
    Topic(
        r"heat|hot|hott\w+|scorch\w+|swelter\w+|roast\w*|melt\w*|oven|bak(e|ing)|triple digits?|cook\w* me",
        "high july_mean_f",
        "low july_mean_f",
        nuisance=True,
    ),
    Topic(
        r"cold\w*|freez\w+|frigid|ice|icy|chilly|frost\w*|parka|(real|proper|snowy|long|love) winters?",
        "low january_mean_f",
        "high january_mean_f",
        nuisance=True,
    ),
    Topic(r"warm\w*|tropic\w+|palm trees|shorts|flip.flops|balmy", "high january_mean_f", "low july_mean_f"),
    _always(r"cooler|coolest|cool (weather|climate|temp\w*|air)|(somewhere|stays?) cool", "low july_mean_f"),
    _always(r"winters?|january", "high january_mean_f"),
    _always(r"summers?|july", "low july_mean_f"),
    Topic(r"dry|dri(er|est)|dryer", "low precipitation_in", "high precipitation_in"),
    Topic(
        r"rain\w*|wet|wett\w+|drizzl\w+|precip\w*|damp|umbrellas?|soggy|lush",
        "high precipitation_in",
        "low precipitation_in",
        nuisance=True,
    ),
    _always(
        r"(low|lower|lowest) (altitude|elevation)|sea level|thin air|altitude sickness", "low elevation_ft"
    ),
    Topic(r"altitude|elevation|high(er)? up", "high elevation_ft", "low elevation_ft"),
    Topic(
        r"outdoor\w*|(be|being|time|get|getting) outside|nature|wilderness|camp(ing|ers?)"
        r"|(national|state) parks?|adventur\w+",
        f"high mountains_ft; high sunshine x0.2; low july_mean_f x0.3; {TRAILS}",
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
    Topic(r"beach\w*|surf\w*", "low coast_miles; high january_mean_f x0.4"),
    _always(r"landlocked", "low coast_miles"),
    Topic(
        rf"{COAST}|(by|on|near|to) the water|sail\w*|sand|salt air|tides?|scuba",
        "low coast_miles",
        "high coast_miles x0.5",
    ),
    Topic(r"inland", "high coast_miles x0.5", "low coast_miles"),
    _always(
        r"walk\w*|on foot|pedestrian\w*|car.(free|less|lite|light|dependen\w+)|carless|dense|density"
        r"|errands"
        r"|(no|without|not|n't|never|sell\w*|sold|ditch\w*|rid of|giv\w+ up|gave up|hate\w*|stop\w*"
        r"|quit)( \w+){0,4} (cars?|driv(e|ing)|licen[sc]e)|driv\w+ everywhere",
        "high density; high car_free_percent x0.7",
    ),
    _always(
        r"transit|subways?|trains?|bus(es)?|light rail|public transport\w*|trams?|streetcars?",
        "high car_free_percent",
    ),
    _always(r"commut\w+|traffic|gridlock|rush hour|(drive|ride|trip|get) to work", "low commute_minutes"),
    _always(rf"{AIRPORT}|travel (a lot|often|for work|constantly)", "low airport_miles"),
    Topic(
        r"(college|university|uni|student) (towns?|cit\w+|vibes?|feel|life|atmosphere|energy|kids|crowd"
        r"|football)|campus\w*"
        r"|(?<!a )(?<!grad )students|universit(y|ies)(?! degree|.educ)"
        r"|(a|near|big) college(?! degree|.educ)|lectures?|academi\w+|undergrads?",
        "high students_percent",
        "low students_percent",
    ),
    _always(
        r"educated|intellectual\w*|brainy|smart|bookish|degree.holders?|(with|have|hold) (\w+ )?degrees?"
        r"|graduates|grads|nerd\w*",
        "high degree_percent",
    ),
    Topic(
        r"young(er|est)?(?! kids| child| famil)|youthful|twenties|their 20s|20.?somethings?|singles|dating",
        "low median_age",
        "high median_age",
    ),
    Topic(
        r"retirees|seniors|older (crowd|people|folks|population|neighbors)"
        r"|retirement (community|town|village)",
        "high seniors_percent",
        "low seniors_percent",
    ),
    _research(
        r"family.(friendly|oriented)|rais\w+( \w+){0,2} (family|kids|children)"
        r"|(for|with|other|young) families|kid.friendly",
        "schools and family life",
        "high children_percent x0.5; low poverty_percent x0.5",
    ),
    _always(
        r"(good|high|higher|highest|better|best|decent|strong|big) (pay\w*|wages?|salar\w+)|wages|salaries"
        r"|(pay|paychecks?|salary)( \w+)? (best|most|high\w*|big\w*|fat\w*)"
        r"|(earn|make) (more|the most|good money)|pays? (well|more|better)|well.pa\w+|high.paying",
        "high weekly_wage",
    ),
    _always(
        r"job (market|growth|opportunit\w+|prospects?|openings?|hunt\w*)|jobs|careers?|econom(y|ic)|hiring"
        r"|employ\w+|booming|growing"
        r"|(find|need|get|finding|for|of) (a job|work)|laid off|startups?",
        "high job_growth_percent; high weekly_wage x0.5; research jobs and major employers",
    ),
    Topic(
        r"affluent|wealthy|upscale|well.off|prosperous|rich(er)?|higher? (household )?incomes?",
        "high household_income",
    ),
    _always(r"poverty", "low poverty_percent"),
    _always(
        r"cheap\w*|afford\w*|(in)?expensive|pric(ey|y|ier|es|ed)|costs?|costly|l?col"
        r"|low(er|est)?( \w+)? (rents?|housing|budget)|(tight|on a|small|limited) budget|budget.friendly"
        r"|frugal|broke|fortune|(break|breaking) the bank|arm and a leg|bang for"
        r"|(money|dollars?|pension|paycheck|savings)( \w+){0,2} (tight|go(es)? fur?ther|go(es)? far\w*"
        r"|stretch\w* (my|our|a|the) (money|dollars?|pension|pay\w*|savings)|last)"
        r"|stretch\w* (my|our|a|the) (money|dollars?|pension|pay\w*|savings)|fixed income|social security"
        r"|sav(e|ing) (money|up|more)|(pay|spend)\w* (\w+ )?less"
        r"|bargain|wallet|reasonable"
        r"|landlord|housing|rents?(?! (a|an|for|first))",
        "low COST",
    ),
    _always(r"(mid|medium|middle).?siz\w+|not too big", "population >= 75000; population <= 600000"),
    Topic(
        r"small(er|est|ish)?(?! (kids|child\w*|dogs?|business|apartment|house|budget|pension))|tiny"
        r"|little (town|city|place)|quiet\w*|sleepy|rural|slow(er)?.pace\w*|peace\w*|village|quaint|cozy",
        "low population",
        "high population",
    ),
    Topic(
        r"(big|large|major|huge|real|proper|giant)\w*,?( busy)?.(cit\w+|metro\w*|town|place)|bigg(er|est)"
        r"|larg(er|est)|metropoli\w+|urban|bustl\w+|skyscrapers?|city (life|living|energy)"
        r"|(too|somewhere|something|nothing) (big|huge|large)",
        "high population",
        "low population",
    ),
    _always(r"crowd(s|ed)", "low population"),
    _always(r"crime|safe|safe(r|st|ty)|dangerous|violen\w+|break.ins?", "research crime and safety"),
    _research(
        r"schools|(good|great|public|elementary|high) school|school districts?|education|kindergarten"
        r"|special.ed",
        "public schools",
    ),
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
