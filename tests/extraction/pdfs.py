"""A minimal PDF with a Korean text layer, using one of the standard CJK fonts that need no embedding."""

FONT = (
    "<</Type/Font/Subtype/Type0/BaseFont/HYGoThic-Medium/Encoding/UniKS-UCS2-H/DescendantFonts[<</Type/Font"
    "/Subtype/CIDFontType0/BaseFont/HYGoThic-Medium/CIDSystemInfo<</Registry(Adobe)/Ordering(Korea1)/Supplement 1>>"
    "/DW 1000/W[1 95 500]/FontDescriptor<</Type/FontDescriptor/FontName/HYGoThic-Medium/Flags 6/Ascent 880"
    "/Descent -120/FontBBox[0 -120 1000 880]>>>>]>>"
)
LOCK = f"/Encrypt<</Filter/Standard/V 1/R 2/P -4/O<{'ab' * 32}>/U<{'cd' * 32}>>>/ID[<00><00>]"


def text_pdf(rows, locked=False):
    """A tab moves to the amounts' column."""
    content = "".join(
        f"BT /F 10 Tf {40 + 200 * column} {760 - 16 * number} Td <{cell.encode('utf-16-be').hex()}> Tj ET\n"
        for number, row in enumerate(rows)
        for column, cell in enumerate(row.split("\t"))
    )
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
