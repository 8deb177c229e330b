"""Which of a format's own scenes a picture is of."""

from attrs import evolve

from purert.checking.glimpses import Glimpse
from purert.loading.scenes import load_document, scene_of, scenes_named
from purert.loading.settings import Settings
from purert.pictures.ppm_reader import Broken, Candidate
from purert.pipelines import pipeline_of
from purert.scene_parser import FORMATS
from purert.verdict.judging import Judge
from purert.verdict.verdict import Verdict

FIRST_LOOK, SHORTLIST = 300, 3  # pixels; and the scenes that then get a closer one
GAMMAS: tuple[dict[str, float], ...] = ({}, {"gamma": 1.0})


def best_scene(given: str, candidate: Candidate | Broken, settings: Settings) -> str:
    """The name of a file stands for itself."""
    if len(names := scenes_named(given)) == 1 or isinstance(candidate, Broken):
        return names[0]

    def misfit(name: str, pixels: int) -> float:
        scene = scene_of(load_document(name), settings)
        glimpse = Glimpse(Judge(pipeline_of(scene), scene), candidate, None, pixels)
        return min(map(glimpse.score, GAMMAS))

    likely = sorted(names, key=lambda name: misfit(name, FIRST_LOOK))[:SHORTLIST]
    return min(likely, key=lambda name: misfit(name, 5 * FIRST_LOOK))


def noted(verdict: Verdict, given: str, chosen: str) -> Verdict:
    if len(scenes_named(given)) == 1:
        return verdict
    note = f"The picture is most like {chosen}, {FORMATS[verdict.scene.format].edition_of(chosen)}."
    if not verdict.passed and ":" not in given:
        note += " If it is of a scene that purert does not have, use `purert test`."
    return evolve(verdict, notes=(note, *verdict.notes))
