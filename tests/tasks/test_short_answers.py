import pytest
from scripted import Scripted, finish

from thinkact import Agent, Episode
from thinkact.tasks.qa import qa_task
from thinkact.tasks.short_answers import NOT_A_SENTENCE, NOT_YES_OR_NO, check_form, without_echo

BUILT = "Who built the mill that stands in Ely, and when?"


@pytest.mark.parametrize(
    ("question", "answer", "complaint"),
    [
        (BUILT, "Yes.", NOT_YES_OR_NO),
        ("The mill in Ely was built by whom?", "no", NOT_YES_OR_NO),
        ("Which is older, Ely or Bath?", "yes", NOT_YES_OR_NO),
        ("Is the man who built the mill English?", "yes", None),
        ("Ames, who built the mill, was he English?", "no", None),
        ("Ely and Bath are both cities?", "yes", None),
        (BUILT, "I believe that Ames is the one", NOT_A_SENTENCE),
        (BUILT, "The Heart Is a Lonely Hunter", None),
        (BUILT, "No Doubt", None),
    ],
)
def test_the_form_of_an_answer(question, answer, complaint):
    assert check_form(answer, Episode(question)) == complaint


@pytest.mark.parametrize(
    ("question", "answer", "trimmed"),
    [
        (BUILT, "The mill that stands in Ely was built by John Ames.", "John Ames"),
        (BUILT, "John Ames is who built the mill in Ely.", "John Ames"),
        (BUILT, "The answer is: Ely Works", "Ely Works"),
        (BUILT, "The mill was not built by Ames", "not built by Ames"),
        ("Are Ely and Bath cities?", "Yes, both are in England.", "Yes"),
        (BUILT, "No. 10 Squadron", None),
        (BUILT, "Ames, but the tower was built by Bo", None),
        ("Which is older, Ely or Bath?", "Bath is the older of the two", None),
        ("Which is older, Ely or Bath?", "Bath is much older", None),
    ],
)
def test_only_an_echo_of_the_question_is_trimmed(question, answer, trimmed):
    assert without_echo(answer, question) == (trimmed or answer)


def test_a_model_that_insists_is_believed():
    result = Agent(Scripted(finish("NO")), task=qa_task()).ask("What is Norway's country code?")
    assert (result.answer, result.status, result.usage["model_calls"]) == ("NO", "answered", 2)


def test_the_embedded_model_mends_a_sentence_only_with_a_phrase_of_it():
    sentence = "Bath was founded earlier."
    steps = Agent(Scripted(finish(sentence)), task=qa_task()).ask("Which is older, Ely or Bath?").trajectory
    told = 1 + [step["content"] for step in steps].index(NOT_A_SENTENCE)
    [free], [held] = (qa_task().moves(Episode("Which?", trajectory=steps[:n])) for n in (0, told))
    assert not free.choices
    assert held.choices == ["Bath", "founded", "founded earlier", "earlier"]
