"""A minimal PDF with a Korean text layer, using one of the standard CJK fonts that need no embedding."""

FONT = (
    "<</Type/Font/Subtype/Type0/BaseFont/HYGoThic-Medium/Encoding/UniKS-UCS2-H/DescendantFonts[<</Type/Font"
    "/Subtype/CIDFontType0/BaseFont/HYGoThic-Medium/CIDSystemInfo<</Registry(Adobe)/Ordering(Korea1)/Supplement 1>>"
    "/DW 1000/W[1 95 500]/FontDescriptor<</Type/FontDescriptor/FontName/HYGoThic-Medium/Flags 6/Ascent 880"
    "/Descent -120/FontBBox[0 -120 1000 880]>>>>]>>"
)
LOCK = f"/Encrypt<</Filter/Standard/V 1/R 2/P -4/O<{'ab' * 32}>/U<{'cd' * 32}>>>/ID[<00><00>]"


def text_at(x, y, text):
    return f"BT /F 10 Tf {x} {y} Td <{text.encode('utf-16-be').hex()}> Tj ET\n"


def text_pdf(rows, locked=False, letter_spacing=0, also=""):
    """A tab moves to the amounts' column."""
    content = "".join(
        text_at(40 + 200 * column, 760 - 16 * number, cell)
        for number, row in enumerate(rows)
        for column, cell in enumerate(row.split("\t"))
    )
    return pdf_of(f"{letter_spacing} Tc\n{content}{also}", locked)


def pdf_of(content, locked=False, picture=None):
    """The picture is drawn half as wide as the sheet."""
    if picture:
        width, height = picture.size
        content += f"q 300 0 0 {300 * height / width:.1f} 100 300 cm BI /W {width} /H {height} /CS /G /BPC 8 /F /AHx "
        content += f"ID {picture.convert('L').tobytes().hex()}> EI Q\n"
    objects = [
        "<</Type/Catalog/Pages 2 0 R>>",
        "<</Type/Pages/Kids[3 0 R]/Count 1>>",
        "<</Type/Page/Parent 2 0 R/MediaBox[0 0 595 842]/Resources<</Font<</F 4 0 R>>>>/Contents 5 0 R>>",
        FONT,
        f"<</Length {len(content)}>>stream\n{content}endstream",
    ]
    body, offsets = "%PDF-1.4\n", ""
    for number, text in enumerate(objects, 1):
        offsets += f"{len(body):010} 00000 n \n"
        body += f"{number} 0 obj\n{text}\nendobj\n"
    trailer = f"trailer\n<</Size 6/Root 1 0 R{LOCK if locked else ''}>>\nstartxref\n{len(body)}\n%%EOF"
    return f"{body}xref\n0 6\n0000000000 65535 f \n{offsets}{trailer}".encode("ascii")
