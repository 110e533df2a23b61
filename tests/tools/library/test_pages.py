import json

import pytest
from scripted import Scripted, act, finish

from thinkact import Agent, Task
from thinkact.errors import ToolError
from thinkact.tools.library.corpus import Corpus
from thinkact.tools.library.pages import Page, page_tools
from thinkact.tools.library.sentences import split_sentences

MILL = ["It is a mill.", "Two.", "Three.", "Four.", "Five.", "The Mill burnt in 1901.", "José rebuilt it."]
PAGES = [
    Page("Harrow Mill", "https://example.org/mill", MILL),
    Page("Harrow (tool)", "https://example.org/tool", ["A harrow breaks up soil."]),
    Page("RAM", "https://example.org/memory", ["Memory."]),
    Page("Ram", "https://example.org/sheep", ["A sheep."]),
    *(Page(f"Bridge {n}", f"https://example.org/{n}", ["It crosses a river."]) for n in range(8)),
]


def tools():
    return [tool.run for tool in page_tools(Corpus.of_pages(PAGES))]


@pytest.mark.parametrize("title", ["Harrow Mill", "harrow  mill", '"Harrow Mill"', "[Harrow_Mill]"])
def test_search_gives_five_sentences_and_cites_the_page(title):
    result = tools()[0](title, {})
    assert result.text == "Harrow Mill: It is a mill. Two. Three. Four. Five."
    assert result.sources == [{"title": "Harrow Mill", "url": "https://example.org/mill"}]


def test_letter_case_counts_between_titles_that_differ_in_nothing_else():
    search, _ = tools()
    assert [search(title, {}).text for title in ("RAM", "Ram")] == ["RAM: Memory.", "Ram: A sheep."]


@pytest.mark.parametrize(
    ("query", "first"),
    [("mill at Harrow", "Harrow Mill"), ("Harow Mill", "Harrow Mill"), ("breaking soil", "Harrow (tool)")],
)
def test_a_miss_lists_similar_titles_and_cites_nothing(query, first):
    result = tools()[0](query, {})
    assert f"Similar: [{first}]" in result.text
    assert not result.sources


def test_at_most_five_titles_are_listed():
    assert tools()[0]("river", {}).text.count("[Bridge") == 5


@pytest.mark.parametrize("query", ['"', "x OR", "NEAR(q z)", "title:*", "'; --", "\0", "\ud800", "é" * 9999])
def test_a_query_is_never_read_as_syntax(query):
    assert "anything similar" in tools()[0](query, {}).text


def test_a_rare_word_is_found_among_words_too_common_to_rank(monkeypatch):
    monkeypatch.setattr("thinkact.tools.library.page_index.MAX_RANKED", 3)
    corpus = Corpus.of_pages([*PAGES, Page("Last", "", ["A ferry crosses the river."])])
    assert corpus.similar("ferry river soil")[0].title in ("Last", "Harrow (tool)")
    assert corpus.similar("river crossing ferry")[0].title == "Last"


def test_lookup_goes_on_from_a_stored_state_with_new_tools():
    state, texts = {}, []
    tools()[0]("Harrow Mill", state)
    for text in ["mill", "MILL", "mill", "jose", "mill", "steam"]:
        state = json.loads(json.dumps(state))
        texts.append(tools()[1](text, state).text)
    assert texts[:5] == [
        "(Result 1 / 2 in Harrow Mill) It is a mill.",
        "(Result 2 / 2 in Harrow Mill) The Mill burnt in 1901.",
        'No more results for "mill" in Harrow Mill.',
        "(Result 1 / 1 in Harrow Mill) José rebuilt it.",
        "(Result 1 / 2 in Harrow Mill) It is a mill.",
    ]
    assert texts[5].startswith("No sentence of Harrow Mill")
    assert len(json.dumps(state)) < 100


def test_lookup_needs_an_open_page():
    with pytest.raises(ToolError, match="Search first"):
        tools()[1]("mill", {})


def test_the_agent_may_repeat_a_lookup():
    model = Scripted(act("Search[Harrow Mill]"), act("Lookup[mill]"), act("Lookup[mill]"), finish("1901"))
    result = Agent(model, task=Task("Read.", page_tools(Corpus.of_pages(PAGES)))).ask("When did it burn?")
    assert result.trajectory[-2]["content"] == "(Result 2 / 2 in Harrow Mill) The Mill burnt in 1901."
    assert result.sources == [{"title": "Harrow Mill", "url": "https://example.org/mill"}]


@pytest.mark.parametrize(
    "sentences",
    [
        ["Dr. J. R. Ames Jr. (b. 1950) left St. Louis for the U.S. Navy.", "Ships were his life."],
        ["It reached No. 1 in Washington, D.C.", "It sold 3.5 million.", "1999 was its last year."],
        ['She said "Go."', "Why?", "Éric knew!", "(Nobody else did.)"],
        ["It was 30 °C.", "Rain fell."],
        ["今天下雨。", "明天晴。"],
    ],
)
def test_sentences_end_where_a_reader_would_end_them(sentences):
    assert split_sentences(" ".join(sentences)) == sentences


def test_text_without_full_stops_is_cut_and_none_is_lost():
    text = "word " * 1000 + "x" * 2000
    pieces = split_sentences(text)
    assert max(map(len, pieces)) <= 700
    assert "".join(pieces).replace(" ", "") == text.replace(" ", "")


def test_a_search_that_begins_with_a_title_opens_that_page_once():
    (search, _), state = tools(), {}
    first, second = (search(f"Harrow Mill {word}", state) for word in ("height", "owner"))
    assert first.text.startswith("There is no page [Harrow Mill height]. Also similar: [Harrow (tool)].")
    assert "Harrow Mill: It is a mill." in first.text and first.sources[0]["title"] == "Harrow Mill"
    assert "Similar: [Harrow Mill]" in second.text and not second.sources
