"""Draw one line of text as a till prints it and a phone then sees it."""

import random

import cv2
import numpy as np
from numpy.typing import NDArray

from extraction.ocr.strips import LINE_HEIGHT
from tools.recogniser import faces
from tools.recogniser.faces import Face
from tools.recogniser.glyph_shapes import Style, restyled
from tools.recogniser.text import TextSource

Ink = NDArray[np.float32]


class LineSource:
    """An endless, seeded supply of (image, text)."""

    def __init__(self) -> None:
        self.text = TextSource()
        self.seed(0)

    def seed(self, seed: int) -> None:
        self.text.seed(seed)
        self.random = random.Random(-seed - 1)
        self.noise = np.random.default_rng(seed)

    def draw(self) -> tuple[NDArray[np.uint8], str]:
        while True:
            text = self.text.line()
            on_screen = self.random.random() < 0.12
            face = (faces.screen_face if on_screen else faces.printer_face)(self.random)
            ink = self._typeset(text, face, fixed_pitch=not on_screen and self.random.random() < 0.9)
            if ink is None:
                continue
            image = self._photograph(self._frame(ink if on_screen else self._wear(ink), on_screen), on_screen)
            if image.shape[1] <= 900:
                return image, " ".join(text.split())

    def _typeset(self, text: str, face: Face, fixed_pitch: bool) -> Ink | None:
        """The line at twice the printer's resolution, as high as a full syllable."""
        draw = self.random
        model = face.glyph("흙")
        latin = faces.latin_face(draw) if face.glyph("0") is None or (fixed_pitch and draw.random() < 0.6) else face
        zero = latin.glyph("0")
        if not text or model is None or zero is None:
            return None
        height = model.ink.shape[0] * 2
        cell = max(model.advance * 2, height * 0.9) * draw.uniform(0.94, 1.14)
        digit_height = height * draw.uniform(0.74, 0.95)
        latin_scale = 2.0 if latin is face and not fixed_pitch else digit_height / zero.ink.shape[0]
        baseline = height + (height + zero.ink.shape[0] * latin_scale) / 2 + draw.uniform(-0.04, 0.05) * height
        fill = draw.uniform(0.72, 0.9)
        style = Style.of_a_printer(draw) if fixed_pitch and draw.random() < 0.7 else None
        page = np.zeros((height * 3, int(cell * (len(text) + 2) * 1.2)), np.float32)
        x = cell / 2
        for char in text:
            wide = char >= "가"
            glyph = (face if wide else latin).glyph(char)
            if char == " ":
                x += cell * (0.5 if fixed_pitch else 0.3)
                continue
            if glyph is None:
                return None
            scale = 2.0 if wide else latin_scale
            width, tall = glyph.ink.shape[1] * scale, glyph.ink.shape[0] * scale
            advance, left = glyph.advance * scale, glyph.left * scale
            if fixed_pitch:
                advance = cell if wide else cell / 2
                if not wide:
                    width = min(width * min(advance * fill / (zero.ink.shape[1] * scale), 1.15), advance * 0.94)
                    left = (advance - width) * (0.25 if char in ",." else 0.5)
            top = (
                height + (model.top - glyph.top) * 2
                if wide
                else baseline - (glyph.top - zero.top + zero.ink.shape[0]) * scale
            )
            size = (max(2, round(width)), max(2, round(tall)))
            shape = cv2.resize(glyph.ink, size, interpolation=cv2.INTER_NEAREST if wide else cv2.INTER_LINEAR) / 255
            if wide and style:
                shape = restyled(shape.astype(np.float32), style, draw)
            target = page[max(0, round(top)) :, max(0, round(x + left)) :][: size[1], : size[0]]
            np.maximum(target, shape[: target.shape[0], : target.shape[1]], out=target)
            x += advance
        columns = np.flatnonzero(page.any(0))
        return page[:, columns[0] : columns[-1] + 1] if columns.size else None

    def _wear(self, ink: Ink) -> Ink:
        """Bold strike, dead heating dots, paper slip and fading."""
        draw = self.random
        ink = np.pad(ink, ((0, 0), (2, 2)))
        if draw.random() < 0.3 and len(ink) > 110:
            ink = np.asarray(
                cv2.dilate(ink, np.ones((draw.choice((1, 1, 2)), draw.choice((2, 3))), np.uint8)), np.float32
            )
        if draw.random() < 0.25:
            ink = ink * (self._field(ink.shape, 2, cv2.INTER_NEAREST) > draw.uniform(0, 0.22))
        if draw.random() < 0.3:
            dead = self.noise.random(ink.shape[1] // 2 + 1) < draw.uniform(0.01, 0.09)
            ink = ink * (1 - np.repeat(dead, 2)[: ink.shape[1]] * draw.uniform(0.6, 1))
        if draw.random() < 0.2:  # a weak head prints the long horizontal strokes faintest
            kernel = np.ones((1, 11) if draw.random() < 0.7 else (11, 1), np.uint8)
            ink = ink - cv2.morphologyEx(ink.astype(np.float32), cv2.MORPH_OPEN, kernel) * draw.uniform(0.2, 0.65)
        if draw.random() < 0.08:  # a crease or a rub takes one band of rows along part of the line
            row = draw.randrange(len(ink) // 3, 2 * len(ink) // 3)
            ink[row : row + draw.randint(2, 6)] *= self._field((1, ink.shape[1]), 60) > 0.5
        if draw.random() < 0.06:
            ink = np.delete(ink, np.s_[(row := draw.randrange(len(ink) // 3, 2 * len(ink) // 3)) : row + 2], 0)
        fading = self._field(ink.shape, draw.choice((6, 12, 30, 60))) * draw.uniform(0, 0.75)
        return np.asarray(ink * (1 - fading), np.float32)

    def _frame(self, ink: Ink, on_screen: bool) -> Ink:
        """Cut the line out as loosely as the detector does, with slivers of its neighbours."""
        draw = self.random
        unit = len(ink) / 3
        if draw.random() < 0.35:
            line = ink.copy()
            for side in draw.choice(((1,), (-1,), (1, -1))):
                moved = np.roll(line, (int(side * unit * draw.uniform(1.03, 1.4)), draw.randrange(400)), (0, 1))
                ink = np.maximum(ink, moved)
        elif draw.random() < 0.1:
            row = int(unit * draw.choice((draw.uniform(0.7, 0.9), draw.uniform(2.08, 2.3))))
            ink[row : row + 2] = np.arange(ink.shape[1]) % draw.choice((12, 24, 9999)) > 3
        margin = draw.triangular(0.0, 0.36, 0.15)
        shift = draw.gauss(0, 0.05)
        top, height = unit * (1 - margin + shift), unit * (1 + 2 * margin)
        left, right = (unit * draw.uniform(0.02, 0.4) for _ in range(2))
        stretch = draw.uniform(0.85, 1.12) * (1 if on_screen else draw.choices((1, 0.78, 0.6, 1.8), (60, 22, 13, 5))[0])
        width = max(16, int((ink.shape[1] + left + right) / height * LINE_HEIGHT * stretch))
        across, down = np.meshgrid(np.linspace(0, 1, width * 2), np.linspace(0, 1, LINE_HEIGHT * 2))
        x, y = across * (ink.shape[1] + left + right) - left, top + down * height
        if not on_screen:
            x += (down - 0.5) * height * draw.gauss(0, 0.07)
            y += unit * (across - 0.5) * draw.gauss(0, 0.1)
            y += unit * (self._field(x.shape, 120) - 0.5) * draw.uniform(0, 0.16)
        large = cv2.remap(ink, x.astype(np.float32), y.astype(np.float32), cv2.INTER_LINEAR)
        return np.asarray(cv2.resize(large, (width, LINE_HEIGHT), interpolation=cv2.INTER_AREA), np.float32)

    def _photograph(self, ink: Ink, on_screen: bool) -> NDArray[np.uint8]:
        """Focus, light, distance, sharpening, noise and JPEG."""
        draw = self.random
        size = ink.shape[::-1]
        blur = draw.uniform(0.3, 0.8) if on_screen else draw.triangular(0.3, 1.7, 0.6)
        soft = cv2.GaussianBlur(ink, (0, 0), blur * draw.uniform(0.8, 1.2), sigmaY=blur)
        soft = np.clip(soft / max(float(soft.max()), 0.2) * draw.uniform(1, 1.5), 0, 1) ** draw.uniform(0.7, 1.5)
        light = draw.uniform(130, 265) * (
            1 - self._field(ink.shape, draw.choice((20, 60, 200))) * draw.uniform(0, 0.22)
        )
        if draw.random() < 0.1:  # a watermark, a crease or print that shows through
            light *= 1 - (self._field(ink.shape, 14) > 0.7) * draw.uniform(0.03, 0.18)
        gray = light * (1 - soft * draw.uniform(0.3, 1))
        scale = draw.choice((1, 1, 0.8, 0.8, 0.65, 0.55, 0.48, 0.42, 0.36, 0.3))
        gray = cv2.resize(gray, None, fx=scale, fy=scale, interpolation=cv2.INTER_AREA)
        if draw.random() < 0.3:
            gray += (gray - cv2.GaussianBlur(gray, (0, 0), 1.2)) * draw.uniform(0.3, 1.5)
        small = np.clip(gray + self.noise.normal(0, draw.uniform(0, 5), gray.shape), 0, 255).astype(np.uint8)
        jpeg = cv2.imencode(".jpg", small, [cv2.IMWRITE_JPEG_QUALITY, draw.randint(45, 95)])[1]
        decoded = np.asarray(cv2.imdecode(jpeg, cv2.IMREAD_GRAYSCALE))
        return np.asarray(cv2.resize(decoded, size, interpolation=cv2.INTER_CUBIC), np.uint8)

    def _field(self, shape: tuple[int, ...], grain: int, interpolation: int = cv2.INTER_LINEAR) -> Ink:
        """Noise from 0 to 1 that varies over about ``grain`` pixels."""
        coarse = self.noise.random((shape[0] // grain + 2, shape[1] // grain + 2), np.float32)
        return np.asarray(cv2.resize(coarse, shape[::-1], interpolation=interpolation), np.float32)
