"""What a page draws besides text: the rules of its tables, other lines, and pictures."""

import ctypes
import math
from collections.abc import Iterator, Sequence, Set
from dataclasses import dataclass
from itertools import pairwise
from operator import itemgetter

import pypdfium2
import pypdfium2.raw as pdfium

from quoth.readers.pdf.layout import Box, Frame, Rules

_THICKEST_RULE = 3
_WIDEST_BREAK = 2
_MAX_FORM_DEPTH = 8
# More than any table has: the page shows a map or a plot.
_MAX_RULES = 400
_MAX_SEGMENTS = 4000

_Shape = tuple[Box, list[Box]]
_Colour = tuple[int, ...] | None


@dataclass(frozen=True, slots=True)
class Drawings:
    shapes: list[_Shape]
    """The bounds of the ink of each straight shape, and those of its strokes."""
    picture_share: float
    """How much of the page is covered by images, or by lettering that was turned into curves."""

    @property
    def horizontal_lines(self) -> list[Box]:
        return [ink for ink, _ in self.shapes if ink.height < ink.width]

    def rules(self, *, without: Set[Box] = frozenset()) -> Rules:
        strokes = [box for ink, boxes in self.shapes if not (without and ink in without) for box in boxes]
        horizontal = _merged(
            [(box.y, box.left, box.right) for box in strokes if box.height < min(box.width, _THICKEST_RULE)]
        )
        vertical = _merged(
            [(box.x, box.top, box.bottom) for box in strokes if box.width < min(box.height, _THICKEST_RULE)]
        )
        if len(horizontal) + len(vertical) > _MAX_RULES:
            horizontal = vertical = []
        return Rules(
            [Box(left, y, right, y) for y, left, right in horizontal],
            [Box(x, top, x, bottom) for x, top, bottom in vertical],
        )


def read_drawings(page: pypdfium2.PdfPage, frame: Frame) -> Drawings:
    shapes: list[_Shape] = []
    colours: list[_Colour] = []
    pictured, paths = 0.0, 0
    for kind, drawn, matrix in _objects(page.raw, pypdfium2.PdfMatrix(), depth=0):
        if kind == pdfium.FPDF_PAGEOBJ_IMAGE:
            pictured += abs(matrix.a * matrix.d - matrix.b * matrix.c)
        elif kind == pdfium.FPDF_PAGEOBJ_PATH:
            paths += 1
            found = list(_strokes(drawn, matrix, frame))
            shapes += found
            colours += [_fill_colour(drawn) if any(map(_is_tall_fill, found)) else None] * len(found)
    picture_share = pictured / max(page.get_width() * page.get_height(), 1) + 0.1 * (paths > 100)
    return Drawings(_without_padding(shapes, colours), picture_share)


def _is_tall_fill(shape: _Shape) -> bool:
    ink, strokes = shape
    return strokes == [ink] and ink.height > _THICKEST_RULE


def _fill_colour(path: object) -> _Colour:
    parts = [ctypes.c_uint() for _ in "rgba"]
    return tuple(part.value for part in parts) if pdfium.FPDFPageObj_GetFillColor(path, *parts) else None


def _without_padding(shapes: list[_Shape], colours: list[_Colour]) -> list[_Shape]:
    """A narrow cell in a shaded row looks like a vertical rule, but has the colour and height of its neighbours."""
    keys = [
        colour and (colour, round(ink.top), round(ink.bottom)) for (ink, _), colour in zip(shapes, colours, strict=True)
    ]
    shaded = {key for (ink, _), key in zip(shapes, keys, strict=True) if key and ink.width > _THICKEST_RULE}
    return [
        shape for shape, key in zip(shapes, keys, strict=True) if key not in shaded or shape[0].width > _THICKEST_RULE
    ]


def _objects(
    parent: object, matrix: pypdfium2.PdfMatrix, depth: int
) -> Iterator[tuple[int, object, pypdfium2.PdfMatrix]]:
    """Through the raw interface: wrapping each of a page's text objects costs more than reading its text."""
    count, get = (
        (pdfium.FPDFFormObj_CountObjects, pdfium.FPDFFormObj_GetObject)
        if depth
        else (pdfium.FPDFPage_CountObjects, pdfium.FPDFPage_GetObject)
    )
    own = pdfium.FS_MATRIX()
    for index in range(count(parent)):
        drawn = get(parent, index)
        if (kind := pdfium.FPDFPageObj_GetType(drawn)) == pdfium.FPDF_PAGEOBJ_TEXT:
            continue
        pdfium.FPDFPageObj_GetMatrix(drawn, own)
        placed = pypdfium2.PdfMatrix.from_raw(own).multiply(matrix)
        if kind != pdfium.FPDF_PAGEOBJ_FORM:
            yield kind, drawn, placed
        elif depth < _MAX_FORM_DEPTH:
            yield from _objects(drawn, placed, depth + 1)


def _strokes(path: object, matrix: pypdfium2.PdfMatrix, frame: Frame) -> Iterator[_Shape]:
    """Each straight piece of an outline is a stroke, and so is a whole fill: many rules are thin shapes."""
    fill, stroked, pen = ctypes.c_int(), ctypes.c_int(), ctypes.c_float()
    pdfium.FPDFPath_GetDrawMode(path, fill, stroked)
    for shape in _shapes(path, matrix):
        box = _around(shape, frame)
        if stroked.value:
            pdfium.FPDFPageObj_GetStrokeWidth(path, pen)
            half = pen.value * math.hypot(matrix.c, matrix.d) / 2
            strokes = [box] if len(shape) == 2 else [_around(ends, frame) for ends in pairwise(shape)]
            yield Box(box.left, box.top - half, box.right, box.bottom + half), strokes
        else:
            yield box, [box]


def _around(points: Sequence[tuple[float, float]], frame: Frame) -> Box:
    xs, ys = zip(*points, strict=True)
    return frame.box(min(xs), min(ys), max(xs), max(ys))


def _shapes(path: object, matrix: pypdfium2.PdfMatrix) -> list[list[tuple[float, float]]]:
    """None of a path that curves."""
    shapes: list[list[tuple[float, float]]] = []
    x, y = ctypes.c_float(), ctypes.c_float()
    for index in range(min(pdfium.FPDFPath_CountSegments(path), _MAX_SEGMENTS)):
        segment = pdfium.FPDFPath_GetPathSegment(path, index)
        kind = pdfium.FPDFPathSegment_GetType(segment)
        if kind == pdfium.FPDF_SEGMENT_BEZIERTO:
            return []
        if kind == pdfium.FPDF_SEGMENT_MOVETO or not shapes:
            shapes.append([])
        pdfium.FPDFPathSegment_GetPoint(segment, x, y)
        shapes[-1].append(matrix.on_point(x.value, y.value))
    return shapes


def _merged(pieces: list[tuple[float, float, float]]) -> list[tuple[float, float, float]]:
    """Each is a position, a start and an end. Rules are often drawn cell by cell, and doubled."""
    tracks: list[list[tuple[float, float, float]]] = []
    for piece in sorted(pieces):
        if not tracks or piece[0] - tracks[-1][0][0] > _WIDEST_BREAK:
            tracks.append([])
        tracks[-1].append(piece)
    rules: list[tuple[float, float, float]] = []
    for track in tracks:
        position = track[0][0]
        for _, start, end in sorted(track, key=itemgetter(1)):
            if rules and rules[-1][0] == position and start <= rules[-1][2] + _WIDEST_BREAK:
                rules[-1] = position, rules[-1][1], max(end, rules[-1][2])
            else:
                rules.append((position, start, end))
    return [(position, start, end) for position, start, end in rules if end - start > 2 * _THICKEST_RULE]
