"""Any question, answered from a web search."""

from thinkact.core.task import Task
from thinkact.tools.web import web_search

EXAMPLE = """\
Question: How long is the Katy Trail?
Thought: I should look up its length.
Action: Search[Katy Trail length]
Observation: Katy Trail State Park (https://mostateparks.com/park/katy-trail-state-park): It runs 240 miles.
Thought: The state's own page gives it.
Action: Finish[240 miles, by Missouri State Parks (https://mostateparks.com/park/katy-trail-state-park).]"""


def web_task(search_max_length: int, offline: bool) -> Task:
    return Task(
        name="web",
        role=(
            "Answer the question from what you find on the web, and link to the pages that you used. "
            "If you could not search, or found nothing, say that your answer is unchecked."
        ),
        tools=[web_search(search_max_length, offline)],
        examples=[EXAMPLE],
    )
