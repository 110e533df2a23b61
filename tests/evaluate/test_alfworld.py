import json
from importlib.util import find_spec
from pathlib import Path

import pytest
from scripted import Scripted, act, finish

from thinkact import InputError, ThinkactError
from thinkact.core.task import Episode
from thinkact.evaluate.datasets.alfworld import benchmark as alfworld
from thinkact.evaluate.datasets.alfworld import environment as household
from thinkact.evaluate.datasets.alfworld.progress import new_progress, progress_after, with_reminder
from thinkact.evaluate.datasets.alfworld.task import alfworld_task
from thinkact.evaluate.runner import Evaluation
from thinkact.models import load_model

needs_engine = pytest.mark.skipif(not find_spec("alfworld"), reason="needs the alfworld extra")

PROBLEM = """(define (problem tidy) (:domain alfred)
(:objects agent1 - agent  Pen_bar_1 - object  Desk_bar_1 Shelf_bar_1 Drawer_bar_1 - receptacle
  PenType - otype  DeskType ShelfType DrawerType - rtype  loc_bar_0 loc_bar_1 loc_bar_2 loc_bar_3 - location)
(:init (atLocation agent1 loc_bar_0) (objectType Pen_bar_1 PenType) (pickupable Pen_bar_1)
  (receptacleType Desk_bar_1 DeskType) (receptacleAtLocation Desk_bar_1 loc_bar_1)
  (receptacleType Shelf_bar_1 ShelfType) (receptacleAtLocation Shelf_bar_1 loc_bar_2)
  (receptacleType Drawer_bar_1 DrawerType) (receptacleAtLocation Drawer_bar_1 loc_bar_3)
  (openable Drawer_bar_1) (canContain DrawerType PenType)
  (canContain DeskType PenType) (canContain ShelfType PenType)
  (inReceptacle Pen_bar_1 Desk_bar_1) (objectAtLocation Pen_bar_1 loc_bar_1))
(:goal (and (inReceptacle Pen_bar_1 Shelf_bar_1))))"""
SOLUTION = ["go to desk 1", "Take pen 1 from desk 1", "go to shelf 1", "put pen 1 on shelf 1"]


@pytest.fixture
def game(tmp_path, monkeypatch):
    """A room with a desk, a shelf, a closed drawer and a pen, under the installed release's rules."""
    monkeypatch.setenv("ALFWORLD_DATA", str(tmp_path / "cache"))
    rules = Path(find_spec("alfworld").origin).with_name("data")
    path = tmp_path / "valid_unseen/pick_and_place_simple-Pen/trial_1/game.tw-pddl"
    path.parent.mkdir(parents=True)
    grammar = (rules / "alfred.twl2").read_text().replace("UNKNOWN GOAL", "put a pen on shelf")
    domain = (rules / "alfred.pddl").read_text()
    path.write_text(json.dumps({"pddl_domain": domain, "grammar": grammar, "pddl_problem": PROBLEM}))
    return path


def play(path, item, replies):
    return Evaluation("alfworld", path, load_model(Scripted(*replies)), "scripted").attempt("act", item)


@needs_engine
def test_a_game_is_won_through_the_graph(game, tmp_path):
    (item,) = alfworld.load(tmp_path)
    assert (item.question, item.group) == ("put a pen on shelf.", "pick")
    outcome = play(game, item, [act(f"Do[{command}]") for command in ["fly", *SOLUTION]])
    assert outcome["result"]["trajectory"][1]["content"].startswith("Nothing happens.")
    assert (outcome["scores"], outcome["result"]["usage"]["model_calls"]) == ({"success": 1}, 5)
    assert play(game, item, [finish("I put it there")])["scores"] == {"success": 0}


@needs_engine
def test_going_back_over_old_ground_does_not_end_a_game_and_the_model_is_reminded(game):
    (item,) = alfworld.load(game)
    commands = ["go to desk 1", "go to shelf 1"] * 4 + SOLUTION
    outcome = play(game, item, [act(f"Do[{command}]") for command in commands])
    assert outcome["scores"] == {"success": 1}
    reminder = outcome["result"]["trajectory"][-3]["content"].partition("(")[2]
    assert all(text in reminder for text in ("put a pen on shelf", "pen 1", "desk 1", "shelf 1"))
    assert play(game, item, [act("Do[fly]")])["result"]["status"] == "stuck"


@needs_engine
@pytest.mark.parametrize(
    ("before", "command", "reason"),
    [
        ([], "take pen 1 from desk 1", "You are not at desk 1."),
        (SOLUTION[:1], "go to desk 1", "You are already at desk 1."),
        (SOLUTION[:1], "open desk 1", "The desk 1 is not closed."),
        (SOLUTION[:1], "take pencil 1 from desk 1", "There is no pencil 1 here."),
        (SOLUTION[:1], "use desklamp 1", "There is no desklamp 1 here."),
        (SOLUTION[:1], "put pen 1 in/on desk 1", "You do not hold pen 1."),
        (SOLUTION[:2], "take pen 2 from desk 1", "You already hold pen 1."),
        (SOLUTION[:2], "Put pen 1 in/on  shelf 1", "You are not at shelf 1."),
        ([*SOLUTION[:2], "go to drawer 1"], "put pen 1 in/on drawer 1", "The drawer 1 is closed."),
        (["go to shelf 1"], "take pen 1 from shelf 1", "There is no pen 1 here."),
        (SOLUTION[:2], "heat pen 1 with desk 1", ""),
    ],
)
def test_a_refused_command_is_told_which_rule_it_broke(game, before, command, reason):
    (item,) = alfworld.load(game)
    replies = [*(act(f"Do[{text}]") for text in [*before, command]), finish("I give up")]
    observation = play(game, item, replies)["result"]["trajectory"][2 * len(before) + 1]["content"]
    assert observation.partition(" (")[0] == f"Nothing happens. {reason}".strip()


@needs_engine
def test_the_grammar_does_not_depend_on_where_the_player_stands(game):
    task = alfworld_task(str(game))
    episode = Episode("", [])
    assert "take a pen, and then bring it to the shelf" in task.prepare(episode)
    (at_the_start,) = task.moves(episode)
    assert all(place in at_the_start.definitions for place in ("desk 1", "drawer 1", "shelf 1"))
    for command in SOLUTION[:2]:
        task.tools[0].run(command, episode.state)
    assert episode.state["progress"]["holding"] == "pen 1"
    assert task.moves(episode) == [at_the_start]


def test_a_closed_place_is_not_searched_until_it_is_opened():
    progress = progress_after("The drawer 2 is closed.", new_progress("find a pen"))
    assert progress["searched"] == []
    assert progress_after("The drawer 2 is open. In it, you see nothing.", progress)["searched"] == [
        "drawer 2"
    ]


@pytest.mark.parametrize(
    ("goal", "step"),
    [
        ("put a hot egg in fridge", "heat it with the microwave, and then bring it to the fridge"),
        ("cool some mug and put it in microwave", "take a mug, cool it with the fridge"),
        ("put a clean cloth in cart", "take a cloth, clean it with the sinkbasin"),
        ("examine the cd with the desklamp", "take a cd, and then use the desklamp"),
        ("look at bowl under the desklamp", "take a bowl, and then use the desklamp"),
        ("find two pen and put them in desk", "take a pen, bring it to the desk, and then do the same"),
        ("put some watch on safe", "take a watch, and then bring it to the safe"),
    ],
)
def test_the_reminder_gives_the_steps_of_the_goals_type(goal, step):
    assert step in with_reminder("Nothing happens.", new_progress(goal))


def test_each_type_of_game_has_its_own_examples():
    assert len({tuple(alfworld_task("game", kind).examples) for kind in alfworld.TYPES.values()}) == 6


@needs_engine
def test_a_game_is_rebuilt_from_its_commands(game):
    assert household.play(str(game), SOLUTION).won
    assert "a pen 1" in household.play(str(game), SOLUTION[:1]).text
    household.leave(str(game))
    assert household.play(str(game), SOLUTION).won


def test_a_missing_game_or_engine_is_named(tmp_path, monkeypatch):
    with pytest.raises(InputError, match="no solvable game"):
        alfworld.load(tmp_path)
    (tmp_path / "games.jsonl").write_text('{"gamefile": "game.tw-pddl"}')
    with pytest.raises(InputError, match="line 1: there is no game at"):
        alfworld.load(tmp_path / "games.jsonl")
    fields = {"grammar": "Your task is to: sit.", "pddl_domain": "()", "pddl_problem": "()"}
    (tmp_path / "game.tw-pddl").write_text(json.dumps(fields))
    monkeypatch.setattr(household, "find_spec", lambda _: None)
    with pytest.raises(ThinkactError, match=r"pip install .*\[alfworld\]"):
        alfworld.load(tmp_path / "games.jsonl")


@needs_engine
def test_a_folder_and_its_index_hold_the_same_games(game, tmp_path):
    (index := tmp_path / "games.jsonl").write_text(json.dumps({"gamefile": str(game.relative_to(tmp_path))}))
    games = [[(item.question, item.group) for item in alfworld.load(path)] for path in (tmp_path, index)]
    assert games == [[("put a pen on shelf.", "pick")]] * 2
