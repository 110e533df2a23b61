"""Puts one short question to the model, and keeps count of the cost."""

from collections.abc import Mapping

from thinkact.advisor.reading.questions import Question
from thinkact.advisor.reading.spans import Span
from thinkact.core.steps import add_usage, usage
from thinkact.models.base import Model

Odds = dict[str, float]


class Judge:
    def __init__(self, model: Model) -> None:
        self._model, self.usage = model, usage()

    def odds(self, question: Question, text: str, endings: Mapping[str, str]) -> Odds:
        """How the model would end the text, as the meanings of those endings, the likeliest first."""
        verdict = self._model.classify(question.instruction, question.examples, text, list(endings))
        self.usage = add_usage(self.usage, verdict.usage)
        odds: Odds = {}
        for ending, share in verdict.odds.items():
            odds[endings[ending]] = odds.get(endings[ending], 0) + share
        return odds

    def meaning(self, question: Question, span: Span, labels: Mapping[str, str]) -> Odds:
        endings = {f" {label}": meaning for label, meaning in labels.items()}
        return self.odds(question, f'"{span.context}" {" ".join(span.words.split())} is', endings)


def likeliest(odds: Odds) -> str:
    return max(odds, key=odds.__getitem__)


def weighted(odds: Odds, weights: Mapping[str, float]) -> Odds:
    """The odds once a label's bias, or the cost of taking it wrongly, is allowed for."""
    shares = {label: share * weights.get(label, 1) for label, share in odds.items()}
    total = sum(shares.values()) or 1
    return {label: shares[label] / total for label in sorted(shares, key=lambda label: -shares[label])}
