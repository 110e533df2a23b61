"""The check on the figures in a capable model's words: honest arithmetic passes, and wrong figures do not."""

import pytest
from scripted import Scripted, act, finish, observations

from thinkact import Agent

# Pittsburgh: rent $1,299, homes $189,000, 21% car-free, 304,391 people, January 28°F, July 71°F.
# Raleigh: rent $1,750, homes $351,000, 5.3% car-free, 482,295 people, January 41°F, July 79°F.
TWO = "compare Raleigh | Pittsburgh; low rent_2br; high car_free_percent"
QUESTION = "Raleigh, NC or not? I earn $68,000, pay 2,100 dollars now, and like it below 27 degrees."
# Fort Collins: rent $1,732, 6,560 feet. Logan: $1,241. Laramie: $963.
FOUR = "like Boulder; rent_2br < Boulder; home_value < Boulder; low rent_2br"


def passes(words, query=TWO):
    result = Agent(Scripted(act(f"Cities[{query}]"), finish(words))).ask(f"{QUESTION} Or Boulder?")
    return result.details["words"] == words


@pytest.mark.parametrize(
    "words",
    [
        "Pittsburgh costs $1,299, and Raleigh $1,750.",
        "Pittsburgh and Raleigh cost $1,299 and $1,750.",
        "Pittsburgh it is. It is cheaper than Raleigh, at $1,299.",
        "Pittsburgh is good, but at 41°F Raleigh has the warmer January.",
        "Pittsburgh wins. Rent is $1,299 against $1,750 in Raleigh. And 21% have no car.",
        "Pittsburgh wins. Raleigh is warmer. My pick has 304,391 people.",
        "**Pittsburgh** has K-12 schools, and costs about **$1,300**, or $1.3k.",
        "Pittsburgh has over 300,000 people, and homes under $200k.",
        "Pittsburgh is $451 a month cheaper than Raleigh, about $5,400 a year.",
        "Pittsburgh saves you $451 a month. That is $5,412 a year.",
        "Pittsburgh rents for $15,588 a year.",
        "Pittsburgh wins. You would pay $451 more in Raleigh, though its January is 13°F warmer.",
        "Pittsburgh wins. Raleigh is about 7°C warmer than Pittsburgh in January.",
        "Pittsburgh averages -2°C in January and 22°C (71°F) in July, well below your 27°C.",
        "Pittsburgh has homes that cost 46% less than in Raleigh, and 4 times the car-free share.",
        "Pittsburgh takes about 23% of your income, which is $5,667 a month.",
        "Pittsburgh, by $5,412 a year. It costs $1,299, and Raleigh $1,750.",
        "Pittsburgh has 21% car-free households and Raleigh 5.3%: about 16 points apart.",
        "Pittsburgh leaves you about $800 a month spare.",
        "Pittsburgh fits: 30% of your $68,000 is $1,700 a month, and half your rent is $1,050.",
        "Pittsburgh wins. You now spend about 37% of your pay on rent.",
        "Pittsburgh has changed since 2010, as has School District 203 on Route 19.",
        "Pittsburgh is the cheapest, and colder than Raleigh. It has the largest park.",
        "Pittsburgh wins. Raleigh misses it by just $451 a month.",
        "Pittsburgh cuesta unos $1,300: $451 menos que Raleigh.",
        "Pittsburgh suits those 65 or older, and US 19 runs through it.",
        "Pittsburgh ahorra $451 menos que Raleigh, o unos $5,400 de ahorro al año.",
        "Pittsburgh is best. Raleigh homes cost 1,9 times as much.",
        "Pittsburgh wins. A 20% down payment would be $37,800 in Pittsburgh and $70,200 in Raleigh.",
        "Pittsburgh wins, though Texas has no state income tax.",
        "Pittsburgh is not the warmest. Raleigh is the warmest.",
    ],
)
def test_honest_figures_pass(words):
    assert passes(words)


@pytest.mark.parametrize(
    "words",
    [
        "Pittsburgh costs $1,750.",
        "Pittsburgh wins. A 20% down payment would be $47,800 in Pittsburgh.",
        "Pittsburgh wins. North Carolina has no state income tax.",
        "Pittsburgh costs $1,300.",
        "Pittsburgh costs $1k.",
        "Pittsburgh costs about $1,100.",
        "Pittsburgh costs under $1,200.",
        "Pittsburgh costs $451.",
        "Pittsburgh costs $1,750, and Raleigh $1,299.",
        "Pittsburgh wins. Rent is $1,750 in Pittsburgh and $1,299 in Raleigh.",
        "Pittsburgh wins. Its rent is low. Raleigh is $451 a month cheaper than Pittsburgh.",
        "Pittsburgh has homes that cost 10% less than in Raleigh.",
        "Pittsburgh is $6,000 a year cheaper.",
        "Pittsburgh has 189,000 people.",
        "Pittsburgh is 21 miles across.",
        "Pittsburgh averages 28°C in January.",
        "Pittsburgh averages -28°F in January.",
        "Pittsburgh takes 12% of your income.",
        "Pittsburgh fits: 30% of your pay is $2,000 a month.",
        "Pittsburgh has 2010 people.",
        "Pittsburgh has warm winters.",
        "Pittsburgh is the warmest of the two.",
        "Pittsburgh wins. It has no state income tax.",
        "Pittsburgh wins, though Raleigh is cheaper than Pittsburgh.",
    ],
)
def test_wrong_figures_do_not(words):
    assert not passes(words)


@pytest.mark.parametrize(
    ("words", "honest"),
    [
        ("Fort Collins has peaks that rise about 2,000m.", True),
        ("Fort Collins is closest. Logan, UT rents for $1,241, nearly $500 a month less.", True),
        ("Fort Collins is closest, and $392 a month cheaper than Boulder.", True),
        ("Fort Collins is closest. Logan, UT rents for $963, and Laramie, WY for $1,241.", False),
        ("Fort Collins is closest. A two-bedroom is $963.", False),
        ("Fort Collins is closest. Rent is $1,732 in Boulder.", False),
    ],
)
def test_figures_of_a_shortlist(words, honest):
    assert passes(words, FOUR) == honest


@pytest.mark.parametrize(("gap", "calls"), [("$451", 1), ("$380", 3)])
def test_a_follow_up_may_work_from_the_last_answer(gap, calls):
    follow_up = finish(f"Follow-up: Raleigh costs {gap} a month more.")
    agent = Agent(Scripted(act(f"Cities[{TWO}]"), finish("Pittsburgh it is."), follow_up))
    agent.ask(QUESTION, thread="t")
    assert agent.ask("How much dearer is the other?", thread="t").usage["model_calls"] == calls


def test_gaps_in_the_budget_pass():
    query = "compare Seattle | Portland, OR; earns 90000"
    tax = Agent(Scripted()).ask(f"Cities[{query}]").details["budget"]["cities"]
    saved = abs(tax[0]["left"] - tax[1]["left"])
    assert passes(f"Seattle differs by ${saved:,} a year.", query)


def test_all_faults_are_told_at_once_and_only_their_sentences_are_lost():
    words = (
        "Pick: Pittsburgh, PA\nIt costs $1,299. Homes are $5. It has no state income tax. It has low rent."
    )
    result = Agent(Scripted(act(f"Cities[{TWO}]"), finish(words))).ask(QUESTION)
    assert '"$5"' in observations(result)[1] and "state tax on wages" in observations(result)[1]
    assert result.details["words"] == "It costs $1,299. It has low rent." and "is left out" in result.answer


def test_what_nothing_supports_is_marked_as_opinion():
    opinion = "It rents for $1,299 and was named America's friendliest place in 2024."
    result = Agent(Scripted(act(f"Cities[{TWO}]"), finish(f"Pittsburgh has low rent. {opinion}"))).ask(
        QUESTION
    )
    assert result.details["opinions"] == [opinion] and f"low rent. {opinion}†" in result.answer


@pytest.mark.parametrize(
    ("words", "is_opinion"),
    [
        ("Pittsburgh has low rent and low crime.", True),
        ("Pittsburgh has low rent and kayaking.", True),
        ("Low crime could not be checked.", False),
        ("Pittsburgh has low rent.", False),
    ],
)
def test_a_wish_with_no_figure_is_not_met_by_being_repeated(words, is_opinion):
    query = f"Cities[{TWO}; low violent_crime; research kayaking]"
    result = Agent(Scripted(act(query), finish(words))).ask(QUESTION)
    assert result.details["opinions"] == [words] * is_opinion


def test_sympathy_advice_and_tested_claims_are_no_opinions():
    words = (
        "Pittsburgh is the cheapest option going. I'm sorry about your flooded house. "
        "If gentle weather matters above everything, choose Raleigh."
    )
    result = Agent(Scripted(act(f"Cities[{TWO}]"), finish(words))).ask(QUESTION)
    assert (result.details["words"], result.details["opinions"]) == (words, [])


def test_a_new_pick_may_be_set_against_the_last():
    words = "Pittsburgh is $451 a month cheaper than Raleigh."
    replies = (
        act("Cities[city in Raleigh]"),
        finish("Raleigh."),
        act("Cities[city in Pittsburgh]"),
        finish(words),
    )
    agent = Agent(Scripted(*replies))
    agent.ask("Raleigh?", thread="t")
    assert agent.ask("And Pittsburgh?", thread="t").details["words"] == words
