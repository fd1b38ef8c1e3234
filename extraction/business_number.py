"""사업자등록번호: ten digits, the last of which is a checksum."""

_WEIGHTS = (1, 3, 7, 1, 3, 7, 1, 3, 5)


def check_digit(first_nine: str) -> str:
    digits = [int(char) for char in first_nine]
    total = sum(digit * weight for digit, weight in zip(digits, _WEIGHTS, strict=True)) + digits[8] * 5 // 10
    return str(-total % 10)


def is_valid(number: str) -> bool:
    """The office code (first three digits) starts at 101, which also rules out all zeros."""
    return (
        len(number) == 10
        and number.isascii()
        and number.isdigit()
        and number[0] != "0"
        and check_digit(number[:9]) == number[9]
    )
