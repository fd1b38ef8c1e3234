"""A restaurant's March, as its bank, its card company and Hometax list it."""

from datetime import date

from tests.bookkeeping.factories import DAY

YEAR = DAY.year - 1
LANDLORD, SUPPLIER = "2148700018", "2208100016"


def on(month, day):
    return date(YEAR, month, day)


def moved(day, name, amount, method="인터넷뱅킹", time="10:00:00"):
    """A deposit's amount is negative."""
    return day, time, method, name, amount


def debit(day, name, amount, time="12:30:00"):
    return moved(day, name, amount, "체크카드", time)


def bank_lines(rows, account="110-200-301234", opening=50_000_000):
    """Oldest first, with a running balance."""
    lines = [["거래내역조회"], ["계좌번호", account], []]
    lines.append(["거래일자", "거래시간", "적요", "출금(원)", "입금(원)", "내용", "잔액(원)", "거래점"])
    balance = opening
    for day, time, method, name, amount in sorted(rows, key=lambda row: row[:2]):
        balance -= amount
        lines.append([day.isoformat(), time, method, max(amount, 0), max(-amount, 0), name, balance, "본점"])
    return lines


def invoice(day, seller, amount, number=SUPPLIER):
    figures = {"amount": amount, "supply": amount // 11 * 10, "vat": amount // 11}
    return {"day": day.isoformat(), "seller": seller, "number": number, "approval": f"{day:%Y%m%d}-{amount}"} | figures


def charge(day, seller, amount):
    return {"day": day.isoformat(), "seller": seller, "amount": amount, "approval": f"3{day:%m%d}{abs(amount) % 1000}"}
