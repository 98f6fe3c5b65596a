MAX_ITEMS = 50


def checkout(prices: list[int]) -> int:
    return sum(prices[:MAX_ITEMS])
