"""What a teaching assistant would say: what is seen, the likely cause, and where to look."""

from types import MappingProxyType

MISTAKES = MappingProxyType(
    {
        "flipped-vertically": (
            "The picture is upside down. A file's first row is the top one, so your rows run the "
            "wrong way. Look at the sign of y where a row becomes a direction, or at the loop "
            "that writes the rows."
        ),
        "flipped-horizontally": (
            "The picture is mirrored left to right. x runs the wrong way, often from a cross "
            "product with its arguments swapped. Look at the camera's right vector, and at the "
            "loop over columns."
        ),
        "transposed": (
            "Rows and columns have changed places. The pixels are stored column by column, but a "
            "file holds them row by row. Look at the nesting of the loops that write the file, "
            "and at [x][y] against [y][x]."
        ),
        "channels-swapped": (
            "The shapes are right, but the colours are exchanged. The channels are read or "
            "written in another order than red, green, blue. Look at where a colour is parsed, "
            "and where it is packed into bytes."
        ),
        "colour-wraps": (
            "The brightest places turn dark or change hue. A value above the maximum is cut to a "
            "byte and wraps round. Clamp each channel just before you turn it into a byte."
        ),
        "unwritten-border": (
            "An outermost row or column is one flat colour. It was never drawn: a loop starts at "
            "1, stops one short, or writes to height - y. Look at the bounds of your pixel loops."
        ),
        "fov-halved": (
            "Everything is too large, as through a zoom lens. The field of view is halved twice. "
            "The film is 2*tan(fov/2) wide at distance 1; look at where you work out the step "
            "between pixels."
        ),
        "fov-doubled": (
            "Everything is too small. The field of view is the full angle, but it is used as the "
            "half angle. The film is 2*tan(fov/2) wide at distance 1; look at where you work out "
            "the step between pixels."
        ),
        "fov-in-radians": (
            "The zoom is wildly off, and may be upside down. The field of view is in degrees, but "
            "tan takes radians. Multiply by pi/180 where you set up the camera."
        ),
        "aspect-ignored": (
            "Circles come out as ovals. Pixels are square, so one step serves both directions, "
            "but yours differ. Look at where width and height enter the ray's direction."
        ),
        "no-shadows": (
            "Places that should be in shadow are lit. No shadow ray is cast, or it never finds "
            "anything. Look at the test before each light is added, and at the ray's direction "
            "and range."
        ),
        "shadow-acne": (
            "Smooth surfaces are speckled, mostly with dark pixels. A ray that leaves a surface hits that "
            "same surface again at a time that is only rounding. Ignore times below a small "
            "epsilon, or start just off the surface, for shadow and mirror rays alike."
        ),
        "shadow-past-light": (
            "There are shadows with nothing to cast them. Objects beyond the light are counted as "
            "blocking it. In the shadow test, accept only hits that are nearer than the light."
        ),
        "negative-diffuse": (
            "Surfaces that face away from a light are wrongly shaded. The cosine N.L is used "
            "where it is negative. Skip the light, or use max(0, N.L), in the diffuse term."
        ),
        "light-not-normalised": (
            "Lit surfaces are too bright or too dim by the light vector's length. N.L is a cosine "
            "only for unit vectors. Normalise the vector to the light before you use it."
        ),
        "light-misdirected": (
            "The shading comes from the wrong side. The vector to the light is not what it should "
            "be. It points from the surface to the light; a direction turns with the scene, but "
            "is never moved or scaled with it. Look at where you work it out."
        ),
        "surface-colour-as-light": (
            "Lit faces are too dark and too saturated. The surface's colour is used as the "
            "light's colour too, so it counts twice. Look at the arguments that you pass to your "
            "shading function."
        ),
        "depth-too-deep": (
            "Reflections go on for longer than they should. More bounces are followed than the "
            "scene allows: depth 0 means none at all. Look at the comparison that ends your "
            "recursion."
        ),
        "depth-too-shallow": (
            "The last reflections are missing. Fewer bounces are followed than the scene allows: "
            "the eye ray is not a bounce. Look at the comparison that ends your recursion."
        ),
        "no-highlight": (
            "Shiny surfaces lack their bright spots. The highlight is not added, or it is always "
            "0 because one of its vectors points the wrong way. The mirrored view and the vector "
            "to the light must both lead away from the surface."
        ),
        "no-reflection": (
            "Mirrors show nothing of their surroundings. The mirror ray is not cast, or its "
            "colour is not added. Look at the recursive call and at its weight."
        ),
        "index-not-inverted": (
            "The view through glass is bent wrongly. The ratio in Snell's law is 1/index on the "
            "way in, and index on the way out. Look at how you tell entering from leaving."
        ),
        "normal-not-transformed": (
            "Stretched spheres have the right outline but the wrong shading. A normal is carried "
            "by the transposed inverse of the matrix, and then normalised. Look at where the "
            "normal leaves the sphere's own space."
        ),
        "not-nearest-hit": (
            "Far objects are drawn over near ones. The loop over objects keeps the first, the "
            "last or the farthest hit. Keep the one with the smallest positive time."
        ),
        "far-root": (
            "Spheres show their far side. The larger root of the quadratic is taken. Take the "
            "smaller one if it is positive, and only otherwise the larger."
        ),
        "hit-behind-ray": (
            "Things behind the eye are seen, or things behind a surface shade it. Hits at "
            "negative times are accepted. Look at the range test in each intersection routine."
        ),
        "normal-not-normalised": (
            "Shading is too strong or too weak, by an amount that depends on each object's size. "
            "The normal is not of length 1. Normalise it where you make it."
        ),
        "mirror-direction": (
            "Reflections or highlights show the wrong things. The mirror direction is D - "
            "2(D.N)N, where D points towards the surface. Look at the signs and at the 2."
        ),
        "cut-at-voxel-faces": (
            "Parts of objects are missing, and what is behind them shows. An object is not listed "
            "in every leaf that its surface touches, or the walk skips a leaf. Look at your test "
            "of an object against a voxel, and at the step to the next leaf."
        ),
        "hit-outside-voxel": (
            "A large, far object shows through parts of nearer ones. A hit is accepted although "
            "it lies outside the leaf being searched, so the walk ends too soon. Check that the "
            "point is in the voxel before you count it."
        ),
        "gaps": (
            "There are holes or cracks in solid surfaces. Neighbouring faces disagree about "
            "the pixels on their shared edge, or a row is skipped. Look at the rounding in your "
            "edge lists, at their first and last rows, and at horizontal edges; in a ray tracer, "
            "at < against <= in the inside test."
        ),
        "stray-pixels": (
            "Pixels are painted where their triangle is not. A span runs past its ends, or an "
            "edge list's row was never set. Look at how the lists are initialised, and at the "
            "bounds of the fill loop."
        ),
        "wrong-depth": (
            "Faces show through ones that are in front of them. z is interpolated or compared "
            "wrongly. Look at the z step along edges and along spans, and check that the smaller "
            "z wins, and on a tie the earlier triangle."
        ),
        "back-faces-shown": (
            "Faces that look away from the viewer are drawn. Hiding is missing or has the wrong "
            "sign. Hide a triangle when the z of (v2-v1)x(v3-v2) is above 0, after rotating it."
        ),
    }
)

CONVENTIONS = MappingProxyType(
    {
        "pixel": (
            "Edges are off by a fraction of a pixel. Your rays go through another point of each "
            "pixel. Look at the half that is added to the column and row, and at width against "
            "width - 1."
        ),
        "fov_axis": (
            "The zoom is off by the picture's aspect ratio. Your field of view spans the other "
            "side of the picture. Look at whether the film is divided by the width or the height."
        ),
        "look": (
            "The picture shows what is behind the eye. Your camera looks the other way along z. "
            "Look at the sign of z in the eye ray."
        ),
        "samples": (
            "Edges are smoothed differently. You cast another number of rays for each pixel. Look "
            "at your anti-aliasing."
        ),
        "highlight": (
            "Highlights have the wrong size. Phong's are (R.L)^shine and Blinn's are (N.H)^shine, "
            "and you use the other. Look at your specular term."
        ),
        "highlight_view": (
            "Highlights within reflections are in other places. They can be worked out along the "
            "ray or towards the camera. Look at the view vector in your specular term."
        ),
        "falloff": (
            "Brightness changes differently with the distance from a light. You use another law "
            "of fading. Look at what you divide the light by."
        ),
        "reflect_tint": (
            "Reflections have another hue. The mirror term may or may not be multiplied by the "
            "surface's colour. Look at the weight of the recursive call."
        ),
        "plane_sign": (
            "Planes are on the other side of the origin. A plane is n.p = distance or n.p = "
            "-distance. Look at the sign in your plane intersection."
        ),
        "spot_cutoff": (
            "Spot lights have the wrong width. CUTOFF may be the cone's full angle or half of it. "
            "Look at the comparison in your spot light."
        ),
        "back_faces": (
            "Surfaces that are met from behind are treated differently. They may be lit or not "
            "seen at all. Look at what you do when the normal points away from the ray."
        ),
        "glass_shadow": (
            "The shadows of transparent objects are too light or too dark. Glass may filter at "
            "each surface, once, or block the light. Look at your shadow loop."
        ),
        "clamp": (
            "Reflections of bright places differ. A colour may be clamped at the end or after "
            "every ray. Look at where you clamp."
        ),
        "last_ray": (
            "The deepest reflections differ. A ray with no bounces left may be shaded or black. "
            "Look at the base case of your recursion."
        ),
        "gamma": (
            "Mid-tones are too light or too dark, while black and white are right. You raise "
            "colours to another power before writing them. Look at where a colour becomes a byte."
        ),
        "shading": (
            "Faces are shaded in another way: flat, or smoothed between their corners. Look at "
            "which mode your program was in."
        ),
        "ambient": (
            "All faces, even unlit ones, are lighter or darker. Your ambient light has another "
            "level. If you did not choose that, look at how ambient light is scaled."
        ),
        "intensity": (
            "Lit faces are lighter or darker, while unlit ones are right. Your light has another "
            "level. If you did not choose that, look at how the diffuse term is scaled."
        ),
    }
)


def advice_for(id: str, detail: str = "") -> str:
    return f"{MISTAKES.get(id) or CONVENTIONS[id.partition('=')[0]]} {detail}".strip()
