"""Places on a page, as fractions of the upright page's width and height."""

from pydantic import BaseModel, ConfigDict


class Box(BaseModel):
    """Four corners, clockwise from the top left; print is often tilted."""

    model_config = ConfigDict(frozen=True)

    page: int
    corners: tuple[tuple[float, float], ...]


class Region(BaseModel):
    """A rectangle; by default the whole page."""

    model_config = ConfigDict(frozen=True)

    page: int
    left: float = 0.0
    top: float = 0.0
    right: float = 1.0
    bottom: float = 1.0
