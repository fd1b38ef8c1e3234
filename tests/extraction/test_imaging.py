import io
import struct
import zlib

import pytest
from PIL import Image, ImageChops, ImageStat

from extraction import imaging
from extraction.errors import BadFileError
from extraction.geometry import Region
from extraction.imaging import raster, strips
from tests.extraction.pdfs import text_pdf


def marked(size=(120, 80)):
    """White, with a black top-left quarter."""
    image = Image.new("RGB", size, "white")
    image.paste("black", (0, 0, size[0] // 2, size[1] // 2))
    return image


def saved(image, kind, **options):
    output = io.BytesIO()
    image.save(output, kind, **options)
    return output.getvalue()


def dark_corners(image):
    corners = {"top left": (0, 0), "top right": (2, 0), "bottom left": (0, 2), "bottom right": (2, 2)}
    small = image.convert("L").resize((3, 3), Image.Resampling.BOX)
    return [name for name, place in corners.items() if small.getpixel(place) < 80]


def refusal_of(data):
    with pytest.raises(BadFileError) as caught:
        for index in range(imaging.inspect_file(data).pages):
            imaging.render_page(data, index)
    return caught.value.code


@pytest.mark.parametrize("kind", ["JPEG", "PNG", "WEBP", "HEIF", "TIFF", "PDF"])
def test_each_format_is_known_by_its_content(kind):
    data = saved(marked(), kind)
    assert imaging.inspect_file(data).media_type.endswith(kind.lower())
    assert dark_corners(imaging.render_page(data)) == ["top left"]


@pytest.mark.parametrize("kind", ["JPEG", "WEBP", "HEIF", "TIFF", "PNG"])
def test_exif_orientation_is_applied_once(kind):
    exif = Image.Exif()
    exif[0x0112] = 6
    page = imaging.render_page(saved(marked().rotate(90, expand=True), kind, exif=exif.tobytes()))
    assert (page.size, dark_corners(page), dict(page.getexif())) == ((120, 80), ["top left"], {})


@pytest.mark.parametrize(
    ("mode", "kind"), [("CMYK", "JPEG"), ("L", "JPEG"), ("P", "PNG"), ("1", "TIFF"), ("LA", "PNG")]
)
def test_colour_modes(mode, kind):
    assert dark_corners(imaging.render_page(saved(marked().convert(mode), kind))) == ["top left"]


def test_sixteen_bit_scan_keeps_its_grays():
    scan = Image.new("I;16", (120, 80), 60_000)
    scan.paste(Image.new("I;16", (60, 40), 9_000))
    assert dark_corners(imaging.render_page(saved(scan, "PNG"))) == ["top left"]


def test_transparent_screenshot_lies_on_white():
    assert ImageStat.Stat(imaging.render_page(saved(Image.new("RGBA", (9, 9)), "PNG"))).mean == [255] * 3


@pytest.fixture
def shrinking(monkeypatch):
    """From when it is called, a picture of 120 by 80 is large: it is halved, in strips of 7 rows."""

    def begin():
        monkeypatch.setattr(raster, "WORKING_PIXELS", 60 * 40)
        monkeypatch.setattr(strips, "_STRIP_PIXELS", 120 * 7)

    return begin


def speckled(mode):
    """Darker towards the top, so that no strip has the whole picture's white."""
    shade = Image.linear_gradient("L").resize((120, 80))
    bands = [ImageChops.multiply(shade, Image.effect_noise((120, 80), 60)) for _ in range(4)]
    return bands[0].convert(mode) if mode in ("I;16", "F") else Image.merge("RGBA", bands).convert(mode)


@pytest.mark.parametrize(
    ("mode", "kind"),
    [
        *[(mode, "PNG") for mode in ("RGB", "RGBA", "LA", "P", "I;16", "1")],
        *[(mode, "TIFF") for mode in ("RGBA", "CMYK", "F")],
        *[(mode, kind) for mode in ("RGB", "RGBA", "L") for kind in ("WEBP", "HEIF")],
    ],
)
def test_shrinking_in_strips_gives_the_pixels_of_shrinking_whole(shrinking, mode, kind):
    data = saved(speckled(mode), kind)
    whole = imaging.render_page(data).resize((60, 40), Image.Resampling.BOX)
    shrinking()
    assert imaging.render_page(data).tobytes() == whole.tobytes()


@pytest.mark.parametrize("orientation", range(1, 9))
@pytest.mark.parametrize(
    ("kind", "options"), [("PNG", {}), ("WEBP", {}), ("HEIF", {}), ("TIFF", {}), ("TIFF", {"compression": "tiff_lzw"})]
)
def test_a_large_picture_is_turned_like_a_small_one(shrinking, kind, options, orientation):
    exif = Image.Exif()
    exif[0x0112] = orientation
    data = saved(marked(), kind, exif=exif.tobytes(), **options)
    small = imaging.render_page(data)
    shrinking()
    page = imaging.render_page(data)
    assert page.size == (small.width // 2, small.height // 2)
    assert dark_corners(page) == dark_corners(small)


@pytest.mark.parametrize("mode", ["RGBA", "LA", "P", "I;16"])
def test_a_large_picture_is_never_converted_whole(shrinking, monkeypatch, mode):
    data, convert, heights = saved(speckled(mode), "PNG"), Image.Image.convert, []

    def watched(image, *args, **options):
        heights.append(image.height)
        return convert(image, *args, **options)

    shrinking()
    monkeypatch.setattr(Image.Image, "convert", watched)
    imaging.render_page(data)
    assert max(heights) == 7


@pytest.mark.parametrize("kind", ["PNG", "WEBP", "HEIF"])
def test_a_large_picture_that_is_cut_short_is_damaged(shrinking, kind):
    shrinking()
    assert refusal_of(saved(speckled("RGB"), kind)[:-200]) == "damaged"


def test_only_a_tiffs_frames_are_pages():
    pages = {kind: saved(marked(), kind, save_all=True, append_images=[marked((60, 90))]) for kind in ("TIFF", "MPO")}
    assert [imaging.inspect_file(data).pages for data in pages.values()] == [2, 1]
    assert imaging.render_page(pages["TIFF"], 1).size == (60, 90)


def test_a_huge_pdf_page_is_drawn_within_a_pixel_budget():
    page = imaging.render_page(saved(marked((200, 200)), "PDF", resolution=1))
    assert page.width * page.height < 9_000_000


def png_header(width, height):
    def chunk(kind, body):
        return struct.pack(">I", len(body)) + kind + body + struct.pack(">I", zlib.crc32(kind + body))

    return (
        b"\x89PNG\r\n\x1a\n"
        + chunk(b"IHDR", struct.pack(">IIBBBBB", width, height, 8, 0, 0, 0, 0))
        + chunk(b"IDAT", b"")
    )


def many_pages(kind):
    return saved(marked(), kind, save_all=True, append_images=[marked()] * 20)


BAD_FILES = {
    "empty": ("empty", lambda: b""),
    "text": ("unsupported", lambda: "영수증".encode()),
    "half a JPEG": ("damaged", lambda: saved(Image.effect_noise((300, 300), 50), "JPEG")[:9000]),
    "half a HEIC": ("damaged", lambda: saved(Image.effect_noise((300, 300), 50), "HEIF")[:9000]),
    "half a PDF": ("damaged", lambda: b"%PDF-1.7\n1 0 obj"),
    "31 MB": ("too_large", lambda: bytes(31 * 1024 * 1024)),
    "121 megapixels": ("too_many_pixels", lambda: png_header(11_000, 11_000)),
    "10 gigapixels": ("too_many_pixels", lambda: png_header(100_000, 100_000)),
    "21 PDF pages": ("too_many_pages", lambda: many_pages("PDF")),
    "21 TIFF pages": ("too_many_pages", lambda: many_pages("TIFF")),
    "password": ("locked", lambda: text_pdf(["a"], locked=True)),
}


@pytest.mark.parametrize("case", BAD_FILES)
def test_bad_files_name_their_fault(case):
    code, make = BAD_FILES[case]
    assert refusal_of(make()) == code


def test_a_part_is_cut_from_the_upright_page():
    data = saved(marked().rotate(-90, expand=True), "PNG")
    part = imaging.render_page(imaging.cut_part(data, [Region(page=0, right=0.5)], [90]))
    assert (part.size, dark_corners(part)) == ((60, 80), ["top left", "top right"])
