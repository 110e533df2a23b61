"""The city advisor: which US city to live in."""

import re
from dataclasses import replace
from functools import partial

from thinkact.advisor.check.evidence import only_restates
from thinkact.advisor.episode import check, current_query, earlier_query, present, read_by_rules, steps_of
from thinkact.advisor.query.language import GUIDE, parse_query
from thinkact.advisor.ranking.shortlist import shortlist
from thinkact.cities.measures import MEASURES
from thinkact.cities.places import AmbiguousPlaceError
from thinkact.core.grammar import AllowedAction
from thinkact.core.steps import FINISH, observed
from thinkact.core.task import Answer, Episode, Task
from thinkact.errors import InputError, ToolError
from thinkact.tools.base import Tool
from thinkact.tools.web import web_search
from thinkact.util.text import shorten

ROLE = """\
You help someone choose a US city to live in.
1. Run Cities with every limit that they state, in the measures' units, and with their preferences. A \
fact about their life now is no limit. Add no limit of your own, except to read "near" (100 miles of a \
city, 50 of a state), an hour's drive (50 miles) and "mid-sized" (75,000 to 600,000 people). Plain "rent" \
is rent_2br; "the outdoors" is mostly mountains_ft; summer and winter are the July and January means. On \
a later turn, repeat their query so far with the change. Cities ranks by the preferences, and a little \
by general appeal.
2. If a wish goes beyond the measures (things to do, jobs, schools, crime), put it in a `research` \
clause. Then, unless offline, Search for it in each of the top three cities, all in one reply.
3. Finish with a paragraph or two. The first city that you name is taken as your pick. Say why it suits \
them, name the specific places and facts that you found, with Markdown links, and say when an alternative \
would be better. Code adds a headline, each city's drawback, a table and sources: do not repeat those. It \
also refuses any figure or link that is not in an Observation or their words. Copy those from Search \
exactly, with no arithmetic. Those from Cities you may round after "about", convert to their units, total \
by the year, or subtract. If no city fits, say so, and never loosen a limit yourself.
Three kinds of answer have no pick:
Finish[Clarify: your question], only if an ambiguous place name decides the answer.
Finish[Out of scope: a short, polite refusal], for another country or another subject.
Finish[Follow-up: your answer], for a question about cities that changes no wish. Look up what you need."""

EXAMPLE = """\
Question: I pay $2,600 for a one-bedroom and want to halve that. I kayak, and I won't live in Texas.
Thought: Half is $1,300. The table has nothing on kayaking.
Action: Cities[rent_1br <= 1300; state not in TX; research kayaking]
Observation: Cities that meet every limit: 1,480. The best first:
Alder, WI: one-bedroom rent $1,210. Drawback: cold winters (January averages 19°F).
Thought: Now the kayaking.
Action: Search[Alder WI kayaking rivers lakes]
Observation: Paddling Alder (https://example.org/paddle): The Fox Creek water trail runs 12 miles.
Thought: That is enough.
Action: Finish[Alder, WI halves your rent, at $1,210, and you can paddle the 12 miles of the \
[Fox Creek water trail](https://example.org/paddle).]"""

GUIDED_ROLE = "You help someone choose a US city to live in. Say only what the Observations show."

GUIDED_EXAMPLE = """\
Question: Where can I find short commutes?
Thought: They want short commutes.
Action: Cities[low commute_minutes]
Observation: The best first:
Alder, WI: short commutes (17 minutes).
Birch, OH
Thought: Alder, WI is the best match.
Action: Finish[Alder, WI suits you for its short commutes.]"""

MAX_GUIDED_SEARCHES = 3


def city_task(search_max_length: int, offline: bool) -> Task:
    search = web_search(search_max_length, offline)
    measures = ", ".join(f"{m.key} ({m.unit}{', *' * m.needs_refresh})" for m in MEASURES.values())
    starred = "* may have no data, so use it in a limit only if they name that very figure"
    description = f"Filters and ranks US cities. {GUIDE}\nMeasures ({starred}): {measures}."
    task = Task(
        name="city",
        role=ROLE,
        tools=[Tool("Cities", description, _cities, argument="query", read_only=True), search],
        examples=[EXAMPLE],
        prepare=_prepare,
        check=partial(check, offline=offline),
        present=partial(present, offline=offline),
    )
    # A small model cannot write the query. Rules read it, and the grammar holds the model to it.
    guided = replace(
        task,
        role=GUIDED_ROLE,
        tools=[
            Tool(
                "Cities", "Ranks US cities.", partial(_cities, brief=True), argument="query", read_only=True
            ),
            search,
        ],
        examples=[GUIDED_EXAMPLE],
        prepare=_prepare_guided,
        moves=partial(_guided_moves, offline=offline),
        present=partial(_present_guided, offline=offline),
        history=0,
    )
    return replace(task, guided=guided)


def _cities(query: str, brief: bool = False) -> str:
    try:
        return shortlist(parse_query(query)).observation(brief)
    except AmbiguousPlaceError as error:
        raise ToolError(
            f"{error} If the person's words do not settle it, ask with Finish[Clarify: ...]."
        ) from None
    except InputError as error:
        raise ToolError(str(error)) from None


def _prepare(episode: Episode) -> str:
    # A question that is itself a query is taken exactly, on any model.
    if exact := re.fullmatch(r"Cities\[(.*)\]", episode.question.strip(), re.S | re.I):
        episode.state["query"] = str(parse_query(exact[1]))
        return f"Advise me by exactly this query: Cities[{episode.state['query']}]"
    query = earlier_query(episode)
    return f"{episode.question}\n(Their query so far: {query})" if query else episode.question


def _prepare_guided(episode: Episode) -> str:
    _prepare(episode)
    if not episode.state:
        episode.state.update(read_by_rules(episode))
    return shorten(episode.question, 500)


def _present_guided(words: str | None, episode: Episode, offline: bool) -> Answer:
    """A small model praises the pick for whatever was asked. Asking it again would only cost a call."""
    seen = [observation["content"] for _, observation in observed(episode.trajectory)]
    if words and "query" in episode.state and not only_restates(words, seen):
        words = ""
    return present(words, episode, offline)


def _guided_moves(episode: Episode, offline: bool) -> list[AllowedAction]:
    read = episode.state or read_by_rules(episode)  # a run that began on another model has read nothing
    if "reply" in read:
        return [AllowedAction(FINISH, choices=[read["reply"]])]
    if not steps_of("cities", episode) or (query := current_query(episode)) is None:
        return [AllowedAction("Cities", choices=[read["query"]])]
    found = shortlist(query)
    if not found.matches:
        return [AllowedAction(FINISH, choices=["No city in the table is known to meet every limit."])]
    pick, searches = found.cities[0]["name"], steps_of("search", episode)
    topics = found.query.research[len(searches) : MAX_GUIDED_SEARCHES]
    if topics and not offline and all("fault" not in seen for _, seen in searches):
        return [AllowedAction("Search", choices=[f"{pick} {topics[0]}"])]
    return [AllowedAction(FINISH, opening=f"{pick} suits you", length=240)]
