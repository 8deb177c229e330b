"""The one interface through which ray scenes and triangle scenes meet the oracle."""

from collections.abc import Callable
from typing import NamedTuple, Protocol

from attrs import evolve, frozen

from purert.conventions import Conventions, Stage
from purert.loading.settings import Settings
from purert.oracle.explain.coverage import CoveredPixel, cover_pixel
from purert.oracle.explain.ray_tree import TracedPixel, trace_pixel
from purert.oracle.marks import Marking, alike
from purert.oracle.rays.case import RayCase
from purert.oracle.rays.readings import stages_shown
from purert.oracle.theory import Case, Terms
from purert.oracle.triangles.case import TriangleCase
from purert.oracle.triangles.locate import stages_shown as triangle_stages_shown
from purert.pictures.film import Pixel, encode
from purert.pictures.image import Image
from purert.scene_parser import AnyScene
from purert.tracer.picture import exposed
from purert.world import with_conventions
from purert.world_base import Scene
from purert.zbuffer import TriangleScene

Draw = Callable[[AnyScene], Image]  # it may remember what it has drawn
Explanation = TracedPixel | CoveredPixel

RAY_STAGES: tuple[Stage, ...] = (
    "camera", "geometry", "normal", "ambient", "diffuse", "highlight", "lights", "shadow",
    "reflection", "refraction", "output",
)  # fmt: skip
TRIANGLE_STAGES: tuple[Stage, ...] = (
    "framing", "hiding", "coverage", "depth", "normal", "ambient", "diffuse", "lights", "output",
)  # fmt: skip


class Seen(NamedTuple):
    """What has already been taken from a picture."""

    backdrop: Pixel | None = None  # the colour that stands for a transparent pixel
    scene: AnyScene | None = None  # with its framing, which is costly to recover


class Pipeline(Protocol):
    """A scene, with the operations that depend on how it is drawn."""

    @property
    def stages(self) -> tuple[Stage, ...]: ...

    def stages_shown(self) -> frozenset[Stage]:
        """The stages that leave a mark on the right picture."""

    def blank_stages(self, marking: Marking) -> tuple[Stage, ...]:
        """Where the fault behind a picture of one colour may lie, the likeliest first."""

    def case(self, got: Image, terms: Terms, draw: Draw, jobs: int | None, seen: Seen) -> Case: ...

    def under(self, conventions: Conventions) -> AnyScene: ...

    def explain(self, x: int, y: int) -> Explanation: ...

    def own_settings(self, settings: Settings) -> Settings:
        """Add the settings that only this pipeline has, and that a file does not decide."""

    def framed(self, settings: Settings) -> Settings:
        """Add what `check` takes from a picture."""

    def contents(self) -> dict[str, int]:
        """How many things of each kind the scene holds."""

    def kinds(self, stage: Stage) -> set[str]:
        """The kinds of thing in it that take code of their own in a stage, such as `spheres`."""


@frozen
class _Rays:
    scene: Scene
    stages: tuple[Stage, ...] = RAY_STAGES

    def stages_shown(self) -> frozenset[Stage]:
        return stages_shown(self.scene)

    def blank_stages(self, marking: Marking) -> tuple[Stage, ...]:
        scene, (width, height) = self.scene, marking.got.size
        sky = encode(exposed([scene.background], scene), scene.conventions)
        colour = marking.got.pixel(width // 2, height // 2)
        if not alike(colour, (sky[0], sky[1], sky[2])):
            # Rays that all go one way see something that the right picture has.
            is_seen = set(colour) not in ({0}, {255}) and any(
                bytes(colour) in row for row in marking.expected.rows
            )
            return ("camera", "geometry", "output") if is_seen else ("output", "camera", "geometry")
        if all(obj.transformed for obj in scene.objects):
            return ("geometry", "camera", "output")
        if not any(sky) and not any(any(obj.material.ambient) for obj in scene.objects):
            return ("camera", "geometry", "lights", "shadow", "normal", "diffuse", "output")
        return ("camera", "geometry") if any(sky) else ("camera", "geometry", "output")

    def case(self, got: Image, terms: Terms, draw: Draw, jobs: int | None, seen: Seen) -> Case:
        return RayCase(self.scene, got, terms, draw, jobs, seen.backdrop)

    def under(self, conventions: Conventions) -> AnyScene:
        return with_conventions(self.scene, conventions)

    def explain(self, x: int, y: int) -> Explanation:
        return trace_pixel(self.scene, x, y)

    def own_settings(self, settings: Settings) -> Settings:
        return evolve(settings, depth=self.scene.depth)

    def framed(self, settings: Settings) -> Settings:
        return settings

    def contents(self) -> dict[str, int]:
        return {"object": len(self.scene.objects), "light": len(self.scene.lights)}

    def kinds(self, stage: Stage) -> set[str]:
        lights = self.scene.lights
        if stage == "camera":
            return {"a turned camera"} if 1.0 not in map(abs, self.scene.camera.forward) else set()
        if stage == "lights":
            return {
                "spot lights"
                if light.spot
                else "distant lights"
                if light.distant
                else "point lights"
                for light in lights
            } | {"a falloff" for light in lights if light.attenuation}
        if stage not in ("geometry", "normal"):
            return set()
        shapes = {f"{type(obj.shape).__name__.lower()}s" for obj in self.scene.objects}
        return shapes | {"spheres"} if "ellipsoids" in shapes else shapes


@frozen
class _Triangles:
    scene: TriangleScene
    stages: tuple[Stage, ...] = TRIANGLE_STAGES

    def stages_shown(self) -> frozenset[Stage]:
        return triangle_stages_shown(self.scene)

    def blank_stages(self, marking: Marking) -> tuple[Stage, ...]:
        width, height = marking.got.size
        if marking.got.pixel(width // 2, height // 2) == (255, 255, 255):
            return ("output", "framing", "hiding", "coverage", "depth")
        return ("framing", "hiding", "coverage", "depth", "output")

    def case(self, got: Image, terms: Terms, draw: Draw, jobs: int | None, seen: Seen) -> Case:
        framed = seen.scene if isinstance(seen.scene, TriangleScene) else None
        return TriangleCase(self.scene, got, terms, framed)

    def under(self, conventions: Conventions) -> AnyScene:
        return evolve(self.scene, conventions=conventions)

    def explain(self, x: int, y: int) -> Explanation:
        return cover_pixel(self.scene, x, y)

    def own_settings(self, settings: Settings) -> Settings:
        return evolve(settings, rotate=self.scene.rotation, lights=self.scene.more_lights)

    def framed(self, settings: Settings) -> Settings:
        return evolve(settings, place=self.scene.placement, background=self.scene.background)

    def contents(self) -> dict[str, int]:
        return {"triangle": len(self.scene.triangles)}

    def kinds(self, stage: Stage) -> set[str]:
        return set()


def pipeline_of(scene: AnyScene) -> Pipeline:
    return _Rays(scene) if isinstance(scene, Scene) else _Triangles(scene)
