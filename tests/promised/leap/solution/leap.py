def is_leap(year: int) -> bool:
    """Say whether `year` has 366 days."""
    # BEGIN SOLUTION
    return year % 4 == 0 and (year % 100 != 0 or year % 400 == 0)
    # END SOLUTION
