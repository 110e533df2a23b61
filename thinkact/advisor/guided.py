"""The advisor on the embedded model, which is too small to write a query or to copy a figure.

Code reads the request and ranks the table. A grammar then holds the model to the Actions that make sense
next: name candidate cities, search for each topic, and pick.
"""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import replace
from functools import cache, partial

from thinkact.advisor.answer.check.numbers import find_numbers
from thinkact.advisor.answer.present import present
from thinkact.advisor.articles import city_article
from thinkact.advisor.briefing import brief_guided, prepare
from thinkact.advisor.candidates import (
    known_cities,
    merged,
    shortlist_with_candidates,
    takes_candidates,
    unmeasured_wishes,
)
from thinkact.advisor.episode import current_request, earlier_details, exact_query_in, steps_of
from thinkact.advisor.query.wishes import Query
from thinkact.advisor.ranking.reasons import fits
from thinkact.advisor.ranking.shortlist import Shortlist, shortlist
from thinkact.cities.table import Row, shipped_rows, towns
from thinkact.core.grammar import AllowedAction, literal
from thinkact.core.steps import FINISH
from thinkact.core.task import Briefing, Episode, Task
from thinkact.errors import ToolError
from thinkact.models.base import Model
from thinkact.tools.base import Tool
from thinkact.tools.links import replace_links
from thinkact.tools.web import web_search
from thinkact.util.text import shorten

ROLE = (
    "You are a well-travelled friend who helps someone choose a US city to live in. First Look at the eight "
    "US cities or towns that are best known for what they want, the best first. Search for each topic, if "
    "you can. Then Finish with one sentence on the best city, naming places that you found. Use no numbers."
)

# The example's towns are made up, and follow no pattern. A small model copies any, even alphabetical order.
EXAMPLE = """\
Question: I love fishing, and I can't spend much.
Observation: Limits: none.
Thought: Which US towns are best known for fishing and low prices?
Action: Look[ Wexmoor, WI | Port Anselm, FL | Birch, OH | ...]
Observation: The best first:
Birch, OH: low rent.
Wexmoor, WI
Thought: Birch leads.
Action: Search[Birch, OH fishing]
Observation: Fox Creek (https://example.org/fox): Fox Creek has trout.
Thought: Birch fits.
Action: Finish[Birch, OH suits you for its low rent and the trout in Fox Creek.]"""

# The model reads about 20 tokens a second on a small machine, so all that it is shown is kept short.
QUESTION_LENGTH = 320
SEARCH_LENGTH = 450
ANSWER_LENGTH = 240
CANDIDATES = 8
MAX_LOOKS = 2
MAX_TOPICS = 6

# Listed one by one, since a model that is denied digits will reach for subscripts.
_LETTER = """[A-Za-zÀ-ÿ ,;:'’&/%°-] | "St. " | "Mt. " | ("Ft. ")"""


def guided_task(task: Task, search_max_length: int, offline: bool) -> Task:
    """Return the city task as the embedded model takes it."""
    look = Tool(
        "Look",
        "Checks cities against their limits, and ranks them.",
        _look,
        argument="cities",
        reads_episode=True,
        read_only=True,
    )
    search = web_search(min(search_max_length, SEARCH_LENGTH), offline, fallback=city_article)
    return replace(
        task,
        role=ROLE,
        tools=[look, search],
        examples=[EXAMPLE],
        prepare=lambda episode: shorten(prepare(episode), QUESTION_LENGTH),
        brief=partial(_brief, offline=offline),
        moves=partial(allowed_actions, offline=offline),
        check=None,
        present=partial(present, offline=offline, embedded=True),
        history=0,
    )


def allowed_actions(episode: Episode, offline: bool) -> list[AllowedAction]:
    """Return the Actions that the model may take next. Which one, and about which city, is its own choice."""
    request = current_request(episode)
    found = shortlist_with_candidates(request.query, episode) if request else None
    if not found or not found.matches:  # The run began on another model.
        return [_finish_action("", episode)]

    searches = steps_of("search", episode)
    searched = [action["argument"] for action, _ in searches]
    has_failed = any("fault" in observation for _, observation in searches)
    looks = steps_of("look", episode)
    if _needs_candidates(found, episode) and not looks:
        for_candidates = [
            f"best US cities for {wish}" for wish in unmeasured_wishes(found.query)[:MAX_TOPICS]
        ]
        can_search = for_candidates and not offline and not searches
        return [_look_action(), *([AllowedAction("Search", choices=for_candidates)] if can_search else [])]

    names = [row["name"] for row in found.cities if row in found.matches]
    topics = [] if offline else found.query.research[:MAX_TOPICS]
    open_topics = [topic for topic in topics if not any(f"{name} {topic}" in searched for name in names)]
    actions = []
    if open_topics:
        actions.append(
            AllowedAction("Search", choices=[f"{name} {t}" for name in names for t in open_topics])
        )
    if not open_topics or has_failed:
        actions += [_finish_action(f"{name} suits you", episode) for name in names]
    if len(looks) in range(1, MAX_LOOKS) and not _allowed(looks[-1][0]["argument"], found):
        actions.append(_look_action())
    return actions


def _brief(episode: Episode, model: Model, offline: bool) -> Briefing:
    briefing = brief_guided(episode, model, offline)
    request = current_request(episode)
    if briefing.done or request is None:
        return briefing
    earlier_clauses = earlier_details(episode).get("query", "").split("; ")
    if request.why_not and set(str(request.query).split("; ")) == set(earlier_clauses):
        return replace(briefing, done=True)  # The pick stands, and the table can say why.

    found = shortlist(request.query)
    text = _request_text(found.query, episode)
    if _needs_candidates(found, episode):
        # Shown the table's cities, a small model copies them instead of thinking of its own.
        return replace(briefing, text=text)
    return replace(briefing, text=f"{text}\n{_ranking(found)}")


def _request_text(query: Query, episode: Episode) -> str:
    """The limits, and the other wishes too unless the model can read them all in the user's own words."""
    limits = f"Limits: {'; '.join(limit.text for limit in query.limits) or 'none'}."
    is_in_words = exact_query_in(episode.question) is None
    if is_in_words and len(episode.question) <= QUESTION_LENGTH and not earlier_details(episode):
        return limits
    wishes = [wish.text for wish in query.preferences]
    wishes += [*(f"like {city}" for city in query.like), *query.research]
    return f"{limits} Wishes: {'; '.join(wishes) or 'none'}."


def _needs_candidates(found: Shortlist, episode: Episode) -> bool:
    """Words can always mean more than the table measures. An exact query says when it does."""
    is_in_words = exact_query_in(episode.question) is None
    return takes_candidates(found) and (is_in_words or bool(unmeasured_wishes(found.query)))


def _look(argument: str, episode: Episode) -> str:
    candidates = known_cities(argument)
    request = current_request(episode)
    if request is None:
        raise ToolError("There is no request to check these cities against.")
    found = merged(shortlist(request.query), candidates)
    # Naming the cities that break a limit would only tempt the model to praise one.
    broken = len(candidates) - len(_allowed(argument, found))
    return f"Left out for breaking a limit: {broken}. {_ranking(found)}" if broken else _ranking(found)


def _allowed(argument: str, found: Shortlist) -> list[Row]:
    names = {row["name"] for row in known_cities(argument)}
    return [row for row in found.matches if row["name"] in names]


def _ranking(found: Shortlist) -> str:
    """Figures for the first city alone, since a small model mixes up several."""
    first, *others = [row for row in found.cities if row in found.matches]
    query = found.query
    # Told of strengths that nobody asked about, the model praises those instead.
    reasons = f": {fits(first, query)}." if query.measures or query.like else ""
    return "\n".join(["The best first:", f"{first['name']}{reasons}", *(row["name"] for row in others)])


def _finish_action(opening: str, episode: Episode) -> AllowedAction:
    """One sentence, whose only numbers are ones that the model was shown.

    It miscopies numbers if it may write any, and leaves a gap in the sentence if it may write none.
    """
    shown = [step["content"] for step in episode.trajectory if step["type"] == "Observation"]
    text = replace_links("\n".join([episode.question, *shown]), lambda _: "")
    numbers = [text[number.start : number.end] for number in find_numbers(text)]
    letter = f"{_LETTER} | {_any_of(dict.fromkeys(numbers))}" if numbers else _LETTER
    rules = f'sentence ::= letter{{1,{ANSWER_LENGTH}}} "."\nletter ::= {letter}'
    return AllowedAction(FINISH, opening=opening, rule="sentence", definitions=rules)


def _look_action() -> AllowedAction:
    """The list opens with a space, because most names are one token only after a space.

    Without it, the model chooses the first city by its likeliest first letters, as in "Ch" and "erry Hill".
    """
    cities = ' " | " '.join(["city"] * CANDIDATES)
    return AllowedAction("Look", rule=f'" " {cities}', definitions=_city_rule())


@cache
def _city_rule() -> str:
    """Any real town will do. Denied one that is too small for the table, the model names a look-alike."""
    return f"city ::= {_any_of(row['name'] for row in [*shipped_rows(), *towns()])}"


def _any_of(texts: Iterable[str]) -> str:
    """A GBNF expression for any one of the texts, as a tree of their shared beginnings.

    With thousands of plain alternatives, llama.cpp would follow every one of them at each token.
    """
    texts = list(texts)
    if len(texts) == 1:
        return literal(texts[0])
    endings: dict[str, list[str]] = defaultdict(list)
    for text in dict.fromkeys(texts):
        endings[text[:1]].append(text[1:])
    branches = [
        literal(first + rest[0]) if len(rest) == 1 else f"{literal(first)} {_any_of(rest)}"
        for first, rest in endings.items()
    ]
    return branches[0] if len(branches) == 1 else f"({' | '.join(branches)})"
