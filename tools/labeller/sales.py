"""An invented sale: what was bought, what came off, and how it was paid."""

import random
from dataclasses import dataclass

from extraction.reader.labels import Role
from tools.labeller.phrases import Phrases

_WAYS_TO_PAY = {
    (Role.CARD,): 58,
    (Role.CASH,): 14,
    (Role.OTHER_TENDER,): 9,
    (Role.OTHER_TENDER, Role.CARD): 7,
    (Role.POINTS, Role.CARD): 6,
    (Role.CASH, Role.CARD): 3,
    (Role.CARD, Role.CARD): 2,
    (Role.POINTS, Role.CASH): 1,
}


@dataclass(frozen=True)
class Goods:
    name: str
    price_krw: int
    quantity: int
    exempt: bool
    discount_krw: int
    is_option: bool = False

    @property
    def amount_krw(self) -> int:
        return self.price_krw * self.quantity


@dataclass(frozen=True)
class Sale:
    goods: list[Goods]
    steps: list[tuple[Role, int]]  # discounts and fees on the whole bill, signed
    payments: list[tuple[Role, int]]
    is_refund: bool

    @property
    def gross_krw(self) -> int:
        return sum(each.amount_krw for each in self.goods)

    @property
    def subtotal_krw(self) -> int:
        return self.gross_krw - sum(each.discount_krw for each in self.goods)

    @property
    def total_krw(self) -> int:
        return self.subtotal_krw + sum(amount for _, amount in self.steps)

    @property
    def exempt_krw(self) -> int:
        exempt = sum(each.amount_krw - each.discount_krw for each in self.goods if each.exempt)
        return min(exempt, self.total_krw)


def invent_sale(rng: random.Random, phrases: Phrases, *, groceries: bool) -> Sale:
    count = rng.choice([1, 2, 3, 4, 6, 9, 14] if groceries else [1, 1, 1, 2, 2, 3, 4, 6])
    goods = [_goods(rng, phrases, groceries) for _ in range(count)]
    if count > 1 and rng.random() < 0.2:
        goods[1] = goods[0]
    if not groceries and rng.random() < 0.15:
        option = Goods(phrases.phrase("options"), rng.choice([300, 500, 1000]), 1, False, 0, is_option=True)
        goods.insert(rng.randint(1, count), option)
    subtotal = Sale(goods, [], [], False).subtotal_krw
    steps = _steps(rng, subtotal)
    total = subtotal + sum(amount for _, amount in steps)
    return Sale(goods, steps, _payments(rng, total), is_refund=rng.random() < 0.08)


def _goods(rng: random.Random, phrases: Phrases, groceries: bool) -> Goods:
    unit = rng.choice([1, 10, 10, 10, 100] if groceries else [100, 100, 500, 1000])
    price = max(round(10 ** rng.gauss(3.7, 0.5) / unit), 1) * unit
    discounted = rng.random() < (0.2 if groceries else 0.04)
    return Goods(
        name=phrases.goods(),
        price_krw=price,
        quantity=rng.choice([1, 1, 1, 1, 2, 2, 3, 12]),
        exempt=groceries and rng.random() < 0.3,
        discount_krw=price // rng.choice([20, 50, 100]) * 10 if discounted else 0,
    )


def _steps(rng: random.Random, subtotal: int) -> list[tuple[Role, int]]:
    steps = [(Role.DISCOUNT, -(subtotal // rng.choice([400, 1000, 2000]) * 100)) for _ in range(2)]
    steps += [(Role.FEE, rng.choice([1000, 2500, 3000])), (Role.DEPOSIT, rng.choice([100, 300, 600]))]
    steps += [(Role.ROUNDING, -(subtotal % 10))]
    chances = (0.3, 0.06, 0.08, 0.05, 0.5)
    return [step for step, chance in zip(steps, chances, strict=True) if step[1] and rng.random() < chance]


def _payments(rng: random.Random, total: int) -> list[tuple[Role, int]]:
    *others, last = rng.choices(list(_WAYS_TO_PAY), list(_WAYS_TO_PAY.values()))[0]
    part = int(total * rng.uniform(0.1, 0.8)) // 100 * 100
    if others and part:
        return [(others[0], part), (last, total - part)]
    return [(last, total)]
