from tools.hold_out import held_out


def label(id, name, number=None, source="new"):
    return {"id": id, "merchant": [name], "business_number": number, "source": source}


def test_a_seller_that_was_seen_before_is_never_held_out():
    labels = [
        label("a", "달토끼 분식", source="old"),
        label("b", "(주)달토끼분식", "123-45-67891"),
        label("c", "달토끼", "123-45-67891"),
        label("d", "구름다리 커피"),
    ]
    assert [each["id"] for each in held_out(labels, "new", photos=4)] == ["d"]
