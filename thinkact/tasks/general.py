"""Any question, with the caller's own tools."""

from thinkact.core.task import Task

GENERAL = Task(
    name="general",
    role="Answer the question, using the Actions where they help. Say so if you cannot find out.",
    examples=[
        """\
Question: Is gate B open? (With an Action named gate.)
Thought: I will look it up.
Action: gate[B]
Observation: closed
Thought: That settles it.
Action: Finish[No, it is closed.]"""
    ],
)
