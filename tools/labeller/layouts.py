"""Whole receipts: each kind of paper is a choice of sections, and each section varies as real tills do."""

import random
from collections.abc import Callable, Sequence

from extraction.reader.labels import Role
from tools.labeller.sales import Goods, Sale, invent_sale
from tools.labeller.till import Till

Section = Callable[[Till, Sale], None]
_SCREENS = ("delivery_app", "confirmation", "pay_app", "online_slip")
_STRAY_SUMS = (Role.DISCOUNT, Role.TOTAL, Role.DUE, Role.POINTS, Role.OTHER_TENDER, Role.CARD, Role.SUBTOTAL)
_OPTION_FORMATS = ("- {}", "+{}", "> {}", "ㄴ{}", "L{}", "({})", "{}")


def head(till: Till, sale: Sale) -> None:
    rows = [(Role.SHOP, "shop")] * till.rng.randint(2, 7) + [(Role.SHOP, "dates")]
    till.rng.shuffle(rows)
    if till.chance(0.3):
        at = till.rng.randrange(len(rows))
        rows[at:at] = [(Role.NOTICE, "notices")] * till.rng.randint(1, 4)
    if till.chance(0.6):
        rows.insert(0, (Role.SHOP, "titles"))
    if till.chance(0.08):
        rows.insert(till.rng.randrange(len(rows)), (Role.IGNORED, "cash_details"))
    if sale.is_refund and till.chance(0.9):
        rows.insert(till.rng.choice([0, 1, len(rows) - 1, len(rows)]), (Role.REFUND_TITLE, "refund_titles"))
    for role, group in rows:
        till.print_phrase(role, group)
    till.print_rule()


def table(till: Till, sale: Sale) -> None:
    rng = till.rng
    if till.chance(0.75):
        till.print_phrase(Role.COLUMNS, "columns")
        till.print_rule()
    print_goods = rng.choice([_on_one_row] * 5 + [_with_figures_below] * 3 + [_with_code_below])
    numbering = rng.choice(["", "", "", "{:02} ", "{:03} ", "{}.", "{:03}) "])
    columns = rng.choice(["pqa", "pqa", "pqa", "qpa", "qa", "qa", "a"])
    has_options = till.chance(0.25)
    for number, goods in enumerate(sale.goods, 1):
        name = numbering.format(number) + "*" * goods.exempt + goods.name
        figures = {"p": f"{goods.price_krw:,}", "q": str(goods.quantity), "a": till.won(goods.amount_krw)}
        if goods.is_option:
            shown = rng.choice([columns, "a"])
            name = rng.choice(_OPTION_FORMATS).format(goods.name)
            till.print_row(Role.ITEM, name, *(figures[each] for each in shown))
            continue
        print_goods(till, name, [figures[column] for column in columns])
        _print_under_goods(till, goods, has_options, with_count=len(columns) > 1)
    till.print_rule()


def _on_one_row(till: Till, name: str, figures: list[str]) -> None:
    if len(name) > 12 and till.chance(0.5):
        till.print_row(Role.ITEM_NAME, name)
        till.print_row(Role.ITEM, "", *figures)
        return
    till.print_row(Role.ITEM, name[:12], *figures)
    if name[12:].strip():
        till.print_row(Role.ITEM_NOTE, name[12:].strip())


def _with_figures_below(till: Till, name: str, figures: list[str]) -> None:
    till.print_row(Role.ITEM_NAME, name)
    till.print_row(Role.ITEM, _product_code(till), *figures)


def _with_code_below(till: Till, name: str, figures: list[str]) -> None:
    till.print_row(Role.ITEM, name, figures[-1])
    again = figures[-1] if till.width == 40 else ""
    till.print_row(Role.ITEM_NOTE, _product_code(till) or "8801", *figures[:-1], again)


def _product_code(till: Till) -> str:
    digits = str(till.rng.randrange(10**12, 10**13))
    return till.rng.choice([digits, digits, digits[:6], f"AB{digits[:4]}X{digits[4:]}", ""])


def _print_under_goods(till: Till, goods: Goods, has_options: bool, with_count: bool) -> None:
    rng = till.rng
    for _ in range(rng.choice([0, 1, 1, 3]) if has_options else 0):
        count = ["1"] * with_count
        name = rng.choice(_OPTION_FORMATS).format(till.phrases.phrase("options"))
        till.print_row(Role.ITEM_NOTE, name, *rng.choice([[], [*count, "0"], [*count, ""]]), indent=1)
    if till.chance(0.04):
        till.print_phrase(Role.ITEM_NOTE, "item_notes")
    if goods.discount_krw:
        amount = till.won(-goods.discount_krw if till.chance(0.88) else goods.discount_krw)
        till.print_row(Role.ITEM_DISCOUNT, till.phrases.phrase("item_discounts"), amount, indent=rng.choice([0, 2, 6]))


def dishes(till: Till, sale: Sale) -> None:
    """A delivery app's list, where a dish's amount includes the choices under it."""
    with_choices = till.chance(0.5)
    for goods in sale.goods:
        name = f"{goods.name} {goods.quantity}개"
        amount = till.won(goods.amount_krw - goods.discount_krw)
        if not with_choices:
            till.print_row(Role.ITEM, name, amount)
            continue
        till.print_row(Role.ITEM_NAME, name)
        till.print_row(Role.ITEM_NOTE, f"· 기본 : {goods.price_krw:,}원")
        if till.chance(0.5):
            till.print_row(Role.ITEM_NOTE, f"· {till.phrases.phrase('options')} : {till.phrases.goods()} (500원)")
        till.print_row(Role.ITEM, amount)
    till.print_rule()


def invoice_table(till: Till, sale: Sale) -> None:
    """Net prices, with each line's VAT after its amount."""
    till.print_side_by_side([(Role.SUPPLY, sale.gross_krw), (Role.VAT, sale.gross_krw // 10)])
    till.print_spread(
        [(text, Role.COLUMNS) for text in ("월", "일", "품목", "수량", "단가", "공급가액", "세액", "비고")]
    )
    for goods in sale.goods:
        figures = (goods.quantity, goods.price_krw, goods.amount_krw, goods.amount_krw // 10)
        till.print_spread([(text, Role.ITEM) for text in ("11", "03", goods.name, *(f"{each:,}" for each in figures))])
    if till.chance(0.4):
        sums = ("계", f"{sale.gross_krw:,}", f"{sale.gross_krw // 10:,}")
        till.print_spread(list(zip(sums, (Role.VAT, Role.SUPPLY, Role.VAT), strict=True)))
    headings = ("합계금액", "현금", "수표", "어음", "외상미수금")
    till.print_spread([(text, Role.IGNORED) for text in headings])
    if till.chance(0.3):
        till.print_row(Role.NOTICE, "", "이 금액을 (청구) 함")
    till.print_row(Role.TOTAL, till.won(sale.gross_krw + sale.gross_krw // 10))


def sums(till: Till, sale: Sale) -> None:
    rng = till.rng
    steps = list(sale.steps)
    start = sale.subtotal_krw
    if start != sale.gross_krw and till.chance(0.5):  # the items' discounts again, as one figure
        steps.insert(0, (Role.DISCOUNT, start - sale.gross_krw))
        start = sale.gross_krw
    if not steps and till.chance(0.25):
        steps = [(rng.choice([Role.DISCOUNT, Role.DISCOUNT, Role.FEE]), 0)]
    signed = till.chance(0.6)
    lines = [(role, amount if signed else abs(amount)) for role, amount in steps]
    if steps:
        lines = [(rng.choice([Role.TOTAL, Role.TOTAL, Role.SUBTOTAL, Role.AMOUNT]), start)] * till.chance(0.85) + lines
        lines.append((rng.choice([Role.DUE, Role.DUE, Role.TOTAL]), sale.total_krw))
    else:
        roles = rng.choice([[Role.TOTAL]] * 4 + [[Role.DUE], [Role.TOTAL, Role.DUE], [Role.SUBTOTAL, Role.TOTAL]] * 2)
        lines = [(role, sale.total_krw) for role in roles]
    if till.chance(0.88):
        at = rng.choice([0, 0, 1, len(lines) - 1, len(lines)])
        lines[at:at] = _tax_lines(till, sale.total_krw, sale.exempt_krw)
    if till.chance(0.03):
        till.print_phrase(Role.IGNORED, "unused_rows")
    if till.chance(0.12):
        till.print_row(Role.COUNT, till.phrases.label(Role.COUNT), str(len(sale.goods)))
    for role, amount in lines:
        till.print_amount(role, amount)
        if till.chance(0.15):
            till.print_rule()


def late_steps(till: Till, sale: Sale) -> None:
    """The tax lines are those of the goods. Discounts and fees come after, and only the payment shows the result."""
    for role, amount in [*_tax_lines(till, sale.subtotal_krw, 0), (Role.TOTAL, sale.subtotal_krw)]:
        till.print_amount(role, amount)
    for role, amount in sale.steps:
        till.print_amount(role, abs(amount))


def _tax_lines(till: Till, total_krw: int, exempt_krw: int) -> list[tuple[Role, int]]:
    vat = round((total_krw - exempt_krw) / 11)
    lines = [(Role.SUPPLY, total_krw - exempt_krw - vat)] * till.chance(0.85) + [(Role.VAT, vat)]
    if exempt_krw or till.chance(0.15):
        lines.insert(till.rng.choice([0, 0, 1, len(lines)]), (Role.EXEMPT, exempt_krw))
    return lines


def payments(till: Till, sale: Sale) -> None:
    handed = sale.total_krw
    if sale.payments[-1][0] is Role.CASH and till.chance(0.6):
        handed += -handed % till.rng.choice([1000, 10000, 50000])
    change = handed - sale.total_krw
    lines = [(role, amount + change * (role is Role.CASH)) for role, amount in sale.payments] * till.chance(0.85)
    if till.chance(0.4):
        lines.insert(till.rng.choice([0, len(lines)]), (Role.TENDERED, handed))
    if till.chance(0.08):
        lines.insert(0, (till.rng.choice([Role.CASH, Role.POINTS, Role.OTHER_TENDER]), 0))
    if change or till.chance(0.2):
        lines.append((Role.CHANGE, change))
    for role, amount in lines:
        till.print_amount(role, amount)
    discounts = [amount for role, amount in sale.steps if role is Role.DISCOUNT]
    if discounts and till.chance(0.25):
        till.print_row(Role.NOTICE, till.rng.choice(["할인 상세내역", "[혜택 내역]", "제휴카드 매출전표"]))
        till.print_amount(Role.DISCOUNT, discounts[0], till.rng.choice(["", till.phrases.phrase("item_discounts")]))
    till.print_rule()


def approvals(till: Till, sale: Sale) -> None:
    for method, amount in sale.payments:
        if method is Role.CARD and till.chance(0.85):
            _print_approval(till, amount, Role.CARD_DETAIL, "card_details")
        elif method is not Role.CARD and till.chance(0.4):
            _print_approval(till, amount, Role.IGNORED, "cash_details")


def _print_approval(till: Till, amount_krw: int, role: Role, details: str) -> None:
    if role is Role.CARD_DETAIL:
        if till.chance(0.5):
            till.print_phrase(role, "card_titles")
        name = till.rng.choice(["카드종류: ", "카드명  ", "매입사: ", "", ""]) + till.phrases.word("banks") + "카드"
        till.print_row(role, name + till.rng.choice(["", "", " (170-80)", "  5320", " 체크"]))
    for _ in range(till.rng.randint(1, 3)):
        till.print_phrase(role, details)
    vat = round(amount_krw / 11)
    if till.chance(0.08):
        till.print_side_by_side([(Role.AMOUNT, amount_krw), (Role.VAT, vat)])
    elif till.chance(0.7):
        if till.chance(0.2):
            till.print_amount(Role.AMOUNT, amount_krw - vat)
            till.print_amount(Role.VAT, vat)
        till.print_amount(till.rng.choice([Role.APPROVED, Role.APPROVED, Role.DUE]), amount_krw)
    for _ in range(till.rng.randint(0, 2)):
        till.print_phrase(role, details)
    till.print_rule()


def terminal_sums(till: Till, sale: Sale) -> None:
    """A card terminal knows only the base, the VAT and their sum."""
    for _ in range(till.rng.randint(0, 4)):
        till.print_phrase(Role.CARD_DETAIL, till.rng.choice(["card_titles", "card_details", "card_details"]))
    vat = round(sale.total_krw / 11) * till.chance(0.9)
    lines = [(till.rng.choice([Role.AMOUNT, Role.AMOUNT, Role.SUPPLY]), sale.total_krw - vat), (Role.VAT, vat)]
    lines += [(Role.FEE, 0)] * till.chance(0.3)
    lines = lines * till.chance(0.85) + [(till.rng.choice([Role.TOTAL, Role.DUE, Role.APPROVED]), sale.total_krw)]
    if len(lines) == 3 and till.chance(0.2):
        till.print_side_by_side(lines)
    else:
        for role, amount in lines:
            till.print_amount(role, amount)
    for _ in range(till.rng.randint(1, 4)):
        till.print_phrase(Role.CARD_DETAIL, "card_details")


def amount_first(till: Till, sale: Sale) -> None:
    """A payment's confirmation leads with what was paid, and lists the goods below."""
    till.print_amount(till.rng.choice([Role.DUE, Role.DUE, Role.TOTAL]), sale.subtotal_krw)
    till.print_rule()
    for goods in sale.goods:
        till.print_row(Role.ITEM, goods.name, till.won(goods.amount_krw - goods.discount_krw))


def stalls(till: Till, sale: Sale) -> None:
    """A food court prints each stall's goods with their own tax lines."""
    till.print_phrase(Role.COLUMNS, "columns")
    for goods in sale.goods[:3]:
        till.print_phrase(Role.SHOP, "shop")
        _on_one_row(till, goods.name, [f"{goods.price_krw:,}", str(goods.quantity), till.won(goods.amount_krw)])
        for role, amount in _tax_lines(till, goods.amount_krw, 0):
            till.print_amount(role, amount)
    total = sum(goods.amount_krw for goods in sale.goods[:3])
    till.print_amount(Role.TOTAL, total)
    till.print_amount(Role.CARD, total)


def foot(till: Till, sale: Sale) -> None:
    if sale.is_refund and till.chance(0.3):
        till.print_phrase(Role.REFUND_TITLE, "refund_titles")
    blocks = [(Role.IGNORED, "membership", 0.4), (Role.NOTICE, "notices", 0.8), (Role.SHOP, "shop", 0.25)]
    till.rng.shuffle(blocks)
    for role, group, share in blocks:
        for _ in range(till.rng.randint(1, 6) * till.chance(share)):
            till.print_phrase(role, group)
        till.print_rule()


# kind of paper: (share of all papers, its sections)
PAPERS: dict[str, tuple[int, list[Section]]] = {
    "mart": (28, [head, table, sums, payments, approvals, foot]),
    "till": (36, [head, table, sums, payments, approvals, foot]),
    "late_discount": (4, [head, table, late_steps, payments, approvals, foot]),
    "kiosk": (4, [head, approvals, table, sums, foot]),
    "order_slip": (3, [head, table, foot]),
    "card_slip": (9, [head, terminal_sums, foot]),
    "fare": (5, [head, sums, approvals, foot]),
    "food_court": (2, [head, stalls, foot]),
    "invoice": (3, [head, invoice_table]),
    "delivery_app": (5, [head, dishes, sums, payments, foot]),
    "confirmation": (2, [head, amount_first, foot]),
    "pay_app": (2, [head, payments, sums, foot]),
    "online_slip": (5, [head, terminal_sums, foot]),
}


def invent_receipt(rng: random.Random, kinds: Sequence[str] = tuple(PAPERS), misprints: float = 0) -> tuple[Till, Sale]:
    kind = rng.choices(kinds, [PAPERS[each][0] for each in kinds])[0]
    till = Till(rng, is_screen=kind in _SCREENS, misprints=misprints)
    sale = invent_sale(rng, till.phrases, groceries=kind == "mart")
    till.minus_on_all = sale.is_refund and till.chance(0.6)
    for section in PAPERS[kind][1]:
        section(till, sale)
        # A plain label means the same in a place where no layout here expects it.
        if till.chance(misprints):
            till.print_amount(rng.choice(_STRAY_SUMS), rng.randint(1, 200) * 100)
    return till, sale
